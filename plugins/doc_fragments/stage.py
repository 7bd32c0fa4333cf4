"""Documentation that the collection's modules share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
author:
  - The Watchbill maintainers
attributes:
  check_mode:
    description: Can run in check mode, predicting changes without making any.
    support: full
  diff_mode:
    description: Shows what changed, or would change, with secret values masked.
    support: full
"""

    CONNECTION = r"""
options:
  kubeconfig:
    description:
      - The path of a kubeconfig file, or its content as a map.
      - By default the pod's service account, else E(KUBECONFIG), else C(~/.kube/config).
    type: raw
  context:
    description: The kubeconfig's context to use.
    type: str
  host:
    description: The API server's URL.
    type: str
  api_key:
    description: A bearer token.
    type: str
  ca_cert:
    description: The path of the certificate authority's certificate.
    type: path
    aliases: [ssl_ca_cert]
  client_cert:
    description: The path of a client certificate.
    type: path
    aliases: [cert_file]
  client_key:
    description: The path of the client certificate's key.
    type: path
    aliases: [key_file]
  validate_certs:
    description: Whether to verify the API server's certificate.
    type: bool
    aliases: [verify_ssl]
  proxy:
    description: The URL of an HTTP proxy.
    type: str
  no_proxy:
    description: Hosts to reach without the proxy, separated by commas.
    type: str
  impersonate_user:
    description: A user to act as.
    type: str
notes:
  - The connection options are those of kubernetes.core, and fall back to the same C(K8S_AUTH_*) variables.
requirements:
  - python >= 3.11
  - kubernetes >= 33.1
"""

    RUN = r"""
options:
  run:
    description:
      - Internal. Makes the task a stage of one of Watchbill's roles. It is the C(run) that the stage before returned,
        starting with M(watchbill.operator.reconcile_begin). Treat it as opaque.
      - A stage connects as the run does and never fails its task. It returns C(run) again, with C(mode) and
        C(outcome) (V(ok), V(waiting), V(retry) or V(terminal)), and does nothing once the run has a problem.
      - A run holds the secrets that it read, so set C(no_log) on the task.
    type: str
"""

    REQUIRED_RUN = r"""
options:
  run:
    description:
      - The C(run) that the stage before returned. The module works only as a stage of a controller's pipeline,
        and returns C(run) for the next one.
      - A run holds the secrets that it read, so set C(no_log) on a task that returns it.
    type: str
    required: true
notes:
  - Internal. The module serves Watchbill's own roles, and may change or go in any release.
"""

    INTERNAL = r"""
options: {}
notes:
  - Internal. The module serves Watchbill's own roles, and may change or go in any release.
"""

    NAMESPACE = r"""
options:
  namespace:
    description:
      - The namespace of each object that names none, as in M(kubernetes.core.k8s). An object's own namespace wins, and
        a cluster-scoped kind ignores it.
    type: str
    version_added: 0.3.0
"""

    BATCH = r"""
options:
  definitions:
    description:
      - Manifests. A C(List) stands for its items.
      - Required without O(run). With O(run), they start a new batch in place of the one that a stage rendered.
    type: list
    elements: dict
  owner:
    description:
      - A live object that is to control the manifests' objects. They are then confined to its namespace, and an
        existing object that it does not control is refused.
      - With O(run), the owner is the run's resource.
    type: dict
"""
