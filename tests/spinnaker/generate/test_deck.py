"""Deck's settings, as a JavaScript engine reads them."""

import dukpy

from tests.spinnaker.support import example, render, render_resource
from tests.support.kube import secret


def evaluated(made):
    scripts = [text.decode() for path, text in sorted(made.files("deck").items(), reverse=True) if path.endswith(".js")]
    return dukpy.evaljs(["var window = {};", *scripts, "window.spinnakerSettings"])


def test_the_defaults_suit_a_forwarded_port():
    settings = evaluated(render())
    assert settings["gateUrl"] == "http://localhost:8084"
    assert settings["authEndpoint"] == "http://localhost:8084/auth/user"
    assert (
        settings["bakeryDetailUrl"]
        == "http://localhost:8084/bakery/logs/{{context.region}}/{{context.status.resourceId}}"
    )
    assert (settings["authEnabled"], settings["version"], settings["defaultInstancePort"]) == (False, "2026.2.3", 80)
    assert [name for name, enabled in settings["feature"].items() if enabled] == ["roscoMode"]
    assert [name for name, value in settings["canary"].items() if value] == ["featureDisabled"]
    enabled = {name for name, kind in settings["notifications"].items() if kind["enabled"]}
    assert enabled == {"cdevents", "email", "googlechat", "microsoftteams", "pubsub"}
    assert settings["providers"]["kubernetes"] == {}
    assert settings["providers"]["gce"] == {
        "defaults": {"account": "", "region": "us-central1", "zone": "us-central1-f"}
    }


def test_the_production_example_turns_its_features_on_and_its_local_script_runs_last():
    *objects, resource = example("production")
    settings = evaluated(render_resource(resource, objects))
    assert (settings["gateUrl"], settings["authEnabled"]) == ("https://deliver-api.example.com", True)
    assert (settings["defaultTimeZone"], settings["defaultInstancePort"]) == ("Etc/UTC", 8080)
    assert settings["feature"]["fiatEnabled"] is settings["feature"]["pipelineTemplates"] is True
    assert settings["notifications"]["slack"] == {"enabled": True, "botName": "shipbot"}
    assert settings["canary"] == {
        "featureDisabled": False,
        "atlasWebComponentsUrl": "",
        "defaultJudge": "NetflixACAJudge-v1.0",
        "metricsAccountName": "fleet-metrics",
        "metricStore": "prometheus",
        "storageAccountName": "canary-results",
        **dict.fromkeys(("reduxLogger", "showAllConfigs", "stagesEnabled", "templatesEnabled"), True),
    }


def test_a_provider_starts_from_its_primary_account():
    accounts = [{"name": "a", "regions": [{"name": "us-east-1"}]}, {"name": "b", "regions": [{"name": "eu-west-1"}]}]
    config = {
        "providers.aws": {"enabled": True, "primaryAccount": "b", "accounts": accounts},
        "providers.tencentcloud": {"enabled": True, "accounts": [{"name": "t", "regions": ["ap-tokyo"]}]},
        "features": {"chaos": True, "mineCanary": True, "artifacts": True},
    }
    settings = evaluated(render(config))
    assert settings["providers"]["aws"] == {"defaults": {"account": "b", "region": "eu-west-1"}}
    assert settings["providers"]["tencentcloud"] == {"defaults": {"account": "t", "region": "ap-tokyo"}}
    assert all(settings["feature"][name] for name in ("chaosMonkey", "canary", "artifacts"))


def test_users_text_stays_data():
    text = "'; throw 1; // \"\n\\ {{ 7*7 }} {% x %} ${HOME} `a` </script> \u2028 é 🚀"
    settings = evaluated(render({"notifications.slack.botName": text, "timezone": "010"}))
    assert (settings["notifications"]["slack"]["botName"], settings["defaultTimeZone"]) == (text, "010")


def test_an_empty_profile_makes_no_local_script():
    assert list(render(profiles={"deck": {}}).files("deck")) == ["/opt/spinnaker/config/settings.js"]


def test_a_file_can_replace_the_settings():
    assert evaluated(render(files={"profiles__settings.js": "window.spinnakerSettings = {own: 1};"})) == {"own": 1}


def test_tls_takes_its_files_and_passphrase_from_secrets_or_files():
    ssl = {
        "enabled": True,
        "sslCertificateFile": "deck.crt",
        "sslCertificateKeyFile": "encrypted:k8s!n:tls!k:key",
        "sslCertificatePassphrase": "encrypted:k8s!n:tls!k:phrase",
    }
    objects = [secret("tls", {"key": "k", "phrase": "p"})]
    made = render({"security.uiSecurity.ssl": ssl}, files={"deck.crt": "-- certificate --"}, objects=objects)
    assert made.env("deck") == {
        "DECK_HOST": "0.0.0.0",
        "DECK_PORT": "9000",
        "API_HOST": "http://localhost:8084",
        "DECK_CERT": "/opt/spinnaker/dependencies/deck.crt",
        "DECK_KEY": "/opt/deck/secrets/tls/key",
        "PASSPHRASE": {"secretKeyRef": {"name": "tls", "key": "phrase"}},
    }
    assert made.files("deck")["/opt/spinnaker/dependencies/deck.crt"] == b"-- certificate --"
    assert made.container("deck")["volumeMounts"][-1] == {"name": "volume-tls", "mountPath": "/opt/deck/secrets/tls"}
    assert made.config("gate", "spinnaker.yml")["services"]["deck"]["baseUrl"] == "https://localhost:9000"
