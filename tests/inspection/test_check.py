import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.tags import owner_tag
from tests.cli.samples import check
from tests.support.kube import deployment, open_crd
from watchbill.install import installer
from watchbill.install.operator_manifests import SELECTOR


@pytest.fixture
def examine(watchbill):
    def run(topic, state, status):
        results = json.loads(watchbill("check", "-o", "json", status=status).stdout)["results"]
        return [each["message"] for each in results if (each["topic"], each["state"]) == (topic, state)]

    return run


def test_only_this_clusters_checks_without_a_resource_are_listed(examine, operator, kube, pingdom):
    kube.wait_ready(kube.apply(check("shop")))
    cluster_id = kube.get("Namespace/kube-system")["metadata"]["uid"]
    stray = pingdom.add(name="Stray", tags=[owner_tag(cluster_id, kube.namespace, "gone")])
    pingdom.add(name="Foreign", tags=[owner_tag("another cluster", kube.namespace, "gone")])
    pingdom.add(name="Manual")
    said = " ".join(examine("Pingdom", "Warning", None))
    assert f"check {stray} (Stray) has no resource" in said
    assert not any(f"({name})" in said for name in ("shop", "Foreign", "Manual"))
    assert len(pingdom.checks()) == 4


def test_a_replaced_controller_is_reported_until_it_has_stopped(examine, kube):
    kube.apply(deployment("old", "registry.example.com:5000/armory/spinnaker-operator:1.3"))
    try:
        [said] = examine("Replaced controllers", "Failed", 1)
    finally:
        kube.delete("Deployment/old")
    assert f"kubectl scale deployment old --namespace {kube.namespace}" in said
    assert kube.namespace not in " ".join(examine("Replaced controllers", "Failed", None))


def test_the_leftover_webhook_is_reported(examine, kube):
    kind = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration"}
    kube.apply(kind | {"metadata": {"name": "spinnakervalidatingwebhook"}})
    assert "kubectl delete validatingwebhookconfiguration" in examine("Webhook", "Failed", 1)[0]


def test_an_installed_operators_own_rights_are_checked(examine, kube):
    labels = dict(term.split("=") for term in SELECTOR.split(","))
    kube.apply(deployment("watchbill", replicas=0) | {"metadata": {"name": "watchbill", "labels": labels}})
    try:
        said = " ".join(examine("Permissions", "Failed", 1))
    finally:
        kube.delete("Deployment/watchbill")
    assert f"system:serviceaccount:{kube.namespace}:default may not create events" in said


def test_a_crd_that_would_drop_a_field_is_reported(examine, kube):
    [crd] = (each for each in installer.crds() if each["spec"]["names"]["kind"] == "SpinnakerAccount")
    assert examine("CRDs", "OK", None)
    path = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/suspend"
    kube.patch(crd, [{"op": "remove", "path": path}])
    try:
        [said] = examine("CRDs", "Failed", 1)
    finally:
        kube.client.install_crd(crd, manager=installer.MANAGER)
    assert "it has no spec.suspend" in said


def test_a_resource_of_armorys_commercial_operator_is_reported(examine, kube):
    kube.install_crd(open_crd("spinnaker.armory.io", "SpinnakerService", version="v1alpha2"))
    kube.apply({"apiVersion": "spinnaker.armory.io/v1alpha2", "kind": "SpinnakerService", "metadata": {"name": "old"}})
    [said] = examine("Replaced controllers", "Warning", None)
    assert f"{kube.namespace}/old is in the group spinnaker.armory.io" in said and "spec.adopt" in said
