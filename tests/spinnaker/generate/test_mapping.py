"""From `config` to the properties of each JVM service."""

import re

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from tests.spinnaker.support import ANY_IMAGE, render
from tests.support.kube import secret

ALL_ON = {f"{name}.enabled": True for name in ("igor", "fiat", "kayenta")}
SECTION = {"enabled": True, "marker": "x"}


def value(config, service, path, **fields):
    return dig(render(config, settings=ALL_ON | ANY_IMAGE, **fields).config(service), *path.split("."))


@pytest.mark.parametrize(
    ("source", "service", "target"),
    [
        *((f"providers.{name}", "clouddriver", name) for name in ("appengine", "cloudrun", "dcos", "ecs", "google")),
        *((f"providers.{name}", "rosco", name) for name in ("aws", "azure", "huaweicloud", "oracle", "tencentcloud")),
        *(("artifacts.github", service, "artifacts.github") for service in ("clouddriver", "echo", "igor")),
        *((f"ci.{name}", "igor", name) for name in ("jenkins", "travis", "wercker", "concourse", "gcb", "codebuild")),
        *((f"repository.{name}", "igor", name) for name in ("artifactory", "nexus")),
        *((f"notifications.{name}", "echo", name) for name in ("slack", "twilio", "github-status")),
        ("ci.gcb", "echo", "gcb"),
        ("pubsub.google", "echo", "pubsub.google"),
        ("security.apiSecurity.ssl", "gate", "server.ssl"),
        ("security.authz.groupMembership.github", "fiat", "auth.groupMembership.github"),
        ("spinnaker.extensibility.plugins.wait", "orca", "spinnaker.extensibility.plugins.wait"),
        ("spinnaker.extensibility.repositories.own", "front50", "spinnaker.extensibility.repositories.own"),
        ("webhook.trust", "orca", "webhook.trust"),
    ],
)
def test_a_section_reaches_the_service_that_reads_it(source, service, target):
    assert value({source: SECTION}, service, target).items() >= SECTION.items()


@pytest.mark.parametrize(
    ("config", "service", "path", "expected"),
    [
        ({}, "rosco", "redis.connection", "redis://spin-redis.cd:6379"),
        ({}, "rosco", "aws", None),
        ({}, "gate", "spectator", {"applicationName": "${spring.application.name}", "webEndpoint": {"enabled": False}}),
        ({}, "gate", "server.ssl", {"enabled": False}),
        ({}, "gate", "security", {"basic": {"enabled": True}}),
        ({}, "kayenta", "security", {"basic": {"enabled": True}}),
        (
            {},
            "igor",
            "spinnaker.extensibility",
            {"plugins-root-path": "/opt/igor/plugins", "strict-plugin-loading": False},
        ),
        ({}, "igor", "dockerRegistry", None),
        ({}, "clouddriver", "kubernetes", {"enabled": False, "accounts": []}),
        ({}, "clouddriver", "aws.defaultKeyPairTemplate", "{{name}}-keypair"),
        ({}, "clouddriver", "aws.defaultRegions", [{"name": "us-west-2"}]),
        ({}, "clouddriver", "aws.defaults.iamRole", "BaseIAMRole"),
        (
            {},
            "front50",
            "spinnaker.s3",
            {"enabled": True, "bucket": "pipelines", "region": "eu-west-1", "rootFolder": "front50"},
        ),
        ({}, "front50", "spinnaker.gcs", {"enabled": False, "rootFolder": "front50"}),
        ({}, "fiat", "auth", {"enabled": False, "groupMembership": {"service": "EXTERNAL"}}),
        ({}, "echo", "twilio.baseUrl", "https://api.twilio.com/"),
        ({}, "echo", "spinnaker.baseUrl", "http://localhost:9000"),
        ({}, "echo", "pubsub.enabled", False),
        ({"pubsub.google.enabled": True}, "echo", "pubsub.enabled", True),
        ({"timezone": "Etc/UTC"}, "echo", "global.spinnaker.timezone", "Etc/UTC"),
        ({"plugins": {"a": 1}, "telemetry": {"a": 1}}, "echo", "telemetry", None),
        (
            {"persistentStorage": {"persistentStoreType": "GCS", "gcs": {"bucket": "b"}}},
            "front50",
            "spinnaker.gcs.enabled",
            True,
        ),
        ({"providers.dockerRegistry.enabled": True}, "igor", "dockerRegistry", {"enabled": True}),
        ({"security.apiSecurity.corsAccessPattern": "^a$"}, "gate", "cors.allowedOriginsPattern", "^a$"),
        ({"features.pipelineTemplates": True}, "orca", "pipelineTemplate", {"enabled": True}),
        ({"features.pipelineTemplates": True}, "orca", "pipelineTemplates", {"enabled": True}),
        ({"features.gremlin": True}, "gate", "integrations.gremlin.enabled", True),
        ({"features.gremlin": True}, "orca", "integrations.gremlin.baseUrl", "https://api.gremlin.com/v1"),
        (
            {"version": "1.18.12"},
            "orca",
            "bakery",
            {"extractBuildDetails": True, "allowMissingPackageInstallation": False},
        ),
        ({"version": "1.28.1"}, "orca", "bakery", None),
    ],
)
def test_a_property_is_derived_or_has_its_default(config, service, path, expected):
    assert value(config, service, path) == expected


