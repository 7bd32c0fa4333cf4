"""References to Secrets become variables and volumes."""

import base64
import json

import pytest

from tests.spinnaker.support import HA, refusal, render
from tests.support.kube import secret

VALUE = "s3cr3t-value"
KEYS = secret("keys", dict.fromkeys(("id", "key", "a.b", "a-b"), VALUE))


def ref(key, prefix="encrypted"):
    return f"{prefix}:k8s!n:keys!k:{key}"


def source(key):
    return {"secretKeyRef": {"name": "keys", "key": key}}


def test_a_value_becomes_a_variable_and_is_in_no_generated_object():
    chat = secret("chat", {"bot.token": VALUE})
    made = render({"notifications.slack.token": "encrypted:k8s!k:bot.token!x:y!n:chat"}, objects=[chat])
    assert made.config("echo")["slack"]["token"] == "${ECHO_CHAT_BOT_TOKEN}"
    assert made.env("echo")["ECHO_CHAT_BOT_TOKEN"] == {"secretKeyRef": {"name": "chat", "key": "bot.token"}}
    everything = json.dumps(made.objects) + str([made.files(name) for name in made.deployed])
    assert VALUE not in everything
    assert base64.b64encode(VALUE.encode()).decode() not in everything


def test_files_of_one_secret_share_a_volume():
    made = render(
        profiles={"gate": {"a": ref("id", "encryptedFile"), "b": [ref("key", "encryptedFile")] * 2}}, objects=[KEYS]
    )
    assert made.config("gate", "gate-local.yml")["b"] == ["/opt/gate/secrets/keys/key"] * 2
    items = [{"key": "id", "path": "id"}, {"key": "key", "path": "key"}]
    assert made.pod("gate")["volumes"][1:] == [
        {"name": "volume-keys", "secret": {"secretName": "keys", "items": items}}
    ]
    assert made.container("gate")["volumeMounts"][1:] == [
        {"name": "volume-keys", "mountPath": "/opt/gate/secrets/keys"}
    ]


def test_keys_that_differ_only_in_punctuation_get_their_own_variables():
    made = render(profiles={"gate": {"a": ref("a.b"), "b": ref("a-b"), "c": ref("a-b")}}, objects=[KEYS])
    local = made.config("gate", "gate-local.yml")
    assert [made.env("gate")[local[key][2:-1]] for key in "abc"] == [source("a.b"), source("a-b"), source("a-b")]


def test_every_field_of_an_s3_store_can_be_a_reference():
    store = {"bucket": ref("a.b"), "region": ref("a.b"), "accessKeyId": ref("id"), "secretAccessKey": ref("key")}
    made = render({"persistentStorage.s3": store}, objects=[KEYS])
    env = made.env("front50")
    assert (env["AWS_ACCESS_KEY_ID"], env["AWS_SECRET_ACCESS_KEY"]) == (source("id"), source("key"))
    assert made.config("front50")["spinnaker"]["s3"]["bucket"] == "${FRONT50_KEYS_A_B}"
    assert not any(".aws" in path for path in made.files("front50"))


def test_every_clouddriver_gets_the_aws_keys_and_an_artifact_account_displaces_them():
    config = HA | {"providers.aws": {"enabled": True, "accessKeyId": "ID", "secretAccessKey": ref("key")}}
    made = render(config, objects=[KEYS])
    for name in ("caching", "ro", "ro-deck", "rw"):
        env = made.env(f"clouddriver-{name}")
        assert (env["AWS_ACCESS_KEY_ID"], env["AWS_SECRET_ACCESS_KEY"]) == ("ID", source("key"))
    accounts = [{"awsAccessKeyId": "OTHER", "awsSecretAccessKey": ref("a.b")}]
    env = render(config, {"clouddriver.artifacts.s3.accounts": accounts}, objects=[KEYS]).env("clouddriver-ro")
    assert (env["AWS_ACCESS_KEY_ID"], env["AWS_SECRET_ACCESS_KEY"]) == ("OTHER", source("a.b"))


def test_a_secret_key_needs_its_id():
    message = refusal({"persistentStorage.s3.secretAccessKey": ref("key")}, objects=[KEYS]).message
    assert "persistentStorage.s3.accessKeyId is missing" in message


def test_a_literal_secret_key_stays_out_of_the_deployment_when_its_id_is_a_reference():
    made = render({"persistentStorage.s3": {"accessKeyId": ref("id"), "secretAccessKey": "literal"}}, objects=[KEYS])
    assert f"id = {VALUE}\naws_secret_access_key = literal".encode() in made.files("front50")["/root/.aws/credentials"]
    assert "literal" not in json.dumps(made.deployment("front50"))


