"""The modules on their own, as a playbook uses them."""

import pytest

from tests.spinnaker.support import Manifests, account, example, install
from tests.support.playbooks import call_module


def call(kube, module, definition, **options):
    definition["metadata"]["namespace"] = kube.namespace
    return call_module(module, kubeconfig=str(kube.sandbox.kubeconfig), definition=definition, **options)


@pytest.mark.parametrize(("name", "count"), [("minimal", 8), ("accounts", 9), ("exposed-with-secrets", 9)])
def test_generate_writes_nothing_and_the_server_accepts_each_examples_manifests(kube, name, count):
    *inputs, resource = example(name)
    for obj in inputs:
        kube.apply(obj)
    result = call(kube, "spinnaker_generate", resource)
    assert (len(Manifests(result["definitions"]).deployed), result["config_warnings"]) == (count, [])
    preview = call_module("k8s_changes", kubeconfig=str(kube.sandbox.kubeconfig), definitions=result["definitions"])
    assert {obj["action"] for obj in preview["objects"]} == {"create"}


def test_inputs_gives_images_and_warnings_or_fails_with_the_faults(kube):
    result = call(kube, "spinnaker_inputs", install({"timezon": "UTC"}), image_registry="mirror")
    assert (result["images"]["gate"], len(result["config_warnings"])) == ("mirror/gate:2026.2.3", 1)
    assert call(kube, "spinnaker_inputs", install({"version": "1.2.3"}))["reason"] == "UnknownVersion"
    assert call(kube, "spinnaker_inputs", {"metadata": {}})["msg"] == "definition needs metadata.name and spec"


def test_account_validates_a_definition(kube):
    assert call(kube, "spinnaker_account", account("a"))["config_warnings"] == []
    assert "has no credentials" in call(kube, "spinnaker_account", account("a", kubernetes={}))["msg"]
