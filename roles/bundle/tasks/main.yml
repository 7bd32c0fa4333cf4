---
- name: Begin the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: begin
    rolespec_validate: false
  vars:
    reconcile_api_version: >-
      {{ 'smith.atlassian.com/v1' if ansible_operator_meta.namespace | default('') else 'watchbill.dev/v1alpha1' }}
    reconcile_kind: "{{ 'Bundle' if ansible_operator_meta.namespace | default('') else 'ClusterBundle' }}"
    reconcile_finalizer: smith.atlassian.com/deleteResources
    reconcile_component: smith
    reconcile_legacy_managers: [smith]

- name: Check the graph and order the entries
  watchbill.operator.bundle_order:
    run: "{{ __reconcile.run }}"
    plugins: "{{ bundle_plugins }}"
  register: __reconcile
  no_log: true

- name: Apply the entries, level by level
  ansible.builtin.include_tasks: level.yml
  loop: "{{ range(__reconcile.depth | default(0)) | list }}"
  loop_control:
    loop_var: __bundle_level

- name: Say how the objects that are no longer wanted go
  watchbill.operator.bundle_leftovers:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Prune them
  watchbill.operator.k8s_prune:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Describe the Bundle and its entries
  watchbill.operator.bundle_status:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Report
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: report
    rolespec_validate: false
