---
- name: Report what an earlier run left, or leave all that can be left
  hosts: localhost
  tasks:
    - name: Leave things behind
      ansible.builtin.include_role:
        name: leaver
        public: true
      when: leave

    - name: Report
      ansible.builtin.fail:
        msg: "{{ found | select | join(', ') or 'nothing' }}"
      vars:
        found:
          - "{{ 'variable' if extra is defined else '' }}"
          - "{{ 'default' if leaver_default is defined else '' }}"
          - "{{ 'fact' if leaver_fact is defined else '' }}"
          - "{{ 'cached fact' if ansible_facts.leaver_fact is defined else '' }}"
          - "{{ 'result' if leaver_result is defined else '' }}"
          - "{{ 'host' if 'stranger' in groups.all else '' }}"
          - "{{ 'environment' if lookup('ansible.builtin.env', 'LEFT_BEHIND') else '' }}"
