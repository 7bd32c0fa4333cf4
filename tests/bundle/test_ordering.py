"""Order, references and status, on the real API server."""

from pathlib import Path

import pytest

from tests.bundle.support import (
    BUNDLE,
    FINALIZER,
    SMITH,
    bundle,
    converge,
    entry,
    manifest,
    map_entry,
    message,
    object_writes,
    read_entry,
    states,
    true_conditions,
    uid,
    value,
    wait_states,
)
from tests.support.kube import condition, config_map, eventually, secret

pytestmark = pytest.mark.usefixtures("operator")
EXAMPLES = Path(__file__).parents[2] / "examples"


def test_objects_are_made_in_order_after_the_finalizer(kube):
    wanted = bundle(
        map_entry("map", "key"), entry(secret("key", {"k": "v"})), entry(manifest("v1", "ServiceAccount", "account"))
    )
    ready = kube.wait_ready(kube.apply(wanted))

    assert ready["spec"] == wanted["spec"]
    assert ready["metadata"]["finalizers"] == [FINALIZER]
    assert kube.writes()[0] == "patch bundles/app"
    assert object_writes(kube) == ["patch serviceaccounts/account", "patch secrets/key", "patch configmaps/map"]
    assert [(c["type"], c["status"]) for c in ready["status"]["conditions"]] == [
        ("InProgress", "False"),
        ("Ready", "True"),
        ("Error", "False"),
    ]
    assert list(states(ready).items()) == [("map", "Ready"), ("key", "Ready"), ("account", "Ready")]
    conditions = ready["status"]["resourceStatuses"][0]["conditions"]
    assert [each["type"] for each in conditions] == ["Blocked", "InProgress", "Ready", "Error"]
    assert all(each.keys() == {"type", "status", "lastTransitionTime"} for each in conditions)


def test_the_references_example_converges_and_then_writes_nothing(kube):
    example = kube.wait_ready(kube.apply((EXAMPLES / "bundle-references.yaml").read_text()))

    client = {"region": "eu-north", "origin": "shop-locale"}
    assert kube.get("ConfigMap/shop-client")["data"] == client
    assert kube.get("ConfigMap/shop-mirror")["data"] == kube.get("ConfigMap/shop-locale")["data"]
    assert kube.get("Secret/shop-token-copy")["data"] == kube.get("Secret/shop-token")["data"]
    before = object_writes(kube)
    assert kube.reconcile(example)["status"]["resourceStatuses"] == example["status"]["resourceStatuses"]
    assert object_writes(kube) == before


def test_the_manuals_example_converges(kube):
    page = (EXAMPLES.parent / "docs/bundle.md").read_text()
    kube.wait_ready(kube.apply(page.split("```yaml")[1].split("```")[0]))
    address = kube.get("Service/shop")["spec"]["clusterIP"]
    assert kube.get("ConfigMap/shop-client")["data"] == {"url": f"http://{address}:80"}


@pytest.mark.parametrize(
    ("entries", "told"),
    [
        ([map_entry("a"), map_entry("b") | {"name": "a"}], '2 entries are named "a"'),
        ([map_entry("a", "ghost")], '"a" refers to "ghost"'),
        ([map_entry("a", "b"), map_entry("b", "c"), map_entry("c", "a")], "a -> b -> c -> a"),
        ([map_entry("a"), map_entry("a") | {"name": "b"}], '"a" and "b" are both ConfigMap a'),
    ],
)
def test_a_broken_graph_writes_nothing_and_prunes_nothing(kube, entries, told):
    converge(kube, map_entry("old"))
    kube.apply(bundle(*entries))
    broken = kube.wait_condition(BUNDLE, "Error", "True", "TerminalError")

    assert told in condition(broken, "Error")["message"]
    assert told in condition(broken)["message"]
    assert list(true_conditions(broken["status"])) == ["Error", "Stalled"]
    statuses = [c["status"] for each in broken["status"]["resourceStatuses"] for c in each["conditions"]]
    assert statuses == ["Unknown"] * 4 * len(entries)
    assert object_writes(kube) == ["patch configmaps/old"]


