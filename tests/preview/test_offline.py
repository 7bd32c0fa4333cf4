"""`validate` and `render` run the real roles with no server."""

import json
import re
from pathlib import Path

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import built_in_kinds
from tests.cli.samples import as_yaml, bundle, check, copier, entry, spinnaker
from tests.support.kube import config_map, secret

FAULTS = Path(__file__).with_name("faults.yaml")
MARKS = [
    (number, *found.groups())
    for number, line in enumerate(FAULTS.read_text().splitlines(), 1)
    if (found := re.search(r"# (error|warning|note): (.*)", line))
]


@pytest.fixture(scope="module")
def findings(offline, tmp_path_factory):
    unreadable = tmp_path_factory.mktemp("files") / "tab.yaml"
    unreadable.write_text("kind: A\nspec:\n\tx: 1\n")
    report = json.loads(offline("validate", unreadable, FAULTS, "-o", "json", status=1).stdout)
    assert report["valid"] is False
    assert (report["findings"][0]["file"], report["findings"][0]["line"]) == (str(unreadable), 3)
    return report["findings"][1:]


@pytest.mark.parametrize(("line", "severity", "words"), MARKS)
def test_each_fault_is_reported_on_its_line(findings, line, severity, words):
    said = [each["message"] for each in findings if (each["line"], each["severity"]) == (line, severity)]
    assert len(said) == 1 and words in said[0], findings


def test_nothing_else_is_reported_and_no_credential_is_quoted(findings):
    assert [each["line"] for each in findings] == [line for line, _, _ in MARKS]
    assert all(each["field"] for each in findings)
    assert "73916482" not in json.dumps(findings)


def test_a_source_in_the_cluster_is_a_note_that_fails_only_rendering(offline):
    text = as_yaml(copier("copy", "ConfigMap/elsewhere"))
    assert offline("validate", "-", stdin=text).stdout.endswith("1 resource, 0 errors, 0 warnings, 1 note\n")
    assert offline("validate", "--strict", "-f", "-", stdin=text).stdout.startswith("<stdin>:7: note")
    assert "value: is watchbill-unknown-value" in offline("render", "-", stdin=text, status=1).stdout


def test_rendering_follows_a_chain_in_any_order_and_masks_the_secret_at_its_end(offline):
    objects = [
        copier("last", "ConfigMap/middle"),
        bundle("parent", entry("child", copier("middle", "Secret/login"))),
        secret("login", {"value": "s3cret-word"}),
        copier("literal", "ConfigMap/odd"),
        config_map("odd", {"value": "{{ 7*7 }} café"}),
    ]
    text = offline("render", "-n", "shop", "-", stdin=as_yaml(*objects), env={"LC_ALL": "C"}).stdout
    made = {obj["metadata"]["name"]: obj for obj in yaml.safe_load_all(text) if obj["kind"] == "ConfigMap"}
    assert {name: obj["data"]["value"] for name, obj in made.items()} == {
        "middle": "is ***",
        "last": "is is ***",
        "literal": "is {{ 7*7 }} café",
    }
    assert made["last"]["metadata"].keys() == {"name", "namespace", "labels"}
    assert made["last"]["metadata"]["namespace"] == "shop"


def test_what_is_rendered_is_what_the_operator_applies_and_pingdom_is_not_asked(
    offline, operator, kube, pingdom, sandbox
):
    sources = [secret("login", {"value": "s3cret-word"}), pingdom.token_secret()]
    applied = [copier("copy", "Secret/login"), spinnaker()]
    text = as_yaml(*sources, *applied, check("shop"))
    arguments = ("render", "-", "--show-secrets", "-o", "json", "-n", kube.namespace)
    rendered = json.loads(offline(*arguments, stdin=text, env=sandbox.environment()).stdout)["items"]
    assert pingdom.requests() == []

    kube.apply(as_yaml(*sources, *applied))
    assert {obj["kind"] for obj in rendered} == {
        "ConfigMap",
        "Deployment",
        "PersistentVolumeClaim",
        "Secret",
        "Service",
    }
    # Echo's config holds a digest of the resource's UID.
    for manifest in (obj for obj in rendered if not obj["metadata"]["name"].startswith("spin-echo-files")):
        assert kube.wait(manifest).get("data") == manifest.get("data")


def test_the_table_of_built_in_kinds_agrees_with_the_server(kube):
    served = {key: kube.client.resource(*key) for key in built_in_kinds.KINDS}
    assert {key: resource and resource.namespaced for key, resource in served.items()} == built_in_kinds.KINDS
