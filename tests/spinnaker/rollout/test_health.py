"""What counts as a failed rollout."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Progress
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.rollout import health, reporting


def owned(uid, owner, revision=None, **fields):
    metadata = {
        "uid": uid,
        "creationTimestamp": "2020-01-01T00:00:00Z",
        "ownerReferences": [{"uid": owner, "controller": True}],
        "annotations": {"deployment.kubernetes.io/revision": revision},
    }
    return {"metadata": metadata, **fields}


def waiting(reason, key="containerStatuses"):
    return {"phase": "Pending", key: [{"name": "gate", "state": {"waiting": {"reason": reason}}}]}


@pytest.mark.parametrize(
    ("replica_set", "status", "progress"),
    [
        ("new", {"phase": "Running", "containerStatuses": [{"name": "gate", "state": {"running": {}}}]}, None),
        ("new", waiting("PodInitializing"), None),
        ("new", waiting("ContainerCreating"), Progress.IN_PROGRESS),
        ("new", waiting("ImagePullBackOff"), Progress.FAILED),
        ("new", waiting("CrashLoopBackOff", "initContainerStatuses"), Progress.FAILED),
        ("new", {"conditions": [{"type": "PodScheduled", "status": "False", "message": "full"}]}, Progress.IN_PROGRESS),
        ("new", {"phase": "Unknown"}, Progress.FAILED),
        ("old", waiting("CrashLoopBackOff"), None),
    ],
)
def test_only_a_broken_pod_of_the_current_revision_fails_however_long_the_start_takes(replica_set, status, progress):
    replica_sets = [owned("old", "gate", "1"), owned("new", "gate", "2")]
    found = health.from_pods(owned("gate", "install", "2"), replica_sets, [owned("pod", replica_set, status=status)])
    assert (found and found.progress) == progress


@pytest.mark.parametrize("moment", [None, "0000-01-01T00:00:00Z"])
def test_a_status_with_no_readable_time_is_checked_again_soon(moment):
    conditions = [{"type": "Ready", "status": "False", "lastTransitionTime": moment}]
    assert reporting.recheck_delay(Run({"status": {"conditions": conditions}}, {}), False, 1e9) == 2.0
