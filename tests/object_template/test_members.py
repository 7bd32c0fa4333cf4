"""With `forEach`, each member succeeds or fails alone."""

import json

from tests.object_template.fleets import APPS, FLEET, fleet, namespaces, team, wait_members, workers
from tests.object_template.templates import INVALID, manifest, source, template, wait_data, wait_invalid
from tests.support.kube import condition, config_map, eventually, secret


def test_a_failed_member_keeps_its_outputs_while_the_others_are_updated_and_pruned(kube, operator):
    for name in ("red", "blue", "green", "grey", "pink"):
        kube.apply(team(name, workers="1"))
    kube.apply(team("idle", makes=""))
    kube.apply(config_map("theirs", {"workers": "own"}))
    kube.apply(fleet())
    assert wait_members(kube, ready=6, total=6) == {}
    untouched = kube.get("ConfigMap/idle")["metadata"]["resourceVersion"]

    kube.apply(team("blue", wrokers="2"))
    # One of its two new outputs is refused, so neither is written and its last one stays.
    kube.apply(team("green", workers="2", makes="green-new theirs"))
    unready = wait_members(kube, failed=2)
    assert unready["blue"] == 'TemplateError: spec.template, line 7: the map has no key "workers"'
    assert unready["green"].startswith(f"NotOwned: ConfigMap {kube.namespace}/theirs already exists")
    kube.apply(team("red", workers="2", makes="red-new"))
    kube.delete("ConfigMap/grey")
    kube.patch("ConfigMap/pink", {"metadata": {"labels": None}})
    eventually(lambda: workers(kube) == {"red-new": "2", "blue-app": "1", "green-app": "1"})
    assert wait_members(kube, total=4, ready=2, failed=2) == unready
    reported = kube.get(FLEET)
    assert condition(reported)["reason"] == "MembersFailed" and not condition(reported, INVALID)
    assert condition(reported)["message"].startswith(f"2 of 4 members are ready, 2 failed; {kube.namespace}/blue: ")

    kube.delete("ConfigMap/theirs")
    kube.apply(team("blue", workers="3"))
    kube.wait_ready(FLEET)
    assert workers(kube) == {"red-new": "2", "blue-app": "3", "green-new": "2", "theirs": "2"}
    assert kube.get("ConfigMap/idle")["metadata"]["resourceVersion"] == untouched


def test_a_change_costs_requests_only_for_its_member_and_drift_is_repaired(kube, operator):
    for number in range(30):
        kube.apply(team(f"t{number}", workers="1"))
    kube.wait_ready(kube.apply(fleet()))
    operator.settle()
    seen = len(kube.requests())

    kube.apply(team("t7", workers="2"))
    wait_data(kube, "ConfigMap/t7-app", {"workers": "2"})
    kube.patch("ConfigMap/t8-app", {"data": {"workers": "9"}, "metadata": {"labels": None}})
    kube.delete("ConfigMap/t9-app")
    eventually(lambda: list(map(workers(kube).get, ("t8-app", "t9-app"))) == ["1", "1"])
    operator.settle()
    named = [each["objectRef"] for each in kube.requests()[seen:] if each["objectRef"]["resource"] == "configmaps"]
    assert {each["name"] for each in named if "name" in each} == {"t7", "t7-app", "t8", "t8-app", "t9", "t9-app"}


def test_two_members_that_want_one_object_do_not_fight(kube, operator):
    kube.apply(team("older", workers="1"))
    kube.apply(team("younger", workers="2", makes="shared"))
    kube.wait_ready(kube.apply(fleet()))
    shared = kube.get("ConfigMap/shared")

    kube.apply(team("older", workers="1", makes="shared"))
    assert f"is already rendered for ConfigMap {kube.namespace}/younger" in wait_members(kube, failed=1)["older"]
    kube.reconcile(FLEET)
    assert (kube.get("ConfigMap/shared"), set(workers(kube))) == (shared, {"shared", "older-app"})

    kube.delete("ConfigMap/younger")
    assert wait_data(kube, "ConfigMap/shared", {"workers": "1"})["metadata"]["uid"] == shared["metadata"]["uid"]
    kube.wait_gone("ConfigMap/older-app")


