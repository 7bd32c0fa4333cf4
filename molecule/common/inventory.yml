---
all:
  hosts:
    localhost:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
  vars:
    sandbox_directory: "{{ lookup('ansible.builtin.env', 'KUBECONFIG') | dirname }}"
    # The directory of a sandbox that someone else started, and will stop.
    sandbox_borrowed: "{{ lookup('ansible.builtin.env', 'WATCHBILL_TEST_SANDBOX') }}"
    sandbox_command: "{{ ansible_playbook_python | dirname }}/watchbill"
    # Its addresses: server and PINGDOM_BASE_URL.
    sandbox: "{{ lookup('ansible.builtin.file', sandbox_directory ~ '/ready.json') | from_json }}"
    scenario_directory: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY') }}"
    manifests: "{{ scenario_directory }}/manifests"
    converge_namespace: molecule-{{ scenario_directory | basename }}
    converge_timeout: 120
    pingdom_check_base_url: "{{ sandbox.PINGDOM_BASE_URL }}"
