---
- name: Set a fact
  ansible.builtin.set_fact:
    leaver_fact: "{{ 'LEFT_BEHIND' | set_in_environment }}"
    cacheable: true
  register: leaver_result

- name: Add a host
  ansible.builtin.add_host:
    name: stranger
