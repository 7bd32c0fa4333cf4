---
- name: Call a module that has module_utils of its own
  helped:
