---
# In a folder of its own, since a worker remembers no template beside `filter_plugins`.
- name: Begin a run, and hand it over
  hosts: localhost
  vars:
    ansible_operator_meta:
      name: example
      namespace: default
    reconcile_api_version: v1
    reconcile_kind: ConfigMap
    reconcile_finalizer: example.com/cleanup
  tasks:
    - name: Begin the run
      ansible.builtin.import_role:
        name: watchbill.operator.reconcile
        tasks_from: begin
        rolespec_validate: false

    - name: Hand it over
      ansible.builtin.set_fact:
        watchbill_handover: "{{ __reconcile.run }}"
