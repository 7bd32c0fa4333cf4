---
- name: Prepare the scenario
  hosts: localhost
  gather_facts: false
  vars:
    variables: "{{ lookup('ansible.builtin.pipe', ansible_playbook_python | quote ~ ' -c ' ~ list_them | quote) }}"
    list_them: import os; print(*os.environ)
    ours: [PINGDOM_API_TOKEN, PINGDOM_BASE_URL, WATCHBILL_SANDBOX, WATCHBILL_TEST_SANDBOX]
    foreign: "{{ variables.split() | select('match', 'K8S_AUTH_|PINGDOM_|WATCHBILL_') | reject('in', ours) | list }}"
  tasks:
    - name: Refuse settings that could lead past the sandbox
      ansible.builtin.assert:
        that: foreign | length == 0
        fail_msg: Unset {{ foreign | join(', ') }}, or use `make molecule`, which does.
        quiet: true

    - name: Create its namespace
      watchbill.operator.k8s_apply:
        definitions:
          - apiVersion: v1
            kind: Namespace
            metadata:
              name: "{{ converge_namespace }}"

- name: Converge its manifests
  ansible.builtin.import_playbook: watchbill.operator.converge
