"""A Bundle, a template and a playbook agree on whether an object is ready."""

import threading

import pytest

from tests.bundle.support import bundle, entry
from tests.support.kube import config_map, deployment, open_crd
from tests.support.playbooks import call_module
from tests.support.templates import making


@pytest.fixture
def call(kube):
    return lambda name, **arguments: call_module(name, kubeconfig=str(kube.sandbox.kubeconfig), **arguments)


@pytest.fixture
def through_all(kube, operator, call):
    """Makes one copy of an object through each. Returns the two resources and a function that asks the module."""

    def make(build):
        resources = [kube.apply(bundle(entry(build("bundled")))), kube.apply(making("app", build("rendered")))]
        alone = build("alone")
        alone["metadata"]["namespace"] = kube.namespace
        applied = call("k8s_apply", definitions=[alone])["objects"]
        return resources, lambda **options: call("k8s_readiness", objects=applied, **options)

    return make


def test_a_claim_that_waits_for_its_first_pod_is_ready(kube, through_all):
    storage = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": kube.namespace}}
    spec = {
        "storageClassName": kube.namespace,
        "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": "1Gi"}},
    }
    resources, judge = through_all(
        lambda name: {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name}, "spec": spec}
    )
    assert all("not bound" in kube.wait_unready(resource, "Progressing") for resource in resources)
    assert not judge()["ready"]

    kube.apply(storage | {"provisioner": "example.invalid/none", "volumeBindingMode": "WaitForFirstConsumer"})
    assert all(kube.wait_ready(resource) for resource in resources)
    assert judge()["ready"]


def test_a_custom_resource_is_ready_only_while_it_is_available(kube, through_all):
    crd = open_crd(f"{kube.namespace}.example.com", "Gadget")
    column = {"name": "Available", "type": "string", "jsonPath": '.status.conditions[?(@.type=="Available")].status'}
    crd["spec"]["versions"][0]["additionalPrinterColumns"] = [column]
    kube.install_crd(crd)
    api_version = f"{crd['spec']['group']}/v1"
    resources, judge = through_all(
        lambda name: {"apiVersion": api_version, "kind": "Gadget", "metadata": {"name": name}}
    )
    assert all("no Available condition yet" in kube.wait_unready(resource) for resource in resources)
    assert "no Available condition yet" in judge()["objects"][0]["message"]

    for status in ("True", "False"):
        for name in ("bundled", "rendered", "alone"):
            kube.set_status(f"Gadget/{name}", {"conditions": [{"type": "Available", "status": status}]})
        assert all(kube.wait_condition(resource, "Ready", status) for resource in resources)
        assert judge()["ready"] == (status == "True")


def test_a_playbook_waits_for_what_it_applied(kube, call):
    def request(state):
        kube.patch(
            f"Namespace/{kube.namespace}", {"metadata": {"annotations": {"sandbox.watchbill.dev/state.web": state}}}
        )

    request("unready")
    web = deployment("web") | {"metadata": {"name": "web", "namespace": kube.namespace}}
    applied = call("k8s_apply", definitions=[web, config_map("settings", namespace=kube.namespace)])["objects"]
    late = call("k8s_readiness", objects=applied, wait=True, wait_timeout=0.3)
    assert (late["failed"], late["reason"], late["ready"]) == (True, "Timeout", False)
    assert late["msg"].startswith(f"after 0.3 s, Deployment {kube.namespace}/web is not ready: ")
    assert "failed" not in call("k8s_readiness", objects=applied, wait=True, check_mode=True)

    threading.Timer(0.3, request, ["running"]).start()
    done = call("k8s_readiness", objects=applied, wait=True)
    assert (done["ready"], done["changed"], "failed" in done) == (True, False, False)


def test_waiting_ends_at_a_failure(kube, call):
    spec = {"restartPolicy": "Never", "containers": [{"name": "work", "image": "example.invalid/work:failed"}]}
    job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "work"}}
    job = kube.apply(job | {"spec": {"backoffLimit": 0, "template": {"spec": spec}}})
    absent = {"apiVersion": "v1", "kind": "ConfigMap", "namespace": kube.namespace, "name": "absent"}
    result = call("k8s_readiness", objects=[job, absent], wait=True)
    assert (result["reason"], [each["progress"] for each in result["objects"]]) == (
        "OutputFailed",
        ["failed", "in-progress"],
    )
    assert "BackoffLimitExceeded" in result["msg"]


def test_whole_objects_are_judged_with_no_cluster(tmp_path):
    gadget = {"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": "one"}}
    result = call_module("k8s_readiness", objects=[gadget], kubeconfig=str(tmp_path / "absent"))
    assert (result["ready"], "failed" in result) == (True, False)
    nameless = call_module("k8s_readiness", objects=[gadget | {"metadata": {}}])
    assert "needs metadata.name" in nameless["msg"]
