"""OpenShift and HyperShift are stood in for by CRDs of the same names."""

import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from tests.object_template.templates import manifest, template
from tests.support.kube import config_map, eventually, open_crd

SHOW = manifest("data: {environment: {{ toJson .environment | quote }} }")


def shown(kube):
    return json.loads(kube.get("ConfigMap/out")["data"]["environment"])


@pytest.fixture
def plain(kube):
    return {"kubernetes": {"version": kube.client.version()}}


@pytest.fixture
def install(kube):
    """Installs CRDs, and waits for them to go: every later template would see them."""
    installed = []

    def install(*arguments, **options):
        installed.append(open_crd(*arguments, **options))
        kube.install_crd(installed[-1])

    yield install
    kube.clean_up()
    for crd in installed:
        kube.wait_gone(Ref.of(crd))


@pytest.mark.parametrize("value", [".environment", '(index . "environment")', '(get $ (print "environ" "ment"))'])
def test_plain_kubernetes(kube, operator, plain, value):
    sample = kube.wait_ready(kube.apply(template(SHOW.replace(".environment", value))))
    assert shown(kube) == plain
    assert [entry["kind"] for entry in sample["status"]["observed"]] == ["ConfigMap"]


def test_open_shift(kube, operator, plain, install):
    def config(kind, name, status):
        made = kube.apply({"apiVersion": "config.openshift.io/v1", "kind": kind, "metadata": {"name": name}})
        kube.set_status(made, status)

    for kind in ("ClusterVersion", "Proxy"):
        install("config.openshift.io", kind, scope="Cluster")
    history = [{"state": "Partial", "version": "4.19.1"}, {"state": "Completed", "version": "4.18.2"}]
    config("ClusterVersion", "version", {"history": history})
    config("Proxy", "cluster", {"httpProxy": ""})
    kube.service_account("tenant", [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["*"]}])
    kube.wait_ready(kube.apply(template(SHOW, serviceAccountName="tenant")))
    assert shown(kube) == plain | {"openShift": {"version": "4.18.2"}}

    text = manifest("data: {version: {{ .environment.kubernetes.version }} }", "version")
    narrow = kube.wait_ready(kube.apply(template(text, name="narrow")))
    assert [entry["name"] for entry in narrow["status"]["observed"]] == ["version"]

    config("Proxy", "cluster", {"httpsProxy": "https://proxy.example.test", "noProxy": ".svc"})
    kube.client.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "openshift-config"}})
    managed = kube.apply(config_map("osd-cluster-metadata", {"id": "7"}, namespace="openshift-config"))
    expected = plain | {
        "openShift": {"version": "4.18.2", "managed": {"data": {"id": "7"}}},
        "proxy": {"httpsProxy": "https://proxy.example.test", "noProxy": ".svc"},
    }
    eventually(lambda: shown(kube) == expected)
    kube.delete(managed)


def test_hyper_shift(kube, operator, plain, install):
    install("hypershift.openshift.io", "HostedCluster", version="v1beta1")
    sample = kube.wait_ready(kube.apply(template(SHOW)))
    assert shown(kube) == plain | {"hyperShift": {"hostedCluster": None}}

    home, _, rest = kube.namespace.partition("-")
    kube.client.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": home}})
    metadata = {"name": rest, "namespace": home, "labels": {"a": "b"}, "annotations": {"c": "d"}}
    spec = {"nodeSelector": {"zone": "1"}}
    kube.apply(
        {"apiVersion": "hypershift.openshift.io/v1beta1", "kind": "HostedCluster", "metadata": metadata, "spec": spec}
    )
    kube.reconcile(sample)
    hosted = {"metadata": metadata, "hostedClusterNamespace": kube.namespace} | spec
    assert shown(kube) == plain | {"hyperShift": {"hostedCluster": hosted}}
