---
- name: Ask the API server who is calling
  hosts: localhost
  tasks:
    - name: Read the namespace
      kubernetes.core.k8s_info:
        kind: Namespace
        name: default
        impersonate_user: "{{ user | default(omit) }}"
      register: read
      failed_when: false

    - name: Report
      ansible.builtin.fail:
        msg: "{{ 'allowed' if read.resources | default([]) else 'refused' }}"
