import re
from pathlib import Path

import pytest

from tests.object_template.templates import wait_data
from tests.support.kube import secret

ROOT = Path(__file__).parents[2]


@pytest.fixture
def apply_example(kube):
    """Moves an example into the test's namespace."""

    def apply(name):
        text = (ROOT / f"examples/template-{name}.yaml").read_text()
        return kube.wait_ready(kube.apply(re.sub(r"namespace: [\w-]+", f"namespace: {kube.namespace}", text)))

    return apply


def test_secret_from_sources(kube, operator, apply_example):
    apply_example("secret-from-sources")
    expected = secret("orders-dsn", {"dsn": "postgres://orders:example-only@db.default.svc:5432/orders"})
    assert kube.get(expected)["data"] == expected["data"]


def test_optional_source(kube, operator, apply_example):
    apply_example("optional-source")
    settings = {"logLevel": "info", "clusterVersion": kube.cluster.version()}
    assert kube.get("ConfigMap/shop-settings")["data"] == settings
    kube.kubectl("create", "configmap", "shop-overrides", "--from-literal=logLevel=debug")
    wait_data(kube, "ConfigMap/shop-settings", settings | {"logLevel": "debug"})


def test_cluster_facts(kube, operator, apply_example):
    apply_example("cluster-facts")
    assert kube.get("ConfigMap/cluster-facts")["data"] == {
        "clusterID": kube.get("Namespace/kube-system")["metadata"]["uid"],
        "gatewayIP": kube.get("Service/gateway")["spec"]["clusterIP"],
        "gatewayPort": "8443",
    }


def test_the_manuals_examples(kube, operator):
    for block in re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/object-template.md").read_text(), re.DOTALL):
        kube.wait_ready(kube.apply(block))
    assert kube.get("ConfigMap/settings")["data"] == {"url": "postgres://db.shop.svc/shop"}

    service = kube.apply(
        """
        {apiVersion: v1, kind: Service, metadata: {name: web, labels: {publish: "true"}}, spec: {ports: [port: 80]}}
        """
    )
    wait_data(kube, "ConfigMap/web-address", {"address": service["spec"]["clusterIP"]})
    kube.delete(service)
    kube.wait_gone("ConfigMap/web-address")
