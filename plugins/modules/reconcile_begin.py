from __future__ import annotations

DOCUMENTATION = r"""
module: reconcile_begin
short_description: Start a controller's run on one resource
version_added: 0.1.0
description:
  - Reads the resource, adds its finalizer, and decides whom the run acts as and what it is to do.
  - The resource is read here because the variables that an operator passes can be evaluated or retyped.
  - It returns C(run) for the next stage, and C(mode), one of V(reconcile), V(finalize), V(suspended) and V(gone).
  - The C(begin) entry point of the P(watchbill.operator.reconcile#role) role calls this module.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.internal
options:
  api_version:
    description: The resource's API version.
    type: str
    required: true
  kind:
    description: The resource's kind.
    type: str
    required: true
  resource:
    description: The resource's C(name), and its C(namespace) if it has one.
    type: dict
    required: true
  finalizer:
    description: The finalizer that the resource must carry.
    type: str
    required: true
  definition:
    description: In check mode, a manifest of the resource to preview in place of the stored one.
    type: dict
  assumed:
    description: In check mode, objects to read as if they were stored, since they are applied with the resource.
    type: list
    elements: dict
    default: []
  component:
    description: The source that Events name.
    type: str
    default: watchbill
  legacy_managers:
    description: Field managers of the controller that is being replaced. Their fields are taken over.
    type: list
    elements: str
    default: []
  default_service_account:
    description: The account that a namespaced resource acts as when it names none.
    type: str
    default: ""
  operator_namespace:
    description: The operator's own namespace. In a pod, it defaults to the pod's.
    type: str
    default: ""
  allow_operator_namespace:
    description: Whether a resource in the operator's namespace may run without an account.
    type: bool
    default: false
  allow_rbac:
    description: Whether a resource without an account may create RBAC objects.
    type: bool
    default: false
  observe_only:
    description:
      - Run every stage in check mode, and store only what they would change. No finalizer is added or removed.
      - The annotation C(watchbill.dev/observe-only) does the same for one resource.
    type: bool
    default: false
  fingerprint:
    description: Stands for the operator's version and settings. It is stored in status.
    type: str
    default: ""
  selector:
    description:
      - The operator's label selector. Under an operator, a resource that does not match it is left alone.
      - Outputs that are themselves Watchbill resources get those labels of the resource that it names.
    type: str
    default: ""
"""

EXAMPLES = r"""
- name: Begin a run
  watchbill.operator.reconcile_begin:
    api_version: example.com/v1
    kind: Widget
    resource: "{{ ansible_operator_meta }}"
    finalizer: example.com/cleanup
  register: widget
  no_log: true
"""


import os

from ..module_utils.kube.access import operator_of
from ..module_utils.kube.client import connection
from ..module_utils.kube.commit import lifecycle, protection, records
from ..module_utils.kube.errors import Retry
from ..module_utils.kube.formats.selectors import Selector, parse_selector
from ..module_utils.kube.ledger import storage
from ..module_utils.kube.names import SHARD
from ..module_utils.kube.objects import Obj, Ref, dig, finalizers_of, is_deleting
from ..module_utils.kube.rules.keeping import is_stopped
from ..module_utils.kube.run import Mode, Policy
from ..module_utils.kube.settings import is_observed_only
from ..module_utils.kube.stage import Module, Stage
from ..module_utils.kube.task import CURRENT


def execute(stage: Stage) -> None:
    run, params = stage.run, stage.params
    run.mode = Mode.GONE
    run.policy = Policy(
        finalizer=params["finalizer"],
        component=params["component"],
        legacy_managers=params["legacy_managers"],
        allow_rbac=params["allow_rbac"],
        hosted=bool(params["fingerprint"]) or connection.is_stock_proxy(os.environ.get("K8S_AUTH_KUBECONFIG")),
        fingerprint=params["fingerprint"],
    )
    run.connection = connection.avoid_stock_proxy(run.connection)
    if stage.check_mode:
        run.snapshot.assumed = {Ref.of(obj).key: obj for obj in params["assumed"]}
    resource = _read(stage)
    if resource is None:
        return
    # managedFields is often larger than the rest, and no stage needs it.
    resource["metadata"].pop("managedFields", None)
    run.resource, run.policy.default_account = resource, params["default_service_account"]
    if not params["allow_operator_namespace"]:
        run.policy.guarded_namespace = params["operator_namespace"] or connection.pod_namespace()
    run.account = lifecycle.account_for(run)
    run.lacks_rights_yet = lifecycle.is_about_to_get_rights(run)
    run.mode = lifecycle.mode_of(resource, params["finalizer"])
    run.ledger = storage.load(resource)
    # No later stage writes in these modes.
    if run.mode == Mode.SUSPENDED or (run.mode == Mode.RECONCILE and is_stopped(run)):
        had_marker = run.ledger.has_marker
        protection.protect(stage)
        if run.ledger.has_marker != had_marker:
            records.store_ledger(run)
    if run.mode == Mode.RECONCILE:
        lifecycle.check_account(run)


def _read(stage: Stage) -> Obj | None:
    """The resource, with its finalizer stored."""
    params, finalizer = stage.params, stage.params["finalizer"]
    named = params["resource"]
    ref = Ref(params["api_version"], params["kind"], str(named.get("namespace") or ""), str(named.get("name") or ""))
    handed = task.resource if (task := CURRENT.get(None)) else None
    resource = handed if handed and Ref.of(handed) == ref else operator_of(stage.run).get(ref)
    if stage.check_mode and params["definition"]:
        resource = lifecycle.as_if_stored(params["definition"], ref, resource)
    if resource and not _is_served(resource, stage):
        return None
    stage.run.observe_only = params["observe_only"] or is_observed_only(resource or {})
    if resource is None or finalizer in finalizers_of(resource) or lifecycle.mode_of(resource, finalizer) == Mode.GONE:
        return resource
    stage.changed = not stage.run.observe_only
    return (
        resource
        if stage.check_mode
        else lifecycle.set_finalizer(operator_of(stage.run), resource, finalizer, present=True)
    )


def _is_served(resource: Obj, stage: Stage) -> bool:
    """ansible-operator goes on with a resource's periodic runs and retries after it has left the selector."""
    selector, labels = parse_selector(stage.params["selector"]), dig(resource, "metadata", "labels", default={})
    keys = {SHARD, *(term["key"] for term in selector["matchExpressions"])}
    stage.run.policy.shard_labels = {key: value for key, value in labels.items() if key in keys}
    if not stage.run.policy.hosted or Selector(selector).matches(labels):
        return True
    if is_deleting(resource):
        # After a run that succeeds, that runtime would remove the finalizer.
        raise Retry("NotServed", f"{Ref.of(resource)} is left to the operator whose selector it matches")
    return False


MODULE = Module(execute, documentation=DOCUMENTATION, starts_run=True)

if __name__ == "__main__":
    MODULE.main()
