"""Asks for runs, and suspends them, by annotation: a spec is its author's, and a GitOps tool would put it back."""

import time
from collections.abc import Callable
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

_LOOK_SECONDS = 0.25
_PATIENCE_SECONDS = 15
_NO_ANSWER = "no operator has answered yet: `watchbill check` shows whether one is running"


def suspend(resource: Obj, cluster: Cluster) -> None:
    _annotate(resource, {SUSPEND: "true"}, cluster)


def require_resumable(resource: Obj) -> None:
    if dig(resource, "spec", "suspend") is True:
        raise UserError(f"{Ref.of(resource)} has spec.suspend set: remove that in its manifest, and apply it")


def require_active(resource: Obj) -> None:
    require_resumable(resource)
    if is_suspended(resource):
        raise UserError(f"{Ref.of(resource)} is suspended: use `watchbill resume`")


def request(resource: Obj, cluster: Cluster, *, resuming: bool = False) -> Obj:
    """The resource with its request, for `follow`."""
    moment = datetime.now(UTC).isoformat(timespec="microseconds")
    return _annotate(resource, {RECONCILE_AT: moment} | ({SUSPEND: None} if resuming else {}), cluster)


def _annotate(resource: Obj, annotations: Obj, cluster: Cluster) -> Obj:
    return cluster.patch(Ref.of(resource), {"metadata": {"uid": uid_of(resource), "annotations": annotations}})


def follow(requested: Obj, cluster: Cluster, deadline: float, tell: Callable[[str, str], None]) -> bool:
    """Tells each change of state and message until the run's result is known. False unless that is good."""
    ref, started, told = Ref.of(requested), time.time(), None
    while True:
        resource = cluster.get(ref)
        if resource is None or uid_of(resource) != uid_of(requested):
            tell("Missing", "it has been deleted")
            return False
        # Someone may have asked again since, and the answer to that is as good.
        answered = dig(resource, "status", ACKNOWLEDGEMENTS[RECONCILE_AT]) == annotation(resource, RECONCILE_AT)
        slow = time.time() - started > _PATIENCE_SECONDS
        news = state_of(resource) if answered else ("Pending", _NO_ANSWER if slow else "waiting for the operator")
        if news != told:
            tell(*(told := news))
        if news[0] in ("Ready", "Observing", "Failed", "Suspended"):
            would_fail = dig(find(resource, OBSERVE_ONLY_CONDITION), "reason") == "WouldFail"
            return news[0] == "Ready" or (news[0] == "Observing" and not would_fail)
        if time.time() > deadline:
            tell("Timeout", f"gave up waiting: {news[1] if answered else _NO_ANSWER}")
            return False
        time.sleep(_LOOK_SECONDS)
