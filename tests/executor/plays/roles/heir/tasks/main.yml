---
- name: Be skipped through an import
  ansible.builtin.import_role:
    name: ancestor
  when: false
