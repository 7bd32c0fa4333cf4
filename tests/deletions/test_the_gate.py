"""The rules that every deletion passes, shown on a controller of a user's own."""

import pytest

from tests.deletions.support import DATA, DELETE, ORPHAN, backed_up, claim, held, late_binding, uid_at
from tests.kube.sync.support import annotated, service, workload
from tests.support.kube import config_map, eventually
from tests.support.playbooks import call_module

OTHER = config_map("other")
DELETES_CLAIMS = workload("StatefulSet", persistentVolumeClaimRetentionPolicy={"whenDeleted": "Delete"})


@pytest.fixture(autouse=True)
def storage_class(kube):
    late_binding(kube)


@pytest.mark.parametrize("data", [claim(), DELETES_CLAIMS], ids=lambda each: each["kind"])
def test_data_that_is_no_longer_rendered_is_held_until_it_is_wanted_again_or_marked(kube, widget, data):
    widget.converge(data, OTHER)
    made = uid_at(kube, data)
    assert widget.converge(OTHER)["outcome"] == "ok"
    assert not widget.run()["changed"]
    name = f"{data['kind']} {kube.namespace}/{data['metadata']['name']}"
    assert held(kube.get(widget.stored)).startswith(f"{name}: it is no longer rendered")
    assert widget.events("Held") == [f"{name} is held, and not deleted: it is no longer rendered"]

    widget.converge(data, OTHER)
    assert (uid_at(kube, data), held(kube.get(widget.stored))) == (made, "")

    widget.converge(OTHER)
    kube.patch(data, {"metadata": {"annotations": DELETE}})
    widget.converge()
    assert (uid_at(kube, data), held(kube.get(widget.stored))) == (None, "")
    assert widget.events("Deleted") == [f"deleted {name}: it is no longer rendered"]


def test_data_is_recreated_only_if_it_is_marked_for_deletion(kube, widget):
    recreate = {"watchbill.dev/recreate": "true"}
    widget.converge(claim(annotations=recreate))
    made, changed = uid_at(kube, DATA), claim(annotations=recreate)
    changed["spec"]["accessModes"] = ["ReadWriteMany"]
    assert "it is data" in widget.apply(changed)["msg"]
    assert uid_at(kube, DATA) == made
    widget.converge(annotated(changed, recreate | DELETE))
    assert uid_at(kube, DATA) != made


@pytest.mark.parametrize(("cascade", "stays"), [("Background", False), ("Foreground", False), ("Orphan", True)])
def test_data_goes_with_its_resource_unless_that_orphans_it(kube, widget, cascade, stays):
    widget.converge(claim(), claim("dropped"))
    widget.converge(claim())
    kube.delete(widget.stored, cascade)
    # The garbage collector is done before the operator sees the deletion.
    kube.wait(widget.stored, lambda obj: len(obj["metadata"]["finalizers"]) == 1)
    assert uid_at(kube, DATA)
    eventually(lambda: widget.run() and kube.get(widget.stored) is None)
    assert [bool(uid_at(kube, each)) for each in (DATA, claim("dropped"))] == [stays, stays]
    assert kube.list("ControllerRevision") == [] or not stays


def test_a_mark_that_no_run_has_seen_keeps_data_from_a_foreground_deletion(kube, widget):
    widget.converge(claim())
    kube.patch(DATA, {"metadata": {"annotations": ORPHAN}})
    widget.delete("Foreground")
    assert uid_at(kube, DATA)


@pytest.mark.parametrize("with_owners", [False, True])
def test_a_copy_in_the_place_of_an_output_is_someone_elses(kube, new_widget, with_owners):
    widget = new_widget(deletionPolicy="Delete" if with_owners else "Orphan")
    widget.converge(config_map("old"), OTHER)
    original = kube.get("ConfigMap/old")
    copy = backed_up(original)
    copy["metadata"] |= {"ownerReferences": original["metadata"]["ownerReferences"]} if with_owners else {}
    kube.delete(original)
    made = kube.create_as("someone", copy)
    widget.converge(OTHER)
    assert kube.get(copy) == made


def test_a_copy_under_another_name_is_neither_pruned_nor_taken_back(kube, sandbox):
    owner, options = kube.apply(config_map("owner")), {"kubeconfig": str(sandbox.kubeconfig)}
    call_module("k8s_apply", owner=owner, definitions=[config_map("made"), claim()], **options)
    copy = kube.get("ConfigMap/made")
    copy["metadata"] = {key: copy["metadata"][key] for key in ("annotations", "ownerReferences")} | {"name": "copy"}
    kube.create_as("someone", copy)
    kinds = [{"apiVersion": "v1", "kind": kind} for kind in ("ConfigMap", "PersistentVolumeClaim")]
    result = call_module("k8s_prune", owner=owner, kinds=kinds, **options)
    assert result["deleted"] == [f"ConfigMap {kube.namespace}/made"]
    assert result["held"] == [f"PersistentVolumeClaim {kube.namespace}/data"]
    assert kube.names("ConfigMap") == {"owner", "copy"}


def test_rendering_nothing_prunes_nothing_unless_an_empty_list_says_so(kube, widget):
    widget.converge(OTHER)
    widget.manifests = []
    assert (widget.run()["reason"], kube.names("ConfigMap")) == ("NothingRendered", {"other"})
    assert (widget.run_empty()["outcome"], kube.names("ConfigMap")) == ("ok", set())


@pytest.mark.parametrize(
    ("pause", "then"),
    [
        ({"spec": {"suspend": True}}, {"spec": {"deletionPolicy": "Orphan"}}),
        ({"metadata": {"annotations": {"watchbill.dev/observe-only": "true"}}}, {}),
    ],
    ids=["suspended", "observing"],
)
def test_a_resource_that_is_stopped_still_protects_its_outputs_from_a_foreground_deletion(kube, widget, pause, then):
    widget.converge(OTHER)
    for patch in (pause, then):
        kube.patch(widget.stored, patch)
        report = widget.run()
    assert report["reason"] in ("Suspended", "NoChange")
    kube.delete(widget.stored, "Foreground")
    kube.wait(widget.stored, lambda obj: "foregroundDeletion" not in obj["metadata"]["finalizers"])
    widget.run()
    assert uid_at(kube, OTHER)


def test_an_old_output_that_is_in_its_replacements_way_is_named(kube, widget):
    widget.converge(service(type="NodePort"))
    renamed = service(type="NodePort", ports=kube.get("Service/app")["spec"]["ports"]) | {"metadata": {"name": "new"}}
    report = widget.apply(renamed)
    assert f"the old output Service {kube.namespace}/app may be in the way" in report["msg"]
    kube.delete("Service/app")
    widget.converge()


def test_no_message_advises_deleting_someone_elses_object(kube, widget):
    kube.apply(OTHER)
    report = widget.run(OTHER)
    assert (report["reason"], "delete" in report["msg"]) == ("NotOwned", False)


def test_many_deletions_are_one_event(kube, widget):
    widget.converge(*(config_map(f"m{number}") for number in range(8)))
    widget.run_empty()
    [event] = widget.events("Deleted")
    assert event.endswith("/m4 and 3 more: it is no longer rendered")
