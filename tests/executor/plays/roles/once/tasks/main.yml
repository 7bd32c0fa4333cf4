---
- name: Note the role
  ansible.builtin.set_fact:
    trace: "{{ trace + ['once'] }}"
