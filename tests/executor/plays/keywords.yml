---
- name: Inherit keywords from each place that can give them
  hosts: localhost
  module_defaults:
    ansible.builtin.fail:
      msg: from the play
  roles:
    - role: heir
      no_log: "{{ secretive }}"
  tasks:
    - name: Be skipped through an import
      ansible.builtin.import_role:
        name: ancestor
      when: false

    - name: Take a keyword from a block, as text that must be converted
      ignore_errors: "yes"
      block:
        - name: Be ignored
          ansible.builtin.fail:
            msg: ignored

        - name: Overrule the block
          ignore_errors: "{{ omit if secretive else false }}"
          ansible.builtin.fail:
            msg: overruled

    - name: Take arguments from the play
      ansible.builtin.fail:
