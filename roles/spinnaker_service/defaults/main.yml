---
spinnaker_service_image_registry: "{{ lookup('ansible.builtin.env', 'WATCHBILL_SPINNAKER_IMAGE_REGISTRY') }}"
spinnaker_service_templates: "{{ role_path }}/templates"
