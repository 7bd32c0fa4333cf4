"""The start and the end of a resource's life: its finalizer, suspension, identity and deletion."""

from __future__ import annotations

from contextlib import suppress

from ..access import operator_of
from ..client.cluster import Cluster
from ..client.file_cluster import stand_in_uid
from ..errors import ApiError, Retry, Terminal
from ..names import CATEGORY, CLUSTER_KINDS, PARENT_ACCOUNT, is_suspended
from ..objects import Obj, Ref, annotation, compact, dig, finalizers_of, is_deleting, uid_of
from ..rules.keeping import orphans_outputs
from ..run import Mode, Run
from ..stage import Stage

_ATTEMPTS = 5


def account_for(run: Run) -> str:
    if not run.namespace:
        is_ours = run.ref.identity[:2] in CLUSTER_KINDS
        return str(dig(run.resource, "spec", "serviceAccount", "name", default="")) if is_ours else ""
    return str(dig(run.resource, "spec", "serviceAccountName") or run.policy.default_account)


def check_account(run: Run) -> None:
    """Without an account, a resource in the operator's namespace could read the operator's own credentials."""
    # Anyone who may write the resource can write this annotation, so it only refuses, and never grants.
    if (parents := annotation(run.resource, PARENT_ACCOUNT)) and parents != run.account:
        raise Retry(
            "AccountRequired",
            f"it was made as the service account {parents}, and must run as that: give its manifest "
            f"spec.serviceAccountName: {parents}, and its CRD that field and the category {CATEGORY}",
            slow=True,
        )
    if run.namespace and run.namespace == run.policy.guarded_namespace and not run.account:
        raise Terminal(
            "AccountRequired",
            f"{run.namespace} is the operator's own namespace: set spec.serviceAccountName, use "
            "another namespace, or have the administrator set WATCHBILL_ALLOW_OPERATOR_NAMESPACE=true",
        )


def mode_of(resource: Obj | None, finalizer: str) -> Mode:
    if resource is None:
        return Mode.GONE
    if is_deleting(resource):
        return Mode.FINALIZE if finalizer in finalizers_of(resource) else Mode.GONE
    return Mode.SUSPENDED if is_suspended(resource) else Mode.RECONCILE


def may_end_without_rights(stage: Stage) -> bool:
    """Whether a deletion is held up only by missing rights that will not come back, or that it does not need."""
    run = stage.run
    reasons = {problem.reason for problem in run.all_problems}
    if reasons - {"Deleting"} != {"Forbidden"}:
        return False
    # The garbage collector can delete or orphan Kubernetes objects in our place, but nothing outside the cluster.
    has_outputs = bool(run.last_status.get("inventory"))
    if has_outputs and orphans_outputs(run.resource):
        return True
    if not run.account:
        return False
    with suppress(ApiError):
        if is_deleting(operator_of(run).get(Ref("v1", "Namespace", "", run.account_namespace)) or {}):
            return True
        account = Ref("v1", "ServiceAccount", run.account_namespace, run.account)
        return has_outputs and "Deleting" not in reasons and operator_of(run).get(account) is None
    return False


def hand_to_garbage_collector(stage: Stage) -> None:
    """Ends a deletion that `may_end_without_rights`. It writes only to the resource itself."""
    run, orphaning = stage.run, orphans_outputs(stage.run.resource)
    if orphaning and not stage.check_mode:
        operator_of(run).delete(run.ref, uid_of(run.resource), propagation="Orphan")
    fate = "orphans the outputs" if orphaning else "deletes the outputs that are neither data nor kept"
    message = f"the garbage collector {fate}, since the operator may not: {run.all_problems[0].message}"
    run.add_event("LeftToGarbageCollector", message, warning=True)


def set_finalizer(cluster: Cluster, resource: Obj, finalizer: str, *, present: bool) -> Obj | None:
    """The resource afterwards, or None if it has gone. Others' finalizers are kept."""
    current = resource
    for attempt in range(_ATTEMPTS):
        held = finalizers_of(current)
        if (finalizer in held) == present or (present and is_deleting(current)):
            break
        wanted = [*held, finalizer] if present else [name for name in held if name != finalizer]
        try:
            return cluster.patch_metadata(current, {"finalizers": wanted})
        except ApiError as error:
            if error.code != 404 and not (error.problem.is_conflict and attempt < _ATTEMPTS - 1):
                raise
        again = cluster.get(Ref.of(resource))
        if again is None or uid_of(again) != uid_of(resource):
            return None
        current = again
    return current


def is_about_to_get_rights(run: Run) -> bool:
    """Whether a binding for the run's account is among the objects that a preview takes as applied."""
    return any(
        (dig(each, "kind"), dig(each, "namespace") or Ref.of(obj).namespace, dig(each, "name"))
        == ("ServiceAccount", run.account_namespace, run.account)
        for obj in run.snapshot.assumed.values()
        if obj["kind"].endswith("RoleBinding") and isinstance(obj.get("subjects"), list)
        for each in obj["subjects"]
    )


def as_if_stored(definition: Obj, ref: Ref, live: Obj | None) -> Obj:
    """A resource from a file as it would be after applying it, for a preview."""
    stored = live or {"metadata": {"uid": stand_in_uid(ref), "generation": 0}}
    metadata = stored["metadata"] | {"name": ref.name} | ({"namespace": ref.namespace} if ref.namespace else {})
    for key in ("labels", "annotations"):
        metadata[key] = compact(dig(stored, "metadata", key, default={}) | dig(definition, "metadata", key, default={}))
    if definition.get("spec") != stored.get("spec"):
        metadata["generation"] += 1
    return definition | {"metadata": metadata, "status": stored.get("status", {})}
