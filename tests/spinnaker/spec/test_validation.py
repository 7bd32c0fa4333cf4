"""Bad input is named, all at once, and odd input is accepted."""

import contextlib
import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from tests.spinnaker.support import example, install, refusal, render, render_resource

CONFIG = "spec.spinnakerConfig.config"
HOOK = {
    "notificationTargetARN": "arn:aws:sns:eu-west-1:1:topic",
    "roleARN": "arn:aws:iam::1:role/a",
    "defaultResult": "CONTINUE",
    "heartbeatTimeout": 30,
}


def provider(name, *accounts, **fields):
    return {f"providers.{name}": {"enabled": True, "accounts": list(accounts), **fields}}


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ({"version": None}, "version is missing"),
        ({"version": 1.30}, "version must be text: put it in quotes"),
        ({"persistentStorage": None}, "persistentStorage.persistentStoreType is missing"),
        (
            {"persistentStorage.persistentStoreType": "tape"},
            "persistentStorage.persistentStoreType must be one of azs, gcs",
        ),
        ({"persistentStorage": "s3"}, "persistentStorage must be a map"),
        ({"canary.enabled": "maybe"}, "canary.enabled must be true or false"),
        ({"providers.aws.accounts": {"name": "a"}}, "providers.aws.accounts must be a list"),
        (
            {"security.uiSecurity.overrideBaseUrl": "ui.example.com"},
            "security.uiSecurity.overrideBaseUrl must be a URL",
        ),
        (
            {"security.authn.saml": {"enabled": True, "serviceAddress": "gate"}},
            "security.authn.saml.serviceAddress must be Gate's public URL",
        ),
        (
            {"deploymentEnvironment.sidecars.gate": [{}]},
            "deploymentEnvironment.sidecars.gate[0].dockerImage is missing",
        ),
    ],
)
def test_a_fault_is_reported_once_with_its_path(config, complaint):
    problem = refusal(config)
    assert problem.reason == "InvalidConfiguration"
    assert problem.message.startswith(f"SpinnakerService validation failed: {CONFIG}.{complaint}")
    assert problem.message.count(CONFIG) == 1


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        (provider("kubernetes", {"serviceAccount": True}), "[0].name is missing"),
        (provider("kubernetes", {"name": "a"}), "[0] has no credentials"),
        (provider("kubernetes", {"name": "a", "namespaces": ["a"], "omitNamespaces": ["b"]}), "[0] has both"),
        (provider("kubernetes", {"name": "a"}, primaryAccount="b"), "primaryAccount is b, which is not among"),
        (provider("google", {"name": "a"}, {"name": "a"}), "[1].name is a, like an earlier account's"),
        (provider("dockerRegistry", {"name": "My_Hub"}), "[0].name may hold only lower-case letters"),
        (
            provider("dockerRegistry", {"name": "a", "password": "p", "passwordCommand": "c"}),
            "password and passwordCommand",
        ),
        (provider("dockerRegistry", {"name": "a", "password": "p"}), "[0].username is missing"),
        (provider("dockerRegistry", {"name": "a", "username": "u"}), "[0].password is missing"),
        (provider("cloudfoundry", {"name": "a", "api": "api.example.com"}), "[0].user is missing"),
        (provider("cloudfoundry", {"name": "a", "api": "https://api.example.com"}), "api must be a bare domain name"),
        *(
            (provider("aws", {"name": "a", "lifecycleHooks": [HOOK | {key: "29"}]}), f"lifecycleHooks[0].{key} must be")
            for key in HOOK
        ),
    ],
)
def test_the_rules_of_a_provider_can_be_turned_off_or_made_warnings(config, complaint):
    assert complaint in refusal(config).message
    name = next(iter(config)).removeprefix("providers.").removesuffix("Registry")
    assert render(config, validation={"providers": {name: {"enabled": False}}}).warnings == []
    assert any(complaint in warning for warning in render(config, validation={"failOnError": False}).warnings)


def test_lambda_needs_more_of_an_aws_account():
    config = provider("aws", {"name": "a", "lifecycleHooks": [HOOK]})
    assert render(config).warnings == []
    message = refusal(config, {"clouddriver.aws.features.lambda.enabled": True}).message
    assert all(
        f"{key} is missing, and Lambda needs it" in message for key in ("accountId", "assumeRole", "defaultRegions")
    )


def test_all_faults_are_reported_together():
    config = provider("kubernetes", {"name": "a"}) | {"version": "1.30.0", "stats.enabled": 3}
    profiles = {"gate.a": "encrypted:k8s!n:gone!k:a", "orca": "text"}
    message = refusal(config, profiles, {"gate.port": "high"}, {"../x": ""}, expose={"type": "route"}).message
    paths = (
        "accounts[0] has",
        "config.version",
        "stats.enabled",
        "gate.a",
        "profiles.orca",
        "gate.port",
        "files.../x",
        "expose.type",
    )
    assert [path for path in paths if path not in message] == []


def test_a_password_command_is_passed_on_and_never_run(tmp_path):
    command = f"touch {tmp_path}/ran"
    made = render(provider("dockerRegistry", {"name": "a", "username": "u", "passwordCommand": command}))
    assert made.config("clouddriver")["dockerRegistry"]["accounts"][0]["passwordCommand"] == command
    assert not list(tmp_path.iterdir())


def test_unknown_keys_give_warnings_with_a_suggestion():
    made = render(
        {"timezon": "UTC", "armory.dinghy.enabled": True, "persistentStorage.s3.regoin": "eu"},
        {"gaet.a": 1, "deck.feature": 1},
        {"gate.kubernetes.podAnotations": {"a": "b"}, "dinghy.port": 1},
        kustomize={"orka": {"service": {}}},
    )
    assert sorted(warning.removeprefix("spec.").removeprefix("spinnakerConfig.") for warning in made.warnings) == [
        "config.armory is not known",
        "config.persistentStorage.s3.regoin is not known: did you mean region?",
        "config.timezon is not known: did you mean timezone?",
        "kustomize.orka is not known: did you mean orca?",
        "profiles.deck.feature is not known",
        "profiles.gaet is not known: did you mean gate?",
        "service-settings.dinghy is not known",
        "service-settings.gate.kubernetes.podAnotations is not known: did you mean podAnnotations?",
    ]


def test_null_is_an_absent_field():
    nulls = dict.fromkeys(("providers", "timezone", "canary", "deploymentEnvironment"))
    config = nulls | {
        "security": {"authn": None, "apiSecurity": {"overrideBaseUrl": None}},
        "persistentStorage.s3": {"endpoint": None},
    }
    resource = install(
        config, {"gate": None, "deck": None}, {"gate": None, "orca": {"env": {"A": None}, "kubernetes": None}}
    )
    resource["spec"] |= dict.fromkeys(("expose", "kustomize", "accounts", "validation"))
    assert render_resource(resource).objects == render().objects


def _places(value):
    entries = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in entries:
        yield value, key
        yield from _places(item)


*OBJECTS, PRODUCTION = example("production")
ODD = [None, "", "text", 7, True, [], [1], [{}], [[]], {}, {"a": {}}, "encrypted:k8s!", "/a"]


@settings(max_examples=120)
@given(st.data())
def test_any_value_anywhere_gives_manifests_or_a_clear_refusal(data):
    resource = copy.deepcopy(PRODUCTION)
    free_form = [resource["spec"]["spinnakerConfig"][key] for key in ("config", "profiles", "service-settings")]
    places = [place for section in free_form for place in _places(section)]
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = data.draw(st.sampled_from(ODD))
    with contextlib.suppress(Terminal):
        assert render_resource(resource, OBJECTS).deployed
