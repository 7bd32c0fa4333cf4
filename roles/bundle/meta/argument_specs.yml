---
argument_specs:
  main:
    short_description: Reconcile one Bundle or ClusterBundle
    description: It also takes the variables of the reconcile role.
    options:
      ansible_operator_meta:
        description: The resource's C(name), and a Bundle's C(namespace). Both operator runtimes set it.
        type: dict
        required: true
      bundle_plugins:
        description:
          - The plugins that Bundles may use besides the built-in one, as a list, as JSON text, or as the path of a
            YAML file. By default E(WATCHBILL_BUNDLE_PLUGINS).
        type: raw