def test_the_schema_refuses_what_it_can_tell(kube):
    for entries, told in (
        ([{"name": "a", "spec": {}}], "exactly one of object, plugin and reference"),
        ([map_entry("a") | {"name": "Upper"}], "spec.resources[0].name"),
        ([map_entry("!{x}") | {"name": "a"}], "object.metadata.name"),
        ([map_entry(f"m{index}") for index in range(1001)], "at most 1000"),
    ):
        with pytest.raises(Exception, match="is invalid") as refusal:
            kube.apply(bundle(*entries))
        assert told in str(refusal.value)


def test_owners_are_the_manifests_then_the_bundle_then_each_dependency_once(kube):
    outside = kube.apply(config_map("outside"))
    given = {"apiVersion": "v1", "kind": "ConfigMap", "name": "outside", "uid": uid(outside)}
    twice = (value("x", "base", "metadata.name"), value("y", "base", "metadata.uid"))
    ready = converge(kube, map_entry("base"), map_entry("top", *twice, ownerReferences=[given]))

    owners = kube.get("ConfigMap/top")["metadata"]["ownerReferences"]
    assert [(o["uid"], o.get("controller"), o["blockOwnerDeletion"]) for o in owners] == [
        (uid(outside), None, True),
        (uid(ready), True, True),
        (uid(kube.get("ConfigMap/base")), None, True),
    ]
    assert "labels" not in kube.get("ConfigMap/top")["metadata"]


def test_a_failure_blocks_its_dependents_and_pruning_but_nothing_else(kube):
    converge(kube, map_entry("free", data={"k": "1"}), map_entry("old"))
    kube.apply(
        bundle(
            map_entry("a", data={"k": 5}), map_entry("b", "a"), map_entry("c", "b"), map_entry("free", data={"k": "2"})
        )
    )
    failed = wait_states(kube, a="TerminalError", b="Blocked", c="Blocked", free="Ready")

    assert (message(failed, "b"), message(failed, "c")) == ('Not ready: ["a"]', 'Not ready: ["b"]')
    assert condition(failed, "Error")["message"] == 'error processing resource(s): ["a"]'
    assert condition(failed)["message"].startswith("a: cannot apply ConfigMap")
    assert kube.get("ConfigMap/free")["data"] == {"k": "2"}
    assert kube.names("ConfigMap") == {"free", "old"}


def test_a_dependency_that_goes_blocks_again_and_the_dependent_is_left_alone(kube):
    kube.apply(
        bundle(read_entry("input", "ConfigMap"), map_entry("out", value("v", "input", "data.k"), data={"k": "!{v}"}))
    )
    waiting = wait_states(kube, input="InProgress", out="Blocked")
    assert condition(waiting)["message"] == "input: ConfigMap input does not exist yet"
    assert list(true_conditions(waiting["status"])) == ["InProgress", "Reconciling"]

    for text in ("one", "two"):
        source = kube.apply(config_map("input", {"k": text}))
        out = kube.wait("ConfigMap/out", lambda obj, text=text: obj["data"] == {"k": text})
    assert [owner["kind"] for owner in out["metadata"]["ownerReferences"]] == ["Bundle"]
    assert kube.get(source) == source

    kube.delete(source)
    wait_states(kube, out="Blocked")
    kube.patch(out, {"data": {"k": "drifted"}})
    assert "objectsToDelete" not in kube.reconcile(BUNDLE)["status"]
    assert kube.get(out)["data"] == {"k": "drifted"}


def test_a_reference_can_wait_for_its_field_and_fill_part_of_a_string(kube):
    late = value("host", "base", r"metadata.annotations.example\.com/host", wait=True)
    data = {"url": "https://!{host}/", "literal": "!!{host} {{ 7 * 7 }}"}
    kube.apply(bundle(map_entry("base"), map_entry("top", late, data=data), interpolate=True))
    assert "it has no metadata.annotations" in message(wait_states(kube, base="Ready", top="Blocked"), "top")

    kube.patch("ConfigMap/base", {"metadata": {"annotations": {"example.com/host": "{{ db }}"}}})
    kube.wait_ready(BUNDLE)
    assert kube.get("ConfigMap/top")["data"] == {"url": "https://{{ db }}/", "literal": "!{host} {{ 7 * 7 }}"}


