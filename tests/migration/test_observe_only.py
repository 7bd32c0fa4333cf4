"""Observe-only mode changes nothing, and says what it would."""

from tests.migration.support import converge
from tests.support.kube import condition, config_map, eventually
from tests.support.templates import copier, object_template, source

OBSERVE = "watchbill.dev/observe-only"


def observe(kube, target, on=True):
    kube.patch(target, {"metadata": {"annotations": {OBSERVE: "true" if on else None}}})


def finding(kube, target, reason):
    def holds(obj):
        found = condition(obj, "ObserveOnly")
        return (found.get("reason"), found.get("observedGeneration")) == (reason, obj["metadata"]["generation"])

    return condition(kube.wait(target, holds), "ObserveOnly")["message"]


def test_the_annotation_is_a_brake_on_updates_prunes_and_deletion(kube, operator):
    target, here = "ObjectTemplate/app", kube.namespace
    kube.wait_ready(kube.apply(object_template("app", [config_map("kept", {"v": "1"}), config_map("dropped")])))
    observe(kube, target)
    assert finding(kube, target, "NoChange") == "nothing would change"

    kube.apply(object_template("app", [config_map("kept", {"v": "2"}), config_map("added")]))
    would = f"would update ConfigMap {here}/kept, create ConfigMap {here}/added, delete ConfigMap {here}/dropped"
    assert finding(kube, target, "WouldChange") == would
    operator.settle()
    assert (kube.names("ConfigMap"), kube.get("ConfigMap/kept")["data"]) == ({"kept", "dropped"}, {"v": "1"})
    assert kube.get(target)["status"]["observedGeneration"] == 1
    assert [event["reason"] for event in kube.events(target)] == ["Reconciled", "NoChange", "WouldChange"]

    observe(kube, target, on=False)
    assert not condition(kube.wait_ready(target), "ObserveOnly")
    assert (kube.names("ConfigMap"), kube.get("ConfigMap/kept")["data"]) == ({"kept", "added"}, {"v": "2"})

    observe(kube, target)
    kube.delete(target)
    finding(kube, target, "DeletionHeld")
    assert kube.names("ConfigMap") == {"kept", "added"}
    observe(kube, target, on=False)
    kube.wait_gone(target)


def test_an_observing_operator_writes_only_status_and_events(kube, start_operator):
    operator = start_operator(env={"WATCHBILL_OBSERVE_ONLY": "true"})
    target = kube.apply(copier("copy", source("input")))
    assert "input" in finding(kube, target, "WouldFail")
    kube.apply(config_map("input", {"value": "a"}))
    assert finding(kube, target, "WouldChange") == f"would create ConfigMap {kube.namespace}/copy"
    operator.settle()

    assert len(operator.runs(kube.namespace)) == 2
    assert "finalizers" not in kube.get(target)["metadata"]
    eventually(lambda: len(kube.writes()) == 4)
    assert {write.partition(".")[0] for write in kube.writes()} == {
        "patch objecttemplates/copy/status",
        "create events/copy",
    }


def test_no_kind_changes_an_output_or_a_check_while_it_is_observed(kube, operator, pingdom, one_of_each):
    converge(kube, operator, one_of_each())
    *resources, _ = one_of_each("second")
    for resource in resources:
        observe(kube, resource)
    assert {finding(kube, resource, "NoChange") for resource in resources} == {"nothing would change"}
    writes, requests = len(kube.writes()), pingdom.writes()

    found = [finding(kube, kube.apply(resource), "WouldChange") for resource in resources]
    for named, message in zip(("/rendered", "/settings", "check", "/spin-gate"), found, strict=True):
        assert named in message
    operator.settle()
    assert pingdom.writes() == requests
    assert all(write.endswith("/status") or " events/" in write for write in kube.writes()[writes:])


def test_a_takeover_that_changes_no_value_is_told_from_a_change(kube, operator):
    wanted = object_template("app", config_map("out", {"a": "b"}))
    stored = kube.apply(wanted | {"metadata": {"name": "app", "annotations": {OBSERVE: "true"}}})
    owner = {key: stored[key] for key in ("apiVersion", "kind")} | {"name": "app", "uid": stored["metadata"]["uid"]}
    owners, labels = [owner | {"controller": True, "blockOwnerDeletion": True}], {"package-operator.run/cache": "True"}
    kube.create_as("package-operator-manager", config_map("out", {"a": "b"}, ownerReferences=owners, labels=labels))
    assert finding(kube, stored, "NoChange") == f"would take over ConfigMap {kube.namespace}/out"

    kube.patch("ConfigMap/out", {"data": {"a": "other"}})
    assert finding(kube, stored, "WouldChange") == f"would update ConfigMap {kube.namespace}/out"
