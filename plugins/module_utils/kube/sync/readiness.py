"""Whether an object has reached what its spec asks for, by the rules of kstatus."""

from __future__ import annotations

from collections.abc import Callable

from ..conditions import find, find_or_empty
from ..objects import Obj, dig, group_of, is_deleting
from ..run import Progress, Readiness

READY = Readiness(Progress.READY)


def in_progress(message: str) -> Readiness:
    return Readiness(Progress.IN_PROGRESS, message)


def failed(message: str) -> Readiness:
    return Readiness(Progress.FAILED, message)


def judge(obj: Obj) -> Readiness:
    if is_deleting(obj):
        return in_progress("it is being deleted")
    if is_behind(obj):
        return in_progress("its controller has not seen the latest change yet")
    if is_true(obj, "Stalled"):
        return failed(explain(obj, "Stalled"))
    if is_true(obj, "Reconciling"):
        return in_progress(explain(obj, "Reconciling"))
    return _RULES.get((group_of(obj["apiVersion"]), obj["kind"]), _by_ready_condition)(obj)


def is_behind(obj: Obj) -> bool:
    observed = dig(obj, "status", "observedGeneration")
    return isinstance(observed, int) and observed < dig(obj, "metadata", "generation", default=observed)


def is_true(obj: Obj, condition_type: str) -> bool:
    return bool(dig(find(obj, condition_type), "status") == "True")


def explain(obj: Obj, condition_type: str) -> str:
    condition = find_or_empty(obj, condition_type)
    told = ": ".join(str(condition[key]) for key in ("reason", "message") if condition.get(key))
    return told or f"its {condition_type} condition is {condition.get('status', 'missing')}"


def _count(obj: Obj, field: str) -> int:
    return int(dig(obj, "status", field, default=0))


def _short_of(obj: Obj, wanted: int, **fields: str) -> Readiness | None:
    for field, state in fields.items():
        if _count(obj, field) < wanted:
            return in_progress(f"{_count(obj, field)} of {wanted} replicas are {state}")
    return None


def _surplus(obj: Obj, wanted: int) -> Readiness | None:
    extra = _count(obj, "replicas") - wanted
    return in_progress(f"{extra} old replica{'s have' if extra > 1 else ' has'} yet to stop") if extra > 0 else None


def _unseen(obj: Obj) -> Readiness | None:
    return None if _count(obj, "observedGeneration") else in_progress("its controller has not seen it yet")


def _replicas(obj: Obj) -> int:
    return int(dig(obj, "spec", "replicas", default=1))


def _deployment(obj: Obj) -> Readiness:
    if dig(find(obj, "Progressing"), "reason") == "ProgressDeadlineExceeded":
        return failed(explain(obj, "Progressing"))
    wanted = _replicas(obj)
    return (
        _unseen(obj)
        or _short_of(obj, wanted, updatedReplicas="up to date")
        or _surplus(obj, wanted)
        or _short_of(obj, wanted, availableReplicas="available", readyReplicas="ready")
        or READY
    )


def _stateful_set(obj: Obj) -> Readiness:
    if dig(obj, "spec", "updateStrategy", "type") == "OnDelete":
        return READY
    wanted = _replicas(obj)
    partition = dig(obj, "spec", "updateStrategy", "rollingUpdate", "partition", default=0)
    return (
        _unseen(obj)
        or _short_of(obj, wanted, readyReplicas="ready")
        or _surplus(obj, wanted)
        or _short_of(obj, wanted - partition, updatedReplicas="up to date")
        or READY
    )


def _daemon_set(obj: Obj) -> Readiness:
    wanted = _count(obj, "desiredNumberScheduled")
    updated = (
        {} if dig(obj, "spec", "updateStrategy", "type") == "OnDelete" else {"updatedNumberScheduled": "up to date"}
    )
    return _unseen(obj) or _short_of(obj, wanted, **updated, numberAvailable="available", numberReady="ready") or READY


def _replica_set(obj: Obj) -> Readiness:
    if is_true(obj, "ReplicaFailure"):
        return in_progress(explain(obj, "ReplicaFailure"))
    wanted = _replicas(obj)
    short = _short_of(obj, wanted, availableReplicas="available", readyReplicas="ready")
    return _unseen(obj) or short or _surplus(obj, wanted) or READY


def _job(obj: Obj) -> Readiness:
    # kstatus is content once a Job has started, but what depends on a Job needs its work to be done.
    if is_true(obj, "Failed"):
        return failed(explain(obj, "Failed"))
    return READY if is_true(obj, "Complete") else in_progress("it has not completed yet")


def _pod(obj: Obj) -> Readiness:
    phase = dig(obj, "status", "phase", default="Pending")
    if phase == "Succeeded" or is_true(obj, "Ready"):
        return READY
    containers = dig(obj, "status", "containerStatuses", default=[])
    if any(dig(container, "state", "waiting", "reason") == "CrashLoopBackOff" for container in containers):
        return failed("a container is in CrashLoopBackOff")
    return failed("it has failed") if phase == "Failed" else in_progress(f"it is {phase} and not ready")


def _claim(obj: Obj) -> Readiness:
    phase = dig(obj, "status", "phase", default="Pending")
    if phase == "Lost":
        return failed("its volume is lost")
    return READY if phase == "Bound" else in_progress("it is not bound to a volume yet")


def _service(obj: Obj) -> Readiness:
    waiting = dig(obj, "spec", "type") == "LoadBalancer" and not dig(obj, "spec", "clusterIP")
    return in_progress("it has no cluster IP yet") if waiting else READY


def _definition(obj: Obj) -> Readiness:
    if dig(find(obj, "NamesAccepted"), "status") == "False":
        return failed(explain(obj, "NamesAccepted"))
    return READY if is_true(obj, "Established") else in_progress("it is not established yet")


def _by_ready_condition(obj: Obj) -> Readiness:
    condition = find(obj, "Ready")
    if condition is None:
        return READY
    generation = dig(obj, "metadata", "generation")
    if dig(condition, "observedGeneration", default=generation) != generation:
        return in_progress("its Ready condition is about an earlier generation")
    if condition.get("status") == "True":
        return READY
    # Our own kinds say whether waiting will help.
    return (failed if dig(obj, "status", "outcome") == "terminal" else in_progress)(explain(obj, "Ready"))


_RULES: dict[tuple[str, str], Callable[[Obj], Readiness]] = {
    ("", "PersistentVolumeClaim"): _claim,
    ("", "Pod"): _pod,
    ("", "Service"): _service,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): _definition,
    ("apps", "DaemonSet"): _daemon_set,
    ("apps", "Deployment"): _deployment,
    ("apps", "ReplicaSet"): _replica_set,
    ("apps", "StatefulSet"): _stateful_set,
    ("batch", "Job"): _job,
}
