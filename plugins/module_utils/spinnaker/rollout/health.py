"""Finds a failed rollout from its Pods. The Deployment itself reports a failure only after ten minutes."""

from __future__ import annotations

from ...kube.objects import Obj, annotation, controller_of, dig, is_controlled_by, is_deleting, uid_of
from ...kube.run import Readiness
from ...kube.sync.readiness import failed, in_progress, is_behind
from .state import ServiceSummary

CREATING = "ContainerCreating"
_STARTING = (None, CREATING, "PodInitializing")
_REVISION = "deployment.kubernetes.io/revision"


def from_pods(deployment: Obj, replica_sets: list[Obj], pods: list[Obj]) -> Readiness | None:
    """Only Pods of the current revision count, and being slow to start is no failure."""
    if is_behind(deployment):
        return None
    current = {
        uid_of(replica_set)
        for replica_set in replica_sets
        if is_controlled_by(replica_set, deployment)
        and annotation(replica_set, _REVISION) == annotation(deployment, _REVISION)
    }
    found = None
    for pod in pods:
        if dig(controller_of(pod), "uid") not in current or is_deleting(pod):
            continue
        status = pod.get("status") or {}
        if status.get("phase") in ("Failed", "Unknown"):
            return failed(f"a Pod is in the phase {status['phase']}")
        for container in [*status.get("initContainerStatuses", []), *status.get("containerStatuses", [])]:
            reason = dig(container, "state", "waiting", "reason")
            if reason not in _STARTING:
                return failed(f"the container {container['name']} is in {reason}")
            if reason == CREATING:
                found = in_progress(CREATING)
    return found


def summary(deployment: Obj) -> ServiceSummary:
    name, containers = deployment["metadata"]["name"], deployment["spec"]["template"]["spec"]["containers"]
    main = next((each for each in containers if each["name"] in (name, name.removeprefix("spin-"))), containers[0])
    entry = ServiceSummary(name=name, image=main.get("image", ""))
    if replicas := dig(deployment, "status", "replicas"):
        entry["replicas"] = replicas
    if ready := dig(deployment, "status", "readyReplicas"):
        entry["readyReplicas"] = ready
    return entry