def test_canary_references_are_not_inlined():
    account = {"name": "a", "accessKeyId": "ID", "secretAccessKey": ref("key")}
    canary = {"enabled": True, "serviceIntegrations": [{"name": "aws", "s3Enabled": True, "accounts": [account]}]}
    made = render({"canary": canary}, objects=[KEYS])
    assert made.config("kayenta")["kayenta"]["aws"]["accounts"][0]["secretAccessKey"] == "${KAYENTA_KEYS_KEY}"
    assert made.env("kayenta")["AWS_SECRET_ACCESS_KEY"] == made.env("kayenta")["KAYENTA_KEYS_KEY"] == source("key")


def test_references_resolve_in_the_variables_of_any_container():
    sidecar = {"name": "sync", "dockerImage": "sync:1", "env": {"A": ref("id"), "B": ref("key", "encryptedFile")}}
    patch = f"spec: {{template: {{spec: {{containers: [{{name: gate, env: [{{name: D, value: '{ref('a.b')}'}}]}}]}}}}}}"
    made = render(
        {"deploymentEnvironment.sidecars.spin-gate": [sidecar]},
        settings={"gate.env.C": ref("key")},
        kustomize={"gate": {"deployment": {"patchesStrategicMerge": [patch]}}},
        objects=[KEYS],
    )
    assert made.env("gate", "sync") == {"A": source("id"), "B": "/opt/gate/secrets/keys/key"}
    assert made.container("gate", "sync")["volumeMounts"] == [
        {"name": "volume-keys", "mountPath": "/opt/gate/secrets/keys"}
    ]
    assert (made.env("gate")["C"], made.env("gate")["D"]) == (source("key"), source("a.b"))


def test_the_monitoring_daemon_gets_the_references_of_its_own_file():
    made = render({"metricStores.datadog": {"enabled": True, "api_key": ref("key")}}, objects=[KEYS])
    assert made.env("gate", "monitoring-daemon") == {"GATE_KEYS_KEY": source("key")}
    assert "GATE_KEYS_KEY" not in made.env("gate")


def test_only_the_references_change_in_a_file_that_the_user_wrote():
    text = f"# é {ref('gone')}\na: {ref('id')}  # why\nb: |\n  {ref('key')}\n\nc: 1.10\n"
    made = render(files={"profiles__gate-own.yml": text}, objects=[KEYS])
    expected = f'# é {ref("gone")}\na: "${{GATE_KEYS_ID}}"  # why\nb: "${{GATE_KEYS_KEY}}"\n\nc: 1.10\n'
    assert made.text("gate", "gate-own.yml") == expected


def test_other_engines_are_left_to_spinnaker_where_it_can_resolve_them():
    foreign = "encrypted:s3!r:eu!b:bucket!f:file!k:key"
    made = render({"notifications.slack": {"enabled": True, "token": foreign}}, settings={"deck.env.A": foreign})
    assert made.config("echo")["slack"]["token"] == foreign
    assert [warning.split()[0] for warning in made.warnings] == ["spec.spinnakerConfig.service-settings.deck.env.A"]
    ssl = {"enabled": True, "sslCertificateFile": foreign, "sslCertificateKeyFile": foreign}
    assert "sslCertificateFile is a reference to another engine" in refusal({"security.uiSecurity.ssl": ssl}).message


@pytest.mark.parametrize(
    ("text", "reason", "complaint"),
    [
        ("encrypted:k8s!n:gone!k:a", "SecretMissing", "refers to Secret cd/gone, which does not exist"),
        (ref("gone"), "SecretMissing", "refers to the key gone, which Secret cd/keys lacks"),
        ("encrypted:k8s!n:keys", "InvalidConfiguration", "needs the name of a Secret and of its key"),
        ("encrypted:k8s!n:../x!k:a", "InvalidConfiguration", "needs the name of a Secret and of its key"),
        (ref("a:b"), "InvalidConfiguration", "has a part without exactly one colon"),
        (ref("id") + "!ns:other", "InvalidConfiguration", "refers to the namespace other"),
    ],
)
def test_a_reference_that_cannot_be_resolved_is_named(text, reason, complaint):
    problem = refusal(profiles={"gate.a": text}, objects=[KEYS])
    assert problem.reason == reason
    assert f"spec.spinnakerConfig.profiles.gate.a {complaint}" in problem.message


def test_the_secrets_of_a_service_that_is_not_deployed_are_not_needed():
    assert "igor" not in render(profiles={"igor.a": ref("id")}, settings={"igor.env.A": ref("id")}).deployed


def test_a_new_value_rolls_only_the_services_that_use_that_key():
    def with_values(**values):
        return render(profiles={"gate.a": ref("id"), "orca.a": ref("key")}, objects=[secret("keys", values)])

    before = with_values(id="1", key="2")
    assert with_values(id="1", key="3").changed_since(before) == {"orca"}
    assert with_values(id="1", key="2", unused="4").changed_since(before) == set()
