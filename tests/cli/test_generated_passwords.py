"""A preview shows when generate-secret would lose a password, or replace one that a claim depends on."""

import pytest
import yaml

from tests.bundle.support import bundle, entry, plugin_entry
from tests.deletions.support import claim, password
from tests.kube.sync.support import workload
from tests.support.kube import secret


@pytest.mark.parametrize(("namespace", "status"), [("shop", 1), ("elsewhere", 0)])
def test_only_a_claim_in_its_stateful_sets_namespace_keeps_a_cluster_bundle_from_making_one(offline, namespace, status):
    login = password()
    login["spec"]["plugin"]["namespace"] = "shop"
    database = workload("StatefulSet", volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": claim()["spec"]}])
    database["metadata"]["namespace"] = "shop"
    resource = bundle(login, entry(database, "login")) | {
        "apiVersion": "watchbill.dev/v1alpha1",
        "kind": "ClusterBundle",
    }
    files = yaml.safe_dump_all([resource, claim("data-app-0", namespace=namespace)])
    assert ("may have been set up with it" in offline("validate", "-", stdin=files, status=status).output) == bool(
        status
    )


@pytest.mark.parametrize(
    ("key", "annotations", "status"),
    [("password", {}, 0), ("pasword", {}, 1), ("other", {"watchbill.dev/deletion-policy": "Delete"}, 0)],
)
def test_adopting_a_secret_drops_none_of_its_values_unasked(offline, key, annotations, status):
    login = plugin_entry("login", "generate-secret", {"keys": {key: {"length": 16}}, "annotations": annotations})
    files = yaml.safe_dump_all([bundle(login, adopt=True), secret("login", {"password": "made-by-hand"})])
    shown = offline("validate", "-", stdin=files, status=status).output
    assert ("could lose the value of password" in shown) == bool(status)
