---
# A conventional role, which uses nothing of Watchbill's. It writes down the variables that it was given.
- name: Wait at the gate
  ansible.builtin.shell: touch {{ gate }}.begun.{{ ansible_operator_meta.name }}; until [ -e {{ gate }} ]; do sleep 0.05; done
  changed_when: false
  when: gate is defined

- name: Fail on request
  ansible.builtin.fail:
    msg: asked to fail
  when: fail_while | default('') == phase

- name: Record the variables
  kubernetes.core.k8s:
    definition:
      apiVersion: v1
      kind: ConfigMap
      metadata: "{{ ansible_operator_meta }}"
      data:
        seen: "{{ seen | to_json }}"
  vars:
    whole: "{{ lookup('ansible.builtin.vars', prefix) }}"
    seen:
      phase: "{{ phase }}"
      topLevel: "{{ someText | default(none) }}"
      spec: "{{ lookup('ansible.builtin.vars', prefix ~ '_spec') }}"
      finalizers: "{{ whole.metadata.finalizers }}"
