---
argument_specs:
  main:
    short_description: Reconcile one SpinnakerAccount
    description:
      - Validates the account and writes its status. The namespace's SpinnakerService gives it to Clouddriver.
      - The settings of the P(watchbill.operator.reconcile#role) role apply too.
    options:
      ansible_operator_meta:
        description: The resource's C(name) and C(namespace). Both operator runtimes set it.
        type: dict
        required: true
