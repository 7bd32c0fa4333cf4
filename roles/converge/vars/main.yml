---
# The files must be applied to the same cluster that the controllers' roles connect to.
__converge_kubeconfig: "{{ reconcile_kubeconfig | default(lookup('ansible.builtin.env', 'WATCHBILL_KUBECONFIG')) }}"
__converge_context: "{{ reconcile_context | default('') }}"
