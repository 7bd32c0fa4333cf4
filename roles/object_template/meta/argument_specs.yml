---
argument_specs:
  main:
    short_description: Reconcile one ObjectTemplate or ClusterObjectTemplate
    description:
      - Reads the template's sources, renders it, applies and prunes its outputs, and reports in its status.
      - The settings of the P(watchbill.operator.reconcile#role) role apply.
    options:
      ansible_operator_meta:
        description:
          - The resource's C(name) and C(namespace). Both operator runtimes set it.
          - Without a namespace, the resource is a ClusterObjectTemplate.
        type: dict
        required: true
      object_template_group:
        description: The API group of the two kinds. By default E(WATCHBILL_TEMPLATE_GROUP), else package-operator's.
        type: str
        choices: [package-operator.run, watchbill.dev]
