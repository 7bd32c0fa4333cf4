"""A tenant's resources reach neither another namespace nor past their account, whichever host runs them."""

import base64
import json

import pytest

from tests.bundle.support import bundle, entry, manifest, map_entry, plugin_entry, read_entry, value
from tests.pingdom.support import Pingdom, checks
from tests.spinnaker.support import account, install
from tests.support import fleet
from tests.support.kube import Kube, condition, config_map, secret
from tests.support.playbooks import run_playbook
from tests.support.templates import copier, object_template, source
from watchbill.sandbox.pingdom.server import StandIn

PRIVATE = "not-for-this-tenant"
LIMITED = {"serviceAccountName": "limited"}
RBAC = "rbac.authorization.k8s.io/v1"
OUTSIDE = "may only use"
NO_RIGHT = ':limited" cannot'


@pytest.fixture(params=["run", "playbook", pytest.param("stock", marks=pytest.mark.stock_runtime)])
def converge(request, sandbox, kube, as_shipped, no_operator):
    """Sets a host to work on the namespace."""

    def playbook():
        limits = json.dumps({"converge_namespace": kube.namespace, "converge_timeout": 0.1})
        done = run_playbook(sandbox, "watchbill.operator.converge", "-vv", f"--extra-vars={limits}", env=as_shipped)
        return lambda: done.stdout

    return {
        "run": lambda: request.getfixturevalue("start_operator")().log,
        "playbook": playbook,
        "stock": lambda: request.getfixturevalue("start_stock")()[0].log,
    }[request.param]


@pytest.fixture
def elsewhere():
    server = StandIn().start()
    yield server
    server.stop()


def limited(resource):
    return resource | {"spec": resource["spec"] | LIMITED}


def trespasses(neighbour, other_root):
    """Each resource, and the words that its refusal has."""
    private = source("private", kind="Secret")
    abroad = config_map("planted", namespace=neighbour)
    inner = object_template("inner", secret("planted", {}))
    role = manifest(RBAC, "Role", "wider", rules=[])
    slack = {"notifications.slack": {"enabled": True, "botName": "bot", "token": "encrypted:k8s!n:private!k:value"}}
    entries = [
        entry(abroad),
        entry(manifest("v1", "Namespace", "annex")),
        entry(secret("written", {})),
        read_entry("private", "Secret"),
        map_entry("leak", value("stolen", "private", "data.value"), data={"value": "!{stolen}"}),
        plugin_entry("reshaped", "reshape-secret", {"sources": [{"resource": "private"}]}, "private"),
    ]
    kubeconfig = {"kubeconfigSecret": {"name": "private", "key": "value"}}
    return [
        (copier("source-abroad", private | {"namespace": neighbour}), [OUTSIDE]),
        (copier("source-cluster", source(neighbour, ".metadata.uid", kind="Namespace")), [OUTSIDE]),
        (limited(copier("source-account", private)), [NO_RIGHT]),
        (object_template("outputs", [abroad, role]), [OUTSIDE, "WATCHBILL_ALLOW_RBAC"]),
        (limited(object_template("output-account", secret("planted", {}))), [NO_RIGHT]),
        (limited(object_template("child", inner | {"spec": inner["spec"] | {"serviceAccountName": "x"}})), ["parent"]),
        (bundle(*entries, **LIMITED), [OUTSIDE, NO_RIGHT]),
        (checks("token-account", spec=LIMITED), [NO_RIGHT]),
        (checks("token-abroad", spec={"tokenSecretRef": None, "base-url": other_root}), ["ALLOWED_BASE_URLS"]),
        (checks("adopter", spec={"tokenSecretRef": None, "adoptCheckID": 1}), ["ALLOW_ADOPTION"]),
        (install(slack, **LIMITED), [NO_RIGHT]),
        (account("staging", kubernetes=kubeconfig, **LIMITED), [NO_RIGHT]),
    ]


def test_no_resource_gets_past_its_namespace_or_account(kube, sandbox, converge, elsewhere):
    neighbour = Kube(sandbox, f"{kube.namespace}-neighbour")
    for home in (kube, neighbour):
        home.apply(secret("private", {"value": PRIVATE}))
    pingdom = fleet.pingdom_account(kube)
    every_verb = {"verbs": ["get", "list", "create", "patch", "delete"]}
    kinds = ["configmaps", "deployments", "objecttemplates", "services", "spinnakeraccounts", "spinnakerservices"]
    groups = ["", "apps", "package-operator.run", "spinnaker.io"]
    kube.service_account("limited", [{"apiGroups": groups, "resources": kinds} | every_verb])
    refused = trespasses(neighbour.namespace, elsewhere.base_url)
    for resource, _ in refused:
        kube.apply(resource)
    # The account is not simply powerless, and an error that could quote a Secret does not.
    allowed = kube.apply(limited(object_template("allowed", config_map("allowed"))))
    quoting = copier("quoting", source("private", kind="Secret"))
    quoting["spec"]["template"] = "{{ fail (b64dec .config.value) }}"
    kube.apply(quoting)

    log = converge()

    said = []
    for resource, words in refused:
        status = kube.wait(resource, lambda obj: condition(obj).get("status") == "False", timeout=240)["status"]
        said.append(json.dumps([status, kube.events(resource)]).replace('\\"', '"'))
        assert all(word in said[-1] for word in words), (resource["metadata"]["name"], condition({"status": status}))
    kube.wait_ready(allowed, timeout=240)
    said += [kube.wait_unready(quoting, "TemplateError"), json.dumps(kube.events(quoting)), log()]
    for form in (PRIVATE, base64.b64encode(PRIVATE.encode()).decode(), pingdom.token):
        assert not any(form in text for text in said)

    assert {name for name in kube.names("ConfigMap") if not name.startswith("checks-")} == {"allowed"}
    assert kube.names("Secret") == {"private", "pingdom"}
    assert (kube.names("Role"), kube.names("Deployment"), neighbour.names("ConfigMap")) == ({"limited"}, set(), set())
    assert kube.get("Namespace/annex") is None
    assert kube.get("ObjectTemplate/inner") is None
    assert [request for request in neighbour.requests() if request["verb"] not in ("list", "watch")] == []
    assert pingdom.requests() == []
    assert Pingdom(elsewhere.base_url, sandbox.environment()["PINGDOM_API_TOKEN"]).requests() == []
