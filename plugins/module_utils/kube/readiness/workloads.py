"""Kinds that run pods."""

from __future__ import annotations

from ..conditions import find_or_empty
from ..objects import Obj, dig
from ..plan import Readiness
from .results import READY, explain, failed, in_progress, is_false, is_true


def deployment(obj: Obj) -> Readiness:
    if find_or_empty(obj, "Progressing").get("reason") == "ProgressDeadlineExceeded":
        return failed(explain(obj, "Progressing"))
    wanted = _replicas(obj)
    rolling = _short_of(obj, wanted, updatedReplicas="up to date") or _surplus(obj, wanted)
    if rolling and dig(obj, "spec", "paused"):
        rolling = in_progress(f"it is paused, and {rolling.message}")
    elif _count(obj, "updatedReplicas") >= wanted and _surplus(obj, wanted) and _count(obj, "unavailableReplicas"):
        # The old replicas stay only because a new one is not available, so that is what to look at.
        rolling = in_progress(f"{_count(obj, 'unavailableReplicas')} of {wanted} new replicas are not available")
    denied = next((name for name in ("Available", "Progressing") if is_false(obj, name)), None)
    return (
        _unseen(obj)
        or rolling
        or _short_of(obj, wanted, availableReplicas="available", readyReplicas="ready")
        or (in_progress(explain(obj, denied)) if denied else READY)
    )


def stateful_set(obj: Obj) -> Readiness:
    wanted = _replicas(obj)
    partition = dig(obj, "spec", "updateStrategy", "rollingUpdate", "partition", default=0)
    one_revision = dig(obj, "status", "currentRevision") == dig(obj, "status", "updateRevision")
    outdated_allowed = not _replaces_pods(obj) or (one_revision and _count(obj, "currentReplicas") >= wanted)
    return (
        _unseen(obj)
        or _short_of(obj, wanted, readyReplicas="ready")
        or _short_of(obj, wanted if dig(obj, "spec", "minReadySeconds") else 0, availableReplicas="available")
        or _surplus(obj, wanted)
        or _short_of(obj, 0 if outdated_allowed else wanted - partition, updatedReplicas="up to date")
        or READY
    )


def daemon_set(obj: Obj) -> Readiness:
    if dig(obj, "status", "desiredNumberScheduled") is None:
        return in_progress("its controller has not counted its nodes yet")
    wanted = _count(obj, "desiredNumberScheduled")
    return (
        _unseen(obj)
        or _short_of(obj, wanted if _replaces_pods(obj) else 0, updatedNumberScheduled="up to date")
        or _short_of(obj, wanted, numberAvailable="available", numberReady="ready")
        or READY
    )


def replica_set(obj: Obj) -> Readiness:
    if is_true(obj, "ReplicaFailure"):
        return in_progress(explain(obj, "ReplicaFailure"))
    wanted = _replicas(obj)
    short = _short_of(obj, wanted, availableReplicas="available", readyReplicas="ready")
    return _unseen(obj) or short or _surplus(obj, wanted) or READY


def job(obj: Obj) -> Readiness:
    # For kstatus a Job that has started is enough. But what depends on a Job needs its work to be done.
    if is_true(obj, "Failed"):
        return failed(explain(obj, "Failed"))
    if is_true(obj, "Complete"):
        return READY
    return in_progress("it is suspended" if dig(obj, "spec", "suspend") else "it has not completed yet")


def pod(obj: Obj) -> Readiness:
    phase = dig(obj, "status", "phase", default="Pending")
    if phase == "Failed":
        return failed("it has failed")
    if phase == "Succeeded" or is_true(obj, "Ready"):
        return READY
    for field in ("initContainerStatuses", "containerStatuses"):
        for container in dig(obj, "status", field, default=[]):
            if dig(container, "state", "waiting", "reason") == "CrashLoopBackOff":
                return failed("a container is in CrashLoopBackOff")
    return in_progress(f"it is {phase} and not ready")


def _replicas(obj: Obj) -> int:
    return int(dig(obj, "spec", "replicas", default=1))


def _replaces_pods(obj: Obj) -> bool:
    """With OnDelete, old pods stay until someone deletes them, so waiting for new ones would never end."""
    return bool(dig(obj, "spec", "updateStrategy", "type") != "OnDelete")


def _count(obj: Obj, field: str) -> int:
    return int(dig(obj, "status", field, default=0))


def _unseen(obj: Obj) -> Readiness | None:
    return None if _count(obj, "observedGeneration") else in_progress("its controller has not seen it yet")


def _short_of(obj: Obj, wanted: int, **states_by_field: str) -> Readiness | None:
    for field, state in states_by_field.items():
        if _count(obj, field) < wanted:
            return in_progress(f"{_count(obj, field)} of {wanted} replicas are {state}")
    return None


def _surplus(obj: Obj, wanted: int) -> Readiness | None:
    extra = _count(obj, "replicas") - wanted
    return in_progress(f"{extra} old replica{'s have' if extra > 1 else ' has'} yet to stop") if extra > 0 else None
