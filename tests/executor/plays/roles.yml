---
- name: Exercise roles and handlers
  hosts: localhost
  vars:
    trace: []
  roles:
    - once
    - once
    - notifier
  post_tasks:
    - name: Report
      ansible.builtin.fail:
        msg: "{{ trace | join(', ') }}"
