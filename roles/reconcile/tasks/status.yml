---
- name: status | Render the fields of status
  watchbill.operator.reconcile_render:
    run: "{{ __reconcile.run }}"
    part: status
  register: __reconcile
  no_log: true
