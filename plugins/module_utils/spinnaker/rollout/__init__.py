"""Applies the manifests in order, and reports on their rollout."""
