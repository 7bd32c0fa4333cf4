---
- name: Sign the guest book
  kubernetes.core.k8s_json_patch:
    kind: ConfigMap
    namespace: "{{ site_namespace }}"
    name: theme
    patch:
      - op: add
        path: /data/{{ site_name }}
        value: left
