"""Workloads: readiness, replica counts, and the checksums that roll them."""

import copy
from pathlib import Path

import pytest

from tests.bundle.support import (
    BUNDLE,
    SMITH,
    annotations,
    bundle,
    controller,
    converge,
    entry,
    manifest,
    map_entry,
    message,
    object_writes,
    pod_annotations,
    uid,
    wait_states,
)
from tests.support.kube import config_map, deployment, eventually, secret

pytestmark = pytest.mark.usefixtures("operator")
HASH, REPLICAS, MOUNTS = f"{SMITH}envRefHash", f"{SMITH}LastAppliedReplicas", "watchbill.dev/mount-hash"
NO_SOURCES = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
MAP_THEN_SECRET = "97b5461821487e047e760880764dd9b31a5b7f39e8961b98b809c6d3f5b3cf3a"
FROM_BOTH = [{"configMapRef": {"name": "map"}}, {"secretRef": {"name": "key"}}]
WEB = "Deployment/web"


def workload(kind="Deployment", name="web", env_from=None, volumes=None, **spec):
    made = deployment(name, **spec) | {"kind": kind}
    pod = made["spec"]["template"]["spec"]
    pod["containers"][0] |= {"envFrom": env_from} if env_from else {}
    pod |= {"volumes": volumes} if volumes else {}
    return made


def test_the_rollout_example_converges_in_order(kube):
    kube.wait_ready(kube.apply((Path(__file__).parents[2] / "examples/bundle-rollout.yaml").read_text()))

    expected = "a74c684b510bb0a993861be36bace62d230fbae9d4d8c6f0c7fb0631ddd7361c"
    assert pod_annotations(kube.get("Deployment/ledger-web")) == {HASH: expected}
    assert kube.get("Service/ledger")["spec"]["ports"][0]["targetPort"] == 8443
    assert object_writes(kube)[2:] == ["patch deployments/ledger-web", "patch services/ledger"]


def test_dependents_wait_for_a_rollout_which_fails_at_its_deadline(kube):
    converge(kube, entry(deployment("web")), map_entry("after", "web", data={"release": "1"}))
    created = kube.get(WEB)
    assert (created["spec"]["replicas"], annotations(created)[REPLICAS]) == (1, "1")
    assert pod_annotations(created) == {HASH: NO_SOURCES}

    stuck = deployment("web", "example.invalid/app:unready", progressDeadlineSeconds=1)
    kube.apply(bundle(entry(stuck), map_entry("after", "web", data={"release": "2"})))
    assert "ProgressDeadlineExceeded" in message(wait_states(kube, web="TerminalError", after="Blocked"), "web")
    assert kube.get("ConfigMap/after")["data"] == {"release": "1"}


def test_a_count_that_a_person_sets_is_drift(kube):
    converge(kube, entry(deployment("web", replicas=1)))
    kube.kubectl("scale", "deployment/web", "--replicas=0")
    kube.wait(WEB, lambda web: web["spec"]["replicas"] == 1)
    told = eventually(lambda: [each["message"] for each in kube.events(BUNDLE) if each["reason"] == "DriftUndone"])
    assert "(spec.replicas)" in told[0]


def test_a_persons_count_is_left_to_an_autoscaler_unless_it_is_zero(kube):
    converge(kube, entry(deployment("web", replicas=1)))
    kube.kubectl("autoscale", "deployment/web", "--max=3")
    kube.kubectl("scale", "deployment/web", "--replicas=2")
    kube.reconcile(BUNDLE)
    assert kube.get(WEB)["spec"]["replicas"] == 2
    kube.kubectl("scale", "deployment/web", "--replicas=0")
    kube.wait(WEB, lambda web: web["spec"]["replicas"] == 1)


def test_a_count_that_a_person_set_before_a_takeover_stands(kube):
    left = deployment("web", replicas=1)
    left["metadata"]["annotations"] = {REPLICAS: "1"}
    kube.create_as("smith", left)
    kube.kubectl("scale", "deployment/web", "--replicas=0")
    converge(kube, entry(deployment("web", replicas=1)), adopt=True)
    kube.reconcile(BUNDLE)
    assert kube.get(WEB)["spec"]["replicas"] == 0


def test_a_scaled_count_stands_until_the_manifests_changes(kube):
    converge(kube, entry(deployment("web", replicas=0)))
    kube.patch(WEB, {"spec": {"replicas": 2}})
    kube.reconcile(BUNDLE)
    assert kube.get(WEB)["spec"]["replicas"] == 2
    assert object_writes(kube) == ["patch deployments/web"]

    converge(kube, entry(deployment("web", "example.invalid/app:2", replicas=0)))
    assert kube.get(WEB)["spec"]["replicas"] == 2
    converge(kube, entry(deployment("web", replicas=1)))
    assert (kube.get(WEB)["spec"]["replicas"], annotations(kube.get(WEB))[REPLICAS]) == (1, "1")


def test_a_dropped_service_account_goes(kube):
    named = deployment("web", replicas=0)
    named["spec"]["template"]["spec"]["serviceAccountName"] = "special"
    converge(kube, entry(named))
    converge(kube, entry(deployment("web", replicas=0)))
    assert "serviceAccountName" not in kube.get(WEB)["spec"]["template"]["spec"]


