---
# Decoded only where it is used. As a fact, Ansible would copy the whole resource for every task.
reconcile_resource: "{{ __reconcile.run | watchbill.operator.run_resource }}"
