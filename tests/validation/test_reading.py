"""Files as people save them."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from tests.cli.samples import as_yaml, bundle, check, entry, spinnaker
from tests.support.kube import config_map
from watchbill.validation import documents

SHOP = check("shop") | {"metadata": {"name": "shop", "annotations": {"note": "café"}}}
OTHER = {"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": "shop"}}
FORMS = {
    "crlf": lambda obj: as_yaml(obj).replace("\n", "\r\n").encode(),
    "byte-order mark": lambda obj: as_yaml(obj).encode("utf-8-sig"),
    "utf-16": lambda obj: yaml.safe_dump(obj, allow_unicode=True).replace("\n", "\r\n").encode("utf-16"),
    "empty documents": lambda obj: f"# A comment\n---\n---\n{as_yaml(obj)}---\n".encode(),
    "json": lambda obj: json.dumps(obj, indent="\t").encode(),
    "list": lambda obj: as_yaml({"apiVersion": "v1", "kind": "List", "items": [OTHER, obj]}).encode(),
    "anchor defined again": lambda obj: f"{as_yaml(OTHER)}a: &x 1\nb: &x 2\n---\n{as_yaml(obj)}".encode(),
    "unrelated kinds": lambda obj: as_yaml(OTHER, {"apiVersion": "a/v1", "kind": "Nameless"}, obj).encode(),
}


def read(tmp_path, content, name="données.yaml"):
    (tmp_path / name).write_bytes(content)
    return documents.read([str(tmp_path)], "default")


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_files_resource(tmp_path, form):
    [clean] = read(tmp_path, as_yaml(SHOP).encode()).resources
    given = read(tmp_path, FORMS[form](SHOP))
    assert (given.findings, [each.manifest for each in given.resources]) == ([], [clean.manifest])


@pytest.mark.parametrize("form", FORMS)
def test_a_fault_has_its_own_line_in_every_form(tmp_path, form):
    content = FORMS[form](check("shop", resolutoin=5))
    [finding] = read(tmp_path, content).findings
    assert "resolutoin" in content.decode(json.detect_encoding(content)).splitlines()[finding.line - 1]
    assert finding.field == "spec.http.resolutoin"


def test_a_field_that_comes_through_an_anchor_is_found_at_the_anchor(tmp_path):
    text = (
        "apiVersion: pingdom.k8s/v1alpha1\nkind: Checks\nmetadata:\n  name: a\n  labels: &usual\n    resolution: x\n"
        "spec:\n  http:\n    <<: *usual\n"
    )
    assert {each.line for each in read(tmp_path, text.encode()).findings} == {6}


def test_what_kubectl_get_prints_is_the_resource_without_its_outputs(tmp_path, operator, kube):
    shop = bundle("shop", entry("settings", config_map("settings", {"a": "b"})))
    kube.kubectl("apply", "-f", "-", stdin=as_yaml(shop))
    kube.wait_ready("Bundle/shop")
    printed = kube.kubectl("get", "bundle/shop", "configmap/settings", "-o", "yaml", "--show-managed-fields").stdout
    [clean] = read(
        tmp_path, as_yaml(shop | {"metadata": {"name": "shop", "namespace": kube.namespace}}).encode()
    ).resources
    given = read(tmp_path, printed.encode())
    assert (given.findings, [each.manifest for each in given.objects.values()]) == ([], [clean.manifest])


def test_an_output_is_a_source_when_its_maker_is_not_in_the_files(tmp_path):
    owner = {"apiVersion": "smith.atlassian.com/v1", "kind": "Bundle", "name": "far", "uid": "1", "controller": True}
    given = read(tmp_path, as_yaml(config_map("settings", ownerReferences=[owner])).encode())
    assert [ref.name for ref in given.objects] == ["settings"]


def test_a_kustomization_is_built_first(tmp_path, sandbox, monkeypatch):
    monkeypatch.setenv("PATH", f"{sandbox.kubectl.parent}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "kustomization.yaml").write_text("resources: [base.yaml]\npatches: [{path: patch.yaml}]\n")
    (tmp_path / "patch.yaml").write_text(as_yaml(SHOP | {"spec": {"http": {"resolution": 15}}}))
    given = read(tmp_path, as_yaml(SHOP).encode(), "base.yaml")
    assert [each.manifest["spec"]["http"] for each in given.resources] == [SHOP["spec"]["http"] | {"resolution": 15}]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("apiVersion: v1\nkind: A\nspec:\n  version: 1.30\n", ":4: error: version would be read as a number"),
        ("apiVersion: v1\nkind: A\npassword: hunter2\npassword: hunter2\n", ":4: error: the key password is also on"),
        ("apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: {a: hunter2!}\n", "data.a is not base64"),
        (
            "apiVersion: smith.atlassian.io/v1\nkind: Bundle\n",
            ":1: error: Bundle: apiVersion must be smith.atlassian.com",
        ),
        (
            "apiVersion: smith.atlassian.com/v1\nkind: Bundle\nmetadata: []\n",
            ":3: error: Bundle: metadata must be a map",
        ),
        (as_yaml(SHOP, SHOP), "it is also defined at <stdin>:1"),
        (as_yaml(SHOP | {"metadata": {"name": "a", "namespace": "far"}}), "--namespace says shop"),
    ],
)
def test_a_mistake_names_its_cause_and_never_a_credential(offline, text, said):
    output = offline("graph", "-n", "shop", "-", stdin=text, status=2).output
    assert said in output and "hunter2" not in output


@pytest.mark.parametrize(
    ("resource", "said"),
    [
        (
            spinnaker(deploymentEnvironment={}),
            "spec.spinnakerConfig.deploymentEnvironment is not a known field: indent it under config",
        ),
        (spinnaker(expose={}), "spec.spinnakerConfig.expose is not a known field: move it up, beside spinnakerConfig"),
        (spinnaker() | {"spec": spinnaker()["spec"] | {"security": {}}}, "indent it under spinnakerConfig.config"),
        (spinnaker() | {"spec": spinnaker()["spec"] | {"profiles": {}}}, "indent it under spinnakerConfig"),
        (spinnaker() | {"apiVersion": "spinnaker.armory.io/v1alpha2"}, "--cascade=orphan and set spec.adopt"),
    ],
)
def test_a_misplaced_field_or_group_says_where_it_belongs(tmp_path, resource, said):
    [finding] = read(tmp_path, as_yaml(resource).encode()).findings
    assert said in finding.message


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ([{"wrong": True}] * 1001, "spec.resources may have at most 1000 items"),
        ([entry("big", config_map("big", {"text": "x" * 2**21}))], "it is larger than 1.5 MiB"),
    ],
)
def test_a_resource_past_a_limit_gets_one_error_and_is_not_run(tmp_path, entries, said):
    given = read(tmp_path, json.dumps(bundle("big", *entries)).encode())
    [finding] = given.findings
    assert said in finding.message and given.resources == []


def test_an_object_that_no_cluster_could_store_is_refused_before_it_is_parsed_and_a_long_list_is_not(tmp_path):
    unparsable = "---\nkind: Bundle\nspec: [" + "{name: entry}," * 200_000
    [finding] = read(tmp_path, f"# Two lines\n\n{unparsable}".encode()).findings
    assert (finding.line, finding.message) == (3, "this object is larger than 2 MiB, too large for etcd: split it")

    items = [config_map(f"map-{n}", {"text": "x" * 900_000}) for n in range(3)]
    given = read(tmp_path, as_yaml({"apiVersion": "v1", "kind": "List", "items": items}).encode())
    assert (given.findings, len(given.objects)) == ([], 3)


def test_validating_imports_no_http_client():
    program = "import sys, watchbill.preview.offline; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True).stdout
    assert not {"kubernetes", "urllib3"} & set(imported.split())
