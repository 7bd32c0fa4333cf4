"""What a resource asks for, the release enforces, or nothing is deployed."""

import json

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.documents import merged
from tests.spinnaker.support import ENDPOINTS, account, refusal, render
from tests.support.kube import secret

OLD = {"version": "2025.1.6"}
CLIENT = {"client": {"clientId": "id", "clientSecret": "key"}}
LEGACY = merged(ENDPOINTS, CLIENT)
GOOGLE = {"security.authn.oauth2": {"enabled": True, "provider": "GOOGLE"} | CLIENT}
LDAP = {"enabled": True, "url": "ldap://people", "userDnPattern": "uid={0}"}
SAML = {"enabled": True, "metadataRemote": "https://idp"}
REGISTRATION = "spring.security.oauth2.client.registration"
LEGACY_PROPERTIES = {
    "security.oauth2.client.client-id": "id",
    "security.oauth2.client.client-secret": "key",
    "security.oauth2.client.access-token-uri": "https://idp/token",
    "security.oauth2.client.user-authorization-uri": "https://idp/authorize",
    "security.oauth2.resource.user-info-uri": "https://idp/me",
    "security.oauth2.user-info-requirements.hd": "example.com",
}


def spring_client(made):
    documents = yaml.safe_load_all(made.text("gate", "gate.yml"))
    return dig(merged(*documents), "spring", "security", "oauth2", "client")


def env_patch(variables):
    container = {"name": "gate", "env": [{"name": name, "value": value} for name, value in variables.items()]}
    patch = {"spec": {"template": {"spec": {"containers": [container]}}}}
    return {"gate": {"deployment": {"patchesStrategicMerge": [json.dumps(patch)]}}}


def spellings(properties):
    """The fields of a resource for each way to give Gate these properties."""
    variables = {name.upper().replace(".", "_").replace("-", ""): value for name, value in properties.items()}
    underscored = {name.upper().replace(".", "_").replace("-", "_"): value for name, value in properties.items()}
    options = " ".join(f"-D{name}={value}" for name, value in properties.items())
    return {
        "nested": {"profiles": {f"gate.{name}": value for name, value in properties.items()}},
        "dotted": {"profiles": {"gate": properties}},
        "snake-case": {"profiles": {"gate": {name.replace("-", "_"): value for name, value in properties.items()}}},
        "shared-profile": {"profiles": {"spinnaker": properties}},
        "file": {"files": {"profiles__gate-local.yml": yaml.dump(properties)}},
        "replaced-file": {"files": {"profiles__gate.yml": yaml.dump(properties)}},
        "properties-file": {"files": {"profiles__gate-local.properties": options.replace(" -D", "\n")[2:]}},
        "variables": {"settings": {"gate.env": variables}},
        "underscored-variables": {"settings": {"spinnaker.env": underscored}},
        "java-options": {"settings": {"gate.env.JAVA_OPTS": options}},
        "json": {"settings": {"gate.env.SPRING_APPLICATION_JSON": json.dumps(properties)}},
        "patch": {"kustomize": env_patch(variables)},
    }


@pytest.mark.parametrize("fields", spellings(LEGACY_PROPERTIES).values(), ids=spellings({}))
def test_a_legacy_oauth2_block_is_translated_with_its_domain_limit(fields):
    made = render(**fields)
    env, client = made.env("gate"), spring_client(made)

    def resolved(value):
        return env[value[2:-1]] if value.startswith("${") else value

    assert resolved(client["registration"]["other"]["client-id"]) == "id"
    assert resolved(client["registration"]["userInfoRequirements"]["hd"]) == "example.com"
    assert resolved(client["provider"]["other"]["token-uri"]) == "https://idp/token"
    assert "authEnabled: true" in made.text("deck", "settings.js")
    assert any("/login/oauth2/code/other" in warning for warning in made.warnings)


def test_a_translated_client_secret_stays_a_reference():
    block = merged(LEGACY, {"client": {"clientSecret": "encrypted:k8s!n:sso!k:secret", "scope": ["email", "profile"]}})
    made = render(profiles={"gate.security.oauth2": block}, objects=[secret("sso", {"secret": "x"})])
    registration = spring_client(made)["registration"]["other"]
    assert (registration["client-secret"], registration["scope"]) == ("${GATE_SSO_SECRET}", "email,profile")


def test_a_claim_that_is_a_url_keeps_its_brackets():
    limit = {"userInfoRequirements": {"[https://example.com/team]": "ops"}}
    assert (
        spring_client(render(profiles={"gate.security.oauth2": LEGACY | limit}))["registration"].items()
        >= limit.items()
    )


def test_a_legacy_block_completes_the_login_of_config():
    config = {"security.authn.oauth2": {"enabled": True, "provider": "GOOGLE"}}
    assert (
        spring_client(render(config, {"gate.security.oauth2": CLIENT}))["registration"]["google"]["client-id"] == "id"
    )
    limited = render(GOOGLE, {"gate.security.oauth2.userInfoRequirements.hd": "example.com"})
    assert spring_client(limited)["registration"]["userInfoRequirements"] == {"hd": "example.com"}


