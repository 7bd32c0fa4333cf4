---
- name: sync | Preflight the manifests
  watchbill.operator.k8s_preflight:
    run: "{{ __reconcile.run }}"
    # Not `default(omit)`: a misspelt variable inside the manifests would become an empty batch, and prune everything.
    definitions: >-
      {{ query('watchbill.operator.attempted', 'reconcile_manifests')[0]
         if __reconcile.mode == 'reconcile' and query('ansible.builtin.varnames', '^reconcile_manifests$')
         else omit }}
  register: __reconcile
  no_log: true

- name: sync | Detect changes
  watchbill.operator.k8s_changes:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: sync | Apply what differs
  kubernetes.core.k8s:
    definition: "{{ __reconcile.definitions }}"
    apply: true
    server_side_apply:
      field_manager: watchbill
      force_conflicts: true
    continue_on_error: true
    hidden_fields:
      - metadata.managedFields
    kubeconfig: "{{ __reconcile.connection.kubeconfig | default(omit) }}"
    context: "{{ __reconcile.connection.context | default(omit) }}"
    impersonate_user: "{{ __reconcile.connection.impersonate_user | default(omit) }}"
    impersonate_groups: "{{ __reconcile.connection.impersonate_groups | default(omit) }}"
    proxy: "{{ __reconcile.connection.proxy | default(omit) }}"
    no_proxy: "{{ __reconcile.connection.no_proxy | default(omit) }}"
  environment: "{{ __reconcile.connection.environment | default({}) }}"
  when: __reconcile.definitions is defined
  register: __reconcile_applied
  # The next task deals with whatever got no reply.
  failed_when: false
  no_log: true

- name: sync | Collect the replies, and apply the rest
  watchbill.operator.k8s_apply:
    run: "{{ __reconcile.run }}"
    applied: "{{ __reconcile_applied }}"
  register: __reconcile
  no_log: true

- name: sync | Judge readiness
  watchbill.operator.reconcile_readiness:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true
