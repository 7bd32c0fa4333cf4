"""No setting is ignored in silence, and no right one gets a warning."""

import pytest

from tests.spinnaker.support import HA, example, refusal, render, render_resource
from tests.support.kube import config_map

BOM = "artifactSources: {dockerRegistry: mirror.example/cd}\nservices: {defaultArtifact: {version: 7.7.7}}"
SPLIT = {"deploymentEnvironment.haServices.echo.enabled": True}


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        (
            {"config": {"deploymentEnvironment.nodeSelectors.pool": "a"}},
            "nodeSelectors has no effect: use service-settings",
        ),
        ({"config": {"telemetry.enabled": False}}, "use stats.enabled"),
        ({"config": {"providers.aws.accounts": [{"name": "a"}]}}, "providers.aws has no effect: set enabled"),
        ({"config": {"repository.nexus.enabled": True}}, "needs Igor"),
        ({"config": {"deploymentEnvironment.customSizing.gate.replicas": 2}}, "move it under spin-gate"),
        ({"config": SPLIT | {"deploymentEnvironment.customSizing.spin-echo.replicas": 2}}, "move it to spin-echo-sch"),
        ({"config": SPLIT, "kustomize": {"echo": {"service": {"patches": ["a: 1"]}}}}, "kustomize.echo reaches no pod"),
        ({"config": SPLIT, "settings": {"echo.env.A": "1"}}, "echo.env.A reaches no pod, since echo is split"),
        (
            {"config": SPLIT, "settings": {"spinnaker.env.A": "1", "echo-worker.env.A": "1"}},
            "spinnaker does not reach echo-scheduler: repeat env.A there",
        ),
        ({"profiles": {"fiat.a": 1}}, "profiles.fiat reaches no pod, since fiat is not deployed"),
        ({"profiles": {"echo": {"echo.yml": "a: 1"}}}, "echo.yml looks like a file"),
        ({"files": {"orca-local.yml": "a: 1"}}, "is mounted nowhere: name it profiles__orca-local.yml"),
        ({"files": {"ca.pem": "a"}}, "is mounted nowhere: name it in a file field"),
        ({"files": {"profiles__igor-local.yml": "a: 1"}}, "its service is not deployed"),
        ({"files": {"profiles__orca-sql.yml": "a: 1"}}, "Spring does not read it: add sql to SPRING_PROFILES_ACTIVE"),
        ({"expose": {"service": {"type": "NodePort"}}}, "set spec.expose.type to service"),
    ],
)
def test_a_setting_that_does_nothing_gets_one_warning(fields, complaint):
    [warning] = render(**fields).warnings
    assert complaint in warning


def test_each_pod_that_a_private_registrys_pull_secret_misses_is_named():
    made = render(
        {"version": "1.33.3"} | SPLIT,
        settings={"spinnaker.kubernetes.imagePullSecrets": ["login"]},
        bomRef={"name": "bom"},
        objects=[config_map("bom", {"1.33.3.yml": BOM})],
    )
    missed = [warning.split(".")[3] for warning in made.warnings if "imagePullSecrets is missing" in warning]
    assert missed == ["deck", "echo-scheduler", "echo-worker"]
    assert "Redis is redis:6.2 from Docker Hub: set spec.imageRegistry" in made.warnings[-1]


@pytest.mark.parametrize(
    ("fields", "cure"),
    [
        ({"config": {"files.east": "text"}}, "config.files is not known: move files up, beside config"),
        ({"config": {"notifications.email.enabled": True}}, "notifications.email is not known"),
        ({"config": {"expose.type": "service"}}, "move expose up, beside spinnakerConfig"),
        ({"config": {"customSizing.spin-gate.replicas": 2}}, "move it under config.deploymentEnvironment"),
        ({"config": {"providers.slack.enabled": True}}, "move it under config.notifications"),
        ({"profiles": {"service-settings.gate.port": 1}}, "move service-settings up, beside config"),
        ({"settings": {"gate.podAnnotations.a": "b"}}, "move it under service-settings.<service>.kubernetes"),
        (
            {"settings": {"gate.kubernetes.volumes": [{"id": "one", "secretName": "two", "mountPath": "/k"}]}},
            "id names the Secret, so one is mounted and not two",
        ),
    ],
)
def test_a_misplaced_block_is_given_its_place(fields, cure):
    [warning] = render(**fields).warnings
    assert warning.endswith(cure)


def test_a_refusal_that_comes_of_a_misplaced_block_gives_its_place_too():
    cluster = {"enabled": True, "accounts": [{"name": "east", "kubeconfigFile": "east"}]}
    assert refusal({"providers.kubernetes": cluster, "files.east": "a"}).message.endswith(
        "move files up, beside config"
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"profiles": {"spinnakerconfig.spring.cloud.config.server.git.uri": "https://git", "igor": {}, "dinghy": {}}},
        {"config": {"armory": {}, "persistentStorage.s3.versioning": False}},
        {
            "config": {
                "providers.dockerRegistry": {"enabled": True, "accounts": [{"name": "a", "helmOciRepositories": ["a"]}]}
            }
        },
        {"config": {"deploymentEnvironment": {"size": "SMALL", "type": "Distributed", "vault": {"enabled": False}}}},
        {"config": HA | {"deploymentEnvironment.tolerations.echo": [{"key": "a"}]}, "profiles": {"echo.a": 1}},
        {
            "settings": {"gate.overrideBaseUrl": "http://node:1"},
            "expose": {"type": "service", "allowAnonymous": True, "service": {"type": "NodePort"}},
        },
    ],
)
def test_a_right_setting_gets_no_warning(fields):
    assert render(**fields).warnings == []


@pytest.mark.parametrize("name", ["minimal", "accounts", "exposed-with-secrets", "production"])
def test_the_examples_get_no_warning(name):
    *objects, resource = example(name)
    assert render_resource(resource, objects).warnings == []
