---
- name: Call the role's own module and filter, for {{ subject }}
  same_name:
  register: called

- name: Change a default from inside a template
  ansible.builtin.set_fact:
    loaded: "{% set _ = cargo.append(subject) %}{{ cargo | length }}"

- name: Report
  ansible.builtin.fail:
    msg: "{{ called.role }}, call {{ called.calls }}, {{ 'filter' | whose }}, {{ cargo | join('+') }}"
