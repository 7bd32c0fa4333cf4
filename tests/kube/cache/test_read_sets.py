import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope, owner_reference, uid_of
from tests.support.kube import config_map


def resource(version="1", **status):
    status = {"outcome": "ok", "observedGeneration": 1} | status
    return {"metadata": {"uid": "u", "resourceVersion": version, "generation": 1}, "status": status}


def test_bookkeeping_is_no_new_version_of_one_of_our_resources():
    plain = read_set.version_of(resource())
    assert read_set.version_of(resource("2", observed=[{}], recheckAt="soon", fingerprint="f")) == plain
    assert read_set.version_of(resource(outcome="retry")) != plain


def test_an_output_that_is_also_a_source_is_recorded_once_unless_the_run_changed_it():
    ref = Ref("v1", "ConfigMap", "deck", "c")
    old, new = ({"metadata": {"uid": "u", "resourceVersion": version}} for version in "12")
    output = read_set.output_entry(ref, new, "digest")
    assert read_set.in_order([read_set.object_entry(ref, new), output]) == [output]
    assert len(read_set.in_order([read_set.object_entry(ref, old), output])) == 2


@pytest.fixture
def outputs(kube, monkeypatch):
    """An owner's UID, and a read set of its outputs that is too long."""
    monkeypatch.setattr(read_set, "MAX_ENTRIES", 2)
    owner = kube.apply(config_map("owner"))
    made = [
        kube.apply(config_map(f"c{i}", ownerReferences=[owner_reference(owner, controller=True)])) for i in range(3)
    ]
    return uid_of(owner), [read_set.output_entry(Ref.of(obj), obj, "digest") for obj in made]


def test_a_collapsed_read_set_goes_stale_with_its_members_and_no_others(kube, outputs):
    owner, entries = outputs
    [group] = read_set.collapse(entries, owner, kube.cluster)
    kube.apply(config_map("unrelated"))
    assert read_set.current_version(group, kube.cluster) == group["version"]
    kube.delete("ConfigMap/c1")
    assert read_set.current_version(group, kube.cluster) != group["version"]


def test_a_change_just_before_collapsing_is_not_lost(kube, outputs):
    owner, entries = outputs
    kube.patch("ConfigMap/c0", {"data": {"a": "b"}})
    [group] = read_set.collapse(entries, owner, kube.cluster)
    assert read_set.current_version(group, kube.cluster) != group["version"]


def test_an_absent_source_that_appears_makes_a_collapsed_read_set_stale(kube, monkeypatch):
    monkeypatch.setattr(read_set, "MAX_ENTRIES", 1)
    entries = [read_set.object_entry(kube.ref(f"Secret/{name}"), None) for name in "ab"]
    [group] = read_set.collapse(entries, "owner", kube.cluster)
    assert read_set.current_version(group, kube.cluster) == group["version"]
    kube.apply({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}})
    assert read_set.current_version(group, kube.cluster) != group["version"]


def test_a_kind_that_is_not_served_is_not_taken_for_an_absent_object(kube):
    entry = read_set.object_entry(Scope("nowhere.example.com/v1", "Knot", kube.namespace).named("reef"), None)
    assert read_set.current_version(entry, kube.cluster) == read_set.NOT_SERVED
