---
site_name: "{{ ansible_operator_meta.name }}"
site_namespace: "{{ ansible_operator_meta.namespace }}"
