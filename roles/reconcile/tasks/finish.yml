---
- name: finish | Prune what is no longer wanted
  watchbill.operator.k8s_prune:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: finish | Report
  ansible.builtin.import_tasks: report.yml
