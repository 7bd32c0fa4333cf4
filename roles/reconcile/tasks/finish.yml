---
- name: finish | Prune what is no longer wanted
  watchbill.operator.k8s_prune:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: finish | Record the read set
  watchbill.operator.dynamic_watch:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: finish | Report status and Events
  watchbill.operator.reconcile_report:
    run: "{{ __reconcile.run }}"
    fail_on_retry: "{{ reconcile_fail_on_retry }}"
  register: reconcile_result
