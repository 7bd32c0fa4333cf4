---
- name: End a play early
  hosts: localhost
  tasks:
    - name: Stop here
      ansible.builtin.meta: end_play

    - name: Never run
      ansible.builtin.fail:
        msg: after the end

- name: Go on in the next play
  hosts: localhost
  tasks:
    - name: Fail without showing why
      ansible.builtin.fail:
        msg: a secret
      no_log: true
