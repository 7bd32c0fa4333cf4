"""`forEach.reportStatus` lets a team wait on its own object."""

import pytest

from tests.object_template.fleets import FLEET, OFFER, fleet, team, wait_members
from tests.support.kube import condition, eventually, open_crd

SERVICE = """
apiVersion: v1
kind: Service
metadata: {name: {{ item.metadata.name }} }
spec: {ports: [{port: {{ item.spec.port | int }} }]}
"""
ADDRESS = "address: {{ outputs.Service[item.metadata.name].spec.clusterIP | to_json }}"


@pytest.fixture
def gadget(kube, gadgets):
    def apply(labels=OFFER, **spec):
        return kube.apply(
            {"apiVersion": gadgets, "kind": "Gadget", "metadata": {"name": "web", "labels": labels}, "spec": spec}
        )

    return apply


@pytest.fixture
def reporting(gadgets):
    return {"apiVersion": gadgets, "kind": "Gadget", "reportStatus": True}


def test_a_member_gets_ready_its_cause_and_fields_from_its_outputs(kube, operator, gadget, reporting):
    member = gadget(port=80)
    kube.set_status(member, {"theirs": 1, "conditions": [{"type": "Scanned", "status": "True"}]})
    kube.apply(fleet(SERVICE, for_each=reporting | {"statusTemplate": ADDRESS}))
    kube.kubectl("wait", "--for=condition=Ready", f"gadgets.{reporting['apiVersion'][:-3]}/web", "--timeout=60s")
    address = kube.get("Service/web")["spec"]["clusterIP"]
    ready = kube.wait_ready(member)
    assert (ready["status"]["address"], ready["status"]["theirs"]) == (address, 1)
    assert (condition(ready)["observedGeneration"], condition(ready, "Scanned")["status"]) == (1, "True")
    operator.settle()
    assert len(operator.runs(kube.namespace)) == 1, "the operator's own writes start no run"

    assert "must be between 1 and 65535" in kube.wait_unready(gadget(port=99999), "Rejected")
    assert kube.get(member)["status"]["address"] == address
    kube.wait_ready(gadget(port=81))
    kube.apply(fleet(SERVICE, for_each=reporting))
    kube.wait(member, lambda obj: "address" not in obj["status"])

    assert "no longer selects it" in kube.wait_unready(gadget(labels={}, port=81), "NotSelected")
    kube.wait_ready(gadget(port=81))
    kube.delete(FLEET)
    assert "was deleted" in kube.wait_unready(member, "NotSelected")


def test_a_second_template_leaves_the_status_to_the_first(kube, operator, gadget, reporting):
    member = gadget(port=80)
    kube.wait_ready(kube.apply(fleet(SERVICE, for_each=reporting)))
    before = kube.wait_ready(member)
    second = kube.apply(fleet("", for_each=reporting, name="second"))
    assert f"ObjectTemplate {kube.namespace}/sample already reports" in wait_members(kube, second, failed=1)["web"]
    assert kube.get(member) == before


def test_a_fault_in_reporting_is_named(kube, operator, gadget, reporting):
    member = gadget(port=80)
    kube.apply(fleet(SERVICE, for_each=reporting | {"statusTemplate": "url: {{ outputs.Ingress }}\n" + ADDRESS}))
    message = kube.wait_unready(member, "TemplateError")
    assert message == 'spec.forEach.statusTemplate, line 1: the map has no key "Ingress"'
    assert kube.get(member)["status"]["address"] == kube.get("Service/web")["spec"]["clusterIP"]

    kube.apply(fleet(SERVICE, for_each=reporting | {"statusTemplate": "{}"}))
    kube.wait_ready(member)
    crd = open_crd(reporting["apiVersion"].split("/")[0], "Gadget")
    free = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    status = {"type": "object", "properties": {"conditions": {"type": "array", "items": free}}}
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = {
        "type": "object",
        "properties": {"spec": free, "status": status},
    }
    kube.install_crd(crd)
    kube.apply(fleet(SERVICE, for_each=reporting | {"statusTemplate": ADDRESS}))
    eventually(lambda: kube.reconcile(FLEET) and condition(kube.get(member))["reason"] == "StatusNotWritten")
    assert ".status.address: field not declared in schema" in condition(kube.get(member))["message"]

    kube.apply(team("red", workers="1"))
    kube.apply(fleet(for_each={"reportStatus": True}))
    eventually(lambda: "StatusNotWritten" in wait_members(kube, failed=1).get("red", ""))
    assert kube.get("ConfigMap/red-app")["data"] == {"workers": "1"}
