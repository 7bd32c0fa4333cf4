---
- name: Use filters of constants whose results change
  hosts: localhost
  tasks:
    - name: Report
      ansible.builtin.fail:
        msg: "{{ 1000000000000 | random }} {{ (stamp | default('/none')) is exists }}"
