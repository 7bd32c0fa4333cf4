---
- name: Reconcile the WebApp
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    rolespec_validate: false
  vars:
    reconcile_api_version: example.com/v1
    reconcile_kind: WebApp
    reconcile_finalizer: example.com/cleanup
    # Templates see each object as sources.KEY, and a change to one reconciles the resource. An empty name reads nothing.
    reconcile_sources:
      defaults:
        apiVersion: v1
        kind: ConfigMap
        name: "{{ reconcile_resource.spec.defaultsFrom | default('') }}"
    # A template may render nothing, or several documents. An object that is no longer rendered is pruned.
    reconcile_templates:
      - configmap.yaml.j2
      - deployment.yaml.j2
      - service.yaml.j2
    reconcile_status_template: status.yaml.j2
