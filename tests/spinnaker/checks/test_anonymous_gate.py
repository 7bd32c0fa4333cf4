"""A Gate with no login is not published by accident."""

import pytest

from tests.spinnaker.support import ingress, refusal, render

RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges"
AWS_SCHEME = "service.beta.kubernetes.io/aws-load-balancer-scheme"
LDAP = {"security.authn.ldap": {"enabled": True, "url": "ldap://people", "userDnPattern": "uid={0}"}}
BEHIND_DECK = {"security.apiSecurity.overrideBaseUrl": "/gate"}


def balanced(annotations=None, **overrides):
    service = {"type": "LoadBalancer", "annotations": annotations or {}, "overrides": overrides}
    return {"expose": {"type": "service", "service": service}}


def patched(spec):
    return {"kustomize": {"gate": {"service": {"patches": [f"spec: {spec}"]}}}}


def running(config, **fields):
    """The objects of an install that was allowed to be anonymous."""
    return render(config, **fields | {"expose": fields["expose"] | {"allowAnonymous": True}}).objects


@pytest.mark.parametrize(
    ("fields", "service"),
    [
        (balanced(), "spin-gate"),
        ({"settings": {"gate.kubernetes.serviceType": "LoadBalancer"}}, "spin-gate"),
        (patched("{type: LoadBalancer}"), "spin-gate"),
        (balanced({RANGES: "10.0.0.0/8, 0.0.0.0/0"}), "spin-gate"),
        (balanced({RANGES: "0.0.0.0/1,128.0.0.0/1"}), "spin-gate"),
        (balanced({RANGES: "10.0.0.0/8"}) | patched("{loadBalancerSourceRanges: ['::/0']}"), "spin-gate"),
        (balanced({"service.beta.kubernetes.io/azure-load-balancer-internal": "false"}), "spin-gate"),
        (balanced({AWS_SCHEME: "internal"}, gate={"annotations": {AWS_SCHEME: "internet-facing"}}), "spin-gate"),
        (balanced(gate={"type": "ClusterIP"}) | {"profiles": {"gate.default.apiPort": 8085}}, "spin-gate-x509"),
        (balanced() | {"config": LDAP, "profiles": {"gate.default.apiPort": 8085}}, "spin-gate-x509"),
        (balanced(gate={"type": "ClusterIP"}) | {"config": BEHIND_DECK}, "spin-deck"),
    ],
)
def test_each_way_onto_a_public_load_balancer_is_refused(fields, service):
    assert f"spec.expose would put {service} " in refusal(**fields).message


@pytest.mark.parametrize(
    "fields",
    [
        balanced() | {"config": LDAP},
        balanced({RANGES: "192.0.2.0/24, 2001:db8::/32"}),
        balanced() | patched("{loadBalancerSourceRanges: [192.0.2.0/24]}"),
        balanced({AWS_SCHEME: "internal"}),
        balanced({"networking.gke.io/load-balancer-type": "Internal"}),
        {"expose": balanced()["expose"] | {"allowAnonymous": True}},
        balanced(gate={"type": "ClusterIP"}) | {"config": {"security.apiSecurity.overrideBaseUrl": "https://own"}},
    ],
)
def test_a_login_a_limit_or_the_owners_word_allows_it(fields):
    assert render(**fields).warnings == []


def test_one_that_is_public_already_is_still_deployed_and_gets_a_warning():
    [warning] = render({"timezone": "UTC"}, objects=running({}, **balanced()), **balanced()).warnings
    assert warning.startswith("spec.expose has spin-gate on a public load balancer")


@pytest.mark.parametrize(("config", "before"), [(LDAP, balanced()), ({}, balanced({AWS_SCHEME: "internal"}))])
def test_taking_the_login_or_the_limit_away_is_a_new_exposure(config, before):
    assert "would put spin-gate" in refusal(objects=running(config, **before), **balanced()).message


@pytest.mark.parametrize("expose", [{}, {"type": "ingress"}])
def test_an_ingress_gets_a_warning_whatever_the_spec_says_of_it(expose):
    rules = ingress(("api", "/", "spin-gate", {"name": "http"}), ("ui", "/", "spin-deck", {"name": "http"}))
    [warning] = render(objects=[rules], expose=expose).warnings
    assert warning.startswith("the Ingress front exposes spin-gate, although Gate has no login")
    assert render(LDAP, objects=[rules], expose=expose).warnings == []


def test_an_ingress_to_decks_proxy_gets_a_warning_too():
    rules = ingress(("ui", "/", "spin-deck", {"name": "http"}))
    assert "exposes spin-deck (which passes /gate on to Gate)" in render(BEHIND_DECK, objects=[rules]).warnings[0]


@pytest.mark.parametrize("spec", ["{type: NodePort}", "{externalIPs: [192.0.2.1]}"])
def test_the_nodes_addresses_are_refused_unless_gate_is_there_already(spec):
    assert "would put spin-gate on the nodes' addresses" in refusal(**patched(spec)).message
    live, with_login = (running(config, expose={}, **patched(spec)) for config in ({}, LDAP))
    assert "has spin-gate on the nodes' addresses" in render(objects=live, **patched(spec)).warnings[0]
    assert "would put spin-gate on the nodes'" in refusal(objects=with_login, **patched(spec)).message
    assert "would put spin-gate on a public" in refusal(objects=live, **balanced()).message


def test_header_login_guards_nothing_on_a_public_load_balancer():
    header = {"profiles": {"gate.header.enabled": True}}
    assert "takes each user's name from a header" in refusal(**header, **balanced()).message
    live = render(**header, expose=balanced()["expose"] | {"allowAnonymous": True}).objects
    assert "has spin-gate on a public load balancer" in render(objects=live, **header, **balanced()).warnings[0]
    assert render(objects=[ingress(("api", "/", "spin-gate", {"name": "http"}))], **header).warnings == []


def test_a_public_deck_that_passes_gate_on_to_an_internal_load_balancer_is_refused():
    """With TLS, Deck's proxy is given Gate's URL."""
    tls = {"enabled": True, "sslCertificateFile": "deck.crt", "sslCertificateKeyFile": "deck.key"}
    config = {"security.uiSecurity.ssl": tls, "security.apiSecurity.overrideBaseUrl": "http://gate.internal"}
    fields = balanced(gate={"annotations": {AWS_SCHEME: "internal"}}) | {"files": {"deck.crt": "a", "deck.key": "b"}}
    assert "would put spin-deck (which passes /gate on to Gate)" in refusal(config, **fields).message
