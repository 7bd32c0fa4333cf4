"""Terminating namespaces, `failurePolicy: Continue`, `pruneDelay`, and sources across namespaces."""

from tests.object_template.fleets import FLEET, fleet, namespaces, team, wait_members
from tests.object_template.templates import COPY, manifest, source, template, wait_data, wait_invalid
from tests.support.kube import condition, config_map

SINCE = "watchbill.dev/unwanted-since"
SPREAD = """
kind: List
items:
{{- range .config.spaces }}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: ca, namespace: {{ . }} }, data: {{ toJson $.config.data }} }
{{- end }}
"""


def spreading(kube, selector, **spec):
    kube.apply(config_map("origin", {"v": "1"}))
    spaces = source(None, "Namespace", {".spaces": ".metadata.name"}, selector=selector)
    origin = source("origin", namespace=kube.namespace)
    return template(SPREAD, spaces, origin, name=kube.namespace, kind="ClusterObjectTemplate", **spec)


def test_outputs_in_a_terminating_namespace_are_skipped(kube, operator):
    selector, (egret, heron) = namespaces(kube, "egret", "heron")
    heron.apply(config_map("slow", finalizers=["test.example/slow"]))
    spread = kube.wait_ready(kube.apply(spreading(kube, selector)))
    heron.delete(f"Namespace/{heron.namespace}")
    heron.delete("ConfigMap/ca")
    kube.apply(config_map("origin", {"v": "2"}))
    wait_data(egret, "ConfigMap/ca", {"v": "2"})
    assert condition(kube.reconcile(spread))["status"] == "True"
    heron.patch("ConfigMap/slow", {"metadata": {"finalizers": None}})


def test_continue_applies_and_prunes_around_a_refused_output(kube, operator):
    selector, (free, taken, leaving) = namespaces(kube, "free", "taken", "leaving")
    taken.apply(config_map("ca", {"v": "their-own"}))
    spread = kube.apply(spreading(kube, selector))
    kube.wait_unready(spread, "NotOwned")
    assert free.get("ConfigMap/ca") is None

    kube.apply(spreading(kube, selector, failurePolicy="Continue"))
    assert f"{taken.namespace}/ca already exists" in kube.wait_unready(spread, "NotOwned")
    assert free.get("ConfigMap/ca")["data"] == leaving.get("ConfigMap/ca")["data"] == {"v": "1"}
    leaving.patch(f"Namespace/{leaving.namespace}", {"metadata": {"labels": {"fleet": None}}})
    leaving.wait_gone("ConfigMap/ca")
    assert taken.get("ConfigMap/ca")["data"] == {"v": "their-own"}


def test_continue_keeps_the_object_that_a_refused_one_was_to_replace(kube, operator):
    kube.wait_ready(kube.apply(template(manifest("", "old"), failurePolicy="Continue")))
    renamed = manifest("", "Not_A_Name") + "---\n" + manifest("", "other", "Secret")
    kube.wait_unready(kube.apply(template(renamed, failurePolicy="Continue")), "Rejected")
    assert (kube.names("ConfigMap"), kube.names("Secret")) == ({"old"}, {"other"})


def test_an_output_that_returns_within_the_delay_is_the_same_object(kube, operator):
    first = kube.wait_ready(kube.apply(template(manifest("", "a"), pruneDelay="1h")))
    made = kube.get("ConfigMap/a")["metadata"]
    renamed = kube.wait_ready(kube.apply(template(manifest("", "b"), pruneDelay="1h")))
    assert f"ConfigMap {kube.namespace}/a is kept until" in condition(renamed)["message"]
    kube.wait_ready(kube.apply(template(first["spec"]["template"], pruneDelay="1s")))
    returned = kube.get("ConfigMap/a")["metadata"]
    assert returned["uid"] == made["uid"] and SINCE not in returned.get("annotations", {})
    kube.wait_gone("ConfigMap/b")


def test_a_member_that_returns_within_the_delay_keeps_its_outputs(kube, operator):
    for name in ("red", "blue"):
        kube.apply(team(name, workers="1"))
    kube.wait_ready(kube.apply(fleet(pruneDelay="1h")))
    uid = kube.get("ConfigMap/red-app")["metadata"]["uid"]
    for name in ("red", "blue"):
        kube.delete(f"ConfigMap/{name}")
    wait_members(kube, total=0)
    assert "red-app is kept until" in condition(kube.get(FLEET))["message"]
    kube.apply(team("red", workers="2"))
    returned = kube.wait("ConfigMap/red-app", lambda obj: SINCE not in obj["metadata"]["annotations"])
    assert (returned["metadata"]["uid"], returned["data"]) == (uid, {"workers": "2"})
    kube.patch("ConfigMap/blue-app", {"metadata": {"annotations": {SINCE: "2000-01-01T00:00:00Z"}}})
    kube.wait_gone("ConfigMap/blue-app")


def test_a_source_can_span_namespaces_and_default_an_absent_field(kube, operator):
    selector, (one, two) = namespaces(kube, "one", "two")
    labels = {"rules": kube.namespace}
    one.apply(config_map("rules", {"v": "1"}, labels=labels))
    two.apply(config_map("rules", labels=labels))
    kube.apply(config_map("rules", {"v": "not selected"}, labels=labels))
    text = manifest("data: {all: {{ toJson .config | quote }} }", namespace=kube.namespace)

    def reading(destination, **fields):
        items = [{"key": ".data.v", "destination": destination, "default": "none"}]
        return {"apiVersion": "v1", "kind": "ConfigMap", "items": items} | fields

    sources = [
        reading(".a", selector={"matchLabels": labels}, namespaceSelector=selector),
        reading(".b", name="rules", namespaceSelector=selector),
        reading(".c", name="absent", namespace=kube.namespace, optional=True),
    ]
    kube.wait_ready(kube.apply(template(text, *sources, name=kube.namespace, kind="ClusterObjectTemplate")))
    both = f'{{"{one.namespace}/rules":"1","{two.namespace}/rules":"none"}}'
    assert kube.get("ConfigMap/out")["data"]["all"] == f'{{"a":{both},"b":{both},"c":"none"}}'
    two.patch(f"Namespace/{two.namespace}", {"metadata": {"labels": {"fleet": None}}})
    kube.wait("ConfigMap/out", lambda obj: two.namespace not in obj["data"]["all"])

    confined = kube.apply(template(COPY, sources[0]))
    assert "only a ClusterObjectTemplate may use it" in wait_invalid(kube, confined, "SourceError")
