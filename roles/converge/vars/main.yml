---
# The files must go to the very cluster that the controllers' roles then reach.
__converge_kubeconfig: "{{ reconcile_kubeconfig | default(lookup('ansible.builtin.env', 'WATCHBILL_KUBECONFIG')) }}"
__converge_context: "{{ reconcile_context | default('') }}"
