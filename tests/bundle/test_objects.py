"""How objects are compared, updated and owned."""

import pytest

from tests.bundle.support import (
    BUNDLE,
    bundle,
    controller,
    converge,
    entry,
    manifest,
    map_entry,
    message,
    object_writes,
    read_entry,
    states,
    to_delete,
    true_conditions,
    uid,
    wait_states,
)
from tests.support.kube import config_map, eventually, secret

pytestmark = pytest.mark.usefixtures("operator")


def test_edits_reach_the_objects_and_dropped_keys_go(kube, gadget):
    converge(kube, map_entry("map", data={"old": "1"}), entry(secret("key", {"old": "1"})), entry(gadget(old={"a": 1})))
    both = secret("key", {"new": "from data"}) | {"stringData": {"new": "2"}}
    converge(kube, map_entry("map", data={"new": "2"}), entry(both), entry(gadget(new=2)))

    assert kube.get("ConfigMap/map")["data"] == {"new": "2"}
    assert kube.get("Secret/key")["data"] == secret("key", {"new": "2"})["data"]
    assert kube.get(gadget())["spec"] == {"new": 2}


def test_a_field_can_change_between_a_map_and_text(kube, gadget):
    for shape in ({"a": 1}, "text", {"b": 2}):
        converge(kube, entry(gadget(field=shape)))
        assert kube.get(gadget())["spec"] == {"field": shape}


def test_empty_null_and_absent_metadata_are_the_same(kube):
    converge(kube, map_entry("map"))
    converge(kube, map_entry("map", labels={}, annotations={}, finalizers=[], ownerReferences=[]))
    nothing = dict.fromkeys(("labels", "annotations", "finalizers", "ownerReferences"))
    kube.patch(BUNDLE, {"spec": {"resources": [map_entry("map", **nothing)]}})
    kube.wait_ready(BUNDLE)
    assert object_writes(kube) == ["patch configmaps/map"]


def test_drift_and_deletion_are_undone_and_additions_survive(kube):
    converge(kube, map_entry("map", data={"k": "v"}))
    kube.patch("ConfigMap/map", {"data": {"k": "drifted"}, "metadata": {"labels": {"added": "yes"}}})
    restored = kube.wait("ConfigMap/map", lambda obj: obj["data"] == {"k": "v"})
    assert restored["metadata"]["labels"] == {"added": "yes"}

    kube.delete(restored)
    kube.wait("ConfigMap/map", lambda obj: uid(obj) != uid(restored))


def test_what_the_server_rewrites_is_no_error_and_no_loop(kube, operator):
    quota = manifest("v1", "ResourceQuota", "quota", spec={"hard": {"requests.cpu": "1000m"}})
    converge(kube, entry(quota))
    assert kube.wait(quota, lambda obj: obj["status"].get("used"))["spec"]["hard"] == {"requests.cpu": "1"}
    kube.reconcile(BUNDLE)
    assert object_writes(kube) == ["patch resourcequotas/quota"]


def test_objects_are_not_adopted_until_handed_over_or_deleted(kube, gadget):
    given, deleted = kube.apply(config_map("given", {"k": "theirs"})), kube.apply(gadget(k="theirs"))
    owned = kube.apply(config_map("owned", ownerReferences=[controller(given)]))
    app = kube.apply(bundle(map_entry("given", data={"k": "ours"}), entry(gadget(k="ours")), map_entry("owned")))
    refused = wait_states(kube, given="TerminalError", gadget="TerminalError", owned="TerminalError")

    assert "has no controller" in message(refused, "given")
    assert f"controlled by v1 ConfigMap given (uid {uid(given)})" in message(refused, "owned")
    assert [kube.get(obj) for obj in (given, deleted, owned)] == [given, deleted, owned]

    kube.patch(given, {"metadata": {"ownerReferences": [controller(app)]}})
    kube.delete(deleted)
    wait_states(kube, given="Ready", gadget="Ready", owned="TerminalError")
    assert kube.get(given)["metadata"]["ownerReferences"] == [controller(app) | {"blockOwnerDeletion": True}]
    assert kube.get(given)["data"] == kube.get(deleted)["spec"] == {"k": "ours"}


def test_a_service_keeps_what_was_allocated(kube):
    def service(**spec):
        return entry(manifest("v1", "Service", "web", spec={"type": "NodePort", "ports": [{"port": 80}]} | spec))

    converge(kube, service(selector={"app": "one"}))
    before = kube.get("Service/web")["spec"]
    converge(kube, service(selector={"app": "two"}, clusterIP="10.96.200.200"))
    assert kube.get("Service/web")["spec"] == before | {"selector": {"app": "two"}}


def test_an_immutable_field_is_changed_only_with_recreate(kube):
    def frozen(text, **fields):
        return entry(config_map("frozen", {"k": text}) | {"immutable": True}, **fields)

    converge(kube, frozen("one"), map_entry("user", "frozen"))
    first, user = kube.get("ConfigMap/frozen"), kube.get("ConfigMap/user")
    kube.apply(bundle(frozen("two"), map_entry("user", "frozen")))
    assert "immutable" in message(wait_states(kube, frozen="TerminalError"), "frozen")
    assert kube.get(first) == first

    converge(kube, frozen("two", recreate=True), map_entry("user", "frozen"))
    assert kube.get(first)["data"] == {"k": "two"}
    assert uid(kube.get(user)) == uid(user)
    assert uid(kube.get(first)) in [owner["uid"] for owner in kube.get(user)["metadata"]["ownerReferences"]]


def test_a_removed_version_names_its_successor_and_the_object_is_kept(kube):
    def ingress(api_version):
        backend = {"defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}}
        return entry(manifest(api_version, "Ingress", "door", spec=backend))

    converge(kube, ingress("networking.k8s.io/v1"))
    before = kube.get("Ingress/door")
    kube.apply(bundle(ingress("extensions/v1beta1")))
    refused = wait_states(kube, door="TerminalError")
    assert "use apiVersion networking.k8s.io/v1" in message(refused, "door")
    assert to_delete(refused) == []

    converge(kube, ingress("networking.k8s.io/v1"))
    assert kube.get(before) == before


def test_an_account_limits_reads_and_writes_and_needs_no_other_rights(kube, gadget):
    verbs = ["get", "list", "create", "patch", "delete"]
    groups = ["", gadget()["apiVersion"].split("/")[0]]
    kube.service_account("tenant", [{"apiGroups": groups, "resources": ["configmaps", "gadgets"], "verbs": verbs}])
    kube.apply(secret("private", {"k": "v"}))
    allowed = (map_entry("map"), entry(gadget()))
    kube.apply(bundle(*allowed, entry(secret("key", {})), read_entry("private", "Secret"), serviceAccountName="tenant"))
    refused = wait_states(kube, map="Ready", gadget="Ready", key="RetriableError", private="RetriableError")

    assert list(true_conditions(refused["status"])) == ["InProgress", "Error", "Reconciling"]
    assert "forbidden" in message(refused, "key")
    assert states(converge(kube, allowed[0], serviceAccountName="tenant")) == {"map": "Ready"}
    eventually(lambda: (live := kube.get(gadget())) is None or "deletionTimestamp" in live["metadata"])
