"""Plugins: the built-in one, and an administrator's own filter."""

import base64
import json

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import plugins, reshape_secret
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from tests.bundle.support import (
    BUNDLE,
    bundle,
    converge,
    entry,
    manifest,
    map_entry,
    message,
    object_writes,
    plugin_entry,
    read_entry,
    uid,
    value,
    wait_states,
)
from tests.support.kube import config_map, open_crd, secret

ECHO = """
import json

class Later(Exception):
    retriable = True

def echo(request):
    spec = request["spec"]
    if "fail" in spec:
        raise (Later if spec.get("later") else ValueError)(spec["fail"])
    seen = request | {"actual": request["actual"] and request["actual"]["metadata"]["uid"]}
    return {"apiVersion": "v1", "kind": "ConfigMap", "data": {"request": json.dumps(seen)}} | spec.get("override", {})

class FilterModule:
    def filters(self):
        return {"echo": echo}
"""
REGISTERED = {"name": "echo", "filter": "echo", "apiVersion": "v1", "kind": "ConfigMap"}


def test_keys_of_secrets_and_config_maps_are_reshaped_and_followed(kube, operator):
    kube.apply(secret("db", {"password": b"\xff\x00", "unused": "x"}))
    sources = [{"resource": "db", "keys": {"PGPASSWORD": "password"}}, {"resource": "map", "prefix": "!{prefix}"}]
    made = plugin_entry("env", "reshape-secret", {"sources": sources}, "db", value("prefix", "map", "data.HOST"))
    ready = converge(kube, read_entry("db", "Secret"), map_entry("map", data={"HOST": "PG"}), made)

    assert kube.get("Secret/env")["data"] == secret("env", {"PGPASSWORD": b"\xff\x00", "PGHOST": "PG"})["data"]
    assert ready["status"]["pluginStatuses"] == [
        {"name": "reshape-secret", "group": "", "version": "v1", "kind": "Secret", "status": "Ok"}
    ]
    kube.apply(secret("db", {"password": "rotated"}))
    kube.wait("Secret/env", lambda obj: base64.b64decode(obj["data"]["PGPASSWORD"]) == b"rotated")


def test_a_spec_is_checked_with_examples_and_again_with_real_values(kube, operator):
    def made(name, resource, **example):
        reference = value("v", resource, "metadata", **example)
        return plugin_entry(name, "reshape-secret", {"sources": [{"resource": "!{v}"}]}, reference)

    entries = (made("early", "gate", example=5), made("late", "gate"), made("real", "map", example="fine"))
    kube.apply(bundle(read_entry("gate", "ConfigMap"), map_entry("map"), *entries))
    failed = wait_states(kube, early="TerminalError", late="Blocked", real="TerminalError")
    assert "spec.plugin.spec.sources[0].resource: 5 is not of type 'string'" in message(failed, "early")
    assert object_writes(kube) == ["patch configmaps/map"]


def test_an_administrators_filter_under_an_operator_for_one_namespace(kube, start_operator, tmp_path):
    (tmp_path / "echo.py").write_text(ECHO)
    (tmp_path / "plugins.yaml").write_text(yaml.dump([REGISTERED, REGISTERED | {"name": "lost", "filter": "a.b.c"}]))
    start_operator(
        env={"ANSIBLE_FILTER_PLUGINS": str(tmp_path), "WATCHBILL_BUNDLE_PLUGINS": str(tmp_path / "plugins.yaml")}
    )
    api, group = "servicecatalog.k8s.io/v1beta1", f"{kube.namespace}.watchbill.dev"
    for kind in ("ServiceInstance", "ServiceBinding"):
        approval = {"api-approved.kubernetes.io": "unapproved, for tests"}
        kube.install_crd(open_crd(api.split("/")[0], kind, version="v1beta1", annotations=approval), keep=True)
    kube.install_crd(open_crd(group, "Local"))
    kube.apply(manifest(api, "ServiceInstance", "db"))
    kube.apply(secret("out", {"k": "v"}))
    binding = kube.apply(
        manifest(api, "ServiceBinding", "b", spec={"instanceRef": {"name": "db"}, "secretName": "out"})
    )
    kube.set_status(binding, {"conditions": [{"type": "Ready", "status": "True"}]})
    stamped = {"metadata": {"annotations": {"smith.atlassian.com/deletionTimestamp": "now"}}}
    kube.apply(
        bundle(
            read_entry("b", "ServiceBinding", api_version=api),
            plugin_entry("made", "echo", {"said": "!{v}", "raw": "{{ 7 * 7 }}"}, value("v", "b", "spec.secretName")),
            plugin_entry("broken", "echo", {"fail": "out of ink"}),
            plugin_entry("later", "echo", {"fail": "not now", "later": True}),
            plugin_entry("kind", "echo", {"override": {"kind": "Secret"}}),
            plugin_entry("stamp", "echo", {"override": stamped}),
            plugin_entry("lost", "lost", {}),
            entry(manifest(f"{group}/v1", "Local", "local")),
        )
    )
    terminal = dict.fromkeys(("broken", "kind", "stamp", "lost"), "TerminalError")
    reported = wait_states(kube, made="Ready", local="Ready", later="RetriableError", **terminal)
    assert message(reported, "broken") == 'plugin "echo" failed: out of ink'
    assert "must return one v1 ConfigMap" in message(reported, "kind")
    assert "cannot load a.b.c" in message(reported, "lost")
    assert kube.names("ConfigMap") == {"made"}

    kube.reconcile(BUNDLE)
    request = json.loads(kube.get("ConfigMap/made")["data"]["request"])
    assert (request["spec"], request["namespace"]) == ({"said": "out", "raw": "{{ 7 * 7 }}"}, kube.namespace)
    assert request["actual"] == uid(kube.get("ConfigMap/made"))
    given = request["dependencies"]["b"]
    assert [obj["metadata"]["name"] for obj in (given["actual"], *given["outputs"], *given["auxiliary"])] == [
        "b",
        "out",
        "db",
    ]
    with kube.sandbox.audit_log.open() as log:
        paths = [json.loads(line)["requestURI"] for line in log if f"/apis/{group}/v1/" in line and line.endswith("\n")]
    assert paths and all(f"/namespaces/{kube.namespace}/" in path for path in paths)


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ([REGISTERED, REGISTERED], 'two plugins are named "echo"'),
        ([REGISTERED | {"schema": {"type": "nonsense"}}], 'the schema of plugin "echo" is invalid'),
        ([REGISTERED | {"shema": {}}], "unknown field shema"),
        ('[{"name": "echo"}]', "plugin 1 needs name, filter"),
        ("/no/such/file.yaml", "cannot read the list of plugins"),
    ],
)
def test_a_mistake_in_the_registry_is_named(setting, told):
    with pytest.raises(Terminal, match=told):
        plugins.registered(setting)


@pytest.mark.parametrize(
    ("sources", "told"),
    [
        ([{"resource": "map", "keys": {"new": "absent"}}], 'has no key "absent"'),
        ([{"resource": "map"}, {"resource": "map"}], 'two sources give the key "k"'),
        ([{"resource": "other"}], "is not a dependency"),
        ([{"resource": "service"}], "is a Service"),
    ],
)
def test_reshaping_refuses_what_would_lose_a_value(sources, told):
    given = {"map": {"actual": config_map("map", {"k": "v"})}, "service": {"actual": manifest("v1", "Service", "s")}}
    with pytest.raises(ValueError, match=told):
        reshape_secret.reshape({"spec": {"sources": sources}, "dependencies": given})
