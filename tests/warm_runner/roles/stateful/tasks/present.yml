---
- name: Change a default through `vars`, which lasts no longer than the template
  ansible.builtin.debug:
    msg: "{{ vars.crew.append('stowaway') }}"

- name: Report
  ansible.builtin.fail:
    msg: present with {{ crew | length }} aboard
