---
# ansible-playbook watchbill.operator.converge [-e manifests=PATH] [--check] [--diff]
- name: Converge resources with no operator running
  hosts: localhost
  connection: local
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  roles:
    - role: watchbill.operator.converge
      vars:
        converge_manifests: "{{ [manifests] | flatten(skip_nulls=false) if manifests is defined else [] }}"
