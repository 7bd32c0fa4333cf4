import re
from pathlib import Path

import pytest
import yaml

from tests.object_template.templates import wait_data
from tests.pingdom.support import Pingdom
from tests.support import shipped
from tests.support.kube import condition, secret

ROOT = Path(__file__).parents[2]


@pytest.fixture
def apply_example(kube):
    """Moves an example into the test's namespace."""

    def apply(name, prefix="template"):
        text = (ROOT / f"examples/{prefix}-{name}.yaml").read_text().replace("team-red", kube.namespace)
        return kube.wait_ready(kube.apply(re.sub(r"namespace: [\w-]+", f"namespace: {kube.namespace}", text)))

    return apply


def test_secret_from_sources(kube, operator, apply_example):
    apply_example("secret-from-sources")
    expected = secret("orders-dsn", {"dsn": "postgres://orders:example-only@db.default.svc:5432/orders"})
    assert kube.get(expected)["data"] == expected["data"]


def test_optional_source(kube, operator, apply_example):
    apply_example("optional-source")
    settings = {"logLevel": "info", "clusterVersion": kube.client.version()}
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


def test_a_pull_secret_for_every_labelled_namespace(kube, operator, apply_example):
    apply_example("pull-secret", "fleet")
    copy, origin = kube.get("Secret/registry-pull"), kube.get("Secret/registry-pull-source")
    assert (copy["type"], copy["data"]) == (origin["type"], origin["data"])
    rotated = kube.patch(origin, {"stringData": {".dockerconfigjson": '{"auths": {}}'}})
    wait_data(kube, copy, rotated["data"])
    kube.patch(f"Namespace/{kube.namespace}", {"metadata": {"labels": {"registry.example/pull": None}}})
    kube.wait_gone(copy)


@pytest.fixture
def operators_account(sandbox):
    return Pingdom(*(sandbox.environment()[name] for name in ("PINGDOM_BASE_URL", "PINGDOM_API_TOKEN")))


def test_a_check_for_every_ingress_survives_the_ingresss_replacement(operators_account, kube, operator, apply_example):
    template = apply_example("ingress-checks", "fleet")
    check_id = kube.get("Checks/storefront-uptime")["status"]["ID"]
    stored = operators_account.checks()[check_id]
    assert (stored["host"], stored["url"], stored["encryption"]) == ("storefront.example.com", "/healthz", True)
    kube.delete("Ingress/storefront")
    kube.wait(template, lambda obj: "is kept until" in condition(obj)["message"])
    apply_example("ingress-checks", "fleet")
    kube.wait(template, lambda obj: obj["status"]["members"]["ready"] == 1)
    assert kube.get("Checks/storefront-uptime")["status"]["ID"] == check_id
    assert check_id in operators_account.checks()
    kube.patch(template, {"spec": {"pruneDelay": "1s"}})
    kube.delete("Ingress/storefront")
    kube.wait_gone("Checks/storefront-uptime")
    assert check_id not in operators_account.checks()


def test_a_platform_api_for_web_apps(operators_account, kube, operator, apply_example):
    crd, role, template = yaml.safe_load_all((ROOT / "examples/fleet-web-app-api.yaml").read_text())
    kube.install_crd(crd)
    shipped.grant(shipped.admin(kube.sandbox), role["metadata"]["name"], role["rules"])
    kube.wait_ready(kube.apply(template))
    app = apply_example("web-app-team", "fleet")
    assert app["status"]["url"] == "http://catalog.example.com"
    (container,) = kube.get("Deployment/catalog")["spec"]["template"]["spec"]["containers"]
    assert container["env"] == [{"name": "LOG_LEVEL", "value": "info"}]
    assert operators_account.checks()[kube.get("Checks/catalog")["status"]["ID"]]["host"] == "catalog.example.com"
    session_key = kube.get("Secret/catalog-session")["data"]

    assert "url" not in kube.wait_ready(kube.patch(app, {"spec": {"host": None}}))["status"]
    kube.wait_gone("Ingress/catalog")
    assert kube.get("Secret/catalog-session")["data"] == session_key
    kube.delete(app)
    kube.wait_gone("Bundle/catalog")
    assert kube.names("Deployment") == set()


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
