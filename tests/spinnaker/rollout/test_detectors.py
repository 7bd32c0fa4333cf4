"""Each detector says why it fired, and none fires for a settled install."""

import hashlib

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker import pipeline
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.rollout.state import SpinnakerState
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.documents import merged
from tests.spinnaker.support import account, ingress, install, render_resource, staged
from tests.support.kube import secret

EXPOSED = install(
    profiles={"gate": {"default": {"apiPort": 8085}, "token": "encrypted:k8s!n:keys!k:a"}},
    expose={"type": "service", "allowAnonymous": True, "service": {"type": "LoadBalancer", "annotations": {"a": "1"}}},
    accounts={"enabled": True},
)
INPUTS = [secret("keys", {"a": "1"}), account("home")]


def detected(resource, objects, status=None):
    stage = staged(resource, objects, status)
    pipeline.read_inputs(stage)
    pipeline.detect_changes(stage.run)
    return stage.run.state(SpinnakerState)


def deployed(resource, objects):
    """The objects by name, and the status, after a deploy."""
    data = detected(resource, objects)
    status = data.deployed_status | {"lastDeployed": {key: {"hash": value} for key, value in data.hashes.items()}}
    return {obj["metadata"]["name"]: obj for obj in objects} | render_resource(resource, objects).named(
        "Service"
    ), status


@pytest.mark.parametrize(
    ("name", "edit", "changes"),
    [
        ("spin-gate", {"metadata": {"annotations": {"foreign": "x"}}}, {}),
        ("keys", secret("keys", {"unused": "2"}), {}),
        ("keys", secret("keys", {"a": "2"}), {"secrets": "Secret keys has changed"}),
        ("home", {"spec": {"enabled": False}}, {"accounts": "SpinnakerAccount home is no longer used"}),
        (
            "spin-deck",
            {"spec": {"type": "ClusterIP"}},
            {"expose-service": "Service spin-deck is not of type LoadBalancer"},
        ),
        ("spin-deck", {"spec": {"ports": [{"port": 1}]}}, {"expose-service": "Service spin-deck is not on port 80"}),
        (
            "spin-gate",
            {"status": {"loadBalancer": {"ingress": [{"hostname": "h"}]}}},
            {"expose-service": "the URL of gate is now http://h"},
        ),
        ("spin-gate-x509", {"metadata": {"name": "gone"}}, {"x509": "Service spin-gate-x509 is missing"}),
    ],
)
def test_a_change_in_the_cluster(name, edit, changes):
    objects, status = deployed(EXPOSED, INPUTS)
    objects[name] = merged(objects[name], edit)
    assert detected(EXPOSED, objects.values(), status).changes == changes


@pytest.mark.parametrize(
    ("edit", "changes"),
    [
        ({"spinnakerConfig": {"config": {"timezone": "UTC"}}}, {"config": "spec.spinnakerConfig has changed"}),
        ({"kustomize": {"gate": {}}}, {"kustomize": "spec.kustomize has changed"}),
        ({"imageRegistry": "mirror"}, {"images": "the set of images has changed"}),
        ({"accounts": {"enabled": True}}, {"accounts": "spec.accounts is now used"}),
    ],
)
def test_a_change_in_the_spec(edit, changes):
    _, status = deployed(install(), [])
    assert detected(merged(install(), {"spec": edit}), [], status).changes == changes


def test_a_changed_ingress():
    resource = install(expose={"type": "ingress"})
    _, status = deployed(resource, [])
    changes = detected(resource, [ingress(("h", "/", "spin-deck", {"name": "http"}))], status).changes
    assert changes == {"expose-ingress": "the URL of deck is now http://h"}


@pytest.mark.parametrize(
    "resource",
    [
        install(expose={"type": "service"}),
        install({"security.apiSecurity.overrideBaseUrl": "https://a"}, expose={"type": "ingress"}),
    ],
)
def test_exposure_with_no_type_or_with_a_given_url_settles(resource):
    objects, status = deployed(resource, [ingress(("h", "/", "spin-gate", {"name": "http"}))])
    assert detected(resource, objects.values(), status).changes == {}


def test_hashes_are_those_that_go_would_compute():
    patches = {"gate": {"deployment": {"patches": ["{}"], "patchesStrategicMerge": ["{}"]}, "service": {}}}
    hashes = detected(install(profiles={"gate.a": "<é>"}, files={"f": "x"}, kustomize=patches), []).hashes
    config = (
        '{"files":{"f":"x"},"profiles":{"gate":{"a":"\\u003cé\\u003e"}},"config":{"persistentStorage":'
        '{"persistentStoreType":"s3","s3":{"bucket":"pipelines","region":"eu-west-1"}},"version":"2026.2.3"}}'
    )
    kustomize = '{"gate":{"service":{},"deployment":{"patchesStrategicMerge":["{}"],"patches":["{}"]}}}'
    assert [hashes["config"], hashes["kustomize"]] == [
        hashlib.md5(text.encode()).hexdigest() for text in (config, kustomize)
    ]
    assert detected(install(), []).hashes["kustomize"] == hashlib.md5(b"null").hexdigest()
