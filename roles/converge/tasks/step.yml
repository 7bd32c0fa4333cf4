---
- name: step | Wait until a resource needs a run
  watchbill.operator.converge_next:
    resources: "{{ __converge_applied.resources }}"
    progress: "{{ __converge.progress if __converge_going_on is defined else omit }}"
    result: "{{ reconcile_result | default(omit) }}"
    manifests: "{{ converge_manifests }}"
    namespace: "{{ converge_namespace | string }}"
    timeout: "{{ converge_timeout }}"
    watches: "{{ converge_watches or omit }}"
    kubeconfig: "{{ __converge_kubeconfig or omit }}"
    context: "{{ __converge_context or omit }}"
  register: __converge
  # In check mode its result holds manifests. converge_apply has already shown any error that it could give.
  no_log: "{{ ansible_check_mode }}"

- name: step | Run {{ __converge.next.title | default('nothing more') }}
  ansible.builtin.include_role:
    name: "{{ __converge.next.role }}"
  vars: &run_variables
    ansible_operator_meta: "{{ __converge.next.meta }}"
    reconcile_definition: "{{ __converge.next.definition }}"
    reconcile_assumed: "{{ __converge.next.assumed }}"
    reconcile_fail_on_retry: false
  when: __converge.next is defined and __converge.next.task_file is not defined

- name: step | Run the role with the variables of {{ __converge.next.title | default('no resource') }}
  ansible.builtin.include_tasks: "{{ __converge.next.task_file }}"
  vars: *run_variables
  when: __converge.next.task_file is defined

- name: step | Include the next steps
  ansible.builtin.include_tasks: step.yml
  loop: "{{ range(__converge.more_steps) | list }}"
  loop_control:
    # Ansible warns if a loop within a loop has the same variable.
    loop_var: __converge_after_{{ __converge.step }}
  vars:
    __converge_going_on: true
