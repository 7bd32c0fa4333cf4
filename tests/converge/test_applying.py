import json

import pytest

from tests.support.kube import config_map, open_crd, secret
from tests.support.playbooks import call_module
from tests.support.templates import making


@pytest.fixture
def apply(kube, save):
    def applied(*manifests, **options):
        options = {"kubeconfig": str(kube.sandbox.kubeconfig), "namespace": kube.namespace} | options
        return call_module("converge_apply", manifests=[save(*manifests)], **options)

    return applied


def actions(result):
    assert not result.get("failed"), result["msg"]
    return {obj["name"]: obj["action"] for obj in result["objects"]}


def test_only_what_differs_is_written_and_a_dropped_field_goes(kube, apply):
    assert actions(apply(config_map("a", {"x": "1", "z": "🍮"}), config_map("b"))) == {"a": "create", "b": "create"}
    assert actions(apply(config_map("a", {"z": "🍮"}), config_map("b"))) == {"a": "update", "b": "none"}
    assert kube.get("ConfigMap/a")["data"] == {"z": "🍮"}
    assert not apply(config_map("a", {"z": "🍮"}))["changed"]


def test_every_fault_is_located_and_nothing_is_written(kube, apply):
    unknown = {"apiVersion": "example.com/v1", "kind": "Nothing", "metadata": {"name": "what"}}
    faulty = [config_map("typed", {"pin": 987654}), config_map("good"), config_map("away", namespace="other"), unknown]
    message = apply(config_map("good"), *faulty)["msg"]
    assert "manifests.yaml:7: cannot apply ConfigMap" in message
    assert "put the value in quotes" in message
    assert "987654" not in message
    assert "is also defined at" in message
    assert f"it is in the namespace other, and only {kube.namespace} is being converged" in message
    assert "install its CRD" in message
    assert kube.names("ConfigMap") == set()


def test_a_namespace_and_a_crd_go_before_what_needs_them(kube, apply):
    fresh, group = f"{kube.namespace}-new", f"{kube.namespace}.example.com"
    knot = {"apiVersion": f"{group}/v1", "kind": "Knot", "metadata": {"name": "reef"}}
    space = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": fresh}}
    manifests = (knot, config_map("a"), space, open_crd(group, "Knot"))
    assert set(actions(apply(*manifests, namespace=fresh, check_mode=True)).values()) == {"create"}
    assert kube.get(space) is None
    assert set(actions(apply(*manifests, namespace=fresh)).values()) == {"create"}
    assert kube.get(knot | {"metadata": {"name": "reef", "namespace": fresh}})
    assert not apply(*manifests, namespace=fresh)["changed"]
    kube.delete(open_crd(group, "Knot"))


def test_the_contexts_namespace_is_the_default(kube, apply, tmp_path):
    config = json.loads(kube.sandbox.kubeconfig.read_text())
    config["contexts"][0]["context"]["namespace"] = kube.namespace
    (tmp_path / "kubeconfig").write_text(json.dumps(config))
    apply(config_map("by-path"), namespace=None, kubeconfig=str(tmp_path / "kubeconfig"))
    apply(config_map("by-content"), namespace=None, kubeconfig=config)
    assert kube.names("ConfigMap") == {"by-path", "by-content"}


def test_what_kubectl_get_prints_can_be_applied_again(kube, apply):
    kube.kubectl("apply", "-f", "-", stdin=json.dumps(config_map("a", {"x": "1"})))
    printed = json.loads(kube.kubectl("get", "configmap", "a", "-o", "json", "--show-managed-fields").stdout)
    assert actions(apply(printed)) == {"a": "none"}
    kube.delete("ConfigMap/a")
    assert actions(apply(printed)) == {"a": "create"}


def test_a_diff_shows_no_secret_and_no_value_of_a_resource(apply):
    resource = making("t", config_map("out", {"password": "inline-secret"}))
    result = apply(secret("s", {"key": "stored-secret"}), resource, check_mode=True, diff_mode=True)
    assert [diff["after"]["metadata"]["name"] for diff in result["diff"]] == ["s", "t"]
    assert result["diff"][1]["after"]["spec"]["template"] == "***"
    assert "-secret" not in json.dumps(result)


def test_an_object_that_stays_terminating_is_reported(kube, apply):
    kube.apply(config_map("held", finalizers=["example.com/hold"]))
    kube.delete("ConfigMap/held")
    assert "is still being deleted after 0.1 s" in apply(config_map("held"), timeout=0.1)["msg"]


def test_an_empty_file_is_not_taken_for_the_whole_cluster(apply):
    assert "there is no manifest in" in apply()["msg"]


def test_an_unsupported_watch_is_refused_by_name(apply, tmp_path):
    (tmp_path / "watches.yaml").write_text("- {version: v1, kind: A, role: a, selector: {matchLabels: {a: b}}}")
    assert "entry 1 (A) sets selector" in apply(config_map("a"), watches=str(tmp_path / "watches.yaml"))["msg"]
