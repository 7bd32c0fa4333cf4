---
conventional_generation: "{{ _package_operator_run_objecttemplate.metadata.generation }}"
