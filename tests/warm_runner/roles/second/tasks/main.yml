---
- name: Call the role's own module and filter
  same_name:
  register: called

- name: Report
  ansible.builtin.fail:
    msg: "{{ called.role }}, call {{ called.calls }}, {{ 'filter' | whose }}"