def test_each_bad_entry_says_what_is_wrong_and_is_not_written(kube):
    other = {"apiVersion": "v1", "kind": "Pod", "name": "p", "uid": "1", "controller": True}
    bad = {
        "has no data.nothing": map_entry("field", value("x", "base", "data.nothing")),
        "needs a path": map_entry("path", {"name": "x", "resource": "base"}),
        'no reference named "y"': map_entry("undeclared", data={"k": "!{y}"}),
        "set only by the operator": map_entry("stamp", annotations={f"{SMITH}deletionTimestamp": "now"}),
        "is in the namespace elsewhere": map_entry("namespace", namespace="elsewhere"),
        "remove controller: true": map_entry("owner", ownerReferences=[other]),
        "Namespace is cluster-scoped": entry(manifest("v1", "Namespace", "wide")),
        "Node is cluster-scoped": read_entry("sandbox", "Node"),
        "use apiVersion policy/v1": read_entry("budget", "PodDisruptionBudget", api_version="policy/v1beta1"),
        "not a list": entry(manifest("v1", "List", "many", items=[config_map("smuggled")])),
        "metadata.name is missing": {"name": "nameless", "spec": {"object": config_map("x") | {"metadata": {}}}},
        "readyWhen: it is not valid CEL": entry(config_map("cel"), readyWhen="self.("),
    }
    kube.apply(bundle(map_entry("base", data={"k": "v"}), *bad.values()))
    failed = wait_states(kube, **{each["name"]: "TerminalError" for each in bad.values()})

    for told, each in bad.items():
        assert told in message(failed, each["name"])
    assert object_writes(kube) == ["patch configmaps/base"]


def test_a_secret_that_a_reference_carried_is_not_quoted(kube, operator):
    service = manifest("v1", "Service", "leak", spec={"ports": [{"port": 1, "name": "!{token}"}]})
    kube.apply(bundle(entry(secret("key", {"k": "Hunter2!"})), entry(service, value("token", "key", "data.k"))))
    failed = wait_states(kube, leak="TerminalError")
    eventually(lambda: any(event["reason"] == "BundleError" for event in kube.events(BUNDLE)))

    assert "***" in message(failed, "leak")
    assert kube.get("Secret/key")["data"]["k"] not in str([failed["status"], kube.events(BUNDLE), operator.log()])


def test_transitions_raise_events_and_counters_once(kube, operator):
    kube.apply(bundle(read_entry("gate", "ConfigMap"), map_entry("out", "gate")))
    wait_states(kube, out="Blocked")
    kube.apply(config_map("gate"))
    kube.wait_ready(BUNDLE)
    kube.reconcile(BUNDLE)
    kube.apply(bundle(read_entry("gate", "ConfigMap"), map_entry("out", "gate", data={"k": "!{x}"})))

    labels = {"namespace": kube.namespace, "name": "app"}
    counter = "smith_bundle_transitions_total"
    eventually(lambda: operator.metric(counter, **labels, type="Error", reason="TerminalError") == 1)
    assert operator.metric(counter, **labels, type="Ready", reason="") == 1
    blocked = {"resource": "out", "type": "Blocked", "reason": "DependenciesNotReady"}
    assert operator.metric("smith_bundle_resource_transitions_total", **labels, **blocked) == 1
    events = kube.events(BUNDLE)
    assert [(e["type"], e["reason"], e["metadata"]["annotations"].get(f"{SMITH}ResourceName")) for e in events] == [
        ("Normal", "ResourceInProgress", "gate"),
        ("Normal", "BundleInProgress", None),
        ("Normal", "ResourceReady", "gate"),
        ("Normal", "ResourceReady", "out"),
        ("Normal", "BundleReady", None),
        ("Warning", "ResourceError", "out"),
        ("Warning", "BundleError", None),
    ]
    assert events[-1]["message"] == 'error processing resource(s): ["out"]'
    assert events[-1]["metadata"]["annotations"] == {f"{SMITH}Reason": "TerminalError"}
    assert {event["source"]["component"] for event in events} == {"smith"}
