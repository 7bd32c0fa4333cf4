"""With no cluster, what is unknown gets a marked stand-in, and all the rest is checked and printed."""

import base64
import json

import pytest
import yaml

from tests.cli.samples import as_yaml, bundle, check, copier, entry, resource, spinnaker
from tests.support.kube import config_map, deployment, secret

SERVICE = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "door"}, "spec": {"ports": [{"port": 80}]}}


def reads(kind, name, api_version="v1", **fields):
    return {"name": name, "spec": {"reference": {"apiVersion": api_version, "kind": kind, "name": name}}} | fields


def using(obj, **references):
    """An entry whose references are given as name="entry path"."""
    pairs = {name: text.split() for name, text in references.items()}
    named = [{"name": name, "resource": source, "path": path} for name, (source, path) in pairs.items()]
    return entry(obj["metadata"]["name"], obj) | {"references": named}


def template(name, data, *sources, **spec):
    text = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata:\n  value: {data}\n"
    spec = {"sources": list(sources), "template": text} | spec
    return resource("package-operator.run/v1alpha1", "ObjectTemplate", name, spec)


def source(kind, key, **fields):
    return {"apiVersion": "v1", "kind": kind, "items": [{"key": key, "destination": ".it"}]} | fields


def with_env(name, **value_from):
    web = deployment(name)
    web["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": "A", "valueFrom": value_from}]
    return web


INSTANCE = resource(
    "servicecatalog.k8s.io/v1beta1",
    "ServiceInstance",
    "queue",
    {"clusterServiceClassExternalName": "queues", "clusterServicePlanExternalName": "small"},
)
RESHAPE = {
    "name": "reshape-secret",
    "objectName": "reshaped",
    "spec": {"sources": [{"resource": "db", "keys": {"PW": "pw"}}]},
}
INGRESS_CHECK = check("by-ingress", ingressRef={"name": "absent"})
del INGRESS_CHECK["spec"]["http"]["hostname"]
CORRECT = [
    SERVICE,
    deployment("outside"),
    bundle(
        "site",
        reads("Secret", "db"),
        reads("Deployment", "operator", "apps/v1", readyWhen="self.status.readyReplicas > 0"),
        reads("Deployment", "outside", "apps/v1"),
        entry("balancer", SERVICE | {"metadata": {"name": "balancer"}}, "operator", "outside"),
        using(config_map("address", {"value": "!{ip}"}), ip="balancer status.loadBalancer.ingress[0].ip"),
        using(secret("login", {}) | {"data": {"password": "!{pw}"}}, pw="db data.pw"),
        using(deployment("scaled", replicas="!{count}"), count="operator spec.replicas"),
        using(check("timed", resolution="!{minutes}"), minutes="operator metadata.annotations.minutes"),
        entry("keyed", with_env("keyed", secretKeyRef={"name": "vault", "key": "token"})),
        entry("queue", INSTANCE),
        {"name": "reshaped", "references": [{"resource": "db"}], "spec": {"plugin": RESHAPE}},
    ),
    copier("decoded", "Secret/absent"),
    copier("downstream", "ConfigMap/decoded"),
    template("whole-map", '{{ .config.it.host }}/{{ index .config.it "a-b" }}', source("ConfigMap", ".data", name="x")),
    template("jinja", "{{ config.it['host'] }}", source("ConfigMap", ".data", name="x"), engine="jinja2"),
    template(
        "selected",
        "{{ range .config.it }}{{ . }}{{ end }}",
        source("Service", ".spec.type", selector={"matchLabels": {"a": "b"}}),
    ),
    template("later", "{{ .config.it }}", source("Service", ".status.loadBalancer.ingress[0].ip", name="door")),
    INGRESS_CHECK,
    spinnaker(profiles={"gate": {"mail": {"password": "encrypted:k8s!n:mail!k:password"}}}),
]


@pytest.fixture(scope="module")
def rendered(offline):
    result = offline("render", "--show-secrets", "-", stdin=as_yaml(*CORRECT), status=1)
    manifests = filter(None, yaml.safe_load_all(result.stdout))
    return result, {f"{obj['kind']}/{obj['metadata']['name']}": obj for obj in manifests}


