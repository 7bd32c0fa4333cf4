"""Finds why a workload or a claim is not ready, in its Pods, its conditions and its Events.

Pods and Events are not watched, since they change all the time. They are read with the resource's own rights, for a
few outputs in each run, and a timer repeats the run while something is stuck.
"""

from __future__ import annotations

import re
import time
from collections.abc import Collection
from dataclasses import dataclass, field

from ..access import cluster_of
from ..client.cluster import Cluster
from ..client.object_events import events_about, last_seen
from ..conditions import find_or_empty
from ..errors import ReconcileError
from ..formats.selectors import Selector
from ..objects import Obj, Ref, Scope, dig, format_time, is_deleting
from ..plan import Action, Output, Progress, Readiness
from ..run import Run
from ..stage import Stage
from .pod_faults import Fault, Severity, current_pods, fault_of

MOST_EXPLAINED = 5
# The seconds between runs: short while a rollout is young, and long once it is plainly stuck.
_SOON, _YOUNG_FOR, _LATER = 10, 120, 60
_WORKLOADS = {("batch", "Job"), *(("apps", kind) for kind in ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"))}
_POD, _CLAIM = ("", "Pod"), ("", "PersistentVolumeClaim")
_SETUP_FAILURES = ("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox")
_CLAIM_DELAYS = ("ProvisioningFailed", "FailedBinding", "ExternalProvisioning", "VolumeMismatch")
# Each attempt to create a Pod has another name.
_REFUSED_POD = re.compile(r'^.*?\b(?:pods|Pod) "[^"]+" is (?:forbidden|invalid): ')
_SANDBOX_ID = re.compile(r' "[0-9a-f]{64}"')


@dataclass
class KnownCauses:
    """What this run has looked up, by Ref.key."""

    found: dict[str, Fault | None] = field(default_factory=dict)


def add_cause(output: Output, stage: Stage) -> None:
    """Extends the message of an output that is not ready."""
    run, live, readiness = stage.run, stage.run.live(output), output.readiness
    # Right after a write, the Pods are still those of the old manifest.
    if not (live and readiness and _is_explainable(output, run)) or stage.check_mode or output.action != Action.NONE:
        return
    found, key = run.state(KnownCauses).found, Ref.of(live).key
    if key not in found and len(found) < MOST_EXPLAINED:
        try:
            found[key] = cause_of(live, cluster_of(run))
        except ReconcileError as error:
            found[key] = Fault(Severity.NOT_READY, f"the cause is unknown: {error}")
    if (cause := found.get(key)) and str(cause) not in readiness.message:
        output.readiness = Readiness(readiness.progress, f"{readiness.message}: {cause}", cause.severity, cause.detail)


def _is_explainable(output: Output, run: Run) -> bool:
    ref, live = output.ref, run.live(output)
    if not (ref and live and output.readiness) or output.ready or is_deleting(live):
        return False
    return ref.key not in run.snapshot.removed_jobs and (ref.group, ref.kind) in (*_WORKLOADS, _POD, _CLAIM)


def look_again_while_stuck(run: Run) -> None:
    """Asks for runs by a period, since a deadline would have to be written to status again by every run."""
    stuck = (output for output in run.outputs if _is_explainable(output, run))
    # A Job or a Pod that has failed will not change any more.
    if not any(
        o.manifest["kind"] not in ("Job", "Pod") or not o.readiness or o.readiness.progress != Progress.FAILED
        for o in stuck
    ):
        return
    ready = find_or_empty(run.resource, "Ready")
    since = ready.get("lastTransitionTime", "") if ready.get("status") == "False" else None
    is_young = since is None or since > format_time(time.time() - _YOUNG_FOR)
    run.recheck_every = min(_SOON if is_young else _LATER, run.recheck_every or _LATER)


def cause_of(obj: Obj, cluster: Cluster) -> Fault | None:
    ref = Ref.of(obj)
    if (ref.group, ref.kind) == _CLAIM:
        delay = _latest_event(obj, cluster, _CLAIM_DELAYS)
        return Fault(Severity.NOT_READY, delay) if delay else None
    failure = find_or_empty(obj, "ReplicaFailure")
    if failure.get("status") == "True":
        return _refusal(failure.get("message", ""))
    pods = pods_of(obj, cluster)
    faults = [(fault, pod) for pod in pods if (fault := fault_of(pod))]
    worst = max(faults, key=lambda found: found[0], default=None)
    # A Deployment has ReplicaFailure for this. An Event that is older than a Pod is about a refusal that has ended.
    if ref.kind not in ("Deployment", "Pod") and (worst is None or worst[0].severity == Severity.NOT_READY):
        newest = max((pod["metadata"]["creationTimestamp"] for pod in pods), default="")
        if refused := _latest_event(obj, cluster, ("FailedCreate",), since=newest):
            return _refusal(refused)
    return explained(*worst, cluster) if worst else None


def pods_of(obj: Obj, cluster: Cluster) -> list[Obj]:
    """A workload's current Pods, from the first page of their list. For a Pod, the Pod itself."""
    ref = Ref.of(obj)
    if (ref.group, ref.kind) not in _WORKLOADS:
        return [obj] if (ref.group, ref.kind) == _POD else []

    def first_page(api_version: str, kind: str) -> list[Obj]:
        selector = str(Selector(dig(obj, "spec", "selector")))
        return next(cluster.pages(Scope(api_version, kind, ref.namespace), selector=selector))[0]

    pods = first_page("v1", "Pod")
    return current_pods(obj, first_page("apps/v1", "ReplicaSet") if pods and ref.kind == "Deployment" else [], pods)


def explained(fault: Fault, pod: Obj, cluster: Cluster) -> Fault:
    """A Pod's status does not say why its containers are not being created. Its Events do."""
    why = _latest_event(pod, cluster, _SETUP_FAILURES) if fault.severity == Severity.CREATING else None
    return fault._replace(detail=_SANDBOX_ID.sub("", why or ""))


def _latest_event(obj: Obj, cluster: Cluster, reasons: Collection[str], since: str = "") -> str | None:
    events = (event for event in events_about(obj, cluster) if event.get("reason") in reasons)
    return next((str(event.get("message")) for event in events if last_seen(event) >= since), None)


def _refusal(message: str) -> Fault:
    plain = message.removeprefix("(combined from similar events): ").removeprefix("Error creating: ")
    return Fault(Severity.UNSCHEDULABLE, f"a Pod cannot be created: {_REFUSED_POD.sub('', plain)}")
