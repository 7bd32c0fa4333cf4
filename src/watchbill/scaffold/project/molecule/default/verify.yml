---
- name: Verify the samples
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run each kind's test
      ansible.builtin.include_tasks: "{{ item }}"
      loop: "{{ query('ansible.builtin.fileglob', playbook_dir ~ '/tasks/*_test.yml') | sort }}"
