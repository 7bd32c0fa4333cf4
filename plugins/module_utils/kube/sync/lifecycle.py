"""The start of a run: finalizer, suspension and identity."""

from __future__ import annotations

from dataclasses import dataclass

from ..client.cluster import Cluster
from ..client.file_cluster import stand_in_uid
from ..errors import ApiError, Terminal
from ..names import is_suspended
from ..objects import Obj, Ref, dig, finalizers_of, is_deleting, uid_of
from ..run import Mode
from ..stage import Stage

_ATTEMPTS = 5


@dataclass
class Tenancy:
    default_account: str
    operator_namespace: str
    allow_operator_namespace: bool

    def account_for(self, resource: Obj) -> str:
        if not dig(resource, "metadata", "namespace"):
            return ""
        return str(dig(resource, "spec", "serviceAccountName") or self.default_account)

    def check(self, resource: Obj) -> None:
        """Without an account, a resource beside the operator could read the operator's own credentials."""
        at_home = self.operator_namespace and dig(resource, "metadata", "namespace") == self.operator_namespace
        if at_home and not self.account_for(resource) and not self.allow_operator_namespace:
            raise Terminal(
                "AccountRequired",
                f"{self.operator_namespace} is the operator's own namespace: set spec.serviceAccountName, use "
                "another namespace, or have the administrator set WATCHBILL_ALLOW_OPERATOR_NAMESPACE=true",
            )


def mode_of(resource: Obj | None, finalizer: str) -> Mode:
    if resource is None:
        return Mode.GONE
    if is_deleting(resource):
        return Mode.FINALIZE if finalizer in finalizers_of(resource) else Mode.GONE
    return Mode.SUSPENDED if is_suspended(resource) else Mode.RECONCILE


def orphans_outputs(resource: Obj) -> bool:
    return dig(resource, "spec", "deletionPolicy") == "Orphan" or "orphan" in finalizers_of(resource)


def goes_with_namespace(stage: Stage) -> bool:
    """Whether all that holds a deletion up is an account that lost its rights along with its namespace."""
    run = stage.run
    if not run.account or any(problem.reason != "Forbidden" for problem in run.all_problems):
        return False
    try:
        return is_deleting(stage.operator.get(Ref("v1", "Namespace", "", run.namespace)) or {})
    except ApiError:
        return False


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


def as_if_stored(definition: Obj, ref: Ref, live: Obj | None) -> Obj:
    """A resource from a file as it would be after applying it, for a preview."""
    stored = live or {"metadata": {"uid": stand_in_uid(ref), "generation": 0}}
    metadata = stored["metadata"] | {"name": ref.name} | ({"namespace": ref.namespace} if ref.namespace else {})
    for key in ("labels", "annotations"):
        metadata[key] = dig(stored, "metadata", key, default={}) | dig(definition, "metadata", key, default={})
    if definition.get("spec") != stored.get("spec"):
        metadata["generation"] += 1
    return definition | {"metadata": metadata, "status": stored.get("status", {})}
