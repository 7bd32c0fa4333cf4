---
- name: report | Record the read set
  watchbill.operator.dynamic_watch:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: report | Report status and Events
  watchbill.operator.reconcile_report:
    run: "{{ __reconcile.run }}"
    fail_on_retry: "{{ reconcile_fail_on_retry }}"
  register: reconcile_result
