---
- name: Begin the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: begin
    rolespec_validate: false
  vars:
    reconcile_api_version: spinnaker.io/v1alpha2
    reconcile_kind: SpinnakerService
    reconcile_finalizer: watchbill.dev/finalizer
    reconcile_component: spinnaker-controller
    reconcile_legacy_managers: [spinnaker-operator]

- name: Read and validate the inputs
  watchbill.operator.spinnaker_inputs:
    run: "{{ __reconcile.run }}"
    image_registry: "{{ spinnaker_service_image_registry | string }}"
  register: __reconcile
  no_log: true

- name: Detect changes
  watchbill.operator.spinnaker_changes:
    run: "{{ __reconcile.run }}"
    templates: "{{ spinnaker_service_templates }}"
  register: __reconcile
  no_log: true

- name: Generate the manifests, and apply the Secrets
  ansible.builtin.include_tasks: deploy.yml
  when: not __reconcile.up_to_date | default(false)

- name: Sync the Deployments and Services
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: sync
    rolespec_validate: false

- name: Work out the status of the rollout
  watchbill.operator.spinnaker_status:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Finish the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: finish
    rolespec_validate: false
