import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness.judging import judge

APIS = {"Deployment": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1", "ReplicaSet": "apps/v1"} | {
    "Job": "batch/v1",
    "CustomResourceDefinition": "apiextensions.k8s.io/v1",
    "APIService": "apiregistration.k8s.io/v1",
    "HorizontalPodAutoscaler": "autoscaling/v2",
    "Knot": "example.com/v1",
}
TWO = {"replicas": 2}
ROLLED = {"observedGeneration": 2, "replicas": 2, "updatedReplicas": 2, "readyReplicas": 2, "availableReplicas": 2}
ON_DELETE = {"updateStrategy": {"type": "OnDelete"}}
NEW_REVISION = {"updatedReplicas": 0, "currentReplicas": 2, "currentRevision": "a", "updateRevision": "b"}
DAEMONS = {"observedGeneration": 2, "desiredNumberScheduled": 2, "numberAvailable": 2, "numberReady": 2}


def having(kind, status="True", **fields):
    return {"conditions": [{"type": kind, "status": status, **fields}]}


def both(first, second):
    return {"conditions": first["conditions"] + second["conditions"]}


@pytest.mark.parametrize(
    ("kind", "spec", "status", "progress", "told"),
    [
        ("ConfigMap", None, None, "ready", ""),
        ("Deployment", TWO, ROLLED, "ready", ""),
        ("Deployment", {"replicas": 0}, {}, "in-progress", "has not seen it yet"),
        ("Deployment", {"replicas": 0}, {"observedGeneration": 2}, "ready", ""),
        ("Deployment", TWO, ROLLED | {"observedGeneration": 1}, "in-progress", "has not seen the latest change"),
        ("Deployment", TWO, ROLLED | {"updatedReplicas": 1}, "in-progress", "1 of 2 replicas are up to date"),
        ("Deployment", TWO, ROLLED | {"replicas": 3}, "in-progress", "1 old replica has yet to stop"),
        ("Deployment", TWO, ROLLED | {"replicas": 3, "unavailableReplicas": 1}, "in-progress", "1 of 2 new replicas"),
        ("Deployment", TWO, ROLLED | {"availableReplicas": 0}, "in-progress", "0 of 2 replicas are available"),
        ("Deployment", TWO, having("Progressing", "False", reason="ProgressDeadlineExceeded"), "failed", "Deadline"),
        ("Deployment", TWO, ROLLED | having("Available", "False", message="too few"), "in-progress", "too few"),
        (
            "Deployment",
            TWO,
            ROLLED | having("Progressing", "False", reason="CreateError"),
            "in-progress",
            "CreateError",
        ),
        ("Deployment", TWO | {"paused": True}, ROLLED | {"updatedReplicas": 0}, "in-progress", "it is paused, and 0"),
        ("StatefulSet", TWO | ON_DELETE, {}, "in-progress", "has not seen it yet"),
        ("StatefulSet", TWO | ON_DELETE, {"observedGeneration": 2}, "in-progress", "0 of 2 replicas are ready"),
        ("StatefulSet", TWO | ON_DELETE, ROLLED | {"updatedReplicas": 0}, "ready", ""),
        ("StatefulSet", TWO | {"minReadySeconds": 9}, ROLLED | {"availableReplicas": 1}, "in-progress", "available"),
        ("StatefulSet", TWO, ROLLED | {"updatedReplicas": 0, "currentReplicas": 2}, "ready", ""),
        ("StatefulSet", TWO, ROLLED | NEW_REVISION, "in-progress", "0 of 2 replicas are up to date"),
        ("DaemonSet", {}, {"observedGeneration": 2}, "in-progress", "has not counted its nodes"),
        ("DaemonSet", {}, {"observedGeneration": 2, "desiredNumberScheduled": 0}, "ready", ""),
        ("DaemonSet", ON_DELETE, DAEMONS | {"numberAvailable": 0}, "in-progress", "0 of 2 replicas are available"),
        ("ReplicationController", TWO, {"observedGeneration": 2}, "in-progress", "0 of 2"),
        ("Job", {"suspend": True}, having("Suspended"), "in-progress", "it is suspended"),
        ("Pod", {}, {"initContainerStatuses": [{"state": {"waiting": {"reason": "CrashLoopBackOff"}}}]}, "failed", ""),
        ("Pod", {}, {"phase": "Failed"} | having("Ready"), "failed", "it has failed"),
        ("APIService", {}, {}, "in-progress", "its Available condition is missing"),
        ("APIService", {}, having("Available"), "ready", ""),
        (
            "HorizontalPodAutoscaler",
            {},
            having("AbleToScale", "False", message="no target"),
            "in-progress",
            "no target",
        ),
        ("CustomResourceDefinition", {}, having("Established", "False", reason="Installing"), "in-progress", ""),
        ("Knot", {}, having("Available"), "ready", ""),
        ("Knot", {}, having("Available", "False", message="down"), "in-progress", "down"),
        ("Knot", {}, having("Available", observedGeneration=1), "in-progress", "earlier generation"),
        ("Knot", {}, both(having("Ready"), having("Available", "False", message="down")), "in-progress", "down"),
        ("Knot", {}, both(having("Ready"), having("Available", "False", observedGeneration=1)), "ready", ""),
        ("Knot", {}, both(having("Ready"), having("Failed", message="snapped")), "failed", "snapped"),
        ("Knot", {}, both(having("Ready"), having("Stalled", observedGeneration=1)), "ready", ""),
        ("StatefulSet", TWO, ROLLED | {"updatedReplicas": 1}, "in-progress", "up to date"),
        (
            "StatefulSet",
            TWO | {"updateStrategy": {"rollingUpdate": {"partition": 1}}},
            ROLLED | {"updatedReplicas": 1},
            "ready",
            "",
        ),
        ("DaemonSet", {}, DAEMONS, "in-progress", "0 of 2 replicas are up to date"),
        ("DaemonSet", {"updateStrategy": {"type": "OnDelete"}}, DAEMONS, "ready", ""),
        ("ReplicaSet", TWO, ROLLED | having("ReplicaFailure", message="quota"), "in-progress", "quota"),
        ("Job", {}, {"active": 1}, "in-progress", "not completed"),
        ("Job", {}, having("Complete"), "ready", ""),
        ("Job", {}, having("Failed", reason="BackoffLimitExceeded"), "failed", "BackoffLimitExceeded"),
        ("Pod", {}, {"phase": "Succeeded"}, "ready", ""),
        ("Pod", {}, {"phase": "Running"}, "in-progress", "Running and not ready"),
        ("Pod", {}, {"containerStatuses": [{"state": {"waiting": {"reason": "CrashLoopBackOff"}}}]}, "failed", "Crash"),
        ("PersistentVolumeClaim", {}, {}, "in-progress", "not bound"),
        ("PersistentVolumeClaim", {}, {"phase": "Bound"}, "ready", ""),
        ("Service", {"type": "LoadBalancer", "clusterIP": "10.96.0.9"}, {}, "ready", ""),
        ("CustomResourceDefinition", {}, having("NamesAccepted", "False", message="taken"), "failed", "taken"),
        ("CustomResourceDefinition", {}, having("Established"), "ready", ""),
        ("Knot", {}, having("Ready"), "ready", ""),
        ("Knot", {}, having("Ready", observedGeneration=1), "in-progress", "earlier generation"),
        ("Knot", {}, having("Ready", "Unknown"), "in-progress", "its Ready condition is Unknown"),
        ("Knot", {}, having("Ready", "False", message="frayed") | {"outcome": "terminal"}, "failed", "frayed"),
        ("Knot", {}, having("Stalled", message="jammed"), "failed", "jammed"),
        ("Knot", {}, having("Reconciling", message="tying"), "in-progress", "tying"),
        ("Knot", {}, "text", "ready", ""),
        ("Knot", {}, {"conditions": [None, "Ready"], "observedGeneration": "two"}, "ready", ""),
    ],
)
def test_an_object_is_judged_by_its_kinds_rule(kind, spec, status, progress, told):
    metadata = {"generation": 2}
    judged = judge(
        {"apiVersion": APIS.get(kind, "v1"), "kind": kind, "metadata": metadata, "spec": spec, "status": status}
    )
    assert judged.progress == progress
    assert told in judged.message


def test_what_is_being_deleted_is_never_ready():
    assert (
        judge({"apiVersion": "v1", "kind": "Secret", "metadata": {"deletionTimestamp": "now"}}).progress
        == "in-progress"
    )
