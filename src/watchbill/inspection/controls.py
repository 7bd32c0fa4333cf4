"""Controls resources with annotations and labels, because a GitOps tool would revert a change to the spec."""

import time
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import find
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import (
    ACKNOWLEDGEMENTS,
    OBSERVE_ONLY_CONDITION,
    RECONCILE_AT,
    SUSPEND,
    is_suspended,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, annotation, dig, uid_of
from watchbill.errors import UserError
from watchbill.inspection.live import state_of

_MANAGER_PREFIX = "watchbill-control/"
_POLL_SECONDS = 0.25
_NO_ANSWER_SECONDS = 15
_NO_ANSWER = "no operator has answered yet: `watchbill check` shows whether one is running"


def mark(resource: Obj, section: str, marks: Mapping[str, str | None], cluster: Cluster) -> None:
    """Sets labels or annotations so that they hold. None removes one.

    Flux removes the fields that only kubectl's field managers own, and a patch does not take over a value that is
    there already. An apply does. Each key has its own manager, since an apply drops what its manager set before.
    """
    ref = Ref.of(resource)
    for key, value in marks.items():
        metadata = {"name": ref.name, "uid": uid_of(resource), section: {key: value}}
        if value is None:
            cluster.patch(ref, {"metadata": metadata})
        else:
            metadata |= {"namespace": ref.namespace} if ref.namespace else {}
            body = {"apiVersion": ref.api_version, "kind": ref.kind, "metadata": metadata}
            cluster.apply(body, manager=f"{_MANAGER_PREFIX}{key}"[:128])


def overruled(resource: Obj, section: str, marks: Mapping[str, str | None]) -> Iterator[str]:
    """A warning for each mark that differs from the resource's manifest, whose owner will put its own value back."""
    for entry in dig(resource, "metadata", "managedFields", default=[]):
        manager, owned = entry.get("manager", ""), dig(entry, "fieldsV1", "f:metadata", f"f:{section}", default={})
        if entry.get("operation") == "Apply" and not manager.startswith(_MANAGER_PREFIX):
            for key, value in marks.items():
                if f"f:{key}" in owned and dig(resource, "metadata", section, key) != value:
                    yield f"{manager} applies {key} to {Ref.of(resource)}, and will put it back: change the manifest"


def require_active(resource: Obj, *, resuming: bool = False) -> None:
    if dig(resource, "spec", "suspend") is True:
        raise UserError(f"{Ref.of(resource)} has spec.suspend set: remove that in its manifest, and apply it")
    if is_suspended(resource) and not resuming:
        raise UserError(f"{Ref.of(resource)} is suspended: use `watchbill resume`")


def request(resource: Obj, cluster: Cluster, *, resuming: bool = False) -> Obj:
    """Requests a reconcile, and returns the annotated resource for `follow`."""
    moment = datetime.now(UTC).isoformat(timespec="microseconds")
    annotations = {RECONCILE_AT: moment} | ({SUSPEND: None} if resuming else {})
    return cluster.patch(Ref.of(resource), {"metadata": {"uid": uid_of(resource), "annotations": annotations}})


def follow(requested: Obj, cluster: Cluster, deadline: float, report: Callable[[str, str], None]) -> bool:
    """Reports each change of state and message until the run's result is known. Returns whether it succeeded."""
    ref, started, reported = Ref.of(requested), time.time(), None
    while True:
        resource = cluster.get(ref)
        if resource is None or uid_of(resource) != uid_of(requested):
            report("Missing", "it has been deleted")
            return False
        # Someone may have made a newer request since. Its result counts too.
        answered = dig(resource, "status", ACKNOWLEDGEMENTS[RECONCILE_AT]) == annotation(resource, RECONCILE_AT)
        slow = time.time() - started > _NO_ANSWER_SECONDS
        current = state_of(resource) if answered else ("Pending", _NO_ANSWER if slow else "waiting for the operator")
        if current != reported:
            report(*(reported := current))
        if current[0] in ("Ready", "Observing", "Failed", "Suspended"):
            would_fail = dig(find(resource, OBSERVE_ONLY_CONDITION), "reason") == "WouldFail"
            return current[0] == "Ready" or (current[0] == "Observing" and not would_fail)
        if time.time() > deadline:
            report("Timeout", f"gave up waiting: {current[1] if answered else _NO_ANSWER}")
            return False
        time.sleep(_POLL_SECONDS)
