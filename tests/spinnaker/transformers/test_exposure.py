"""Ports and URLs of Gate and Deck."""

import pytest

from tests.spinnaker.support import ingress, refusal, render

GATE_URL = "security.apiSecurity.overrideBaseUrl"
BY_INGRESS = {"type": "ingress"}
HTTP = {"name": "http"}


def by_service(**service):
    return {"type": "service", "allowAnonymous": True, "service": {"type": "LoadBalancer"} | service}


def balancer(address, port=80):
    return {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": "spin-gate"},
        "spec": {"type": "LoadBalancer", "ports": [{"port": port}]},
        "status": {"loadBalancer": {"ingress": [address]}},
    }


@pytest.mark.parametrize(
    ("url", "service", "port"),
    [
        (None, {}, 80),
        ("https://api.example.com", {}, 443),
        ("http://api.example.com:8080/x", {}, 8080),
        ("https://api.example.com", {"publicPort": 81}, 81),
        (None, {"publicPort": 81, "overrides": {"gate": {"publicPort": 82}}}, 82),
        (None, {"publicPort": 81, "overrides": {"gate": {"type": "NodePort"}}}, 80),
    ],
)
def test_the_public_port(url, service, port):
    made = render({GATE_URL: url} if url else {}, expose=by_service(**service))
    assert made.service("gate")["spec"]["ports"] == [
        {"name": "gate-tcp", "protocol": "TCP", "port": port, "targetPort": 8084}
    ]
    assert made.facts["apiUrl"] == (url or "")


@pytest.mark.parametrize(
    ("address", "config", "service", "url"),
    [
        ({"hostname": "h", "ip": "192.0.2.1"}, {}, {}, "http://h"),
        ({"ip": "192.0.2.1"}, {}, {"publicPort": 8080}, "http://192.0.2.1:8080"),
        ({"ip": "2001:db8::1"}, {}, {"publicPort": 443}, "https://[2001:db8::1]"),
        ({"hostname": "h"}, {"security.apiSecurity.ssl.enabled": True}, {}, "https://h:80"),
        ({"hostname": "h"}, {GATE_URL: "https://own"}, {}, "https://own"),
        ({"hostname": "h"}, {}, {"type": "NodePort"}, ""),
    ],
)
def test_the_load_balancers_url(address, config, service, url):
    made = render(config, expose=by_service(**service), objects=[balancer(address)])
    assert made.facts["apiUrl"] == url
    assert made.config("gate", "spinnaker.yml")["services"]["gate"]["baseUrl"] == (url or "http://localhost:8084")
    assert made.service("gate")["spec"] == render(config, expose=by_service(**service)).service("gate")["spec"]


def test_an_override_lies_over_the_shared_type_and_annotations():
    expose = by_service(
        annotations={"a": "1", "b": "1"}, overrides={"deck": {"type": "NodePort", "annotations": {"b": "2"}}}
    )
    made = render(expose=expose)
    assert [made.service(name)["spec"]["type"] for name in ("gate", "deck", "orca")] == [
        "LoadBalancer",
        "NodePort",
        "ClusterIP",
    ]
    assert made.service("deck")["metadata"]["annotations"] == {"a": "1", "b": "2"}


def test_a_node_port_without_a_url_gets_a_warning():
    assert "Deck will look for Gate on localhost" in render(expose=by_service(type="NodePort")).warnings[0]
    assert render({GATE_URL: "http://node:30084"}, expose=by_service(type="NodePort")).warnings == []


def test_a_port_that_a_patch_sets_takes_effect():
    ports = [{"name": "web", "port": 8443, "targetPort": 8084}, {"name": "more", "port": 1}]
    kustomize = {"gate": {"service": {"patches": [f"spec: {{ports: {ports}}}"]}}}
    made = render(expose=by_service(), kustomize=kustomize, objects=[balancer({"hostname": "h"}, 8443)])
    assert (made.service("gate")["spec"]["ports"], made.facts["apiUrl"]) == (ports, "http://h:8443")


def test_client_certificates_get_a_service_of_their_own():
    profiles = {"gate.default.apiPort": 8085}
    made = render(profiles=profiles, expose=by_service(overrides={"gate-x509": {"annotations": {"a": "1"}}}))
    x509 = made.service("gate-x509")
    assert x509["spec"]["ports"] == [{"name": "gate-x509", "protocol": "TCP", "port": 443, "targetPort": 8085}]
    assert (x509["spec"]["type"], x509["metadata"]["annotations"]) == ("LoadBalancer", {"a": "1"})
    assert x509["spec"]["selector"] == made.service("gate")["spec"]["selector"]
    assert (
        render(profiles=profiles, expose=by_service(publicPort=81)).service("gate-x509")["spec"]["ports"][0]["port"]
        == 81
    )
    assert "spin-gate-x509" not in render(profiles=profiles).named("Service")


