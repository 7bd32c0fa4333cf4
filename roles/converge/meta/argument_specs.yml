---
argument_specs:
  main:
    short_description: Converge resources with no operator running
    description:
      - Applies manifests, then runs the role that watches.yaml names for each resource until all are Ready.
      - Resources that they make are converged too, and those that are being deleted are finalized.
      - It connects as the P(watchbill.operator.reconcile#role) role does, and takes that role's settings.
    options:
      converge_manifests:
        description: Files and folders of manifests. Without any, the resources in the cluster are converged.
        type: list
        elements: str
        default: []
      converge_namespace:
        description: The only namespace to converge. Manifests that name none go into it.
        type: str
        default: ""
      converge_timeout:
        description: The timeout in seconds, counted from when a resource last had its first run or first success.
        type: float
        default: 300
      converge_watches:
        description: The file that maps kinds to roles. By default the collection's own watches.yaml.
        type: str
        default: ""
