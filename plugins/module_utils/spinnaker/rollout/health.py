"""Finds a failed rollout from its Pods. The Deployment itself reports a failure only after ten minutes."""

from __future__ import annotations

from ...kube.objects import Obj, dig
from ...kube.plan import Progress, Readiness
from ...kube.readiness.pod_faults import Severity, current_pods, fault_of
from ...kube.readiness.results import failed, is_behind
from .state import ServiceSummary

CREATING = "ContainerCreating"


def from_pods(deployment: Obj, replica_sets: list[Obj], pods: list[Obj]) -> Readiness | None:
    """Only Pods of the current revision count, and being slow to start is no failure."""
    if is_behind(deployment):
        return None
    worst = max(filter(None, map(fault_of, current_pods(deployment, replica_sets, pods))), default=None)
    if worst is None or worst.severity == Severity.NOT_READY:
        return None
    if worst.severity == Severity.BROKEN:
        return failed(worst.message)
    message = CREATING if worst.severity == Severity.CREATING else worst.message
    return Readiness(Progress.IN_PROGRESS, message, worst.severity)


def summary(deployment: Obj) -> ServiceSummary:
    name, containers = deployment["metadata"]["name"], deployment["spec"]["template"]["spec"]["containers"]
    main = next((each for each in containers if each["name"] in (name, name.removeprefix("spin-"))), containers[0])
    entry = ServiceSummary(name=name, image=main.get("image", ""))
    if replicas := dig(deployment, "status", "replicas"):
        entry["replicas"] = replicas
    if ready := dig(deployment, "status", "readyReplicas"):
        entry["readyReplicas"] = ready
    return entry
