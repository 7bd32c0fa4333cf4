---
- name: Use far more memory than a run may, and then wait
  hosts: localhost
  tasks:
    - name: Grow in the worker itself
      ansible.builtin.set_fact:
        ballast: "{{ 'x' * 200000000 }}"
      when: place == 'worker'
      no_log: true

    - name: Grow in a child process
      ansible.builtin.command:
        argv:
          - "{{ ansible_python_interpreter }}"
          - -c
          - import time; ballast = b"x" * (300 * 2**20 if "{{ place }}" == "child" else 0); time.sleep(100)
      changed_when: false