def test_sources_outside_the_bundle_are_awaited_and_followed(kube):
    kube.apply(config_map("map", {"a": "b"}))
    kube.apply(bundle(entry(workload(env_from=FROM_BOTH, replicas=0))))
    kube.wait_ready(BUNDLE)
    created = kube.get(WEB)

    kube.apply(secret("key", {"x": "b"}))
    followed = kube.wait(WEB, lambda obj: annotations(obj).get("watchbill.dev/env-baseline") == MAP_THEN_SECRET)
    assert followed["spec"] == created["spec"]
    seen = [pod_annotations(created)[HASH]]
    for changed in (config_map("map", {"a": "c"}), secret("key", {"x": "c"})):
        kube.apply(changed)
        seen.append(pod_annotations(kube.wait(WEB, lambda obj: pod_annotations(obj)[HASH] not in seen))[HASH])

    # New pods could not start, so those that run are left alone.
    kube.delete("Secret/key")
    assert message(wait_states(kube, web="TerminalError"), "web").startswith("create Secret key")
    assert pod_annotations(kube.get(WEB))[HASH] == seen[-1]


def test_editing_a_workload_and_its_unreferenced_source_rolls_it_once(kube):
    for release in ("1", "2"):
        web = workload(image=f"example.invalid/app:{release}", env_from=FROM_BOTH[:1], replicas=0)
        converge(kube, entry(web), map_entry("map", data={"release": release}))
    assert object_writes(kube) == ["patch configmaps/map", "patch deployments/web"] * 2


def test_mounted_and_projected_sources_roll_stateful_sets_and_daemon_sets(kube):
    kube.apply(config_map("map", {"a": "1"}))
    kube.apply(secret("key", {"x": "1"}))
    projected = [{"name": "v", "projected": {"sources": [{"secret": {"name": "key"}}]}}]
    stateful = workload("StatefulSet", "db", volumes=[{"name": "v", "configMap": {"name": "map"}}])
    converge(kube, entry(stateful), entry(workload("DaemonSet", "agent", volumes=projected)))
    assert kube.get("DaemonSet/agent")["status"]["numberReady"] == kube.get(stateful)["status"]["readyReplicas"] == 1

    for target, changed in ((stateful, config_map("map", {"a": "2"})), ("DaemonSet/agent", secret("key", {"x": "2"}))):
        before = pod_annotations(kube.get(target))[MOUNTS]
        kube.apply(changed)
        kube.wait(target, lambda obj, before=before: pod_annotations(obj)[MOUNTS] != before)


def test_taking_over_smiths_deployment_restarts_nothing_until_a_mount_changes(kube):
    for source in (config_map("map", {"a": "b"}), secret("key", {"x": "b"}), config_map("files", {"f": "1"})):
        kube.apply(source)
    web = workload(env_from=FROM_BOTH, volumes=[{"name": "v", "configMap": {"name": "files"}}], replicas=1)
    app = kube.apply(bundle(entry(web), suspend=True))
    left = copy.deepcopy(web)
    owner = controller(app) | {"blockOwnerDeletion": True}
    left["metadata"] |= {"ownerReferences": [owner], "annotations": {REPLICAS: "1"}, "labels": {"dropped": "yes"}}
    left["spec"]["template"]["metadata"]["annotations"] = {HASH: MAP_THEN_SECRET}
    left["spec"]["replicas"] = 2
    left = kube.create_as("smith", left)

    converge(kube, entry(web))
    taken = kube.get(WEB)
    assert (uid(taken), taken["spec"]) == (uid(left), left["spec"])
    assert len(kube.list("ReplicaSet")) == 1
    assert list(taken["metadata"]["labels"]) == ["watchbill.dev/origin"]

    kube.apply(config_map("files", {"f": "2"}))
    kube.wait(WEB, lambda obj: MOUNTS in pod_annotations(obj))


def test_a_restart_by_hand_is_not_reverted(kube):
    converge(kube, entry(deployment("web", replicas=0)))
    kube.kubectl("rollout", "restart", "deployment/web")
    kube.reconcile(BUNDLE)
    assert "kubectl.kubernetes.io/restartedAt" in pod_annotations(kube.get(WEB))


def test_jobs_must_complete_and_claims_must_bind_unless_they_wait_for_a_pod(kube):
    def job(name, image):
        pod = {"restartPolicy": "Never", "containers": [{"name": "job", "image": f"example.invalid/job:{image}"}]}
        return entry(manifest("batch/v1", "Job", name, spec={"backoffLimit": 0, "template": {"spec": pod}}))

    def claim(name, mode):
        fields = {"provisioner": "example.invalid/none", "volumeBindingMode": mode}
        kube.apply(manifest("storage.k8s.io/v1", "StorageClass", f"{kube.namespace}-{name}", **fields))
        spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        spec["storageClassName"] = f"{kube.namespace}-{name}"
        return entry(manifest("v1", "PersistentVolumeClaim", name, spec=spec))

    claims = (claim("lazy", "WaitForFirstConsumer"), claim("eager", "Immediate"))
    kube.apply(bundle(job("good", "1"), job("bad", "failed"), job("slow", "running"), *claims))
    wait_states(kube, good="Ready", bad="TerminalError", slow="InProgress", lazy="Ready", eager="InProgress")
