import base64
import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from tests.object_template.templates import (
    COPY,
    INVALID,
    manifest,
    source,
    template,
    wait_announced,
    wait_data,
    wait_invalid,
)
from tests.support.kube import condition, config_map, secret

BROKEN = [
    ("a: {{ if }}", "TemplateError", "spec.template, line 1, column"),
    (
        "\na: {{ .config.absent }}",
        "TemplateError",
        'line 2, column 7, at <.config.absent>: the map has no key "absent"',
    ),
    ("{{ now }}", "TemplateError", "now"),
    ("a: 1\nb: c: d", "TemplateError", "not valid YAML: line 2, column 5"),
    ("just text", "TemplateError", "is not a map"),
    ("{apiVersion: v1, kind: ConfigMap, metadata: {name: out, lables: {a: b}}}", "Rejected", "spelling, or remove it"),
    ("{apiVersion: v1, kind: ConfigMap, metadata: {name: out}, status: {}}", "Rejected", "spelling, or remove it"),
    ("{apiVersion: v1, kind: ConfigMap, metadata: {name: out, labels: {a: 2}}}", "Rejected", "put the value in quotes"),
    ("kind: ConfigMap", "PreflightFailed", "apiVersion is missing"),
    (manifest("", kind="ConfigMop"), "PreflightFailed", "does not serve ConfigMop in v1"),
    (manifest("", labels="text"), "PreflightFailed", "metadata.labels must be a map"),
    (manifest("data: {a: 1}"), "Rejected", ".data.a"),
    (manifest("dota: {}"), "Rejected", ".dota"),
    (manifest("", "Not_A_Name"), "Rejected", "metadata.name"),
]


def test_each_mistake_says_where_and_why_and_leaves_the_output(kube, operator):
    good = template(manifest("data: {a: b}"))
    kube.wait_ready(kube.apply(good))
    output = kube.get("ConfigMap/out")
    for text, reason, words in BROKEN:
        sample = kube.apply(template(text))
        assert words in kube.wait_unready(sample, reason)
        assert words in wait_invalid(kube, sample, "SourceError" if reason == "PreflightFailed" else "TemplateError")
        assert kube.get(output) == output
    assert condition(kube.wait_ready(kube.apply(good)), INVALID) == {}


def test_a_template_without_a_spec_is_admitted_and_told_so(kube, operator):
    bare = {key: value for key, value in template("").items() if key != "spec"}
    assert "spec is missing" in wait_invalid(kube, kube.apply(bare), "TemplateError")


@pytest.mark.parametrize("bad", [source(None), source("in", selector={})], ids=["neither", "both"])
def test_a_source_has_a_name_or_a_selector(kube, bad):
    with pytest.raises(ApiError, match="either name or selector"):
        kube.apply(template(COPY, bad))


def test_a_template_that_never_ends_is_stopped_while_others_converge(kube, operator):
    kube.wait_ready(kube.apply(template(manifest("data: {a: b}"))))
    endless = kube.apply(template("{{ range 9000000000000 }}{{ end }}"))
    kube.wait_ready(kube.apply(template(manifest("", "other"), name="other")))
    assert "look for a loop" in wait_invalid(kube, endless, "TemplateError")
    assert kube.get("ConfigMap/out")["data"] == {"a": "b"}

    kube.apply(template(manifest("data: {a: c}")))
    wait_data(kube, "ConfigMap/out", {"a": "c"})


def test_no_message_carries_a_secret(kube, operator):
    password = "correct-horse-battery"
    kube.apply(secret("in", {"password": password}))
    value = "{{ .config.data.password | b64dec }}"
    for text in (
        "{{ .config.data.password | b64dec | fail }}",
        "{{ .config.data | toJson | fail }}",
        f"a: {value}: b",
        manifest(f"immutable: {value}"),
        manifest("", labels={"a": f"{value}!"}),
    ):
        sample = kube.apply(template(text, source("in", "Secret")))
        message = wait_invalid(kube, sample, "TemplateError")
        wait_announced(kube, sample, message)
        said = json.dumps([kube.get(sample)["status"], kube.events(sample)]) + operator.log()
        assert password not in said
        assert base64.b64encode(password.encode()).decode() not in said


def test_a_suspended_template_changes_nothing_until_it_is_resumed(kube, operator):
    kube.apply(config_map("in", {"a": "1"}))
    sample = kube.wait_ready(kube.apply(template(COPY, source("in"))))
    kube.patch(sample, {"spec": {"suspend": True}})
    kube.wait(sample, lambda found: condition(found, "Suspended"))
    kube.apply(config_map("in", {"a": "2"}))
    kube.reconcile(sample)
    assert kube.get("ConfigMap/out")["data"] == {"a": "1"}
    kube.patch(sample, {"spec": {"suspend": False}})
    wait_data(kube, "ConfigMap/out", {"a": "2"})
