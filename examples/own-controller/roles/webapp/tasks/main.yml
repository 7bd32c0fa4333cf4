---
- name: Begin the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: begin
    rolespec_validate: false
  vars:
    reconcile_api_version: example.com/v1
    reconcile_kind: WebApp
    reconcile_finalizer: example.com/cleanup

- name: Sync the manifests
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: sync
    rolespec_validate: false
  vars:
    webapp_templates: [configmap.yaml.j2, deployment.yaml.j2, service.yaml.j2]
    # A template may render nothing. An object that is no longer in this list is pruned.
    reconcile_manifests: "{{ query('watchbill.operator.manifests', *webapp_templates) }}"

- name: Finish the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: finish
    rolespec_validate: false