@pytest.mark.parametrize(
    ("service", "before", "since"),
    [("gate", "1.19.3", "1.19.4"), ("orca", "1.18.9", "1.19.0"), ("kayenta", "1.19.14", "1.20.0")],
)
def test_plugins_are_configured_from_the_release_that_has_them(service, before, since):
    assert value({"version": before}, service, "spinnaker.extensibility") is None
    assert value({"version": since}, service, "spinnaker.extensibility")


def test_accounts_get_their_defaults_and_the_first_is_primary():
    docker = {"enabled": True, "primaryAccount": "gone", "accounts": [{"name": "hub", "cacheThreads": 4}]}
    clusters = [{"name": name, "serviceAccount": True} for name in ("bootstrap", "home")]
    config = {
        "providers": {"dockerRegistry": docker, "kubernetes": {"enabled": True, "accounts": clusters}},
        "deploymentEnvironment": {"bootstrapOnly": True, "accountName": "bootstrap"},
    }
    made = render(config).config("clouddriver")
    assert made["kubernetes"]["accounts"] == [clusters[1] | {"providerVersion": "V2", "cacheThreads": 1}]
    assert (made["kubernetes"]["primaryAccount"], made["dockerRegistry"]["primaryAccount"]) == ("home", "hub")
    assert made["dockerRegistry"]["accounts"] == [
        {
            "name": "hub",
            "cacheThreads": 4,
            "cacheIntervalSeconds": 30,
            "clientTimeoutMillis": 60000,
            "paginateSize": 100,
        }
    ]


@pytest.mark.parametrize("provider", ["aws", "kubernetes", "dockerRegistry", "google"])
def test_a_provider_may_be_enabled_with_no_accounts(provider):
    section = value({f"providers.{provider}": {"enabled": True, "primaryAccount": "later"}}, "clouddriver", provider)
    assert (section["enabled"], section["accounts"], section.get("primaryAccount")) == (True, [], None)


def test_aws_needs_no_static_keys_and_gives_orca_its_bake_account():
    made = render({"providers.aws": {"enabled": True, "accounts": [{"name": "prod"}]}})
    assert made.config("orca")["default"] == {
        "bake": {"account": "prod"},
        "securityGroups": [],
        "vpc": {"securityGroups": []},
    }
    assert not any(".aws" in path for path in made.files("clouddriver"))


def test_static_aws_keys_become_a_credentials_file():
    keys = {"accessKeyId": "ID", "secretAccessKey": "KEY"}
    canary = {"enabled": True, "serviceIntegrations": [{"name": "aws", "s3Enabled": True, "accounts": [{}, keys]}]}
    made = render({"providers.aws": {"enabled": True} | keys, "persistentStorage.s3": keys, "canary": canary})
    for service in ("clouddriver", "front50", "kayenta"):
        for home in ("/root", "/home/spinnaker"):
            expected = b"[default]\naws_access_key_id = ID\naws_secret_access_key = KEY\n"
            assert made.files(service)[f"{home}/.aws/credentials"] == expected


