---
- name: Begin the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: begin
    rolespec_validate: false
  vars:
    reconcile_api_version: spinnaker.io/v1alpha2
    reconcile_kind: SpinnakerAccount
    reconcile_finalizer: watchbill.dev/finalizer
    reconcile_component: spinnaker-controller

- name: Validate the account
  watchbill.operator.spinnaker_account:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Finish the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: finish
    rolespec_validate: false
