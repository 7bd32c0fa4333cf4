"""The shared modules in anyone's playbook, with no run."""

import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import ORIGIN
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import owner_reference
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.diffs import without_marks
from tests.support.kube import config_map, deployment, open_crd, secret
from tests.support.playbooks import call_module, run_tasks


@pytest.fixture
def call(kube):
    return lambda name, **arguments: call_module(name, kubeconfig=str(kube.sandbox.kubeconfig), **arguments)


@pytest.fixture
def owner(kube):
    return kube.apply(config_map("owner"))


def test_preflight_completes_manifests(kube, call, owner):
    given = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "uid": "old"}, "stringData": {"a": "b"}}
    result = call("k8s_preflight", owner=owner, definitions=[{"apiVersion": "v1", "kind": "List", "items": [given]}])
    owners = [owner_reference(owner, controller=True)]
    assert [without_marks(each, ORIGIN) for each in result["definitions"]] == [
        secret("s", {"a": "b"}, namespace=kube.namespace, ownerReferences=owners)
    ]
    assert not result["changed"]


def test_preflight_reports_all_faults_together(call, owner):
    faulty = {
        "may only use namespaced kinds": {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}},
        "it is in the namespace kube-system": config_map("b", namespace="kube-system"),
        "does not serve cm": config_map("c") | {"kind": "cm"},
        "use apiVersion apps/v1": deployment("d") | {"apiVersion": "extensions/v1beta1"},
        "metadata.name must be text": config_map(5),
        "data.key is not base64": secret("f", {}) | {"data": {"key": "hunter2!"}},
        "cannot be its own output": config_map("owner"),
    }
    result = call("k8s_preflight", owner=owner, definitions=list(faulty.values()))
    assert result["failed"]
    assert [told for told in faulty if told not in result["msg"]] == []
    assert "hunter2" not in result["msg"]


def test_changes_tells_what_would_change_and_writes_nothing(kube, call):
    same, edited, new = (config_map(name, {"a": "1"}, namespace=kube.namespace) for name in ("same", "edited", "new"))
    kube.apply(same)
    kube.apply(edited | {"data": {"a": "0"}})
    result = call("k8s_changes", definitions=[same, edited, new], diff_mode=True)
    assert [obj["action"] for obj in result["objects"]] == ["none", "update", "create"]
    assert [diff["before"].get("data") for diff in result["diff"]] == [{"a": "0"}, None]
    assert kube.names("ConfigMap") == {"same", "edited"}
    assert not call("k8s_changes", definitions=[same])["changed"]


@pytest.mark.parametrize("race", ["created", "edited", "replaced", "deleted"])
def test_what_changes_returns_applies_only_to_what_it_checked(kube, call, race):
    if race != "created":
        kube.apply(config_map("c", {"by": "nobody"}))
    [guarded] = call("k8s_changes", definitions=[config_map("c", {"by": "us"}, namespace=kube.namespace)])[
        "definitions"
    ]
    if race in ("replaced", "deleted"):
        kube.delete("ConfigMap/c")
    theirs = None if race == "deleted" else kube.apply(config_map("c", {"by": "them"}))
    with pytest.raises(ApiError) as raised:
        kube.cluster.apply(guarded)
    assert raised.value.problem.is_conflict
    assert kube.get("ConfigMap/c") == theirs


def test_apply_previews_then_writes_then_rests(kube, call):
    definitions = [secret("s", {"key": "hunter2"}, namespace=kube.namespace)]
    preview = call("k8s_apply", definitions=definitions, check_mode=True, diff_mode=True)
    assert preview["changed"] and preview["diff"][0]["after"]["data"] == {"key": "***"}
    assert kube.get("Secret/s") is None
    assert call("k8s_apply", definitions=definitions)["changed"]
    assert kube.get("Secret/s")["data"] == definitions[0]["data"]
    assert not call("k8s_apply", definitions=definitions)["changed"]


def test_a_diff_does_not_give_a_secret_away_by_masking_part_of_a_name(kube, call):
    definitions = [secret("orders-login", {"user": "orders"}, namespace=kube.namespace)]
    [diff] = call("k8s_apply", definitions=definitions, check_mode=True, diff_mode=True)["diff"]
    assert diff["after"]["metadata"]["name"] == "orders-login"


def test_apply_writes_nothing_if_one_is_rejected_or_not_its_own(kube, call, owner):
    kube.apply(config_map("theirs"))
    for bad, reason in ((config_map("bad", {"a b": ""}), "Rejected"), (config_map("theirs"), "NotOwned")):
        assert call("k8s_apply", owner=owner, definitions=[config_map("good"), bad])["reason"] == reason
    assert kube.get("ConfigMap/good") is None


def test_apply_makes_a_namespace_and_what_goes_in_it(kube, call):
    fresh = f"{kube.namespace}-new"
    definitions = [
        config_map("c", namespace=fresh),
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": fresh}},
    ]
    assert not call("k8s_apply", definitions=definitions).get("failed")
    assert kube.get(definitions[0])


