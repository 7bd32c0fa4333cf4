---
# The reference job as operator-sdk's tutorial would write it: read, apply, write status.
- name: Read the source
  kubernetes.core.k8s_info:
    kind: ConfigMap
    namespace: "{{ ansible_operator_meta.namespace }}"
    name: "{{ sources[0].name }}"
  register: conventional_source

- name: Apply the output
  kubernetes.core.k8s:
    apply: true
    server_side_apply:
      field_manager: conventional
    definition:
      apiVersion: v1
      kind: ConfigMap
      metadata: "{{ ansible_operator_meta }}"
      data:
        value: "{{ conventional_source.resources[0].data.value }}-{{ conventional_generation }}"

- name: Write status
  conventional_status:
    namespace: "{{ ansible_operator_meta.namespace }}"
    name: "{{ ansible_operator_meta.name }}"
    generation: "{{ conventional_generation }}"
