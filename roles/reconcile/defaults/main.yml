---
reconcile_kubeconfig: "{{ lookup('ansible.builtin.env', 'WATCHBILL_KUBECONFIG') }}"
reconcile_context: ""
reconcile_default_service_account: "{{ lookup('ansible.builtin.env', 'WATCHBILL_DEFAULT_SERVICE_ACCOUNT') }}"
reconcile_operator_namespace: "{{ lookup('ansible.builtin.env', 'WATCHBILL_OPERATOR_NAMESPACE') }}"
reconcile_allow_operator_namespace: "{{ lookup('ansible.builtin.env', 'WATCHBILL_ALLOW_OPERATOR_NAMESPACE') or false }}"
reconcile_allow_rbac: "{{ lookup('ansible.builtin.env', 'WATCHBILL_ALLOW_RBAC') or false }}"
reconcile_observe_only: "{{ lookup('ansible.builtin.env', 'WATCHBILL_OBSERVE_ONLY') or false }}"
reconcile_selector: "{{ lookup('ansible.builtin.env', 'WATCHBILL_LABEL_SELECTOR') }}"
reconcile_component: watchbill
reconcile_legacy_managers: []
reconcile_definition: {}
reconcile_assumed: []
reconcile_fingerprint: ""
reconcile_fail_on_retry: true
