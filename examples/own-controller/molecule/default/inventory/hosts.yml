---
all:
  hosts:
    localhost:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
  vars:
    project: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}"
    sandbox_command: "{{ ansible_playbook_python | dirname }}/watchbill"
    sandbox_directory: "{{ lookup('ansible.builtin.env', 'KUBECONFIG') | dirname }}"
    manifests: ["{{ project }}/config/crd/bases", "{{ project }}/config/samples"]
    converge_watches: "{{ project }}/watches.yaml"
