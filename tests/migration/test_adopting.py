from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    controller_of,
    owner_reference,
    uid_of,
)
from tests.migration.support import converge, workloads
from tests.support.kube import config_map
from tests.support.templates import object_template


def wanting(name, **spec):
    template = object_template(name, config_map("shared", {"by": name}))
    return template | {"spec": template["spec"] | spec}


def test_an_object_without_a_controller_is_taken_only_on_request(kube, operator):
    existing = kube.apply(config_map("shared", {"by": "hand", "other": "kept"}))
    assert "set spec.adopt" in kube.wait_unready(kube.apply(wanting("app")), "NotOwned")

    owner = kube.wait_ready(kube.apply(wanting("app", adopt=True)))
    adopted = kube.get(existing)
    assert (uid_of(adopted), controller_of(adopted)["uid"]) == (uid_of(existing), uid_of(owner))
    assert adopted["data"] == {"by": "app", "other": "kept"}
    operator.settle()
    assert "Adopted" in [event["reason"] for event in kube.events(owner)]


def test_a_live_controller_keeps_its_object_until_it_lets_go(kube, operator):
    kube.wait_ready(kube.apply(wanting("first", deletionPolicy="Orphan")))
    existing = kube.get("ConfigMap/shared")
    assert "ObjectTemplate first" in kube.wait_unready(kube.apply(wanting("second", adopt=True)), "NotOwned")
    assert kube.get(existing)["data"] == {"by": "first"}

    kube.delete("ObjectTemplate/first")
    kube.wait_ready("ObjectTemplate/second")
    assert (uid_of(kube.get(existing)), kube.get(existing)["data"]) == (uid_of(existing), {"by": "second"})


def test_a_restored_object_is_taken_from_a_controller_that_has_gone(kube, operator):
    # The garbage collector leaves an object alone while it cannot look its owner's kind up.
    gone = {"apiVersion": "retired.example.com/v1", "kind": "Retired", "metadata": {"name": "old", "uid": "1" * 8}}
    existing = kube.apply(config_map("shared", ownerReferences=[owner_reference(gone, controller=True)]))
    owner = kube.wait_ready(kube.apply(wanting("app", adopt=True)))
    kube.wait_ready(kube.reconcile(owner))
    assert (uid_of(kube.get(existing)), controller_of(kube.get(existing))["uid"]) == (uid_of(existing), uid_of(owner))


def test_every_kind_takes_its_workloads_back_after_an_orphaning_delete(kube, operator, pingdom, one_of_each):
    resources = one_of_each()
    converge(kube, operator, resources)
    before, check = workloads(kube), pingdom.only_check()["id"]
    for resource in resources:
        kube.delete(resource, "Orphan")
    for resource in resources:
        kube.wait_gone(resource)

    converge(kube, operator, [resource | {"spec": resource["spec"] | {"adopt": True}} for resource in resources])
    assert (workloads(kube), pingdom.only_check()["id"]) == (before, check)
    owners = {uid_of(kube.get(resource)) for resource in resources}
    assert all(controller_of(deployment)["uid"] in owners for deployment in kube.list("Deployment"))
