import pytest

from tests.object_template.templates import COPY, manifest, source, template, wait_data, wait_invalid
from tests.support.kube import config_map

NAMESPACED, CLUSTER_WIDE = "ObjectTemplate", "ClusterObjectTemplate"
KINDS = {"ConfigMap": ("v1", ""), "PriorityClass": ("scheduling.k8s.io/v1", "value: 1")}
CELLS = [
    (NAMESPACED, "ConfigMap", None, None),
    (NAMESPACED, "ConfigMap", "own", None),
    (NAMESPACED, "ConfigMap", "default", "may only use"),
    (NAMESPACED, "PriorityClass", None, "is cluster-scoped"),
    (NAMESPACED, "PriorityClass", "own", "is cluster-scoped"),
    (NAMESPACED, "PriorityClass", "default", "is cluster-scoped"),
    (CLUSTER_WIDE, "ConfigMap", None, "needs a namespace"),
    (CLUSTER_WIDE, "ConfigMap", "own", None),
    (CLUSTER_WIDE, "PriorityClass", None, None),
    (CLUSTER_WIDE, "PriorityClass", "own", None),
]


@pytest.mark.parametrize(("owner", "kind", "namespace", "refusal"), CELLS)
def test_sources_and_outputs_stay_in_scope(kube, operator, owner, kind, namespace, refusal):
    api_version, body = KINDS[kind]
    where = {"namespace": kube.namespace if namespace == "own" else namespace} if namespace else {}
    name, witness = kube.namespace, manifest("data: {name: {{ .config.name }} }", "witness", namespace=kube.namespace)
    output = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name} | where}

    writer = kube.apply(template(manifest(body, name, kind, api_version, **where), name=f"{name}-w", kind=owner))
    reading = source(name, kind, {".name": ".metadata.name"}, api_version, **where)
    reader = kube.apply(template(witness, reading, name=f"{name}-r", kind=owner))

    if refusal is None:
        kube.wait_ready(writer)
        wait_data(kube, "ConfigMap/witness", {"name": name})
        assert kube.get(output)["metadata"]["ownerReferences"][0]["uid"] == writer["metadata"]["uid"]
        return
    assert refusal in wait_invalid(kube, writer, "SourceError")
    assert kube.get(output) is None
    message = wait_invalid(kube, reader, "SourceError")
    assert message.startswith(f"for source {kind} ")
    assert f"{name}: " in message
    assert refusal in message
    assert "observed" not in kube.get(reader)["status"]


def test_every_violation_is_reported_before_any_source_is_read(kube, operator):
    kube.apply(config_map("in"))
    sources = source("in"), source("far", namespace="default", optional=True), source("odd", api_version="a/b/c")
    message = wait_invalid(kube, kube.apply(template(COPY, *sources)), "SourceError")
    assert "for source ConfigMap default/far: " in message
    assert f"for source ConfigMap {kube.namespace}/odd: the cluster does not serve" in message
    assert not [request for request in kube.requests() if request["objectRef"].get("name") == "in"]


def test_an_output_may_not_name_owners(kube, operator):
    other = kube.apply(config_map("other"))
    owners = [{"apiVersion": "v1", "kind": "ConfigMap", "name": "other", "uid": other["metadata"]["uid"]}]
    sample = kube.apply(template(manifest("", "fine") + "---\n" + manifest("", ownerReferences=owners)))
    assert "ConfigMap out: " in wait_invalid(kube, sample, "SourceError")
    assert kube.names("ConfigMap") == {"other"}


def test_an_object_of_someone_elses_is_left_alone_until_it_goes(kube, operator):
    theirs = kube.apply(config_map("out", {"whose": "theirs"}, labels={"package-operator.run/cache": "True"}))
    sample = kube.apply(template(manifest("data: {whose: ours}")))
    assert "already exists" in kube.wait_unready(sample, "NotOwned")
    assert kube.get(theirs) == theirs

    kube.delete(theirs)
    wait_data(kube, theirs, {"whose": "ours"})


def test_an_account_bounds_what_a_template_may_make(kube, operator):
    kube.service_account("tenant", [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["*"]}])
    kube.wait_ready(kube.apply(template(manifest(""), serviceAccountName="tenant")))
    sample = kube.apply(template(manifest("", kind="Secret"), serviceAccountName="tenant"))
    assert "tenant" in kube.wait_unready(sample, "Forbidden")
    assert (kube.names("Secret"), kube.names("ConfigMap")) == (set(), {"out"})
