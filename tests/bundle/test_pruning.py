"""Pruning, deletion delays, and deleting a Bundle."""

import time
from pathlib import Path

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import format_time
from tests.bundle.support import (
    BUNDLE,
    FINALIZER,
    SMITH,
    annotations,
    bundle,
    controller,
    converge,
    entry,
    manifest,
    map_entry,
    object_writes,
    plugin_entry,
    read_entry,
    to_delete,
    uid,
    wait_states,
)
from tests.support.kube import condition, config_map, eventually, open_crd, secret

pytestmark = pytest.mark.usefixtures("operator")
DELAY, STAMP = f"{SMITH}deletionDelay", f"{SMITH}deletionTimestamp"
HOLD = ["tests.watchbill.dev/hold"]


def is_deleting(obj):
    return "deletionTimestamp" in obj["metadata"]


def deletes(kube):
    return [write.split()[1] for write in kube.writes() if write.startswith("delete ")]


def release(kube, target):
    kube.patch(target, {"metadata": {"finalizers": None}})


def test_dropped_objects_are_listed_until_gone_and_deleted_once(kube):
    converge(kube, map_entry("going", finalizers=HOLD), map_entry("held", finalizers=HOLD), map_entry("kept"))
    kube.delete("ConfigMap/going")
    pruned = converge(kube, map_entry("kept") | {"name": "renamed"})

    assert pruned["status"]["objectsToDelete"] == [
        {"group": "", "version": "v1", "kind": "ConfigMap", "name": name} for name in ("going", "held")
    ]
    assert deletes(kube) == ["configmaps/held"]
    release(kube, "ConfigMap/going")
    release(kube, "ConfigMap/held")
    kube.wait(BUNDLE, lambda obj: not to_delete(obj))
    assert kube.names("ConfigMap") == {"kept"}


def test_nothing_is_pruned_until_every_entry_is_ready(kube):
    converge(kube, map_entry("old"))
    kube.apply(bundle(entry(config_map("new"), readyWhen="has(self.data.done)")))
    assert to_delete(wait_states(kube, new="InProgress")) == ["old"]
    kube.apply(bundle(plugin_entry("made", "no-such", {})))
    unknown = wait_states(kube, made="TerminalError")
    assert unknown["status"]["pluginStatuses"] == [
        {"name": "no-such", "group": "", "version": "", "kind": "", "status": "NoSuchPlugin"}
    ]
    assert deletes(kube) == []

    converge(kube)
    eventually(lambda: not kube.names("ConfigMap"))


def test_an_object_that_the_bundle_now_only_reads_is_kept(kube):
    converge(kube, map_entry("shared"))
    assert to_delete(converge(kube, read_entry("shared", "ConfigMap"))) == []
    assert deletes(kube) == []


def test_a_delay_starts_a_countdown_that_a_returning_entry_cancels(kube):
    example = yaml.safe_load((Path(__file__).parents[2] / "examples/bundle-delayed-prune.yaml").read_text())
    entries, archive = example["spec"]["resources"], "ConfigMap/reports-archive"
    converge(kube, *entries)
    before = kube.get(archive)
    assert "reports-archive" in to_delete(converge(kube, entries[0]))
    kube.wait_gone("ConfigMap/reports-scratch")
    stamped = kube.get(archive)
    assert STAMP in annotations(stamped)
    kube.reconcile(BUNDLE)
    assert kube.get(archive) == stamped

    converge(kube, *entries)
    assert (uid(kube.get(archive)), annotations(kube.get(archive))) == (uid(before), annotations(before))

    converge(kube, entries[0])
    kube.patch(archive, {"metadata": {"annotations": {STAMP: format_time(time.time() - 7200)}}})
    kube.wait_gone(archive)


def test_a_delay_ends_by_itself_and_can_be_dropped_from_the_manifest(kube):
    converge(kube, map_entry("timed", annotations={DELAY: "2s"}), map_entry("freed", annotations={DELAY: "1h"}))
    converge(kube, map_entry("timed", annotations={DELAY: "2s"}), map_entry("freed"))
    converge(kube)
    eventually(lambda: not kube.names("ConfigMap"))
    timed = [write.split()[0] for write in object_writes(kube) if write.endswith("/timed")]
    assert timed == ["patch", "patch", "delete"]


def test_an_unreadable_delay_keeps_only_that_object(kube):
    converge(kube, map_entry("odd", annotations={DELAY: "3d"}), map_entry("plain"))
    kube.apply(bundle())
    failed = kube.wait_condition(BUNDLE, "Error", "True", "RetriableError")
    assert "'3d' is not a duration" in condition(failed, "Error")["message"]
    assert deletes(kube) == ["configmaps/plain"]

    kube.patch("ConfigMap/odd", {"metadata": {"annotations": {DELAY: "0s"}}})
    kube.wait_gone("ConfigMap/odd")


