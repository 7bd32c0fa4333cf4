"""Probes, Services and URLs follow the final configuration."""

import json

import pytest

from tests.spinnaker.support import ingress, render

TLS = {"server.ssl.enabled": True, "server.ssl.key-store": "k"}
BY_INGRESS = {"type": "ingress", "allowAnonymous": True}
HTTP = {"name": "http"}
DECK_RULE = ("ui", "/", "spin-deck", HTTP)


def probed(made, service="gate"):
    probe = made.container(service)["readinessProbe"]
    return probe["exec"]["command"][-1] if "exec" in probe else probe


def patched(service, container):
    patch = {"spec": {"template": {"spec": {"containers": [{"name": service, **container}]}}}}
    return {service: {"deployment": {"patchesStrategicMerge": [json.dumps(patch)]}}}


@pytest.mark.parametrize(
    ("profile", "expected"),
    [
        (TLS | {"server.port": 8443}, "https://localhost:8443/health"),
        (TLS | {"server.ssl.client-auth": "want"}, "https://localhost:8084/health"),
        (TLS | {"server.ssl.clientAuth": "NEED"}, {"tcpSocket": {"port": 8084}}),
        ({"server.servlet.context-path": "/api/"}, "http://localhost:8084/api/health"),
        ({"server.port": "${PORT:9000}"}, "http://localhost:9000/health"),
        ({"server.servlet.context-path": "/api", "management.server.port": 9100}, "http://localhost:9100/health"),
        (
            TLS | {"management.server.port": 9100, "management.server.base-path": "/m"},
            "https://localhost:9100/m/health",
        ),
        (
            TLS | {"server.ssl.client-auth": "need", "management.server": {"port": 9100, "ssl": {"enabled": False}}},
            "http://localhost:9100/health",
        ),
        ({"management.server.port": -1}, {"tcpSocket": {"port": 8084}}),
        # Kork's system property beats the file.
        ({"management.endpoints.web.base-path": "/actuator"}, "http://localhost:8084/health"),
    ],
)
def test_the_probe_asks_where_the_health_endpoint_is(profile, expected):
    assert probed(render(profiles={"gate": profile})) == expected


def test_client_certificates_in_config_turn_both_probes_into_tcp_probes():
    ssl = {"enabled": True, "clientAuth": "NEED"}
    liveness = {"enabled": True, "initialDelaySeconds": 9}
    gate = render({"security.apiSecurity.ssl": ssl, "deploymentEnvironment.livenessProbeConfig": liveness}).container(
        "gate"
    )
    assert gate["readinessProbe"] == {"tcpSocket": {"port": 8084}}
    assert gate["livenessProbe"] == {"tcpSocket": {"port": 8084}, "initialDelaySeconds": 9}


VARIABLES = {"SERVER_PORT": "9000", "SERVER_SSL_KEY_STORE": "k", "SERVER_SERVLET_CONTEXTPATH": "/o"}
ENV = [{"name": name, "value": value} for name, value in VARIABLES.items()]
ADDITIONS = [{"op": "add", "path": "/spec/template/spec/containers/0/env/-", "value": each} for each in ENV]
OPTIONS = ["server.port=9000", "server.ssl.key-store=k", "server.servlet.context-path=/o"]


@pytest.mark.parametrize(
    "fields",
    [
        {"files": {"profiles__orca-local.yml": "server: {port: 9000, ssl.keyStore: k, servlet.contextPath: /o}"}},
        {"settings": {"orca.env": VARIABLES}},
        {"settings": {"orca.env.JAVA_OPTS": " ".join(f"-D{each}" for each in OPTIONS)}},
        {"kustomize": patched("orca", {"env": ENV})},
        {"kustomize": patched("orca", {"args": [f"--{each}" for each in OPTIONS]})},
        {"kustomize": {"orca": {"deployment": {"patchesJson6902": json.dumps(ADDITIONS)}}}},
    ],
)
def test_everything_that_calls_a_service_follows_it_however_it_was_set(fields):
    made = render({"metricStores.prometheus.enabled": True}, **fields)
    assert probed(made, "orca") == "https://localhost:9000/o/health"
    assert made.service("orca")["spec"]["ports"][0]["targetPort"] == 9000
    assert made.config("gate", "spinnaker.yml")["services"]["orca"]["baseUrl"] == "https://spin-orca.cd:8083/o"
    assert b"https://localhost:9000/o/admin/instance" in made.files("orca")["/opt/spinnaker/scripts/shutdown.sh"]
    registry = made.files("orca", "monitoring-daemon")["/opt/spinnaker-monitoring/registry/orca.yml"]
    assert b"https://localhost:9000/o/spectator/metrics" in registry


