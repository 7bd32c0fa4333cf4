"""Adoption makes an object ours: a field that the manifest lacks goes, unless a live controller has it."""

import json

import pytest

from tests.kube.sync.support import annotated, container_of, uid, workload
from tests.support.kube import config_map

APP = "Deployment/app"
DEBUG, ZONE = {"name": "DEBUG", "value": "1"}, {"name": "ZONE", "value": "a"}


def with_env(*env):
    return workload(container={"env": list(env)})


def install(kube, tool, manifest):
    if tool == "helm":
        kube.create_as("helm", manifest)
    else:
        kube.kubectl(*tool.split(), "--filename=-", stdin=json.dumps(manifest))


@pytest.mark.parametrize("tool", ["apply", "apply --server-side", "helm"])
def test_an_identical_workload_keeps_its_pods_and_a_dropped_field_then_goes(kube, new_widget, tool):
    install(kube, tool, with_env(DEBUG, ZONE))
    kube.kubectl("rollout", "restart", "deployment/app")
    kube.patch(APP, {"spec": {"minReadySeconds": 7}})
    before, widget = kube.get(APP), new_widget(adopt=True)
    widget.apply(with_env(DEBUG, ZONE))
    assert (uid(kube.get(APP)), kube.get(APP)["spec"]) == (uid(before), before["spec"])
    from_field = {"name": "ZONE", "valueFrom": {"fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.name"}}}
    widget.apply(with_env(from_field))
    assert container_of(kube.get(APP))["env"] == [from_field]
    assert kube.get(APP)["spec"]["minReadySeconds"] == 7


def test_a_preview_shows_exactly_what_adoption_removes(kube, new_widget):
    labelled = with_env(DEBUG, ZONE)
    labelled["metadata"] |= {"labels": {"chart": "1"}, "annotations": {"helm.sh/resource-policy": "keep"}}
    install(kube, "helm", labelled)
    kube.patch(APP, {"metadata": {"labels": {"theirs": "1"}}})
    widget = new_widget(adopt=True)
    [diff] = widget.apply(with_env(ZONE), preview=True)["diff"]
    assert container_of(kube.get(APP))["env"] == [DEBUG, ZONE]
    widget.apply()
    live = kube.get(APP)
    assert container_of(live)["env"] == [ZONE]
    assert diff["after"]["spec"] == live["spec"]
    del live["metadata"]["labels"]["watchbill.dev/origin"]
    assert diff["after"]["metadata"]["labels"] == live["metadata"]["labels"] == {"theirs": "1"}
    assert live["metadata"]["annotations"]["helm.sh/resource-policy"] == "keep"


def test_an_adoption_that_would_remove_an_immutable_field_changes_nothing(kube, new_widget):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": spec}
    before = kube.create_as("kubectl-create", claim | {"spec": spec | {"storageClassName": "fast"}})
    report = new_widget(adopt=True).apply(annotated(claim, {"watchbill.dev/recreate": "true"}))
    assert report["reason"] == "Rejected"
    assert "spec.storageClassName" in report["msg"]
    assert (uid(kube.get(claim)), kube.get(claim)["spec"]) == (uid(before), before["spec"])


def test_an_object_that_an_earlier_release_adopted_loses_only_what_its_manifest_drops(kube, widget):
    kube.create_as("kubectl-client-side-apply", config_map("out", {"shared": "1", "dropped": "2", "kubectls": "3"}))
    owner = {key: widget.stored[key] for key in ("apiVersion", "kind")} | {"name": "w", "uid": uid(widget.stored)}
    owner |= {"controller": True, "blockOwnerDeletion": True}
    adopted = kube.apply(config_map("out", {"shared": "1", "dropped": "2"}, ownerReferences=[owner]), "watchbill")
    widget.converge(config_map("out", {"shared": "1", "dropped": "2"}))
    assert (uid(kube.get("ConfigMap/out")), kube.get("ConfigMap/out")["data"]) == (uid(adopted), adopted["data"])
    widget.converge(config_map("out", {"shared": "1"}))
    assert kube.get("ConfigMap/out")["data"] == {"shared": "1", "kubectls": "3"}