def test_apply_makes_a_crd_and_its_resource(kube, call):
    crd = open_crd(f"{kube.namespace}.example.com", "Knot", scope="Cluster")
    knot = {"apiVersion": f"{kube.namespace}.example.com/v1", "kind": "Knot", "metadata": {"name": "reef"}}
    assert [obj["action"] for obj in call("k8s_apply", definitions=[knot, crd])["objects"]] == ["create", "create"]
    assert kube.get(knot)
    kube.delete(crd)


def test_prune_deletes_only_the_owners_leftovers(kube, call, owner):
    call("k8s_apply", owner=owner, definitions=[config_map("kept"), config_map("old")])
    kube.apply(config_map("theirs"))
    options = {"owner": owner, "kinds": [{"apiVersion": "v1", "kind": "ConfigMap"}], "keep": [config_map("kept")]}
    preview = call("k8s_prune", **options, check_mode=True, diff_mode=True)
    assert preview["deleted"] == [diff["before_header"] for diff in preview["diff"]] == [str(kube.ref("ConfigMap/old"))]
    assert call("k8s_prune", **options | {"keep": [{"kind": "ConfigMap"}]})["failed"]
    assert kube.get("ConfigMap/old")
    assert call("k8s_prune", **options)["changed"]
    assert kube.names("ConfigMap") == {"owner", "kept", "theirs"}
    assert not call("k8s_prune", **options)["changed"]


def test_readiness_judges_each_object(call, owner):
    result = call("k8s_readiness", objects=[owner, deployment("web")], check_mode=True)
    assert [obj["progress"] for obj in result["objects"]] == ["ready", "in-progress"]
    assert not result["ready"]


@pytest.mark.parametrize("choice", [{"name": "c"}, {"selector": {"matchLabels": {"a": "b"}}}])
def test_a_change_between_recording_and_waiting_is_not_lost(kube, call, choice):
    objects = [{"apiVersion": "v1", "kind": "ConfigMap", "namespace": kube.namespace} | choice]
    record = call("dynamic_watch", objects=objects)["record"]
    kube.apply(config_map("unrelated"))
    assert not call("dynamic_watch", state="stale", record=record, timeout=0.2)["stale"]
    kube.apply(config_map("c", labels={"a": "b"}))
    assert call("dynamic_watch", state="stale", record=record, check_mode=True)["stale"]


@pytest.mark.parametrize(
    ("module", "arguments", "told"),
    [
        ("k8s_apply", {}, "missing required arguments: definitions"),
        ("k8s_apply", {"run": "anything"}, "run must be the value that an earlier stage returned"),
        ("k8s_apply", {"definitions": [config_map("c")], "owner": {"name": "o"}}, "owner needs apiVersion"),
        ("k8s_prune", {"owner": config_map("o"), "kinds": []}, "owner needs metadata.uid"),
        (
            "k8s_prune",
            {"owner": config_map("o", uid="u"), "kinds": [{"kind": "Pod"}]},
            "each entry of kinds needs apiVersion",
        ),
        ("k8s_readiness", {"objects": [{"kind": "Pod"}]}, "each entry of objects needs apiVersion"),
        ("dynamic_watch", {"objects": [{"kind": "Pod"}]}, "each entry of objects needs apiVersion"),
        ("dynamic_watch", {"state": "stale", "record": [{"apiVersion": "v1", "kind": "Pod"}]}, "record needs version"),
    ],
)
def test_a_wrong_option_is_named(call, module, arguments, told):
    result = call(module, **arguments)
    assert result["failed"] and told in result["msg"]


def test_a_module_also_works_as_a_process_of_its_own(kube, tmp_path):
    definitions = [config_map("c", {"text": "010"}, namespace=kube.namespace)]
    task = {"watchbill.operator.k8s_apply": {"definitions": definitions}, "async": 120, "poll": 1}
    done = run_tasks(kube.sandbox, tmp_path, [task], "-e", json.dumps({"ansible_async_dir": str(tmp_path)}))
    assert done.returncode == 0, done.stdout
    assert kube.get("ConfigMap/c")["data"] == {"text": "010"}


def test_namespace_is_for_the_objects_that_name_none(kube, call, owner):
    node = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": kube.namespace}}
    given = {"definitions": [config_map("a"), config_map("b", namespace="default"), node], "namespace": kube.namespace}
    placed = [each["metadata"].get("namespace") for each in call("k8s_preflight", **given)["definitions"]]
    assert placed == [kube.namespace, "default", None]

    here, named = {"namespace": kube.namespace}, {"apiVersion": "v1", "kind": "ConfigMap", "name": "a"}
    assert call("k8s_changes", definitions=[config_map("a")], **here)["changed"]
    call("k8s_apply", definitions=[config_map("a")], **here)
    judged = call("k8s_readiness", objects=[named, config_map("a"), node], wait=True, wait_timeout=5, **here)["objects"]
    assert [each["name"] for each in judged] == [*[f"ConfigMap {kube.namespace}/a"] * 2, f"Namespace {kube.namespace}"]
    assert call("dynamic_watch", objects=[named], **here)["record"][0]["namespace"] == kube.namespace
    refused = call("k8s_prune", owner=owner, kinds=[{"apiVersion": "v1", "kind": "ConfigMap"}], namespace="default")
    assert f"may only use {kube.namespace}" in refused["msg"]
