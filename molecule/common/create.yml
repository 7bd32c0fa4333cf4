---
- name: Provide the sandbox that all scenarios share
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Make room for it
      ansible.builtin.file:
        path: "{{ sandbox_directory | dirname }}"
        state: directory
        mode: "0755"

    - name: Start it, unless it is up
      ansible.builtin.command:
        argv: ["{{ sandbox_command }}", sandbox, up, --dir, "{{ sandbox_borrowed or sandbox_directory }}"]
      register: started
      changed_when: "'Starting' in started.stderr"

    - name: Point at the borrowed one
      ansible.builtin.file:
        src: "{{ sandbox_borrowed }}"
        dest: "{{ sandbox_directory }}"
        state: link
        follow: false
      when: sandbox_borrowed | length > 0
