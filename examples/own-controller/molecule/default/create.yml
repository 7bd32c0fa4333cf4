---
- name: Provide a cluster
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the sandbox
      ansible.builtin.command:
        argv: ["{{ sandbox_command }}", sandbox, up, --dir, "{{ sandbox_directory }}"]
      register: started
      changed_when: "'Starting' in started.stderr"
