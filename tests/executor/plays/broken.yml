---
- name: Name a module that does not exist
  hosts: localhost
  tasks:
    - name: Call it
      example.nothing.missing:
