"""What is added to a manifest before it is applied."""

import hashlib

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.manifests import complete
from tests.bundle.support import SMITH, annotations, manifest, pod_annotations
from tests.support.kube import config_map, deployment, secret

HASH, REPLICAS, CHECKSUM = (SMITH + key for key in ("envRefHash", "LastAppliedReplicas", "secretParametersChecksum"))
SOURCES = {
    ("ConfigMap", "map"): config_map("map", {"c": "3", "a": "1"}) | {"binaryData": {"b": "/w=="}},
    ("Secret", "key"): secret("key", {"y": "8", "x": "9"}),
}


def completed(given, live=None):
    complete(given, live, lambda target: SOURCES.get((target.kind, target.name)), recreate=False)
    return given


def with_pod(pod, **template_annotations):
    made = deployment("web")
    made["spec"]["template"] = {"metadata": {"annotations": template_annotations}, "spec": pod}
    return made


def sha(content):
    return hashlib.sha256(content).hexdigest()


def variable(field, name, key, **more):
    return {"name": "V", "valueFrom": {field: {"name": name, "key": key} | more}}


def test_the_hash_takes_containers_then_init_containers_and_env_from_then_env():
    first = {"env": [variable("secretKeyRef", "key", "y")], "envFrom": [{"configMapRef": {"name": "map"}}]}
    init = {"envFrom": [{"configMapRef": {"name": "map"}, "secretRef": {"name": "key"}}]}
    pod = {"initContainers": [init], "containers": [first, {"env": [variable("configMapKeyRef", "map", "b")]}]}
    whole_map = b"a\x001\x00b\x00\xff\x00c\x003\x00"
    expected = whole_map + b"y\x008\x00" + b"b\x00\xff\x00" + b"x\x009\x00y\x008\x00" + whole_map
    assert pod_annotations(completed(with_pod(pod, **{HASH: "mine"}))) == {HASH: sha(expected)}


@pytest.mark.parametrize(
    ("pod", "arrival_rolls"),
    [
        ({"containers": [{"env": [variable("secretKeyRef", "late", "x")]}]}, False),
        ({"containers": [{"env": [variable("secretKeyRef", "late", "x", optional=True)]}]}, True),
        ({"volumes": [{"secret": {"secretName": "late"}}, {"configMap": {"name": "never"}}]}, False),
    ],
)
@pytest.mark.parametrize("at_first", [None, secret("late", {})])
def test_a_sources_arrival_rolls_only_pods_that_would_not_get_it(monkeypatch, pod, arrival_rolls, at_first):
    versions = [None]
    for source in (at_first, secret("late", {"x": "1"}), secret("late", {"x": "1"}), secret("late", {"x": "2"})):
        monkeypatch.setitem(SOURCES, ("Secret", "late"), source)
        versions.append(completed(with_pod(pod), versions[-1]))
    created, arrived, again, changed = map(pod_annotations, versions[1:])
    assert (created != arrived, arrived != again, again != changed) == (arrival_rolls, False, True)


def test_only_mounted_keys_count_and_a_volume_may_come_later():
    volumes = [{"secret": {"secretName": "key", "items": [{"key": "x"}]}}, {"configMap": {"name": "absent"}}]
    assert pod_annotations(completed(with_pod({"volumes": volumes})))["watchbill.dev/mount-hash"] == sha(b"x\x009\x00")


def test_a_disabled_hash_stops_all_rollouts():
    pod = {
        "containers": [{"envFrom": [{"secretRef": {"name": "absent"}}]}],
        "volumes": [{"configMap": {"name": "map"}}],
    }
    assert pod_annotations(completed(with_pod(pod, **{HASH: "disabled"}))) == {HASH: "disabled"}


@pytest.mark.parametrize(
    ("given", "recorded", "applied", "noted"),
    [
        (None, "3", 5, "3"),
        (None, "2", 3, "3"),
        (None, "many", 3, "3"),
        (None, None, 3, "3"),
        ("disabled", "3", 3, "disabled"),
    ],
)
def test_the_live_count_stands_only_while_the_recorded_one_is_the_manifests(given, recorded, applied, noted):
    wanted, live = deployment("web", replicas=3), deployment("web", replicas=5)
    wanted["metadata"]["annotations"], live["metadata"]["annotations"] = {REPLICAS: given}, {REPLICAS: recorded}
    completed(wanted, live)
    assert (wanted["spec"]["replicas"], annotations(wanted)[REPLICAS]) == (applied, noted)


@pytest.mark.parametrize(("given", "stored", "requests"), [("mine", sha(b""), 3), ("disabled", "disabled", None)])
def test_an_instances_checksum_is_overwritten_unless_disabled(given, stored, requests):
    wanted = manifest("servicecatalog.k8s.io/v1beta1", "ServiceInstance", "db", spec={})
    live = wanted | {"metadata": {}, "spec": {"updateRequests": 2}}
    wanted["metadata"]["annotations"] = {CHECKSUM: given}
    completed(wanted, live)
    assert (annotations(wanted)[CHECKSUM], wanted["spec"].get("updateRequests")) == (stored, requests)


def test_a_manifests_status_only_seeds_the_object():
    assert completed(manifest("x/v1", "Thing", "t", status={"n": 1}))["status"] == {"n": 1}
    assert completed(manifest("x/v1", "Thing", "t", status={"n": 1}), {"status": {"n": 2}})["status"] == {"n": 2}


@pytest.mark.parametrize("spec", ["text", {"template": 1}, {"template": {"spec": {"containers": "x", "volumes": [1]}}}])
def test_a_malformed_workload_is_left_for_the_server_to_refuse(spec):
    assert completed(manifest("apps/v1", "Deployment", "web", spec=spec))["kind"] == "Deployment"
