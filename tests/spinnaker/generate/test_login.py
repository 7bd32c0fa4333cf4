"""From `security.authn` to Gate's properties."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from tests.spinnaker.support import ANY_IMAGE, ENDPOINTS, render
from tests.support.kube import secret

OAUTH2 = "security.authn.oauth2"
SAML = {"enabled": True, "issuerId": "spin", "serviceAddress": "https://api.example.com:8443/gate"}
CLIENT = {"clientId": "id", "clientSecret": "key"}
HALYARDS_AZURE = {
    "client": CLIENT | {"scope": "profile", "clientAuthenticationScheme": "query"},
    "resource": {"userInfoUri": "https://graph.windows.net/me?api-version=1.6"},
    "userInfoMapping": {"email": "userPrincipalName", "firstName": "givenName", "lastName": "surname"},
}


def value(config, service, path, **fields):
    return dig(render(config, settings=ANY_IMAGE, **fields).config(service), *path.split("."))


def test_oauth2_moves_to_springs_properties_with_the_release_that_needs_it():
    client = {"clientId": "id", "clientSecret": "key", "preEstablishedRedirectUri": "https://api.example.com/login"}
    oauth2 = {"enabled": True, "provider": "GOOGLE", "client": client, "userInfoRequirements": {"hd": "example.com"}}
    old, new = (render({"version": version, OAUTH2: oauth2}).config("gate") for version in ("2025.1.6", "2025.2.0"))
    assert "spring" not in old
    assert old["security"]["oauth2"]["client"].items() >= (client | {"scope": "profile email"}).items()
    assert old["security"]["oauth2"]["resource"] == {"userInfoUri": "https://www.googleapis.com/oauth2/v3/userinfo"}
    assert "oauth2" not in new["security"]
    assert new["spring"]["security"]["oauth2"]["client"] == {
        "registration": {
            "google": {
                "client-id": "id",
                "client-secret": "key",
                "scope": "profile,email",
                "redirect-uri": "https://api.example.com/login/oauth2/code/google",
            },
            "userInfoMapping": {"email": "email", "firstName": "given_name", "lastName": "family_name"},
            "userInfoRequirements": {"hd": "example.com"},
        },
        "provider": {
            "google": {
                "token-uri": "https://www.googleapis.com/oauth2/v4/token",
                "authorization-uri": "https://accounts.google.com/o/oauth2/v2/auth",
                "user-info-uri": "https://www.googleapis.com/oauth2/v3/userinfo",
            }
        },
    }


def test_a_provider_that_spring_does_not_know_gets_what_spring_needs():
    oauth2 = {"enabled": True} | ENDPOINTS | {"client": ENDPOINTS["client"] | CLIENT}
    client = value({OAUTH2: oauth2}, "gate", "spring.security.oauth2.client")
    assert client["registration"]["other"]["authorization-grant-type"] == "authorization_code"
    assert client["registration"]["other"]["redirect-uri"] == "{baseUrl}/login/oauth2/code/other"
    assert client["provider"]["other"]["user-name-attribute"] == "email"


def test_explicit_oauth2_values_beat_the_preset():
    oauth2 = {
        "enabled": True,
        "provider": "GITHUB",
        "client": CLIENT | {"accessTokenUri": "https://git.example.com/token"},
    }
    client = value({"version": "1.32.0", OAUTH2: oauth2}, "gate", "security.oauth2.client")
    assert (client["accessTokenUri"], client["scope"]) == ("https://git.example.com/token", "user:email")


def test_saml_gets_its_address_in_parts_and_its_files_as_urls():
    saml = SAML | {
        "metadataLocal": "idp.xml",
        "keyStore": "encryptedFile:k8s!n:saml!k:keys.jks",
        "keyStoreAliasName": "a",
    }
    fields = {"files": {"idp.xml": "<xml/>"}, "objects": [secret("saml", {"keys.jks": "x"})]}
    assert value({"security.authn.saml": saml}, "gate", "saml", **fields) == {
        "enabled": True,
        "issuerId": "spin",
        "metadataUrl": "file:/opt/spinnaker/dependencies/idp.xml",
        "keyStore": "file:/opt/gate/secrets/saml/keys.jks",
        "keyStoreAliasName": "a",
        "redirectProtocol": "https",
        "redirectHostname": "api.example.com:8443",
        "redirectBasePath": "/gate",
    }


def test_saml_moves_to_springs_properties_in_later_releases():
    saml = SAML | {"metadataRemote": "https://idp/meta", "userAttributeMapping": {"roles": "groups"}, "keyStore": "k"}
    made = render({"version": "2026.3.0", "security.authn.saml": saml}, files={"k": "x"})
    assert made.config("gate")["saml"] == {"enabled": True, "userAttributeMapping": {"roles": "groups"}}
    assert made.config("gate")["spring"]["security"]["saml2"]["relyingparty"]["registration"]["SSO"] == {
        "entity-id": "spin",
        "assertingparty": {"metadata-uri": "https://idp/meta"},
        "acs": {"location": "https://api.example.com:8443/gate/saml/SSO"},
    }
    assert "PEM" in made.warnings[0]


def test_only_the_first_login_method_is_used_and_certificates_work_beside_it():
    ldap, iap, x509 = ({"enabled": True, key: "x"} for key in ("url", "audience", "roleOid"))
    gate = render({"security.authn": {"enabled": False, "ldap": ldap, "iap": iap, "x509": x509}}).config("gate")
    assert (gate["ldap"], gate["x509"], gate.get("google")) == (ldap, x509, None)
    assert value({"security.authn.iap": iap}, "gate", "google.iap") == iap


@pytest.mark.parametrize("given", [{"client": CLIENT}, HALYARDS_AZURE])
def test_azure_uses_the_endpoints_that_microsoft_still_serves_and_names_the_user(given):
    made = render({OAUTH2: {"enabled": True, "provider": "AZURE"} | given}, {"gate.azureTenantId": "t"})
    client = made.config("gate")["spring"]["security"]["oauth2"]["client"]
    tenant = "https://login.microsoftonline.com/${azureTenantId}"
    assert client["provider"]["azure"] == {
        "authorization-uri": f"{tenant}/oauth2/v2.0/authorize",
        "token-uri": f"{tenant}/oauth2/v2.0/token",
        "jwk-set-uri": f"{tenant}/discovery/v2.0/keys",
        "user-info-uri": "https://graph.microsoft.com/oidc/userinfo",
        "user-name-attribute": "email",
    }
    assert client["registration"]["azure"]["scope"] == "openid,profile,email"
    assert client["registration"]["userInfoMapping"]["username"] == "email"


def test_azure_with_a_user_info_uri_of_its_own_keeps_the_preset_that_it_was_written_for():
    own = {"client": CLIENT, "resource": {"userInfoUri": "https://graph.microsoft.com/v1.0/me"}}
    made = render({OAUTH2: {"enabled": True, "provider": "AZURE"} | own})
    provider = made.config("gate")["spring"]["security"]["oauth2"]["client"]["provider"]["azure"]
    assert (provider["user-name-attribute"], "jwk-set-uri" in provider) == ("userPrincipalName", False)
    assert "uses the property azureTenantId, which is not set" in made.warnings[0]


def test_an_issuer_or_a_key_set_reaches_spring():
    oauth2 = {
        "enabled": True,
        "client": CLIENT | {"scope": "openid"},
        "issuerUri": "https://a",
        "jwkSetUri": "https://b",
    }
    made = render({OAUTH2: oauth2})
    provider = made.config("gate")["spring"]["security"]["oauth2"]["client"]["provider"]["other"]
    assert (provider["issuer-uri"], provider["jwk-set-uri"], made.warnings) == ("https://a", "https://b", [])


def test_config_adds_to_the_registration_that_a_profile_names():
    own = {"gate.spring.security.oauth2.client.registration.okta": {"client-id": "id"}}
    client = value({OAUTH2: {"enabled": True} | ENDPOINTS}, "gate", "spring.security.oauth2.client", profiles=own)
    assert list(client["registration"]) == list(client["provider"]) == ["okta"]


def test_the_group_search_base_reaches_gate_unless_a_profile_has_it_already():
    ldap = {"security.authn.ldap": {"enabled": True, "url": "ldap://a", "groupSearchBase": "ou=teams"}}
    assert value(ldap, "gate", "ldap.groupSearchBase") == "ou=teams"
    assert value(ldap, "gate", "ldap.groupSearchBase", profiles={"gate.ldap.group-search-base": "ou=teams"}) is None


@pytest.mark.parametrize(
    ("version", "path", "expected"),
    [
        ("2026.2.3", "saml.signingCredentials", {"privateKeyLocation": "/opt/spinnaker/dependencies/key.pem"}),
        (
            "2026.3.0",
            "spring.security.saml2.relyingparty.registration.SSO.signing.credentials",
            {"private-key-location": "file:/opt/spinnaker/dependencies/key.pem"},
        ),
    ],
)
def test_saml_requests_are_signed_with_pem_files(version, path, expected):
    pem = {"privateKeyLocation": "key.pem", "certificateLocation": "cert.pem"}
    saml = {"enabled": True, "metadataRemote": "https://idp", "signRequests": True, "signingCredentials": [pem]}
    files = {"key.pem": "a key", "cert.pem": "a certificate"}
    [credential] = value({"version": version, "security.authn.saml": saml}, "gate", path, files=files)
    assert credential.items() >= expected.items()


@pytest.mark.parametrize(("version", "is_read"), [("1.34.6", True), ("1.35.0", False), ("2026.2.3", False)])
def test_the_saml_service_address_gets_a_warning_where_gate_does_not_read_it(version, is_read):
    config = {"version": version, "security.authn.saml": SAML | {"metadataRemote": "https://idp"}}
    warnings = render(config, settings=ANY_IMAGE).warnings
    assert ["serviceAddress has no effect" in warning for warning in warnings] == ([] if is_read else [True])
