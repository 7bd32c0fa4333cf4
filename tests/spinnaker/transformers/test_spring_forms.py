"""Lists and map keys reach Gate in the form in which it reads them."""

import pytest
import yaml

from tests.spinnaker.support import ENDPOINTS, refusal, render
from tests.support.kube import secret

TLS = {"enabled": True, "clientAuth": "WANT", "keyStore": "encryptedFile:s3!b:b!f:f"}
REQUIREMENTS = "spring.security.oauth2.client.registration.userInfoRequirements"
CLIENT = ENDPOINTS | {"client": ENDPOINTS["client"] | {"clientId": "id", "clientSecret": "key"}}
CLAIMS = ["cognito:groups", "https://example.com/groups", "realm.roles", "équipe"]


def x509(**fields):
    return {"security.apiSecurity.ssl": TLS, "security.authn.x509": {"enabled": True, **fields}}


def oauth2(**fields):
    return {"security.authn.oauth2": {"enabled": True} | CLIENT | fields}


def requirements(made):
    return made.config("gate")["spring"]["security"]["oauth2"]["client"]["registration"]["userInfoRequirements"]


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"config": x509(requiredRoles=["admins", "auditors"])}, "admins,auditors"),
        ({"config": x509(requiredRoles="admins,auditors")}, "admins,auditors"),
        ({"config": x509(requiredRoles=["a"]), "profiles": {"gate.x509.required-roles": ["b", "c"]}}, "b,c"),
        ({"profiles": {"spinnaker": {"x509.requiredRoles": ["a"]}}}, "a"),
        ({"files": {"profiles__gate-local.yml": "x509:\n  requiredRoles:\n  - a\n  - b\n"}}, "a,b"),
        ({"files": {"profiles__gate-local.properties": "x509.requiredRoles[1]=b\nx509.requiredRoles[0]=a\n"}}, "a,b"),
        ({"settings": {"gate.env.X509_REQUIREDROLES_0": "a"}}, "${X509_REQUIREDROLES_0}"),
        ({"settings": {"gate.env.SPRING_APPLICATION_JSON": '{"x509": {"requiredRoles": ["a"]}}'}}, "a"),
        ({"config": x509(requiredRoles=["a", "encrypted:k8s!n:roles!k:b"])}, "a,${GATE_ROLES_B}"),
    ],
)
def test_required_roles_of_certificates_become_one_string(fields, text):
    made = render(**{"config": x509(), "objects": [secret("roles", {"b": "b"})]} | fields)
    assert made.config("gate")["x509"]["requiredRoles"] == text


def test_a_string_in_a_profile_is_left_alone():
    assert "requiredRoles" not in render(x509(), {"gate.x509.requiredRoles": "a,b"}).config("gate")["x509"]


def test_allowed_origins_become_one_string():
    made = render(profiles={"gate.cors": {"allowMode": "list", "allowedOrigins": ["https://a", "https://b"]}})
    assert made.config("gate")["cors"]["allowedOrigins"] == "https://a,https://b"


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"config": x509(requiredRoles=["cn=admins,dc=example"])}, "has an entry with a comma"),
        ({"config": x509(), "profiles": {"gate.x509.requiredRoles": [""]}}, "with no text"),
        ({"config": x509(requiredRoles={"admins": True})}, "looks like a restriction"),
        (
            {"config": x509(), "profiles": {"spinnaker.x509.requiredRoles": "a", "gate.x509.requiredRoles": ["b"]}},
            "is a list in gate-local.yml, so Gate would use spinnaker-local.yml instead",
        ),
        (
            {"config": x509(), "profiles": {"gate.x509.requiredRoles": "${our.roles:}", "gate.our.roles": ["a"]}},
            "refers to the list our.roles",
        ),
        ({"config": oauth2(userInfoRequirements={"groups": ["a", "b"]})}, "is a list, which no user can match"),
        (
            {"config": oauth2(), "settings": {"gate.env.JAVA_OPTS": f"-D{REQUIREMENTS}.cognito:groups=a"}},
            "write [cognito:groups] in the variable JAVA_OPTS",
        ),
    ],
)
def test_what_cannot_be_put_in_that_form_is_refused(fields, complaint):
    assert complaint in refusal(**fields).message


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_claims_name_gets_brackets_in_config_and_in_a_translated_profile(claim):
    given, wanted = {claim: "a", "email_domain": "b"}, {f"[{claim}]": "a", "email_domain": "b"}
    assert requirements(render(oauth2(userInfoRequirements=given))) == wanted
    assert requirements(render(oauth2(userInfoRequirements=wanted))) == wanted
    assert requirements(render(profiles={"gate.security.oauth2": CLIENT | {"userInfoRequirements": given}})) == wanted
    legacy = render(oauth2(userInfoRequirements=given) | {"version": "2025.1.0"})
    assert legacy.config("gate")["security"]["oauth2"]["userInfoRequirements"] == wanted


@pytest.mark.parametrize("claim", CLAIMS)
def test_it_gets_them_in_the_users_own_profile_and_file(claim):
    in_profile = render(oauth2(), {"gate": {REQUIREMENTS: {claim: "a"}}})
    assert in_profile.config("gate", "gate-local.yml")[REQUIREMENTS] == {f"[{claim}]": "a"}
    in_file = render(oauth2(), files={"profiles__gate-local.yml": f"{REQUIREMENTS}.{claim}: a\n"})
    text = in_file.text("gate", "gate-local.yml")
    assert [*yaml.safe_load_all(text)][-1][f"{REQUIREMENTS}[{claim}]"] == "a"


def test_a_running_gate_is_not_restarted_for_a_dot_that_spring_keeps():
    made = render(oauth2(userInfoRequirements={"a.b": "c", "d:e": "f"}), status={"defaultsRevision": 2})
    assert requirements(made) == {"a.b": "c", "[d:e]": "f"}


def test_a_boolean_which_gate_compares_as_text_gets_a_warning():
    [warning] = render(oauth2(userInfoRequirements={"email_verified": True})).warnings
    assert "userInfoRequirements.email_verified matches only the text" in warning