def test_a_canary_account_with_a_profile_name_finds_its_keys():
    def kayenta(secret_key):
        account = {"profileName": "canary", "accessKeyId": "ID", "secretAccessKey": secret_key}
        canary = {"enabled": True, "serviceIntegrations": [{"name": "aws", "s3Enabled": True, "accounts": [account]}]}
        return render({"canary": canary}, objects=[secret("aws", {"key": "KEY"})])

    assert b"[canary]\naws_access_key_id = ID\n" in kayenta("KEY").files("kayenta")["/home/spinnaker/.aws/credentials"]
    [account] = kayenta("encrypted:k8s!n:aws!k:key").config("kayenta")["kayenta"]["aws"]["accounts"]
    assert account["explicitCredentials"] == {"accessKey": "ID", "secretKey": "${KAYENTA_AWS_KEY}"}


def test_rosco_gets_the_users_base_images_or_keeps_its_own():
    def bakery(images, files=None):
        config = {"providers.aws": {"enabled": True, "bakeryDefaults": {"baseImages": images}}}
        return value(config, "rosco", "aws.bakeryDefaults", files=files)

    assert bakery([]) == {}
    local = {"profiles__images-local.yml": "aws: {bakeryDefaults: {baseImages: [{baseImage: {id: local}}]}}"}
    assert [image["baseImage"]["id"] for image in bakery([{"baseImage": {"id": "own"}}], local)["baseImages"]] == [
        "own",
        "local",
    ]


def test_metrics_are_served_even_without_the_daemon():
    made = render({"metricStores.prometheus.enabled": True}, settings={"monitoring-daemon.enabled": False})
    assert (made.config("gate")["spectator"]["webEndpoint"], len(made.pod("gate")["containers"])) == (
        {"enabled": True},
        1,
    )


def test_stats_are_on_by_default_with_a_lasting_identity():
    stats = render().config("echo")["stats"]
    assert re.fullmatch("[0-7][0-9A-HJKMNP-TV-Z]{25}", stats.pop("instanceId"))
    assert stats == {
        "enabled": True,
        "endpoint": "https://stats.spinnaker.io",
        "connectionTimeoutMillis": 3000,
        "readTimeoutMillis": 5000,
        "spinnakerVersion": "2026.2.3",
        "deploymentMethod": {"type": "kubernetes_operator", "version": "watchbill"},
    }


def test_canary_integrations_are_told_apart_by_name():
    google = {
        "name": "google",
        "enabled": True,
        "gcsEnabled": True,
        "stackdriverEnabled": False,
        "accounts": [{"name": "g"}],
    }
    integrations = [
        google | {"metadataCachingIntervalMS": 5},
        {"name": "prometheus", "enabled": True, "metadataCachingIntervalMS": 7},
        {"name": "aws", "s3Enabled": True},
        {"name": "datadog", "enabled": True},
    ]
    assert value({"canary.serviceIntegrations": integrations}, "kayenta", "kayenta") == {
        "google": {"enabled": True, "accounts": [{"name": "g", "rootFolder": "kayenta"}]},
        "gcs": {"enabled": True},
        "stackdriver": {"enabled": False, "metadataCachingIntervalMS": 5},
        "prometheus": {"enabled": True, "accounts": [], "metadataCachingIntervalMS": 7},
        "aws": {"enabled": False, "accounts": []},
        "s3": {"enabled": True},
        "datadog": {"enabled": True, "accounts": []},
    }


def test_archaius_stops_polling_unless_the_profile_says_otherwise():
    made = render(profiles={"gate.archaius.fixedDelayPollingScheduler.delayMills": 5})
    never = {"delayMills": 2147483647, "initialDelayMills": 2147483647}
    assert made.config("orca", "orca-local.yml") == {"archaius": {"fixedDelayPollingScheduler": never}}
    assert made.config("gate", "gate-local.yml") == {"archaius": {"fixedDelayPollingScheduler": {"delayMills": 5}}}
