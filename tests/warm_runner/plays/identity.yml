---
- name: Ask the API server who is calling, in each way that a role can
  hosts: localhost
  tasks:
    - name: With a module in the worker
      kubernetes.core.k8s_info:
        kind: Namespace
        name: default
      register: in_worker
      failed_when: false

    - name: With a module in a fork
      kubernetes.core.k8s_info:
        kind: Namespace
        name: default
      environment:
        FORKED: "yes"
      register: in_fork
      failed_when: false

    - name: With a module of the role's own, which makes its own client
      own_client:
      register: own

    - name: Report, with a lookup
      ansible.builtin.fail:
        msg: "{{ found | join(' ') }}"
      vars:
        found:
          - "{{ in_worker.resources | default([]) | length }}"
          - "{{ in_fork.resources | default([]) | length }}"
          - "{{ own.allowed }}"
          - "{{ query('kubernetes.core.k8s', kind='Namespace', resource_name='default', errors='ignore') | length }}"
