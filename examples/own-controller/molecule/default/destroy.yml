---
- name: Remove the cluster
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop the sandbox
      ansible.builtin.command:
        argv: ["{{ sandbox_command }}", sandbox, down, --dir, "{{ sandbox_directory }}"]
      register: stopped
      changed_when: "'removed' in stopped.stderr"