def test_correct_resources_get_only_notes_that_name_what_is_unknown(rendered):
    said = [line for line in rendered[0].stderr.splitlines() if "Spinnaker" not in line or "Secret" in line]
    assert [line for line in said if "a stand-in" not in line or ": note: " not in line] == []
    for unknown in ("Secret db", "Deployment operator", "Ingress absent", "Secret mail", '"small"'):
        assert f"{unknown} is not in the files, so a stand-in is used" in rendered[0].stderr
    assert "ConfigMap decoded is not" not in rendered[0].stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("address", "watchbill-unknown-ip"),
        ("decoded", "is watchbill-unknown-value"),
        ("downstream", "is is watchbill-unknown-value"),
        ("whole-map", "watchbill-unknown-host/watchbill-unknown-a-b"),
        ("jinja", "watchbill-unknown-host"),
        ("selected", "watchbill-unknown-it"),
        ("later", "watchbill-unknown-it"),
    ],
)
def test_a_stand_in_is_printed_where_the_value_would_be(rendered, name, value):
    assert rendered[1][f"ConfigMap/{name}"]["data"] == {"value": value}


def test_all_that_depends_on_an_unknown_object_is_printed(rendered):
    result, made = rendered
    assert {"Deployment/keyed", "Deployment/scaled", "Deployment/spin-gate", "ServiceInstance/queue"} <= made.keys()
    assert base64.b64decode(made["Secret/reshaped"]["data"]["PW"]) == b"watchbill-unknown-pw"
    assert "# From Bundle default/site, with stand-ins" in result.stdout
    assert "hostname: watchbill-unknown-absent.example.com" in result.stdout


def test_a_stand_in_for_a_secret_is_not_masked(offline):
    rendered = offline("render", "-", stdin=as_yaml(copier("copy", "Secret/absent")), status=1).stdout
    assert "value: is watchbill-unknown-value" in rendered


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_password_that_is_yet_to_be_generated_is_a_stand_in(offline, is_nested):
    plugin = {"name": "generate-secret", "objectName": "login", "spec": {"keys": {"password": {"length": 20}}}}
    login = bundle("login", {"name": "password", "spec": {"plugin": plugin}})
    text = as_yaml(bundle("parent", entry("child", login)) if is_nested else login)
    for flags in ((), ("--show-secrets",)):
        said = offline("render", *flags, "-", stdin=text, status=1).stderr
        assert "Secret login gets its password when it is applied, so a stand-in is used" in said
    assert offline("validate", "--strict", "-", stdin=text).stdout.endswith("0 errors, 0 warnings, 1 note\n")


def test_words_that_a_user_wrote_neither_split_an_error_nor_make_it_a_warning(offline):
    words = "a; spec.sources does not exist"
    text = as_yaml(template("strict", f'{{{{ fail "{words}" }}}}'))
    [finding] = json.loads(offline("validate", "-o", "json", "-", stdin=text, status=1).stdout)["findings"]
    assert (finding["severity"], finding["field"]) == ("error", "spec.template")
    assert finding["message"].endswith(f"fail: {words}")


def test_errors_behind_an_unknown_object_are_still_errors(offline):
    absent = source("ConfigMap", ".data.a", name="absent")
    text = as_yaml(
        bundle(
            "site",
            reads("Secret", "db"),
            reads("Secret", "tested", readyWhen="self.data.("),
            entry("uptime", check("site", resolution=7, hostnme="a"), "db"),
        ),
        template("typo", "{{ .config.ti }}", absent),
        template("parsed", "{{ (mustFromJson .config.it).a }}", absent),
    )
    findings = json.loads(offline("validate", "-o", "json", "-", stdin=text, status=1).stdout)["findings"]
    errors = [(each["resource"], each["field"]) for each in findings if each["severity"] == "error"]
    assert errors == [
        ("Bundle site", "spec.resources[1].readyWhen"),
        ("Bundle site", "spec.resources[2].spec.object.spec.http.resolution"),
        ("Bundle site", "spec.resources[2].spec.object.spec.http.hostnme"),
        ("ObjectTemplate typo", "spec.template"),
    ]
    assert any("a stand-in may be the cause" in each["message"] for each in findings if "parsed" in each["resource"])
