"""Outputs are checked against Kubernetes' own schemas and the CRDs in the files, and placeholders for `interpolate`."""

import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import built_in_kinds
from tests.cli.samples import as_yaml, bundle, entry, resource
from tests.support.kube import config_map, deployment, open_crd
from watchbill.validation import placeholders, releases
from watchbill.validation.outputs import OutputSchemas

SPEC = {
    "size": {"type": "integer", "minimum": 0, "exclusiveMinimum": True},
    "name": {"type": "string", "pattern": r"^\p{L}+$"},
    "colour": {"type": "string", "default": "red"},
}


def crd(spec):
    made = open_crd("example.com", "Gadget")
    made["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = {"type": "object", "properties": {"spec": spec}}
    return made


GADGETS = crd({"type": "object", "required": ["colour"], "properties": SPEC})


def gadget(name="a", /, **spec):
    return resource("example.com/v1", "Gadget", name, spec)


def service(**port):
    return resource("v1", "Service", "web", {"ports": [{"port": 80} | port]})


@pytest.mark.parametrize(
    ("manifest", "said"),
    [
        (deployment("web", replica=2), ["spec.replica is not a known field: did you mean replicas?"]),
        (deployment("web") | {"replicas": 2}, ["replicas is not a known field: indent it under spec"]),
        (deployment("web", replicas="2"), ["spec.replicas must be a whole number"]),
        (config_map("a", {"pin": 73916482}), ["data.pin must be text: put it in quotes"]),
        (service(targetPort=[1]), ["spec.ports[0].targetPort must be text or a whole number"]),
        (service(targetPort=None) | {"status": {"anything": 1}}, []),
        (gadget(size=1, name="été"), []),
        (gadget(size=0, sise=1), ["spec.size must be above 0", "spec.sise is not a known field: did you mean size?"]),
        (resource("example.com/v1", "Other", "a", {"anything": 1}), []),
    ],
)
def test_each_wrong_field_is_named_and_no_value_is_quoted(manifest, said):
    assert [text for _, text in OutputSchemas([GADGETS]).violations(manifest)] == said


@pytest.mark.parametrize("spec", [{"type": "nonsense"}, {"properties": ["a"]}, {"allOf": [{"$ref": "other.json"}]}, 7])
def test_a_malformed_crd_checks_nothing(spec):
    assert OutputSchemas([crd(spec)]).violations(gadget(size=0)) == []


def test_every_built_in_kind_has_a_schema():
    assert built_in_kinds.KINDS.keys() <= releases.named("1.34").schemas.keys()


def test_without_the_schemas_it_says_so_once(monkeypatch):
    monkeypatch.setattr(releases, "find_spec", lambda _: None)
    checker = OutputSchemas([], releases.named.__wrapped__())
    assert checker.violations(config_map("a", {"a": 1})) == []
    [(_, said)] = [*checker.doubts(config_map("a")), *checker.doubts(config_map("b"))]
    assert "kubernetes-validate is not installed" in said


def test_findings_are_errors_on_the_fields_own_lines(offline):
    shop = bundle("shop", entry("web", deployment("web", replica=2)), entry("made", gadget("made", sise=1)))
    text = as_yaml(GADGETS, gadget("plain", color="blue"), shop)
    report = json.loads(offline("validate", "-o", "json", "-", stdin=text, status=1).stdout)
    lines = [(each["severity"], text.splitlines()[each["line"] - 1].strip()) for each in report["findings"]]
    assert lines == [("error", "color: blue"), ("error", "replica: 2"), ("error", "sise: 1")]


@pytest.mark.parametrize(
    ("value", "interpolate", "count"),
    [("http://!{host}/x", False, 1), ("http://!{host}/x", True, 0), ("!{host}", False, 0), ("a !{other}", False, 0)],
)
def test_a_placeholder_that_stays_literal_is_found(value, interpolate, count):
    url = entry("url", config_map("url", {"url": value})) | {"references": [{"name": "host", "resource": "plain"}]}
    whole = bundle("literal", url)
    whole["spec"]["interpolate"] = interpolate
    found = [path for path, _ in placeholders.left_literal(whole)]
    assert found == [("spec", "resources", 0, "spec", "object", "data", "url")] * count
