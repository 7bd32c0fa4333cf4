---
- name: begin | Read the resource and take its identity
  watchbill.operator.reconcile_begin:
    api_version: "{{ reconcile_api_version }}"
    kind: "{{ reconcile_kind }}"
    resource: "{{ ansible_operator_meta }}"
    finalizer: "{{ reconcile_finalizer }}"
    definition: "{{ reconcile_definition }}"
    assumed: "{{ reconcile_assumed }}"
    component: "{{ reconcile_component }}"
    legacy_managers: "{{ reconcile_legacy_managers }}"
    kubeconfig: "{{ reconcile_kubeconfig or omit }}"
    context: "{{ reconcile_context or omit }}"
    default_service_account: "{{ reconcile_default_service_account | string }}"
    operator_namespace: "{{ reconcile_operator_namespace | string }}"
    allow_operator_namespace: "{{ reconcile_allow_operator_namespace }}"
    allow_rbac: "{{ reconcile_allow_rbac }}"
    observe_only: "{{ reconcile_observe_only }}"
    selector: "{{ reconcile_selector | string }}"
    fingerprint: "{{ reconcile_fingerprint | string }}"
  register: __reconcile
  no_log: true
