---
- name: Try each replaced part of ansible-core
  hosts: localhost
  gather_facts: false
  tags: [always]
  vars:
    ansible_become: false
  tasks:
    - name: Template in a loop, on a condition
      ansible.builtin.set_fact:
        doubled: "{{ doubled | default([]) + [item * 2] }}"
      loop: [1, 2, 3]
      when: item < 3

    - name: Call a module
      ansible.builtin.ping:
      register: reply

    - name: Answer
      ansible.builtin.set_fact:
        watchbill_handover: "{{ doubled | join(' ') }} {{ reply.ping }}"
