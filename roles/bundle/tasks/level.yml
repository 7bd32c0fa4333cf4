---
- name: level | Render the entries whose dependencies are ready
  watchbill.operator.bundle_render:
    run: "{{ __reconcile.run }}"
    level: "{{ __bundle_level }}"
  register: __reconcile
  no_log: true

# Not import_role, which would load the role again for each level, and add its variables to those of every later task.
- name: level | Sync their manifests
  ansible.builtin.import_tasks: ../../reconcile/tasks/sync.yml
