"""Each store and login method has what it needs, wherever that is set."""

import pytest

from tests.spinnaker.support import ANY_IMAGE, ENDPOINTS, refusal, render
from tests.support.kube import secret

CLIENT = {"clientId": "id", "clientSecret": "key"}
REDIS = {"version": "2026.1.2", "persistentStorage.persistentStoreType": "redis"}
NO_BUCKET = {"persistentStorage.s3": {"bucket": None}}


def store(name):
    return {"persistentStorage.persistentStoreType": name}


def login(method, **fields):
    return {f"security.authn.{method}": {"enabled": True, **fields}}


@pytest.mark.parametrize(
    ("config", "field"),
    [
        (NO_BUCKET, "persistentStorage.s3.bucket"),
        (store("gcs"), "persistentStorage.gcs.bucket"),
        (store("azs"), "persistentStorage.azs.storageAccountKey"),
        (store("oracle"), "persistentStorage.oracle.tenancyId"),
        (login("oauth2", client=CLIENT), "oauth2.client.accessTokenUri"),
        (login("oauth2", client=CLIENT) | {"version": "2025.1.0"}, "oauth2.resource.userInfoUri"),
        (login("saml"), "saml.metadataRemote"),
        (login("saml") | {"version": "2026.3.0"}, "saml.metadataRemote"),
        (login("saml", metadataRemote="https://idp") | {"version": "1.34.0"}, "saml.serviceAddress"),
        (login("saml", metadataRemote="https://idp", signRequests=True), "saml.signingCredentials"),
        (login("ldap"), "ldap.url"),
        (login("iap"), "iap.audience"),
        ({"security.authz": {"enabled": True, "groupMembership": {"service": "FILE"}}}, "groupMembership.file.path"),
    ],
)
def test_a_missing_setting_is_refused_by_its_field(config, field):
    assert f"{field} is missing" in refusal(config, settings=ANY_IMAGE).message


@pytest.mark.parametrize(
    "fields",
    [
        {"profiles": {"front50.spinnaker.s3.bucket": "b"}},
        {"profiles": {"spinnaker": {"spinnaker.s3.bucket": "${BUCKET:b}"}}},
        {"files": {"profiles__front50-local.yml": "spinnaker: {s3: {bucket: b}}"}},
        {"settings": {"front50.env.SPINNAKER_S3_BUCKET": "encrypted:k8s!n:store!k:bucket"}},
        {"settings": {"front50.env.JAVA_OPTS": "-Xmx1g -Dspinnaker.s3.bucket=b"}},
        {"profiles": {"front50.spinnaker": {"s3": {"enabled": False}, "gcs": {"enabled": True, "bucket": "b"}}}},
    ],
)
def test_a_profile_a_file_or_a_variable_may_supply_it(fields):
    assert render(NO_BUCKET, objects=[secret("store", {"bucket": "b"})], **fields).warnings == []


def test_it_is_only_a_warning_where_a_source_that_cannot_be_read_may_supply_it():
    [warning] = render(NO_BUCKET, {"spinnakerconfig.spring.cloud.config.server.git.uri": "https://git"}).warnings
    assert "s3.bucket is missing" in warning


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"config": REDIS | {"security.authz.enabled": True}}, "so Fiat (security.authz) never gets ready"),
        (
            {"profiles": {"front50.spinnaker.s3.enabled": False}},
            "front50-local.yml turns it off, so Front50 has no store",
        ),
        ({"profiles": {"front50.spinnaker.redis.enabled": True}}, "Front50 2026.2.3 cannot start"),
        (
            {"config": REDIS, "settings": {"redis.overrideBaseUrl": "encrypted:k8s!n:cache!k:url"}},
            "persistentStorage.redis.host is missing",
        ),
        ({"config": login("x509")}, "Gate never asks for a client certificate"),
        ({"profiles": {"gate.security.basicform.enabled": True}}, "spring.security.user.password is missing"),
        (
            {
                "config": {"persistentStorage.sql.orca": {"enabled": True, "jdbcUrl": "jdbc:mysql://a/b"}},
                "profiles": {"orca.sql.connectionPool.jdbcUrl": "jdbc:mysql://a/b"},
            },
            "is set beside sql.connectionPools",
        ),
    ],
)
def test_a_combination_that_cannot_become_ready_is_refused(fields, complaint):
    assert complaint in refusal(objects=[secret("cache", {"url": "redis://cache"})], **fields).message


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        (
            {"config": login("oauth2", **ENDPOINTS | {"client": CLIENT | ENDPOINTS["client"] | {"scope": "openid"}})},
            "provider.other.jwk-set-uri or .issuer-uri in profiles.gate",
        ),
        ({"config": login("oauth2", provider="GOOGLE", client={"clientId": "id"})}, "clientSecret is missing"),
        ({"config": login("ldap", url="ldap://a")}, "userDnPattern is missing"),
        ({"config": {"persistentStorage.s3": {"region": None}}}, "s3.region is missing"),
        ({"config": {"security.apiSecurity.ssl.enabled": True}}, "turns TLS on with no key"),
        ({"profiles": {"gate.server.ssl.key-store": "k"}}, "has a key, but TLS is off"),
        ({"profiles": {"clouddriver.sql.enabled": True}}, "the service cannot start"),
        ({"profiles": {"front50.spinnaker.gcs": {"enabled": True, "bucket": "b"}}}, "gcs and s3 both on"),
        ({"settings": {"redis.enabled": False}}, "Gate needs Redis"),
    ],
)
def test_what_may_not_work_gets_one_warning(fields, complaint):
    [warning] = render(**fields).warnings
    assert complaint in warning


def test_placeholders_that_refer_to_each_other_end_quickly():
    made = render(NO_BUCKET, {"front50": {"spinnaker.s3.bucket": "${a}", "a": "${a}" * 1000}})
    assert "front50" in made.deployed


def test_openid_needs_the_user_info_address_where_gate_does_not_start_without_it():
    client = CLIENT | ENDPOINTS["client"] | {"scope": "openid email"}
    config = login("oauth2", client=client, jwkSetUri="https://idp/keys")
    assert "oauth2.resource.userInfoUri is missing" in refusal(config).message
    assert render(config | {"version": "2025.4.4"}).warnings == []
    assert render(login("oauth2", client=client, issuerUri="https://idp")).warnings == []


def test_certificates_beside_another_method_need_a_port_of_their_own():
    tls = {"security.apiSecurity.ssl": {"enabled": True, "clientAuth": "WANT", "keyStore": "encryptedFile:s3!b:b!f:f"}}
    config = tls | login("x509") | login("ldap", url="ldap://people", userDnPattern="uid={0}")
    [warning] = render(config).warnings
    assert "no certificate logs anyone in: set default.apiPort" in warning
    assert render(config, {"gate.default.apiPort": 8085}).warnings == []
    [warning] = render(config | login("x509", enabled=False), {"gate.default.apiPort": 8085}).warnings
    assert "every trusted certificate gets in anonymously" in warning
