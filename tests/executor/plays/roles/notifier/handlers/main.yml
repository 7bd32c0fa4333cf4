---
- name: Handle {{ subject }}
  ansible.builtin.set_fact:
    trace: "{{ trace + ['handled ' ~ subject] }}"