def test_a_probe_that_the_user_has_already_adapted_stays():
    below = {"gate.server.servlet.context-path": "/api"}
    assert probed(render(profiles=below, settings={"gate.healthEndpoint": "/api/health"})).endswith(":8084/api/health")
    own = {"exec": None, "httpGet": {"path": "/ping", "port": 8084}}
    made = render(profiles=below, kustomize=patched("gate", {"readinessProbe": own}))
    assert probed(made) == {"httpGet": own["httpGet"]}


def test_a_url_that_the_profiles_already_correct_restarts_no_other_service():
    corrected = {"spinnaker.services.orca.baseUrl": "https://spin-orca.cd:8083"}
    assert render(profiles=corrected | {"orca": TLS}).changed_since(render(profiles=corrected)) == {"orca"}


def test_the_load_balancers_url_has_the_scheme_and_path_of_the_profile():
    balancer = {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": "spin-gate"},
        "spec": {"type": "LoadBalancer"},
        "status": {"loadBalancer": {"ingress": [{"hostname": "h"}]}},
    }
    expose = {"type": "service", "allowAnonymous": True, "service": {"type": "LoadBalancer", "publicPort": 8443}}
    made = render(profiles={"gate": TLS | {"server.servlet.context-path": "/api"}}, expose=expose, objects=[balancer])
    assert made.facts["apiUrl"] == "https://h:8443/api"


def test_an_ingress_at_the_root_leads_to_gates_own_context_path():
    found = ingress(("h", "/", "spin-gate", HTTP), DECK_RULE)
    made = render(profiles={"gate.server.servlet.context-path": "/api"}, expose=BY_INGRESS, objects=[found])
    assert (made.facts["apiUrl"], made.warnings) == ("http://h/api", [])


@pytest.mark.parametrize(
    "annotations",
    [
        {"nginx.ingress.kubernetes.io/rewrite-target": "/"},
        {"konghq.com/strip-path": "true"},
        {"traefik.ingress.kubernetes.io/router.middlewares": "cd-strip-api@kubernetescrd"},
    ],
)
def test_gate_gets_no_context_path_that_the_ingress_rewrites_away(annotations):
    found = ingress(("h", "/api", "spin-gate", HTTP), DECK_RULE, annotations=annotations)
    made = render(expose=BY_INGRESS, objects=[found])
    assert (made.facts["apiUrl"], probed(made)) == ("http://h/api", "http://localhost:8084/health")
    assert "servlet" not in made.config("gate", "gate-local.yml")["server"]
    assert ["rewrites the path /api away" in warning for warning in made.warnings] == [True]


@pytest.mark.parametrize(
    ("config", "rule", "complaint"),
    [
        ({}, ("h", "/", "other", HTTP), "no Ingress rule leads to spin-gate:8084, so its URL stays on localhost"),
        ({}, ("h", "/", "spin-gate", {"number": 80}), "spin-gate:8084: the Ingress front names another port"),
        ({}, (None, "/", "spin-gate", HTTP), "has no host or address for spin-gate:8084 yet"),
        (
            {"security.apiSecurity.overrideBaseUrl": "https://h/api"},
            ("h", "/api", "spin-gate", HTTP),
            "sends gate the path /api, which it does not serve",
        ),
    ],
)
def test_an_ingress_that_does_not_reach_gate_gets_a_warning(config, rule, complaint):
    [warning] = render(config, expose=BY_INGRESS, objects=[ingress(rule, DECK_RULE)]).warnings
    assert complaint in warning
