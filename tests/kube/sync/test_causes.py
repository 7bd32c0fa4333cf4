"""A workload that is not ready says why, and status stays the same while the cause does."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness.pod_faults import fault_of
from tests.kube.sync.support import job, workload
from tests.support.kube import condition, config_map, eventually

CRASHED = {"terminated": {"exitCode": 137, "reason": "OOMKilled", "message": "the container's own words"}}


def pod(*, policy="Always", phase="Running", **container):
    spec = {"restartPolicy": policy, "containers": [{"name": "web", "image": "example.invalid/web:1"}]}
    return {"spec": spec, "status": {"phase": phase, "containerStatuses": [{"name": "web"} | container]}}


def waiting(reason, message="changes with every attempt"):
    return {"waiting": {"reason": reason, "message": message}}


@pytest.mark.parametrize(
    ("states", "message"),
    [
        (
            [pod(state=waiting("ErrImagePull")), pod(state=waiting("ImagePullBackOff"))],
            "the container web is in ImagePullBackOff: its image example.invalid/web:1 cannot be pulled",
        ),
        (
            [
                pod(state=CRASHED),
                pod(state=waiting("CrashLoopBackOff"), lastState=CRASHED, restartCount=1),
                pod(state={"running": {"startedAt": "now"}}, lastState=CRASHED, restartCount=4),
            ],
            "the container web is in CrashLoopBackOff: it last ended with the exit code 137 (OOMKilled)",
        ),
        (
            [pod(policy="Never", phase="Failed", state={"terminated": {"exitCode": 3, "reason": "Error"}})],
            "the container web ended with the exit code 3",
        ),
        (
            [pod(state=waiting("CreateContainerConfigError", 'secret "db" not found'))],
            'the container web is in CreateContainerConfigError: secret "db" not found',
        ),
    ],
    ids=["image", "crash", "failed job", "configuration"],
)
def test_a_fault_has_one_wording_in_all_its_states(states, message):
    assert {fault_of(each).message for each in states} == {message}


def test_a_pod_that_cannot_be_scheduled_names_its_unbound_claims():
    why = "0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims. preemption: 0/1 nodes"
    stuck = {
        "spec": {"volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]},
        "status": {"conditions": [{"type": "PodScheduled", "status": "False", "message": why}]},
    }
    assert fault_of(stuck).message.endswith("pod has unbound immediate PersistentVolumeClaims (data)")


def comes_to_say(widget, manifest, words):
    def says():
        message = widget.run(manifest)["msg"]
        assert words in message
        return message

    return eventually(says)


def without_account(manifest):
    manifest["spec"]["template"]["spec"]["serviceAccountName"] = "absent"
    return manifest


CLAIM = {
    "apiVersion": "v1",
    "kind": "PersistentVolumeClaim",
    "metadata": {"name": "data"},
    "spec": {"accessModes": ["ReadWriteOnce"], "storageClassName": "absent", "resources": {"requests": {"storage": 1}}},
}


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (workload(container={"image": "example.invalid/a:image-pull-backoff"}, replicas=1), "cannot be pulled"),
        (without_account(job()), 'serviceaccount "absent" not found'),
        (without_account(workload("StatefulSet", replicas=1)), 'serviceaccount "absent" not found'),
        (CLAIM, 'storageclass.storage.k8s.io "absent" not found'),
    ],
    ids=["image", "job's account", "stateful set's account", "claim"],
)
def test_the_cause_reaches_status_and_is_looked_at_again_with_no_write(widget, manifest, cause):
    comes_to_say(widget, manifest, cause)
    eventually(lambda: not widget.run()["changed"])
    assert cause in condition({"status": widget.status})["message"]
    assert widget.status["recheckEvery"] == "10s"
    widget.converge(config_map("other"))
    assert "recheckEvery" not in widget.status


def test_pod_security_is_named_in_status_and_the_servers_warning_is_an_event(kube, widget):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    kube.patch(f"Namespace/{kube.namespace}", {"metadata": {"labels": labels}})
    message = comes_to_say(widget, workload(replicas=1), 'a Pod cannot be created: violates PodSecurity "restricted')
    assert "app-" not in message
    assert "would violate PodSecurity" in widget.events("ManifestWarning")[0]


def test_pods_are_read_with_the_resources_own_rights(kube, new_widget):
    kube.service_account("deployer", [{"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["*"]}])
    manifest = workload(container={"image": "example.invalid/a:crash-loop"}, replicas=1)
    message = comes_to_say(new_widget(serviceAccountName="deployer"), manifest, 'resources: ["pods"]')
    assert "CrashLoopBackOff" not in message


def test_stalled_and_reconciling_say_whether_waiting_can_help(widget):
    def true_conditions():
        return {each["type"]: each["reason"] for each in widget.status["conditions"] if each["status"] == "True"}

    widget.apply(workload(container={"image": "example.invalid/a:unready"}, replicas=1))
    assert true_conditions() == {"Reconciling": "Progressing"}
    widget.apply({"kind": "Broken"})
    assert true_conditions() == {"Stalled": "PreflightFailed"}
    widget.converge(config_map("out"))
    assert [each["type"] for each in widget.status["conditions"]] == ["Ready"]
