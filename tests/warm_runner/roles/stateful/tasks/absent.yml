---
- name: Report
  ansible.builtin.fail:
    msg: absent
