---
- name: deploy | Transform the configuration
  watchbill.operator.spinnaker_transform:
    run: "{{ __reconcile.run }}"
    step: config
  register: __reconcile
  no_log: true

- name: deploy | Generate the manifests
  watchbill.operator.spinnaker_generate:
    run: "{{ __reconcile.run }}"
    templates: "{{ spinnaker_service_templates }}"
  register: __reconcile
  no_log: true

- name: deploy | Transform the manifests
  watchbill.operator.spinnaker_transform:
    run: "{{ __reconcile.run }}"
    step: manifests
  register: __reconcile
  no_log: true

- name: deploy | Start the batch of Secrets
  watchbill.operator.spinnaker_batch:
    run: "{{ __reconcile.run }}"
    objects: secrets
  register: __reconcile
  no_log: true

# Not import_role, which in an included file would load the role again in every run.
- name: deploy | Sync the Secrets
  ansible.builtin.import_tasks: ../../reconcile/tasks/sync.yml

- name: deploy | Start the batch of Deployments and Services
  watchbill.operator.spinnaker_batch:
    run: "{{ __reconcile.run }}"
    objects: workloads
  register: __reconcile
  no_log: true
