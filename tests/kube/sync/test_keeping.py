"""What is marked to be kept is kept."""

import pytest

from tests.kube.sync.support import annotated, uid, workload
from tests.support.kube import Kube, config_map, open_crd
from tests.support.playbooks import call_module

ORPHAN = {"watchbill.dev/deletion-policy": "Orphan"}
HELM = {"helm.sh/resource-policy": "keep"}
CONTROLLER = "watchbill.dev/controller"
KEPT, OTHER = "ConfigMap/kept", "ConfigMap/other"


def ties(obj):
    """Everything by which an object names an owner."""
    owners = [owner["kind"] for owner in obj["metadata"].get("ownerReferences", [])]
    return owners + [key for key in obj["metadata"].get("annotations", {}) if key == CONTROLLER]


@pytest.mark.parametrize("mark", [ORPHAN, HELM], ids=["ours", "helm"])
def test_a_marked_output_is_released_when_it_is_pruned(kube, widget, mark):
    widget.converge(config_map("kept", annotations=mark), config_map("other"))
    before = kube.get(KEPT)
    assert ties(before) == [CONTROLLER]
    widget.run_empty()
    assert kube.names("ConfigMap") == {"kept"}
    assert (uid(kube.get(KEPT)), ties(kube.get(KEPT))) == (uid(before), [])
    assert "inventory" not in widget.status
    assert widget.events("Kept") == [f"ConfigMap {kube.namespace}/kept is no longer an output, and is kept"]


def test_marks_and_the_policy_hold_under_a_foreground_deletion_while_no_operator_runs(kube, new_widget):
    marking, orphaning = new_widget("marking"), new_widget("orphaning", deletionPolicy="Orphan")
    marking.converge(config_map("kept", annotations=ORPHAN), config_map("other"))
    orphaning.converge(config_map("by-policy"))
    for each in (marking, orphaning):
        kube.delete(each.stored, "Foreground")
        kube.wait(each.stored, lambda obj: "foregroundDeletion" not in obj["metadata"]["finalizers"])
    assert kube.names("ConfigMap") == {"kept", "by-policy"}
    marking.delete()
    orphaning.delete()
    assert ties(kube.get(KEPT)) == ties(kube.get("ConfigMap/by-policy")) == []


def test_a_mark_that_is_put_on_the_live_object_counts_at_once_and_at_deletion(kube, widget):
    widget.converge(config_map("kept"), config_map("late"), config_map("other"))
    kube.patch(KEPT, {"metadata": {"annotations": ORPHAN}})
    widget.converge()
    assert ties(kube.get(KEPT)) == [CONTROLLER]
    assert not widget.run()["changed"]
    kube.patch("ConfigMap/late", {"metadata": {"annotations": HELM}})
    widget.delete()
    kube.wait_gone(OTHER)
    assert kube.names("ConfigMap") == {"kept", "late"}


def test_taking_the_mark_or_the_policy_away_gives_the_object_back_to_the_garbage_collector(kube, new_widget):
    widget = new_widget(deletionPolicy="Orphan")
    widget.converge(config_map("kept", annotations=ORPHAN), config_map("other"))
    kube.patch(widget.stored, {"spec": {"deletionPolicy": "Delete"}})
    widget.converge(config_map("kept"), config_map("other"))
    assert ties(kube.get(KEPT)) == ties(kube.get(OTHER)) == ["Widget"]
    kube.patch(widget.stored, {"spec": {"deletionPolicy": "Orphan"}})
    widget.converge()
    assert ties(kube.get(OTHER)) == [CONTROLLER]
    kube.patch(widget.stored, {"spec": {"deletionPolicy": "Delete"}})
    widget.delete()
    assert kube.names("ConfigMap") == set()


def test_the_policy_protects_the_outputs_of_a_resource_that_is_failing(kube, widget):
    widget.converge(config_map("kept"))
    kube.patch(widget.stored, {"spec": {"deletionPolicy": "Orphan"}})
    assert widget.run({"kind": "Broken"})["reason"] == "PreflightFailed"
    assert ties(kube.get(KEPT)) == [CONTROLLER]