def test_only_twenty_members_are_listed_and_the_list_refills(kube, operator):
    for number in range(10, 33):
        kube.apply(team(f"t{number}", typo="1"))
    kube.apply(fleet())
    assert list(wait_members(kube, failed=23)) == [f"t{number}" for number in range(10, 30)]
    kube.delete("ConfigMap/t10")
    assert list(wait_members(kube, failed=22)) == [f"t{number}" for number in range(11, 31)]


def test_a_failed_list_prunes_nothing(kube, operator):
    rule = {"apiGroups": [""], "verbs": ["get", "list", "create", "patch", "delete"]}
    kube.service_account("fleet", [rule | {"resources": ["configmaps", "secrets"]}])
    kube.apply(secret("red", {}, labels={"offer": "app"}))
    text = manifest("data: {workers: '1'}")
    kube.wait_ready(kube.apply(fleet(text, for_each={"kind": "Secret"}, serviceAccountName="fleet")))
    kube.service_account("fleet", [rule | {"resources": ["configmaps"]}])
    eventually(lambda: condition(kube.reconcile(FLEET))["reason"] == "Forbidden")
    kube.apply(fleet(text, for_each={"kind": "Unheard"}))
    assert "spec.forEach: the cluster does not serve Unheard" in wait_invalid(kube, FLEET, "SourceError")
    assert workers(kube) == {"out": "1"}


def test_a_template_can_gain_and_lose_for_each(kube, operator):
    plain = "---\n".join(manifest("data: {workers: '0'}", name) for name in ("red-app", "blue-app", "dropped"))
    kube.wait_ready(kube.apply(template(plain)))
    uid = kube.get("ConfigMap/red-app")["metadata"]["uid"]
    kube.apply(team("red", workers="1"))
    kube.apply(team("blue", typo="1"))
    kube.apply(fleet())
    # Either of the other two could be the failed member's.
    wait_members(kube, failed=1, unassignedOutputs=2)
    kube.apply(team("blue", workers="1"))
    kube.wait_gone("ConfigMap/dropped")
    assert workers(kube) == {"red-app": "1", "blue-app": "1"}

    status = kube.wait_ready(kube.apply(template(manifest("data: {}", "red-app"))))["status"]
    assert not {"members", "memberDigests"} & status.keys()
    assert (kube.get("ConfigMap/blue-app"), kube.get("ConfigMap/red-app")["metadata"]["uid"]) == (None, uid)


def test_a_rotation_that_does_not_fit_one_run_is_finished_by_the_next(kube, operator):
    for number in range(7):
        kube.apply(team(f"t{number}", workers="1"))
    # It counts as rendered text, but costs the server nothing.
    padding = "---\n{kind: List, items: [], padding: {{ 'x' * 900000 }} }"
    kube.wait_ready(kube.apply(fleet(APPS + padding)))
    assert len(workers(kube)) == 7
    messages = [run["message"] for run in operator.runs(kube.namespace)]
    assert any("5 of 7 members are ready, 2 in progress" in message for message in messages), messages


def test_a_quota_or_a_terminating_namespace_stops_no_other_copy(kube, operator):
    selector, (egret, heron, full) = namespaces(kube, "egret", "heron", "full")
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "none"}}
    full.apply(quota | {"spec": {"hard": {"secrets": "0"}}})
    full.set_status("ResourceQuota/none", {"hard": {"secrets": "0"}, "used": {"secrets": "0"}})
    heron.apply(config_map("slow", finalizers=["test.example/slow"]))
    kube.apply(secret("origin", {"key": "first"}))
    text = manifest("data: {{ toJson .config.data }}", "key", "Secret")
    for_each = {"apiVersion": "v1", "kind": "Namespace", "selector": selector}
    origin = source("origin", "Secret", namespace=kube.namespace)
    spread = kube.apply(template(text, origin, name=kube.namespace, kind="ClusterObjectTemplate", forEach=for_each))
    assert "exceeded quota" in wait_members(kube, spread, ready=2, failed=1)[full.namespace]

    heron.delete(f"Namespace/{heron.namespace}")
    rotated = kube.apply(secret("origin", {"key": "second"}))
    wait_data(egret, "Secret/key", rotated["data"])
    wait_members(kube, spread, total=2, ready=1, failed=1)
    assert rotated["data"]["key"] not in json.dumps(kube.get(spread))
    heron.patch("ConfigMap/slow", {"metadata": {"finalizers": None}})
