---
- name: level | Render the entries whose dependencies are ready
  watchbill.operator.bundle_render:
    run: "{{ __reconcile.run }}"
    level: "{{ __bundle_level }}"
  register: __reconcile
  no_log: true

- name: level | Sync their manifests
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: sync
    rolespec_validate: false

- name: level | Judge which entries are ready
  watchbill.operator.bundle_readiness:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true
