---
- name: Note the step
  ansible.builtin.set_fact:
    trace: "{{ trace + ['step ' ~ step] }}"
