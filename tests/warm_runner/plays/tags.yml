---
- name: Leave out an import that is tagged never
  hosts: localhost
  tasks:
    - name: Be left out
      ansible.builtin.import_role:
        name: ../roles/stateful # noqa: role-name[path]
        tasks_from: absent
      tags: [never]

- name: Run one that is not
  hosts: localhost
  tasks:
    - name: Be run
      ansible.builtin.import_role:
        name: ../roles/stateful # noqa: role-name[path]
        tasks_from: present
