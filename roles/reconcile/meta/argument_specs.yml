---
argument_specs:
  main:
    short_description: Reconcile one resource from the role's templates
    description:
      - Runs C(begin), C(render), C(sync), C(status) and C(finish), and takes the variables of them all.
      - Import those one by one to put tasks of your own between them.
  begin:
    short_description: Start a run on one resource
    description:
      - Reads the resource, adds its finalizer, and decides whom the run acts as.
      - Afterwards C(reconcile_resource) is the resource as read from the API server, with no key or value evaluated.
      - The run is left in C(__reconcile), which each of the controller's own stages reads and registers again.
    options:
      ansible_operator_meta:
        description: The resource's C(name) and C(namespace). Both operator runtimes set it.
        type: dict
        required: true
      reconcile_api_version:
        description: The resource's API version.
        type: str
        required: true
      reconcile_kind:
        description: The resource's kind.
        type: str
        required: true
      reconcile_finalizer:
        description: The resource's finalizer, as named in watches.yaml.
        type: str
        required: true
      reconcile_component:
        description: The source that Events name.
        type: str
        default: watchbill
      reconcile_legacy_managers:
        description: Field managers of the controller that is being replaced.
        type: list
        elements: str
        default: []
      reconcile_definition:
        description: In check mode, a manifest of the resource to preview in place of the stored one.
        type: dict
        default: {}
      reconcile_assumed:
        description: In check mode, objects to read as if they were stored, since they are applied with the resource.
        type: list
        elements: dict
        default: []
      reconcile_kubeconfig:
        description: A kubeconfig's path or content. By default E(WATCHBILL_KUBECONFIG), else as kubernetes.core finds it.
        type: raw
      reconcile_context:
        description: The kubeconfig's context.
        type: str
        default: ""
      reconcile_default_service_account:
        description: The account of a namespaced resource that names none. By default E(WATCHBILL_DEFAULT_SERVICE_ACCOUNT).
        type: str
      reconcile_operator_namespace:
        description: The operator's own namespace. By default E(WATCHBILL_OPERATOR_NAMESPACE), else the pod's.
        type: str
      reconcile_allow_operator_namespace:
        description: Let resources there run without an account. By default E(WATCHBILL_ALLOW_OPERATOR_NAMESPACE).
        type: bool
      reconcile_allow_rbac:
        description: Let resources without an account create RBAC objects. By default E(WATCHBILL_ALLOW_RBAC).
        type: bool
      reconcile_observe_only:
        description: Change nothing, and report what would change. By default E(WATCHBILL_OBSERVE_ONLY).
        type: bool
      reconcile_selector:
        description: The operator's label selector. By default E(WATCHBILL_LABEL_SELECTOR).
        type: str
      reconcile_fingerprint:
        description: Stands for the operator's version and settings. C(watchbill run) sets it.
        type: str
        default: ""
  render:
    short_description: Read the sources and render the manifests
    description:
      - The manifests go to the next C(sync). It takes two variables, which it checks itself.
      - C(reconcile_templates) lists the role's C(.j2) files.
      - C(reconcile_sources) maps a key to an object's C(apiVersion), C(kind), and C(name) or C(selector), and may add
        C(namespace) and C(optional). Templates see it as C(sources.KEY), and a change to it reconciles the resource.
  sync:
    short_description: Bring one batch of manifests into the cluster
    description: Preflight, change detection, apply and readiness.
    options:
      reconcile_manifests:
        description:
          - The batch. By default, the one that the previous stage rendered.
          - It is not evaluated for a resource that is suspended, being deleted or gone.
        type: list
        elements: dict
  status:
    short_description: Render fields for the resource's status
    description:
      - Renders the file that C(reconcile_status_template) names, if any. It also sees C(outputs), the live outputs by
        kind and then by name. Of a Secret it sees only the name.
  finish:
    short_description: Prune, record the read set, and report
    description: Leaves C(outcome), C(reason) and C(msg) in C(reconcile_result).
    options:
      reconcile_fail_on_retry:
        description: Fail the play when the run is to be retried or a deletion is unfinished.
        type: bool
        default: true
  report:
    short_description: Record the read set, and report
    description: The end of C(finish), for a role that has run M(watchbill.operator.k8s_prune) itself to describe its result.
    options:
      reconcile_fail_on_retry:
        description: As for C(finish).
        type: bool
        default: true
