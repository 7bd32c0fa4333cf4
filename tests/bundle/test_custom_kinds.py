"""Custom resources, CRDs that come and go, and an entry's own readiness tests."""

from pathlib import Path

import pytest

from tests.bundle.support import (
    BUNDLE,
    SMITH,
    bundle,
    converge,
    entry,
    manifest,
    map_entry,
    message,
    read_entry,
    states,
    value,
    wait_states,
)
from tests.support.kube import config_map, open_crd

pytestmark = pytest.mark.usefixtures("operator")
PATH, VALUE = f"{SMITH}CrReadyWhenFieldPath", f"{SMITH}CrReadyWhenFieldValue"


def test_a_kind_can_appear_gain_a_readiness_rule_and_vanish(kube):
    group = f"{kube.namespace}.watchbill.dev"
    sleeper = manifest(f"{group}/v1", "Sleeper", "sleeper", spec={"hours": 1})
    kube.apply(bundle(entry(sleeper)))
    assert "install its CRD" in message(wait_states(kube, sleeper="TerminalError"), "sleeper")

    rule = {PATH: '{$.status.conditions[?(@.type=="Awake")].status}', VALUE: "True"}
    crd = open_crd(group, "Sleeper", annotations=rule)
    kube.install_crd(crd)
    assert 'is "", not "True"' in message(wait_states(kube, sleeper="InProgress"), "sleeper")
    kube.set_status(sleeper, {"conditions": [{"type": "Awake", "status": "True"}]})
    kube.wait_ready(BUNDLE)
    assert "labels" not in kube.get(sleeper)["metadata"]

    kube.patch(crd, {"metadata": {"annotations": {PATH: "{$.status.conditions[?(@.type==Awake)].status}"}}})
    assert PATH in message(wait_states(kube, sleeper="TerminalError"), "sleeper")
    kube.delete(crd)
    kube.wait(BUNDLE, lambda obj: "install its CRD" in message(obj, "sleeper"))
    converge(kube)


def test_a_ready_condition_counts_only_for_the_current_generation(kube, gadget):
    def report(generation, status="True", kind="Ready"):
        condition = {"type": kind, "status": status, "reason": "Because"}
        kube.set_status(gadget(), {"observedGeneration": generation, "conditions": [condition]})

    converge(kube, entry(gadget(size=1)))
    report(1)
    kube.apply(bundle(entry(gadget(size=2)), map_entry("after", "gadget")))
    wait_states(kube, gadget="InProgress", after="Blocked")
    report(2, kind="Stalled")
    assert message(wait_states(kube, gadget="TerminalError"), "gadget") == "Because"
    report(2)
    wait_states(kube, gadget="Ready", after="Ready")


def test_cel_decides_ready_and_failed(kube, gadget):
    tests = {"readyWhen": "self.status.phase == 'Up'", "failedWhen": "self.status.restarts > 3"}
    kube.apply(bundle(entry(gadget(), **tests), read_entry("flag", "ConfigMap", readyWhen="self.data.go == 'yes'")))
    assert "the field status does not exist" in message(wait_states(kube, gadget="InProgress"), "gadget")
    kube.set_status(gadget(), {"phase": "Up"})
    kube.apply(config_map("flag", {"go": "yes"}))
    kube.wait_ready(BUNDLE)
    kube.set_status(gadget(), {"restarts": 4})
    assert "failedWhen is true" in message(wait_states(kube, gadget="TerminalError"), "gadget")


def test_references_keep_their_types_on_the_way_to_the_server(kube, gadget):
    values = {"text": "010", "integer": 2**53 + 1, "float": 1.5, "boolean": False, "map": {"k": ["yes"]}}
    references = [value(name, "source", f"spec.{name}") for name in values]
    copied = gadget("copy", nested=[[{name: f"!{{{name}}}" for name in values}]])
    whole = gadget("whole") | {"spec": "!{all}"}
    converge(
        kube,
        entry(gadget("source", **values)),
        entry(copied, *references),
        entry(whole, value("all", "source", "spec")),
    )
    assert kube.get(copied)["spec"] == {"nested": [[values]]}
    assert kube.get(whole)["spec"] == values


def test_a_bundle_holds_a_template_and_another_bundle(kube, operator):
    inner = bundle(read_entry("gate", "ConfigMap"), map_entry("inside", "gate"), name="inner")
    text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: rendered}\ndata: {k: '{{ .config.k }}'}"
    source = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "name": "gate",
        "items": [{"key": ".data.k", "destination": ".k"}],
    }
    spec = {"template": text, "sources": [source]}
    template = manifest("package-operator.run/v1alpha1", "ObjectTemplate", "template", spec=spec)
    kube.apply(bundle(entry(inner), entry(template, "inner"), map_entry("last", "template")))
    kube.wait(BUNDLE, lambda obj: "ConfigMap gate does not exist" in message(obj, "inner"))
    assert kube.get(template) is None

    kube.apply(config_map("gate", {"k": "v"}))
    kube.wait_ready(BUNDLE)
    assert kube.get("ConfigMap/rendered")["data"] == {"k": "v"}
    assert kube.names("ConfigMap") == {"gate", "inside", "rendered", "last"}
    operator.settle()


def test_an_application_gets_its_uptime_check_once_it_is_up(kube):
    app = kube.wait_ready(kube.apply((Path(__file__).parents[2] / "examples/bundle-application.yaml").read_text()))

    check = kube.get("Checks/kiosk")
    assert check["spec"]["http"]["hostname"] == "kiosk.example.com"
    assert check["status"]["ID"]
    writes = kube.writes()
    assert writes.index("patch deployments/kiosk") < writes.index("patch checks/kiosk")
    kube.delete(app)
    kube.wait_gone(app)
    assert (kube.get(check), kube.names("Secret")) == (None, {"kiosk-database"})


def test_ready_when_replaces_a_rule_that_cannot_be_applied(kube):
    rule = {f"{SMITH}CrReadyWhenFieldPath": "{.status.phase", f"{SMITH}CrReadyWhenFieldValue": "Done"}
    kube.install_crd(open_crd(f"{kube.namespace}.example", "Gadget", annotations=rule))
    ready = converge(kube, entry(manifest(f"{kube.namespace}.example/v1", "Gadget", "one"), readyWhen="true"))
    assert states(ready) == {"one": "Ready"}