def test_a_legacy_block_that_is_left_beside_a_working_login_changes_nothing():
    assert render(GOOGLE, {"gate.security.oauth2": LEGACY}).config("gate") == render(GOOGLE).config("gate")


def test_a_github_organization_moves_to_the_registration_that_enforces_it():
    block = LEGACY | {"providerRequirements": {"type": "github", "organization": "harbour"}}
    registration = spring_client(render(profiles={"gate.security.oauth2": block}))["registration"]
    assert registration["github"]["provider-requirements"] == {"organization": "harbour"}


def test_the_client_id_is_added_in_the_one_spelling_that_gate_looks_for():
    new = render(profiles={f"gate.{REGISTRATION}.google": {"clientId": "id", "clientSecret": "key"}})
    assert spring_client(new) == {"registration": {"google": {"client-id": "id"}}}
    old = render(OLD, {"gate": LEGACY_PROPERTIES})
    assert (old.config("gate")["security"]["oauth2"], old.warnings) == ({"client": {"clientId": "id"}}, [])
    assert "oauth2" not in render(OLD, {"gate.security.oauth2": LEGACY}).config("gate")["security"]


@pytest.mark.parametrize("fields", spellings({f"{REGISTRATION}.google.client-id": "id"}).values(), ids=spellings({}))
def test_springs_oauth2_is_refused_on_a_release_that_does_not_read_it(fields):
    assert "asks for login, but Gate 2025.1.6 would have none" in refusal(OLD, **fields).message


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"config": {"security.authn.oauth2.enabled": True}}, "oauth2.client.clientId is missing"),
        ({"config": OLD | {"security.authn.oauth2.enabled": True}}, "oauth2.client.clientId is missing"),
        ({"config": {"security.authn.enabled": True}}, "authn.enabled asks for login"),
        ({"config": {"security.authn.oauth2": LEGACY}}, "client.clientId asks for login"),
        ({"config": {"security.authn.ldap.url": "ldap://a"}}, "ldap.url asks for login"),
        ({"config": {"security.ldap": LDAP}}, "config.security.ldap.enabled asks for login"),
        ({"config": {"authn.saml": SAML}}, "config.authn.saml.enabled asks for login"),
        ({"profiles": {"gaet.ldap": LDAP}}, "profiles.gaet.ldap.enabled asks for login"),
        ({"profiles": {"fiat.saml.enabled": True}}, "profiles.fiat.saml.enabled asks for login"),
        ({"profiles": {"gate.security.authn.ldap": LDAP}}, "gate.security.authn.ldap.enabled asks for login"),
        ({"profiles": {"gate": {"gate-local.yml": "ldap.enabled: true"}}}, "ldap.enabled asks for login"),
        ({"profiles": {"gate.security.oauth2.enabled": True}}, "oauth2.enabled asks for login"),
        ({"profiles": {"gate.security.basic.enabled": True}}, "set security.basicform.enabled"),
        ({"settings": {"gate": {"username": "a", "password": "b"}}}, "set security.basicform.enabled"),
        ({"profiles": {"gate.spring.security.saml2.relyingparty.registration.a.entity-id": "a"}}, "or saml.enabled"),
        ({"config": {"version": "2025.0.8"}, "profiles": {"gate.header.enabled": True}}, "use a newer release"),
        ({"files": {"gate-local.yml": "ldap.enabled: true"}}, "files.gate-local.yml: ldap.enabled asks for login"),
        ({"files": {"profiles__gate-sso.yml": "ldap.enabled: true"}}, "gate-sso.yml: ldap.enabled asks for login"),
        ({"files": {"profiles__gate-local.yml": "ldap: {enabled: true"}}, "is not YAML"),
        (
            {"files": {"profiles__gate-local.yml": "spring.config.activate.on-profile: prod\nldap.enabled: true"}},
            "ldap.enabled asks for login",
        ),
        ({"config": {"security.authn.ldap": LDAP}, "files": {"profiles__gate.yml": "a: 1"}}, "asks for login"),
        (
            {"config": {"security.authn.ldap": LDAP}, "settings": {"gate.env.LDAP_ENABLED": "false"}},
            "the variable LDAP_ENABLED sets LDAP_ENABLED to something other than true",
        ),
        ({"profiles": {"gate.ldap": LDAP}, "settings": {"gate.env.SPRING_PROFILES_ACTIVE": "prod"}}, "add local to"),
        ({"profiles": {"gate.ldap": LDAP | {"enabled": "${USE_LDAP}"}}}, "to something other than true"),
        (
            {
                "config": GOOGLE,
                "kustomize": {
                    "gate": {
                        "deployment": {
                            "patchesJson6902": "[{op: remove, path: /spec/template/spec/containers/0/volumeMounts/0}]"
                        }
                    }
                },
            },
            "asks for login",
        ),
        (
            {"profiles": {"gate.security.oauth2": merged(LEGACY, {"client": {"tokenName": "t"}})}},
            "client.tokenName cannot be translated",
        ),
    ],
)
def test_login_that_gate_would_not_turn_on_is_refused(fields, complaint):
    assert complaint in refusal(**fields).message


