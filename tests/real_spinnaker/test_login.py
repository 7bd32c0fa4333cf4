"""With each login method and restriction, the right user saves an application, and a wrong or anonymous one cannot."""

import pytest
import requests

from tests.real_spinnaker.identities import LDAP, PROVIDER, ROLE_OID, Authority

CLIENT = {"clientId": "gate", "clientSecret": "client-secret", "scope": "openid email"}
ENDPOINTS = {
    "client": CLIENT | {"userAuthorizationUri": f"{PROVIDER}/authorize", "accessTokenUri": f"{PROVIDER}/token"},
    "resource": {"userInfoUri": f"{PROVIDER}/userinfo"},
}


@pytest.fixture(scope="module")
def authority(spinnaker, tmp_path_factory):
    made = Authority(tmp_path_factory.mktemp("authority"))
    made.serve_provider(spinnaker)
    return made


@pytest.fixture(scope="module")
def tls(spinnaker, authority):
    return authority.serve_tls(spinnaker.kube)


def deploy(spinnaker, security=None, gate=None):
    """Every service is told Gate's URL. It is held to the default, so that TLS restarts only Gate."""
    same_url = {"gate.overrideBaseUrl": "http://localhost:8084"}
    spinnaker.deploy(security and {"security": security}, gate and {"gate": gate}, same_url)


def assert_gets_in(gate, name):
    gate.save_application()
    assert gate.user() == name


def test_openid_requires_every_claim_whatever_its_name(spinnaker, authority):
    required = {"cognito:groups": "deployers", "https://example.com/team": "/shop|search/", "realm.level": "high"}
    oauth2 = {"enabled": True, "issuerUri": PROVIDER, "client": CLIENT}
    deploy(spinnaker, {"authn": {"oauth2": oauth2 | {"userInfoRequirements": required | {"verified": "/true/"}}}})
    right = {
        "cognito:groups": ["others", "deployers"],
        "https://example.com/team": "shop",
        "realm.level": "high",
        "verified": True,
    }
    assert_gets_in(authority.log_in_by_oauth2(spinnaker.gate(), "alice", right), "alice@example.com")
    assert spinnaker.gate().is_refused()
    for claim in right:
        wrong = right | {claim: "others", "cognitogroups": "deployers"}
        assert authority.log_in_by_oauth2(spinnaker.gate(), "bob", wrong).is_refused(), claim


def test_a_translated_profile_keeps_its_requirements(spinnaker, authority):
    resource = ENDPOINTS["resource"] | {"jwk": {"keySetUri": f"{PROVIDER}/keys.json"}}
    right = {"hd": "example.com", "cognito:groups": "deployers"}
    deploy(spinnaker, gate={"security.oauth2": ENDPOINTS | {"resource": resource, "userInfoRequirements": right}})
    assert_gets_in(authority.log_in_by_oauth2(spinnaker.gate(), "alice", right), "alice@example.com")
    assert spinnaker.gate().is_refused()
    for claim in right:
        assert authority.log_in_by_oauth2(spinnaker.gate(), "bob", right | {claim: "others"}).is_refused(), claim


def test_github_requires_the_organization(spinnaker, authority):
    def member(name, organization):
        claims = {"id": 1, "login": name, "organizations_url": f"{PROVIDER}/organizations"}
        return authority.log_in_by_oauth2(spinnaker.gate(), name, claims | {"organizations": [{"login": organization}]})

    github = {"enabled": True, "provider": "GITHUB", "providerRequirements": {"type": "github", "organization": "shop"}}
    client = {"client": ENDPOINTS["client"] | {"scope": "user:email"}}
    deploy(spinnaker, {"authn": {"oauth2": github | ENDPOINTS | client}})
    assert_gets_in(member("alice", "shop"), "alice")
    assert spinnaker.gate().is_refused()
    assert member("bob", "others").is_refused()


