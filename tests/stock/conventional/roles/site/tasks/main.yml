---
- name: Install the site, or take leave of it
  ansible.builtin.include_tasks: "{{ 'leave' if leaving | default(false) else 'install' }}.yml"
