---
- name: Take a keyword from the role that depends on this one
  block:
    - name: Fail, aloud or not
      ansible.builtin.fail:
        msg: aloud
  rescue:
    - name: Go on
      ansible.builtin.debug:
        msg: rescued
