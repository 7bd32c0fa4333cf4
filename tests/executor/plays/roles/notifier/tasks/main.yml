---
- name: Notify twice
  ansible.builtin.debug:
    msg: changing
  changed_when: wanted
  loop: [1, 2]
  notify: Handle {{ subject }}
