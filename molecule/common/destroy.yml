---
- name: Give up the sandbox
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop it, unless it is borrowed
      ansible.builtin.command:
        argv: ["{{ sandbox_command }}", sandbox, down, --dir, "{{ sandbox_directory }}"]
      register: stopped
      changed_when: "'removed' in stopped.stderr"
      when: sandbox_directory is not link

    - name: Forget a borrowed one
      ansible.builtin.file:
        path: "{{ sandbox_directory }}"
        state: absent
      when: sandbox_directory is link
