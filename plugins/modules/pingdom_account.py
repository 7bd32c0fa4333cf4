from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_account
short_description: Choose the token, the API root and the owner tag of a Checks resource
version_added: 0.1.0
description:
  - The token is that of C(spec.tokenSecretRef), else the content of the file that E(PINGDOM_API_TOKEN_FILE) names,
    else E(PINGDOM_API_TOKEN).
  - It sends nothing to Pingdom.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.required_run
options:
  base_url:
    description: The API's root. By default E(PINGDOM_BASE_URL), else Pingdom's.
    type: str
    default: ""
  allowed_base_urls:
    description: The roots that a resource's C(base-url) may name. They are sent the operator's token too.
    type: list
    elements: str
    default: []
  allow_adoption:
    description:
      - Whether a resource may take over a check that has no owner tag with the operator's token, by
        C(spec.adoptCheckID) or by the C(status.ID) that pingdom-operator left.
    type: bool
    default: false
  cluster_id:
    description: Sets this cluster's checks apart from another's. By default the UID of the namespace C(kube-system).
    type: str
    default: ""
  timeout:
    description: How long to wait for Pingdom, as a duration.
    type: str
    default: 15s
"""

EXAMPLES = r"""
- name: Choose the account
  watchbill.operator.pingdom_account:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true
"""

from ..module_utils.kube.errors import ApiError, Retry, Terminal, suppress_codes
from ..module_utils.kube.objects import Ref, uid_of
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom import spec, tags
from ..module_utils.pingdom.api import access
from ..module_utils.pingdom.api.client import Client
from ..module_utils.pingdom.controller.state import CheckState
from ..module_utils.pingdom.module_base import PingdomModule, seconds


def execute(stage: Stage) -> None:
    run, params, state = stage.run, stage.params, stage.run.state(CheckState)
    if state.is_halted(run):
        return
    token = _token(stage)
    run.keep_secret(token, *spec.written_secrets(run.spec))
    root = access.root_for(run.spec.get("base-url"), access.own_root(params["base_url"]), params["allowed_base_urls"])
    timeout = seconds(params["timeout"], "WATCHBILL_PINGDOM_TIMEOUT", least=1)
    state.owner_tag = tags.owner_tag(params["cluster_id"] or _cluster_id(stage), run.namespace, run.ref.name)
    state.client = Client(root, token, timeout, use_circuit_breaker=run.policy.hosted)
    state.shared_token = not run.spec.get("tokenSecretRef")
    # Whoever brings their own token can change any check of that account without the operator.
    state.may_adopt = params["allow_adoption"] or not state.shared_token


def _token(stage: Stage) -> str:
    run, field = stage.run, "spec.tokenSecretRef"
    if reference := run.spec.get("tokenSecretRef"):
        try:
            return access.checked_token(spec.secret_value(field, reference, run.namespace, stage.reader), field)
        except ApiError as error:
            if error.code != 403:
                raise
            # With the reason Forbidden, a deletion could finish without reporting the check that it leaves.
            raise Retry("TokenMissing", f"{field}: {error}", slow=True) from error
    if token := access.own_token():
        return access.checked_token(token, "the operator's PINGDOM_API_TOKEN")
    legacy = ", and cannot use spec.user, spec.password or spec.key" if {"user", "key"} & run.spec.keys() else ""
    cure = f"set {field}, or have the administrator set PINGDOM_API_TOKEN"
    raise Terminal("TokenMissing", f"Pingdom's API 3.1 needs a token{legacy}: {cure}")


def _cluster_id(stage: Stage) -> str:
    cure = "let the operator get that namespace, or set WATCHBILL_CLUSTER_ID"
    with suppress_codes(403):
        source = stage.reader.acting_as(None).unwatched("the UID of kube-system does not change")
        if namespace := source.get(Ref("v1", "Namespace", "", "kube-system")):
            return uid_of(namespace)
    raise Retry("ClusterIDUnknown", f"the UID of kube-system names this cluster, and cannot be read: {cure}", slow=True)


MODULE = PingdomModule(
    execute,
    documentation=DOCUMENTATION,
    modes=(Mode.RECONCILE, Mode.FINALIZE),
    after_problems=True,
    needs_network=True,
    alone_needs=None,
)

if __name__ == "__main__":
    MODULE.main()
