import json
import subprocess

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.kubeconfig import kubeconfig_for
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from tests.support.operator import BIN
from watchbill import collection
from watchbill.errors import UserError
from watchbill.runtime import watches
from watchbill.runtime.listeners import parse_address
from watchbill.target import find_cluster, role_environment

ENTRY = {
    "group": "example.com",
    "version": "v1",
    "kind": "Thing",
    "role": "watchbill.operator.object_template",
    "manageStatus": False,
    "snakeCaseParameters": False,
    "watchDependentResources": False,
}


def load(directory, *entries):
    path = directory / "watches.yaml"
    path.write_text(yaml.dump(list(entries)))
    return watches.load(path)


def test_the_packaged_file_maps_each_kind_to_a_role_and_a_finalizer():
    loaded = watches.load(collection.watches_file())
    assert len(loaded) == len(collection.crd_files())
    assert all((watch.target.path / "tasks/main.yml").exists() and watch.finalizer for watch in loaded)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"blacklist": []}, "the option blacklist is not supported"),
        ({"maxRunnerArtifacts": 5}, "the option maxRunnerArtifacts is not supported"),
        ({"managestatus": False}, "the option managestatus is not supported"),
        ({"manageStatus": True}, "manageStatus is not supported"),
        ({"snakeCaseParameters": None}, "snakeCaseParameters is not supported"),
        ({"watchDependentResources": True}, "watchDependentResources is not supported"),
        ({"watchClusterScopedResources": True}, "watchClusterScopedResources is not supported"),
        ({"finalizer": {"name": "a/b", "timeout": 1}}, "the option finalizer.timeout is not supported"),
        ({"finalizer": {"name": "a/b"}}, "finalizer needs a role, a playbook or vars"),
        ({"markUnsafe": "yes"}, "markUnsafe must be true or false"),
        ({"reconcilePeriod": "1d"}, "'1d' is not a duration"),
        ({"selector": {"matchLabels": {"a b": "c"}}}, "'a b' is not a valid label key"),
        ({"role": "nowhere"}, "the role nowhere was not found"),
        ({"role": None}, "it needs a role or a playbook"),
        ({"version": None}, "version is missing"),
    ],
)
def test_a_bad_or_unsupported_option_is_refused_by_name(tmp_path, change, complaint):
    with pytest.raises(UserError, match=r"entry 1 \(Thing\)") as refusal:
        load(tmp_path, ENTRY | change)
    assert complaint in str(refusal.value)


def test_a_kind_cannot_be_listed_twice(tmp_path):
    with pytest.raises(UserError, match=r"entry 2 .* an entry already"):
        load(tmp_path, ENTRY, ENTRY)


def test_environment_variables_are_substituted(tmp_path, monkeypatch):
    monkeypatch.setenv("PERIOD", "90s")
    [watch] = load(tmp_path, ENTRY | {"reconcilePeriod": "${PERIOD}", "vars": {"unset": "$NOT_SET_ANYWHERE"}})
    assert (watch.period, watch.variables) == (90, {"unset": "${NOT_SET_ANYWHERE}"})


@pytest.mark.parametrize(
    ("address", "in_pod", "expected"),
    [("0", True, None), (":80", False, ("127.0.0.1", 80)), (":80", True, ("", 80)), ("[::1]:80", False, ("::1", 80))],
)
def test_a_listener_is_on_loopback_except_in_a_pod(address, in_pod, expected):
    assert parse_address(address, in_pod=in_pod) == expected


def write_kubeconfig(path, name):
    path.write_text(json.dumps(kubeconfig_for(name, {"server": f"https://{name}.invalid"}, {"token": "t"})))
    return str(path)


def test_the_cluster_is_found_as_kubectl_finds_it_and_roles_are_held_to_it(tmp_path, monkeypatch):
    first, second = (write_kubeconfig(tmp_path / name, name) for name in ("first", "second"))
    monkeypatch.delenv("WATCHBILL_KUBECONFIG", raising=False)
    monkeypatch.setenv("KUBECONFIG", f"{first}:{second}")
    monkeypatch.setenv("K8S_AUTH_HOST", "https://elsewhere.invalid")

    def server(kubeconfig=None, context=None):
        return find_cluster(kubeconfig, context).transport.connection.configuration.host

    assert (server(), server(context="second"), server(second)) == (
        "https://first.invalid",
        "https://second.invalid",
        "https://second.invalid",
    )
    environment = role_environment(find_cluster(None, None))
    assert environment["K8S_AUTH_CONTEXT"] == "first"
    assert "K8S_AUTH_HOST" not in environment


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "no cluster is configured"),
        (["--watches-file=absent.yaml"], "cannot read absent.yaml"),
        (["--metrics-bind-address=8080"], "use HOST:PORT"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(tmp_path, arguments, complaint):
    done = subprocess.run(
        [BIN / "watchbill", "run", *arguments], env={"HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert complaint in done.stderr
    assert "Traceback" not in done.stderr


def test_kinds_can_be_turned_off_and_a_misspelt_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("WATCHBILL_DISABLED_KINDS", "Other")
    assert [watch.scope.kind for watch in load(tmp_path, ENTRY, ENTRY | {"kind": "Other"})] == ["Thing"]
    with pytest.raises(Terminal, match="names Other, not one of Thing"):
        load(tmp_path, ENTRY)


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("a=b", "own in (yes),a in (b)"),
        ("a!=b, !c,d", "own in (yes),a notin (b),!c,d"),
        ("example.com/a in (b, c),e notin (f)", "own in (yes),example.com/a in (b,c),e notin (f)"),
    ],
)
def test_a_shards_selector_is_added_to_each_entrys_own(tmp_path, text, sent):
    load(tmp_path, ENTRY | {"selector": {"matchLabels": {"own": "yes"}}})
    assert watches.load(tmp_path / "watches.yaml", text)[0].selector == sent


@pytest.mark.parametrize("text", ["a=b,", "!a=b", "a in b", "a b", "=b"])
def test_a_malformed_shard_selector_is_refused(text):
    with pytest.raises(UserError, match="the label selector is not valid"):
        watches.load(collection.watches_file(), text)
