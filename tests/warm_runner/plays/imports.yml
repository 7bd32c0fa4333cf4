---
- name: Import the tasks that a variable names
  hosts: localhost
  tasks:
    - name: Import them
      ansible.builtin.import_role:
        name: ../roles/stateful # noqa: role-name[path]
        tasks_from: "{{ state | default('present') }}"