@pytest.mark.parametrize(
    ("found", "url", "context_path"),
    [
        (ingress(("h", "/api", "spin-gate", HTTP), tls=["h"]), "https://h/api", "/api"),
        (ingress(("a.h", "/api/*", "spin-gate", {"number": 8084}), tls=["*.h"]), "https://a.h/api", "/api"),
        (ingress(("h", "/", "spin-gate", HTTP), tls=["other"]), "http://h", None),
        (ingress(("h", "/api(/|$)(.*)", "spin-gate", HTTP)), "http://h/api", None),
        (ingress((None, "/", "spin-gate", HTTP), address="192.0.2.1"), "http://192.0.2.1", None),
        (ingress((None, "/", "spin-gate", HTTP)), "", None),
        (ingress(("h", "/", "spin-gate", {"number": 1}), ("h", "/", "other", HTTP)), "", None),
    ],
)
def test_an_ingress_gives_the_url_and_the_context_path(found, url, context_path):
    made = render(expose=BY_INGRESS, objects=[found])
    assert made.facts["apiUrl"] == url
    assert made.config("gate", "gate-local.yml").get("server", {}).get("servlet", {}).get("contextPath") == context_path


def test_gate_below_a_path_trusts_the_proxy_and_is_probed_there():
    config = {"deploymentEnvironment.livenessProbeConfig": {"enabled": True, "initialDelaySeconds": 9}}
    made = render(config, expose=BY_INGRESS, objects=[ingress(("h", "/api", "spin-gate", HTTP))])
    request = {"httpGet": {"path": "/api/health", "port": 8084, "scheme": "HTTP"}}
    assert made.container("gate")["readinessProbe"] == request
    assert made.container("gate")["livenessProbe"] == request | {"initialDelaySeconds": 9}
    assert made.config("gate", "gate-local.yml")["server"]["tomcat"] == {
        "protocolHeader": "X-Forwarded-Proto",
        "remoteIpHeader": "X-Forwarded-For",
        "internalProxies": ".*",
        "httpsServerPort": "X-Forwarded-Port",
    }


def test_a_given_url_beats_the_ingress_and_a_backend_that_is_no_service_is_passed_over():
    found = ingress(("h", "/static", "", HTTP), ("h", "/api", "spin-gate", HTTP), ("h", "/", "spin-deck", HTTP))
    found["spec"]["rules"][0]["http"]["paths"][0]["backend"] = {"resource": {"kind": "Bucket", "name": "static"}}
    made = render({GATE_URL: "https://own"}, expose=BY_INGRESS, objects=[found])
    assert (made.facts["apiUrl"], made.facts["uiUrl"]) == ("https://own", "http://h")
    assert "server" not in made.config("gate", "gate-local.yml")


@pytest.mark.parametrize(
    ("fields", "api_host"),
    [
        ({}, "http://spin-gate.cd:8084"),
        ({"expose": by_service(publicPort=81)}, "http://spin-gate.cd:81"),
        ({"profiles": {"gate.server.servlet.context-path": "/api"}}, "http://spin-gate.cd:8084/api"),
        ({"settings": {"deck.env.API_HOST": "http://own"}}, "http://own"),
    ],
)
def test_gate_behind_decks_proxy_is_called_by_its_path_and_proxied_to_its_service(fields, api_host):
    made = render({GATE_URL: "/gate", "security.uiSecurity.overrideBaseUrl": "https://cd.example.com"}, **fields)
    assert 'gateUrl: "/gate"' in made.text("deck", "settings.js")
    assert (made.env("deck"), made.facts["apiUrl"]) == ({"API_HOST": api_host}, "https://cd.example.com/gate")
    assert made.warnings == []


def test_another_path_is_left_to_the_users_own_proxy():
    made = render({GATE_URL: "/api"})
    assert ('gateUrl: "/api"' in made.text("deck", "settings.js"), made.env("deck")) == (True, {})


@pytest.mark.parametrize(
    "config", [{GATE_URL: "//h/gate"}, {GATE_URL: "gate"}, {"security.uiSecurity.overrideBaseUrl": "/deck"}]
)
def test_what_is_neither_a_url_nor_gates_path_is_refused(config):
    assert "overrideBaseUrl must be a URL" in refusal(config).message
