"""SpinnakerAccounts in Clouddriver's configuration."""

import pytest
import yaml

from tests.spinnaker.support import HA, account, refusal, render
from tests.support.kube import secret

ON = {"enabled": True}
OWN = {"providers.kubernetes": {"enabled": True, "accounts": [{"name": "own", "serviceAccount": True}]}}


def listed(made, service="clouddriver"):
    return made.config(service, "clouddriver-accounts.yml")["kubernetes"]["accounts"]


def test_each_account_is_listed_once_after_the_configured_ones_in_every_clouddriver():
    permissions = {"READ": ["all"], "WRITE": ["ops"]}
    objects = [
        account("b"),
        account("a", permissions=permissions, settings={"namespaces": ["x"]}),
        account("off", enabled=False),
    ]
    made = render(OWN | HA | {"security.authz.enabled": True}, accounts=ON, objects=objects)
    for variant in ("caching", "ro", "ro-deck", "rw"):
        assert [entry["name"] for entry in listed(made, f"clouddriver-{variant}")] == ["own", "a", "b"]
        assert (
            made.env(f"clouddriver-{variant}")["SPRING_PROFILES_ACTIVE"] == f"{variant},local,{variant}-local,accounts"
        )
    assert listed(made, "clouddriver-ro")[1] == {
        "name": "a",
        "namespaces": ["x"],
        "providerVersion": "V2",
        "serviceAccount": True,
        "permissions": permissions,
    }
    assert made.facts["accountCount"] == 2


def test_accounts_are_used_only_on_request_and_then_turn_the_provider_on():
    assert render(objects=[account("a")]).objects == render().objects
    made = render(accounts=ON, objects=[account("a")])
    assert made.config("clouddriver", "clouddriver-accounts.yml")["kubernetes"]["enabled"] is True
    assert made.changed_since(render(accounts=ON)) == {"clouddriver"}


def test_the_accounts_of_a_profile_are_kept_too():
    profiles = {"clouddriver.kubernetes.accounts": [{"name": "p", "kubeconfigFile": "encryptedFile:k8s!n:kube!k:a"}]}
    made = render(OWN, profiles, accounts=ON, objects=[account("a"), secret("kube", {"a": "x"})])
    assert [entry.get("kubeconfigFile") for entry in listed(made)] == ["/opt/clouddriver/secrets/kube/a", None]


@pytest.mark.parametrize(
    ("given", "key", "value"),
    [
        ({"kubeconfigFile": "/a", "useServiceAccount": True}, "kubeconfigFile", "/a"),
        ({"kubeconfigFile": "encryptedFile:k8s!n:kube!k:a"}, "kubeconfigFile", "/opt/clouddriver/secrets/kube/a"),
        ({"kubeconfig": {"users": []}}, "kubeconfigContents", {"apiVersion": "v1", "kind": "Config", "users": []}),
        ({"kubeconfigSecret": {"name": "kube", "key": "a"}}, "kubeconfigContents", {"kind": "Config"}),
    ],
)
def test_the_first_credentials_that_are_set_are_used(given, key, value):
    [entry] = listed(
        render(accounts=ON, objects=[account("a", kubernetes=given), secret("kube", {"a": "kind: Config"})])
    )
    assert set(entry) == {"name", "providerVersion", key}
    assert yaml.safe_load(entry[key]) == value


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ({"kubernetes": {}}, "spec.kubernetes has no credentials"),
        (
            {"kubernetes": {"kubeconfigSecret": {"name": "gone", "key": "a"}}},
            "spec.kubernetes.kubeconfigSecret refers to",
        ),
        ({"permissions": {"read": ["all"]}}, "spec.permissions.read is not known"),
        ({"settings": {"namespaces": ["a"], "omitNamespaces": ["b"]}}, "spec.settings has both"),
    ],
)
def test_an_invalid_account_stops_the_deploy_rather_than_vanish_from_clouddriver(spec, complaint):
    assert f"SpinnakerAccount a: {complaint}" in refusal(accounts=ON, objects=[account("a", **spec)]).message


def test_an_account_of_another_type_or_with_a_taken_name_is_left_out():
    made = render(OWN, accounts=ON, objects=[account("own"), account("cloud", type="AWS")])
    assert [entry["name"] for entry in listed(made)] == ["own"]
    assert [warning.split(" is left out")[0] for warning in made.warnings] == [
        "SpinnakerAccount cloud",
        "SpinnakerAccount own",
    ]
