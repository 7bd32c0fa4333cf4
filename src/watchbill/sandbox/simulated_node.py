"""A simulated node. It runs no containers. It binds each Pod and reports it as running, or as failing on request.

The request is a Pod's annotation `sandbox.watchbill.dev/state`, or else the same annotation on its namespace
with the Pod's first container's name appended (`sandbox.watchbill.dev/state.web`), or else the tag of its first
container's image. Any other value means running, or succeeded for a Pod that is not to be restarted.
"""

import logging
import queue
import threading
import time
import zlib
from collections.abc import Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import ListWatch, State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    Ref,
    Scope,
    annotation,
    dig,
    format_time,
    is_deleting,
    uid_of,
)

log = logging.getLogger(__name__)

NAME = "sandbox"
STATE = "sandbox.watchbill.dev/state"
_WAITING = {
    "image-pull-backoff": ("Pending", "ImagePullBackOff"),
    "crash-loop": ("Running", "CrashLoopBackOff"),
    "creating": ("Pending", "ContainerCreating"),
}
STATES = ("running", "unready", "succeeded", "failed", *_WAITING)


def requested_state(pod: Obj, namespace: Obj | None) -> str:
    container = pod["spec"]["containers"][0]
    requests = (
        annotation(pod, STATE),
        annotation(namespace, f"{STATE}.{container['name']}"),
        container.get("image", "").rpartition(":")[2],
    )
    usual = "running" if pod["spec"].get("restartPolicy") == "Always" else "succeeded"
    return next((state for state in requests if state in STATES), usual)


def pod_status(pod: Obj, state: str) -> Obj:
    since, ready = pod["metadata"]["creationTimestamp"], state == "running"
    container_state: Obj
    if state in _WAITING:
        phase, container_state = _WAITING[state][0], {"waiting": {"reason": _WAITING[state][1]}}
    elif state in ("succeeded", "failed"):
        phase, container_state = state.title(), {"terminated": {"exitCode": int(state == "failed")}}
    else:
        phase, container_state = "Running", {"running": {"startedAt": since}}

    conditions = {"PodScheduled": True, "Initialized": True, "ContainersReady": ready, "Ready": ready}
    address = zlib.crc32(uid_of(pod).encode())
    return {
        "phase": phase,
        "message": f"simulated: {state}",
        "startTime": since,
        "podIP": f"10.244.{address >> 8 & 255}.{address % 254 + 1}",
        "conditions": [
            {"type": kind, "status": str(is_true), "lastTransitionTime": format_time(time.time())}
            for kind, is_true in conditions.items()
        ],
        "containerStatuses": [
            {
                "name": each["name"],
                "image": each.get("image", ""),
                "imageID": "",
                "ready": ready,
                "restartCount": 0,
            }
            | {"state": container_state}
            for each in pod["spec"]["containers"]
        ],
    }


class SimulatedNode:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._work: queue.SimpleQueue[Obj] = queue.SimpleQueue()

    def start(self) -> None:
        labels = {"kubernetes.io/hostname": NAME, "kubernetes.io/os": "linux"}
        self._cluster.apply({"apiVersion": "v1", "kind": "Node", "metadata": {"name": NAME, "labels": labels}})
        ready = {"type": "Ready", "status": "True", "reason": "Simulated", "message": "it runs no containers"}
        self._cluster.patch(Ref("v1", "Node", "", NAME), {"status": {"conditions": [ready]}}, subresource="status")
        for kind in ("Pod", "Namespace"):
            ListWatch(self._cluster, Scope("v1", kind), self, metadata_only=False).start()
        threading.Thread(target=self._serve, name="simulated node", daemon=True).start()

    def listed(self, objects: Iterator[Obj]) -> None:
        for obj in objects:
            self._work.put(obj)

    def changed(self, obj: Obj, *, deleted: bool) -> None:
        if not deleted:
            self._work.put(obj)

    def unavailable(self, state: State) -> None:
        log.warning("the simulated node cannot watch: %s", state)

    def _serve(self) -> None:
        namespaces: dict[str, Obj] = {}
        while obj := self._work.get():
            name = obj["metadata"]["name"]
            try:
                if obj["kind"] == "Pod":
                    self._update_pod(obj, namespaces.get(obj["metadata"]["namespace"]))
                    continue
                before, namespaces[name] = namespaces.get(name), obj
                if dig(before, "metadata", "annotations") != dig(obj, "metadata", "annotations"):
                    self.listed(iter(self._cluster.list(Scope("v1", "Pod", name))))
            except ReconcileError as error:
                log.info("the simulated node skipped %s: %s", name, error)

    def _update_pod(self, pod: Obj, namespace: Obj | None) -> None:
        ref = Ref.of(pod)
        if is_deleting(pod):
            if pod["metadata"].get("deletionGracePeriodSeconds"):
                options = {"gracePeriodSeconds": 0, "preconditions": {"uid": uid_of(pod)}}
                self._cluster.transport.request("DELETE", _path(ref), f"delete {ref}", body=options)
        elif not pod["spec"].get("nodeName"):
            binding = {
                "apiVersion": "v1",
                "kind": "Binding",
                "metadata": {"name": ref.name},
                "target": {"name": NAME},
            }
            self._cluster.transport.request("POST", f"{_path(ref)}/binding", f"bind {ref}", body=binding)
        elif dig(pod, "status", "phase") not in ("Succeeded", "Failed"):
            status = pod_status(pod, requested_state(pod, namespace))
            if dig(pod, "status", "message") != status["message"]:
                self._cluster.patch(ref, {"status": status}, subresource="status")


def _path(pod: Ref) -> str:
    return f"/api/v1/namespaces/{pod.namespace}/pods/{pod.name}"
