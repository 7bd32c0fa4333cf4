"""What a controller that has only YAML and Jinja2 needs: its sources, its manifests and its status."""
