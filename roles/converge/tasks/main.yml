---
- name: Apply the manifests and find the resources
  watchbill.operator.converge_apply:
    manifests: "{{ converge_manifests }}"
    namespace: "{{ converge_namespace | string }}"
    timeout: "{{ converge_timeout }}"
    watches: "{{ converge_watches or omit }}"
    kubeconfig: "{{ __converge_kubeconfig or omit }}"
    context: "{{ __converge_context or omit }}"
  register: __converge_applied

- name: Run the resources until they settle
  ansible.builtin.import_tasks: step.yml

- name: Check that every resource converged
  ansible.builtin.assert:
    that: __converge.converged
    success_msg: "{{ __converge.summary }}"
    fail_msg: "{{ __converge.summary }}"

- name: Apply the manifests again if a deletion had to finish first
  ansible.builtin.include_tasks: main.yml
  when: __converge_applied.postponed
