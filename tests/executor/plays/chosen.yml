---
- name: Import a role that a variable names
  hosts: localhost
  vars:
    trace: []
  tasks:
    - name: Import it
      ansible.builtin.import_role:
        name: "{{ chosen | default('once') }}"

    - name: Report
      ansible.builtin.fail:
        msg: "trace={{ trace | join(', ') }}"
