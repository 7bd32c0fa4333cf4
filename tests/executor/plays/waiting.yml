---
- name: Say that the run has begun, and wait until told to go on
  hosts: localhost
  tasks:
    - name: Wait
      ansible.builtin.shell: echo $$ > {{ directory }}/begun; until [ -e {{ directory }}/go ]; do sleep 0.05; done
      changed_when: false