def test_what_smith_left_is_found_without_an_inventory_and_only_searched_for_once(kube):
    group = f"{kube.namespace}.watchbill.dev"
    kube.install_crd(open_crd(group, "Opted", annotations={f"{SMITH}SupportEnabled": "true"}))
    kube.install_crd(open_crd(group, "Other"))
    app = kube.apply(bundle(read_entry("gate", "ConfigMap"), suspend=True))
    left = [secret("key", {}), manifest(f"{group}/v1", "Opted", "custom")]
    for obj in left:
        obj["metadata"]["ownerReferences"] = [controller(app)]
        kube.create_as("smith", obj)
    stranger = kube.apply(secret("stranger", {}))

    kube.apply(bundle(read_entry("gate", "ConfigMap")))
    assert to_delete(wait_states(kube, gate="InProgress")) == ["key", "custom"]
    listed = [request["objectRef"]["resource"] for request in kube.requests() if request["verb"] == "list"]
    assert "others" not in listed

    kube.apply(config_map("gate"))
    eventually(lambda: sorted(deletes(kube)) == ["opteds/custom", "secrets/key"])
    later = [request["objectRef"]["resource"] for request in kube.requests() if request["verb"] == "list"]
    # Before pruning, the gate asks whether an object is some fleet's member.
    assert later == [*listed, "controllerrevisions"]
    assert kube.get(stranger) == stranger


def test_a_dead_api_that_the_bundle_does_not_use_only_postpones_the_search(kube):
    group = f"{kube.namespace}.watchbill.dev"
    dead = {"service": {"namespace": kube.namespace, "name": "absent"}, "insecureSkipTLSVerify": True}
    spec = dead | {"group": group, "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 100}
    api = kube.apply(manifest("apiregistration.k8s.io/v1", "APIService", f"v1.{group}", spec=spec))
    kube.wait(api, lambda obj: condition(obj, "Available").get("status") == "False")
    app = kube.apply(bundle(map_entry("map"), suspend=True))
    kube.wait(app, lambda obj: condition(obj, "Suspended"))
    kube.set_status(app, {"objectsToDelete": [{"group": group, "version": "v1", "kind": "Gone", "name": "it"}]})

    ready = converge(kube, map_entry("map"))
    assert "sweptGeneration" not in ready["status"]
    assert "recheckAt" in ready["status"]


def test_deletion_goes_in_reverse_order_and_holds_the_bundle(kube):
    app = converge(
        kube,
        map_entry("base"),
        map_entry("middle", "base"),
        map_entry("top", "middle", finalizers=HOLD),
        map_entry("free"),
    )
    kube.create_as("smith", secret("unlisted", {}, ownerReferences=[controller(app)]))
    kube.delete(BUNDLE)
    kube.wait_gone("ConfigMap/free")
    kube.wait_gone("Secret/unlisted")
    kube.wait(BUNDLE, lambda obj: to_delete(obj) == ["base", "middle", "top"])
    # The garbage collector's own finalizer is on it for a moment.
    held = kube.wait(
        BUNDLE, lambda obj: "(it has the finalizers tests.watchbill.dev/hold)" in condition(obj)["message"]
    )

    assert (held["metadata"]["finalizers"], condition(held)["reason"]) == ([FINALIZER], "Deleting")
    assert condition(held)["message"] == (
        f"waiting for ConfigMap {kube.namespace}/top to go (it has the finalizers tests.watchbill.dev/hold); "
        "to end the deletion now and leave what is left, set spec.deletionPolicy: Orphan"
    )
    assert [is_deleting(kube.get(f"ConfigMap/{name}")) for name in ("base", "middle", "top")] == [False, False, True]
    release(kube, "ConfigMap/top")
    kube.wait_gone(BUNDLE)
    assert deletes(kube)[-2:] == ["configmaps/middle", "configmaps/base"]
    assert not kube.names("ConfigMap")


def test_deletion_waits_out_a_delay_even_with_a_broken_spec(kube):
    converge(kube, map_entry("archive", annotations={DELAY: "1h"}))
    kube.apply(bundle(map_entry("archive", "archive", annotations={DELAY: "1h"})))
    kube.delete(BUNDLE)
    held = kube.wait(BUNDLE, lambda obj: condition(obj).get("reason") == "Deleting")
    assert "archive is kept until" in condition(held)["message"]
    assert not is_deleting(kube.get("ConfigMap/archive"))

    kube.patch("ConfigMap/archive", {"metadata": {"annotations": {DELAY: None}}})
    kube.wait_gone(BUNDLE)


def test_a_refused_delete_does_not_stop_the_others_and_keeps_the_finalizer(kube):
    rules = [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get", "list", "create", "patch"]}]
    kube.service_account("tenant", [*rules, rules[0] | {"verbs": ["delete"], "resourceNames": ["b"]}])
    converge(kube, map_entry("a"), map_entry("b"), serviceAccountName="tenant")
    kube.delete(BUNDLE)
    kube.wait_gone("ConfigMap/b")
    held = kube.wait(BUNDLE, lambda obj: condition(obj, "Error").get("reason") == "RetriableError")
    assert "cannot delete ConfigMap" in condition(held)["message"]
    assert held["metadata"]["finalizers"] == [FINALIZER]


def test_deletion_in_the_foreground_is_left_to_the_garbage_collector(kube):
    converge(kube, map_entry("map", finalizers=HOLD))
    kube.delete(BUNDLE, "Foreground")
    kube.wait(BUNDLE, lambda obj: obj["metadata"]["finalizers"] == ["foregroundDeletion"])
    assert deletes(kube) == []


@pytest.mark.parametrize(("spec", "cascade"), [({"deletionPolicy": "Orphan"}, "Background"), ({}, "Orphan")])
def test_orphaned_objects_stay_and_lose_every_owner(kube, spec, cascade):
    converge(kube, map_entry("base"), map_entry("top", "base"), **spec)
    kube.delete(BUNDLE, cascade)
    kube.wait_gone(BUNDLE)
    for name in ("base", "top"):
        assert "ownerReferences" not in kube.get(f"ConfigMap/{name}")["metadata"]
