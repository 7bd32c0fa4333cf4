"""What keeps a Pod from being ready, as its own status tells.

A crashing container passes through several states, and so does a failing image pull. Each fault has one wording for
all of its states, with no Pod name, count or time in it, so that a resource's status stays the same while it lasts.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from ..conditions import find_or_empty
from ..objects import Obj, annotation, controller_of, dig, is_controlled_by, is_deleting, uid_of

_PULL_FAILURES = ("ErrImagePull", "ImagePullBackOff")
_STARTING = (None, "ContainerCreating", "PodInitializing")
_REVISION = "deployment.kubernetes.io/revision"


class Severity(IntEnum):
    """Of several Pods' faults, the most severe one is reported."""

    NOT_READY = 1
    CREATING = 2
    UNSCHEDULABLE = 3
    BROKEN = 4


class Fault(NamedTuple):
    severity: Severity
    message: str
    # Why, from an Event.
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.message}: {self.detail}" if self.detail else self.message


def current_pods(workload: Obj, replica_sets: list[Obj], pods: list[Obj]) -> list[Obj]:
    """The workload's own Pods. For a Deployment, only those of its current revision."""
    controllers = {uid_of(workload)} | {
        uid_of(replica_set)
        for replica_set in replica_sets
        if is_controlled_by(replica_set, workload)
        and annotation(replica_set, _REVISION) == annotation(workload, _REVISION)
    }
    return [pod for pod in pods if dig(controller_of(pod), "uid") in controllers and not is_deleting(pod)]


def fault_of(pod: Obj) -> Fault | None:
    status = dig(pod, "status", default={})
    if status.get("phase") == "Succeeded" or find_or_empty(pod, "Ready").get("status") == "True":
        return None
    scheduled = find_or_empty(pod, "PodScheduled")
    if scheduled.get("status") == "False":
        return Fault(
            Severity.UNSCHEDULABLE, _unschedulable(pod, scheduled.get("message") or scheduled.get("reason", ""))
        )
    images = {
        each["name"]: each.get("image")
        for key in ("initContainers", "containers")
        for each in dig(pod, "spec", key, default=[])
    }
    containers = [*dig(status, "initContainerStatuses", default=[]), *dig(status, "containerStatuses", default=[])]
    restarts = dig(pod, "spec", "restartPolicy") != "Never"
    faults = [fault for each in containers if (fault := _container_fault(each, images.get(each["name"]), restarts))]
    # An eviction kills the containers, so their exit codes would hide the cause.
    if status.get("phase") in ("Failed", "Unknown") and (status.get("reason") or not faults):
        why = ": ".join(str(status[key]) for key in ("reason", "message") if status.get(key))
        return Fault(Severity.BROKEN, f"a Pod is in the phase {status['phase']}" + (f": {why}" if why else ""))
    return max(faults, key=lambda fault: fault.severity, default=None)


def _unschedulable(pod: Obj, why: str) -> str:
    # After its first sentence the scheduler lists what it tried next, such as preemption.
    why = why.partition(". ")[0].rstrip(".")
    volumes = dig(pod, "spec", "volumes", default=[])
    claims = [name for volume in volumes if (name := dig(volume, "persistentVolumeClaim", "claimName"))]
    return f"a Pod cannot be scheduled: {why}" + (f" ({', '.join(claims)})" if claims and "unbound" in why else "")


def _container_fault(container: Obj, image: str | None, restarts: bool) -> Fault | None:
    subject, waiting = f"the container {container['name']}", dig(container, "state", "waiting", default={})
    reason, ended = waiting.get("reason"), dig(container, "state", "terminated")
    if container.get("ready"):
        return None
    if reason in _PULL_FAILURES:
        return Fault(Severity.BROKEN, f"{subject} is in ImagePullBackOff: its image {image} cannot be pulled")
    if ended and not restarts:
        return Fault(Severity.BROKEN, f"{subject} ended with {_exit_of(ended)}") if ended.get("exitCode") else None
    ended = ended or dig(container, "lastState", "terminated")
    # One restart can be chance, so a container that is running again counts as crashing only after its second.
    is_crashing = ended and ("running" not in container["state"] or container.get("restartCount", 0) > 1)
    if (reason in ("CrashLoopBackOff", "RunContainerError") and ended) or (reason in _STARTING and is_crashing):
        return Fault(Severity.BROKEN, f"{subject} is in CrashLoopBackOff: it last ended with {_exit_of(ended)}")
    if reason not in _STARTING:
        return Fault(
            Severity.BROKEN, f"{subject} is in {reason}" + (f": {waiting['message']}" if waiting.get("message") else "")
        )
    if reason == "ContainerCreating":
        return Fault(Severity.CREATING, f"{subject} is in ContainerCreating")
    return (
        Fault(Severity.NOT_READY, f"{subject} is running, but is not ready")
        if dig(container, "state", "running")
        else None
    )


def _exit_of(ended: Obj) -> str:
    """A container's termination message is its own output, which may hold anything. Only the runtime's is quoted."""
    reason = ended.get("reason")
    detail = f"{reason}: {ended.get('message')}" if reason == "StartError" else reason
    return f"the exit code {ended.get('exitCode')}" + (
        f" ({detail})" if reason not in (None, "Error", "Completed") else ""
    )
