---
- name: Keep to the sandbox
  hosts: localhost
  gather_facts: false
  vars:
    redirecting: [K8S_AUTH_CONTEXT, K8S_AUTH_HOST, K8S_AUTH_KUBECONFIG, WATCHBILL_KUBECONFIG]
  tasks:
    - name: Refuse a setting that names another cluster
      ansible.builtin.assert:
        that: query('ansible.builtin.env', *redirecting) | select | list | length == 0
        fail_msg: Unset {{ redirecting | join(', ') }}.
        quiet: true

- name: Apply the CRDs and the samples, and reconcile until they are Ready
  ansible.builtin.import_playbook: watchbill.operator.converge
