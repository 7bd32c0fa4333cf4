"""Every immutable change is recognised, whatever the server calls it."""

import json

import pytest

from tests.kube.sync.support import annotated, service, uid, workload
from tests.support.kube import config_map, open_crd

RECREATE = {"watchbill.dev/recreate": "true"}
GROUP = "recreating.tests.watchbill.dev"


def binding(role):
    reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role}
    return {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", "metadata": {"name": "app"}} | {
        "roleRef": reference
    }


def gadget(colour):
    return {"apiVersion": f"{GROUP}/v1", "kind": "Gadget", "metadata": {"name": "app"}, "spec": {"colour": colour}}


def database(size, **spec):
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
    return workload("StatefulSet", volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": claim}], **spec)


@pytest.fixture
def gadgets(kube):
    crd = open_crd(GROUP, "Gadget")
    colour = {"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf", "message": "pick once"}]}
    spec = {"type": "object", "properties": {"colour": colour}}
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = {"type": "object", "properties": {"spec": spec}}
    kube.install_crd(crd, keep=True)


CHANGES = {
    "role": (binding("edit"), binding("view"), "takes the rights away for a moment"),
    "transition rule": (gadget("red"), gadget("blue"), "loses its status"),
    "no longer headless": (service(clusterIP="None"), service(), "changes its addresses"),
    "headless": (service(), service(clusterIP="None"), "changes its addresses"),
    "frozen data": (*(config_map("app", {"a": each}) | {"immutable": True} for each in "12"), "loses its status"),
}


@pytest.mark.parametrize(("old", "new", "cost"), CHANGES.values(), ids=CHANGES)
def test_an_immutable_change_names_recreate_and_its_cost_and_is_made_with_it(kube, widget, gadgets, old, new, cost):
    widget.converge(old)
    before = kube.get(old)
    report = widget.apply(new)
    assert report["reason"] == "Rejected"
    assert f"which {cost}" in report["msg"]
    assert 'set the annotation watchbill.dev/recreate: "true"' in report["msg"]
    assert kube.get(old) == before
    widget.converge(annotated(new, RECREATE))
    assert uid(kube.get(new)) != uid(before)


def test_nothing_is_deleted_for_a_manifest_that_could_not_be_created(kube, widget):
    widget.apply(annotated(database("1Gi"), RECREATE))
    before = kube.get("StatefulSet/app")
    report = widget.apply(annotated(database("2Gi", minReadySeconds=-1), RECREATE))
    assert "minReadySeconds" in report["msg"]
    assert "recreate" not in report["msg"]
    assert uid(kube.get("StatefulSet/app")) == uid(before)


def test_a_recreated_workload_keeps_its_replicas_and_says_that_its_claims_stay(kube, widget):
    widget.apply(annotated(database("1Gi", replicas=...), RECREATE))
    kube.patch("StatefulSet/app", {"spec": {"replicas": 3}})
    [diff] = widget.apply(annotated(database("2Gi", replicas=...), RECREATE), preview=True)["diff"]
    assert json.dumps(diff["before"], sort_keys=True).replace("1Gi", "2Gi") == json.dumps(diff["after"], sort_keys=True)
    widget.apply()
    spec = kube.get("StatefulSet/app")["spec"]
    assert (spec["replicas"], spec["volumeClaimTemplates"][0]["spec"]["resources"]["requests"]) == (
        3,
        {"storage": "2Gi"},
    )
    assert any(
        "existing PersistentVolumeClaims keep their old size" in each for each in widget.events("ManifestWarning")
    )
    assert "recreating" not in widget.status