@pytest.mark.parametrize(
    ("config", "profile", "complaint"),
    [
        ({}, {"security.oauth2.userInfoRequirements.hd": "a"}, "restricts oauth2 login, which is not on"),
        (GOOGLE, {"saml.requiredRoles": ["a"]}, "restricts saml login, which is not on"),
        (
            GOOGLE | OLD,
            {f"{REGISTRATION}.user-info-requirements.hd": "a"},
            "set security.oauth2.user-info-requirements",
        ),
        (GOOGLE, {f"{REGISTRATION}.google.user-info-requirements.hd": "a"}, f"set {REGISTRATION}.user-info-requ"),
        (GOOGLE, {"security.oauth2.providerRequirements.organization": "a"}, "would not enforce"),
        (GOOGLE | OLD, {"security.oauth2.providerRequirements.organization": "a"}, "provider-requirements.type=github"),
        (GOOGLE | {"security.authn.oauth2.userInfoRequirments.hd": "a"}, {}, "looks like a restriction"),
        ({"security.authn.ldap": LDAP}, {"ldap.requiredRoles": ["a"]}, "looks like a restriction"),
        ({}, {"server.ssl": {"client-auth": "need", "key-store": "k"}}, "asks for client certificates, but TLS is off"),
    ],
)
def test_a_restriction_that_gate_would_not_enforce_is_refused(config, profile, complaint):
    assert complaint in refusal(config, {"gate": profile}).message


def test_required_roles_in_config_reach_gate():
    assert render({"security.authn.saml": SAML | {"requiredRoles": ["a"]}}).config("gate")["saml"]["requiredRoles"] == [
        "a"
    ]


AUTHZ = GOOGLE | {"security.authz.enabled": True}
RESTRICTED = {"name": "prod", "serviceAccount": True, "permissions": {"READ": ["ops"], "WRITE": ["ops"]}}


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"config": AUTHZ, "settings": {"fiat.enabled": False}}, "would not consult Fiat: remove"),
        ({"config": AUTHZ, "profiles": {"orca.services.fiat.enabled": False}}, "but orca would not consult Fiat"),
        ({"config": {"authz.enabled": True}}, "config.authz.enabled asks for authorization"),
        ({"config": {"security.authz.groupMembership.service": "LDAP"}}, "groupMembership asks for authorization"),
        ({"profiles": {"spinnaker.services.fiat.enabled": True}}, "needs Fiat, which is not deployed"),
        ({"config": {"providers.kubernetes": {"enabled": True, "accounts": [RESTRICTED]}}}, "of the account prod"),
        ({"config": {"ci.jenkins": {"enabled": True, "masters": [RESTRICTED]}}}, "of the account prod"),
        ({"accounts": {"enabled": True}, "objects": [account("a", permissions={"READ": ["x"]})]}, "of the account a"),
    ],
)
def test_authorization_that_nothing_would_enforce_is_refused(fields, complaint):
    assert complaint in refusal(**fields).message


@pytest.mark.parametrize(
    "fields",
    [
        {"config": AUTHZ | {"providers.kubernetes": {"enabled": True, "accounts": [RESTRICTED]}}},
        {"config": {"providers.kubernetes": {"enabled": False, "accounts": [RESTRICTED]}}},
        {"config": {"security.authn.oauth2": LEGACY | {"enabled": False, "userInfoRequirements": {"hd": "a"}}}},
        {"config": {"security.authn.enabled": True}, "profiles": {"gate.ldap": LDAP}},
        {"profiles": {"gate.ldap": LDAP | {"enabled": "${USE_LDAP:false}"}}},
        {"profiles": {"gate.management.health.ldap.enabled": True, f"orca.{REGISTRATION}.api.client-id": "id"}},
        {"profiles": {"gate": {"security.basicform.enabled": True, "spring.security.user.password": "p"}}},
        {"profiles": {"gate.google.iap": {"enabled": True, "audience": "a", "issuedAtTimeAllowedSkew": 1}}},
        {
            "files": {"profiles__gate-sso.yml": yaml.dump({"ldap": LDAP})},
            "settings": {"gate.env.SPRING_PROFILES_ACTIVE": "local,sso"},
        },
    ],
)
def test_what_is_enforced_or_plainly_turned_off_gives_no_finding(fields):
    assert render(**fields).warnings == []


def test_a_second_login_method_and_fiat_without_login_get_warnings():
    [second] = render(GOOGLE | {"security.authn.ldap": LDAP}).warnings
    assert "ldap.enabled has no effect: Gate logs users in with oauth2 only" in second
    assert "every user is anonymous" in render({"security.authz.enabled": True}).warnings[0]
