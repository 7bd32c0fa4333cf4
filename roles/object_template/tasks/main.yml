---
- name: Begin the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: begin
    rolespec_validate: false
  vars:
    reconcile_api_version: "{{ object_template_group }}/v1alpha1"
    reconcile_kind: "{{ 'ObjectTemplate' if ansible_operator_meta.namespace | default('') else 'ClusterObjectTemplate' }}"
    reconcile_finalizer: package-operator.run/cached
    reconcile_legacy_managers:
      - package-operator-manager

- name: Read the sources
  watchbill.operator.template_sources:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Render the template, or each member that changed
  watchbill.operator.template_render:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Sync the outputs
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: sync
    rolespec_validate: false

- name: Prune what is no longer wanted
  watchbill.operator.k8s_prune:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Describe the template and its members
  watchbill.operator.template_status:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Report
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: report
    rolespec_validate: false