def test_the_crd_of_a_kept_object_is_kept(kube):
    crd = open_crd(f"{kube.namespace}.example", "Gadget")
    gadget = {"apiVersion": f"{kube.namespace}.example/v1", "kind": "Gadget"}
    gadget["metadata"] = {"name": "g", "namespace": kube.namespace, "annotations": ORPHAN}
    owner = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": kube.namespace, "uid": "1"}}
    kube.install_crd(crd)
    checked = call_module(
        "k8s_preflight", kubeconfig=str(kube.sandbox.kubeconfig), definitions=[crd, gadget], owner=owner
    )
    assert [ties(each) for each in checked["definitions"]] == [[CONTROLLER], [CONTROLLER]]


def test_a_kept_object_is_not_recreated(kube, widget):
    marks = ORPHAN | {"watchbill.dev/recreate": "true"}
    widget.apply(annotated(workload("StatefulSet", serviceName="a"), marks))
    report = widget.apply(annotated(workload("StatefulSet", serviceName="b"), marks))
    assert "the annotation watchbill.dev/deletion-policy keeps it from being recreated" in report["msg"]
    assert kube.get("StatefulSet/app")["spec"]["serviceName"] == "a"


def test_a_misspelt_mark_is_refused(widget):
    report = widget.run(config_map("kept", annotations={"watchbill.dev/deletion-policy": "Keep"}))
    assert 'must be "Orphan" or "Delete", not "Keep"' in report["msg"]


@pytest.mark.parametrize("first", ["giver", "taker"])
def test_an_object_moves_to_another_resource_with_its_uid(kube, new_widget, first):
    giver, taker = new_widget("giver"), new_widget("taker", adopt=True)
    giver.converge(config_map("kept", {"a": "1"}, annotations=ORPHAN))
    before = kube.get(KEPT)
    if first == "taker":
        report = taker.run(config_map("kept", {"a": "1"}))
        assert report["reason"] == "NotOwned"
        assert "Widget giver" in report["msg"]
    giver.run_empty()
    taker.converge(config_map("kept", {"a": "1"}))
    giver.delete()
    moved = kube.get(KEPT)
    assert uid(moved) == uid(before)
    assert [owner["name"] for owner in moved["metadata"]["ownerReferences"]] == ["taker"]


def test_an_edited_inventory_reaches_nothing_outside_the_namespace(kube, new_widget, sandbox):
    other = Kube(sandbox, f"{kube.namespace}-other")
    owner = other.apply(config_map("owner"))
    reference = {"apiVersion": "v1", "kind": "ConfigMap", "name": "owner", "uid": uid(owner)}
    other.apply(config_map("owned", ownerReferences=[reference]))
    widget = new_widget(deletionPolicy="Orphan")
    widget.converge(config_map("kept"))
    foreign = {"apiVersion": "v1", "kind": "ConfigMap", "namespace": other.namespace, "names": ["owner", "owned"]}
    cluster_wide = {"apiVersion": "v1", "kind": "Namespace", "namespace": kube.namespace, "names": [other.namespace]}
    kube.set_status(widget.stored, {"inventory": [foreign, cluster_wide]})
    kube.delete(widget.stored)
    assert [obj["metadata"]["name"] for obj in widget.run()["run"].snapshot.surveyed.values() if obj] == []
    assert ties(other.get("ConfigMap/owned")) == ["ConfigMap"]


def test_a_kept_object_that_someone_has_touched_is_not_written_again(kube, widget):
    widget.converge(config_map("out", {"a": "b"}, annotations={"watchbill.dev/deletion-policy": "Orphan"}))
    kube.patch("ConfigMap/out", {"metadata": {"labels": {"theirs": "1"}}})
    assert [output.action for output in widget.converge()["run"].outputs] == ["none"]