def test_saml_requires_a_role(spinnaker, authority):
    saml = {"enabled": True, "metadataRemote": f"{PROVIDER}/saml.xml", "issuerId": "gate"}
    deploy(spinnaker, {"authn": {"saml": saml | {"requiredRoles": ["admins", "auditors"]}}})
    assert_gets_in(authority.log_in_by_saml(spinnaker.gate(), "alice", "auditors"), "alice")
    assert spinnaker.gate().is_refused()
    assert authority.log_in_by_saml(spinnaker.gate(), "bob", "developers").is_refused()


def test_form_login_requires_the_password_and_a_listed_origin(spinnaker):
    def logged_in(password):
        gate = spinnaker.gate()
        gate.request("POST", "/login", data={"username": "alice", "password": password})
        return gate

    user = {"security.basicform.enabled": True, "spring.security.user": {"name": "alice", "password": "right"}}
    origins = ["https://a.example.com", "https://b.example.com"]
    deploy(spinnaker, gate=user | {"cors": {"allowMode": "list", "allowedOrigins": origins}})
    alice = logged_in("right")
    assert_gets_in(alice, "alice")
    assert spinnaker.gate().is_refused()
    assert logged_in("wrong").is_refused()
    replies = (
        alice.request("GET", "/credentials", headers={"Origin": each}) for each in (*origins, "https://c.invalid")
    )
    assert [reply.status_code for reply in replies] == [200, 200, 403]


def with_certificate(spinnaker, authority, name, role, port=8084):
    return spinnaker.gate("https", port, verify=authority.path, cert=authority.certificate(name, role))


def test_a_certificate_needs_one_of_the_roles_in_config(spinnaker, authority, tls):
    x509 = {"enabled": True, "roleOid": ROLE_OID, "requiredRoles": ["admins", "auditors"]}
    deploy(spinnaker, {"apiSecurity": {"ssl": tls | {"clientAuth": "WANT"}}, "authn": {"x509": x509}})
    assert_gets_in(with_certificate(spinnaker, authority, "alice", "auditors"), "alice")
    assert spinnaker.gate("https", verify=authority.path).is_refused()
    assert with_certificate(spinnaker, authority, "bob", "developers").is_refused()


def test_a_certificate_that_tls_insists_on_needs_one_of_the_roles_in_a_profile(spinnaker, authority, tls):
    x509 = {"enabled": True, "roleOid": ROLE_OID, "required-roles": ["admins", "auditors"]}
    deploy(spinnaker, {"apiSecurity": {"ssl": tls | {"clientAuth": "NEED"}}}, {"x509": x509})
    assert_gets_in(with_certificate(spinnaker, authority, "alice", "admins"), "alice")
    assert with_certificate(spinnaker, authority, "bob", "developers").is_refused()
    with pytest.raises(requests.ConnectionError):
        spinnaker.gate("https", verify=authority.path).is_refused()


@pytest.fixture(scope="module")
def with_password(spinnaker, authority, tls, ldap):
    """Turns on LDAP with certificates beside it, and makes clients that give a name and a password."""
    authn = {"ldap": LDAP, "x509": {"enabled": True, "roleOid": ROLE_OID, "requiredRoles": ["admins"]}}
    deploy(spinnaker, {"apiSecurity": {"ssl": tls | {"clientAuth": "WANT"}}, "authn": authn}, {"default.apiPort": 8085})
    return lambda *login: spinnaker.gate("https", verify=authority.path, auth=login or None)


def test_ldap_requires_the_password(with_password):
    assert_gets_in(with_password("alice", "alice-password"), "alice")
    assert with_password().is_refused()
    assert with_password("alice", "wrong").is_refused()


def test_without_fiat_clouddriver_denies_an_account_to_a_user_who_may_not_write(spinnaker, with_password):
    alice, bob = (with_password(name, f"{name}-password") for name in ("alice", "bob"))
    spinnaker.assert_only_the_first_deploys(alice, bob)


def test_beside_ldap_the_api_port_takes_a_certificate_that_has_the_role(spinnaker, authority, with_password):
    assert_gets_in(with_certificate(spinnaker, authority, "robot", "admins", 8085), "robot")
    assert with_certificate(spinnaker, authority, "bob", "developers", 8085).is_refused()
    with pytest.raises(requests.ConnectionError):
        spinnaker.gate("https", 8085, verify=authority.path).is_refused()
