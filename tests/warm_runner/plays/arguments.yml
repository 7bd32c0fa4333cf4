---
- name: Show what the command line, the inventory and the run's environment say, for {{ subject | default('nobody') }}
  hosts: "{{ place | default('localhost') }}"
  tasks:
    - name: Be left out by a tag
      ansible.builtin.fail:
      tags: [unwanted]

    - name: Report on {{ subject }}
      ansible.builtin.fail:
        msg: >-
          {{ inventory_hostname }} {{ berth | default('nowhere') }} {{ flag | default('plain') }}
          check={{ ansible_check_mode }} verbosity={{ ansible_verbosity }}
          {{ lookup('ansible.builtin.env', 'OF_THE_RUN') or 'unset' }}
          {{ playbook_dir | basename }} {{ lookup('ansible.builtin.pipe', 'pwd') | basename }}
