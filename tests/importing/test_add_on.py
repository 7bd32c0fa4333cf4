"""An imported add-on, under an operator that has only its shipped rights."""

import base64
import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from tests.bundle.support import annotations, message, uid, wait_states
from tests.importing.support import add_on, hook, imported, of_kind
from tests.support.kube import config_map, secret

pytestmark = pytest.mark.usefixtures("operator")


def install(kube, objects, **choices):
    made = imported(objects, kube.namespace, with_account=True, account_namespace=kube.namespace, **choices).manifests
    return [kube.apply(each) for each in made][-1]


def live(kube, objects, *kinds):
    return [kube.get(of_kind(objects, kind)) for kind in kinds]


def test_it_is_installed_upgraded_and_removed_and_a_users_object_stays(kube):
    name = f"{kube.namespace}-g"
    first = add_on(name)
    bundle = kube.wait_ready(install(kube, [*first, config_map("dropped", namespace=name)]))
    server, job, webhook, greeting = live(
        kube, first, "Deployment", "Job", "ValidatingWebhookConfiguration", "Greeting"
    )
    assert greeting["spec"]["text"] == "!{this is no placeholder}"
    assert kube.get(Ref("batch/v1", "Job", name, "wipe")) is None
    mine = kube.apply(of_kind(first, "Greeting") | {"metadata": {"name": "mine"}})
    account = f"--as=system:serviceaccount:{kube.namespace}:{kube.namespace}-installer"
    assert kube.kubectl("auth", "can-i", "get", "secret/other", account, check=False).stdout.strip() == "no"

    # What the add-on's pods would do.
    ca = base64.b64encode((kube.sandbox.directory / "ca.crt").read_bytes()).decode()
    kube.patch(webhook, [{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": ca}])
    kube.patch(of_kind(first, "Secret"), {"data": {"tls.crt": ca}})
    kube.apply(secret(f"{name}-token", {"token": "made-up"}, namespace=name))
    kube.wait(server, lambda obj: not any(key.endswith("-awaited") for key in annotations(obj)))
    kube.wait_ready(bundle)
    assert kube.get(server)["spec"] == server["spec"]

    kube.wait_ready(install(kube, add_on(name, "1.1")))
    assert uid(kube.get(job)) != uid(job) and uid(kube.get(server)) == uid(server)
    assert kube.get(server)["spec"]["template"]["spec"]["containers"][0]["image"].endswith(":1.1")
    assert kube.get(webhook)["webhooks"][0]["clientConfig"]["caBundle"] == ca
    assert kube.get(of_kind(first, "Secret"))["data"] == {"tls.crt": ca}
    kube.wait_gone(Ref("v1", "ConfigMap", name, "dropped"))

    kube.delete(bundle)
    kube.wait_gone(bundle)
    assert not any(live(kube, first, "Deployment", "ValidatingWebhookConfiguration", "ClusterRole", "Greeting"))
    assert kube.get(mine) == mine
    kube.delete(of_kind(first, "CustomResourceDefinition"))


@pytest.mark.long
def test_an_install_by_kubectl_is_adopted_with_no_restart(kube):
    objects = [each for each in add_on(f"{kube.namespace}-g") if each["kind"] not in ("Greeting", "Job")][::-1]
    kube.kubectl("--namespace=", "apply", "--filename=-", stdin="\n".join(map(json.dumps, objects)))
    [server] = live(kube, objects, "Deployment")
    bundle = kube.wait_ready(install(kube, objects, adopt=True))
    adopted = kube.get(server)
    assert (uid(adopted), adopted["spec"]) == (uid(server), server["spec"])
    assert adopted["metadata"]["ownerReferences"][0]["uid"] == uid(bundle)


@pytest.mark.long
def test_objects_keep_their_uids_as_a_set_is_split_and_joined_again(kube):
    def release(size):
        return [config_map(name, {"text": "x" * size}, namespace=kube.namespace) for name in "abc"]

    kube.wait_ready(install(kube, release(1)))
    uids = [uid(kube.get(each)) for each in release(1)]
    for size, parts in ((700_000, 2), (500_000, 1), (1, 0)):
        bundle = kube.wait_ready(install(kube, release(size)))
        assert len(bundle["spec"].get("parts", [])) == parts
        found = [kube.get(each) for each in release(1)]
        assert [uid(each) for each in found] == uids and {len(each["data"]["text"]) for each in found} == {size}


def test_a_secret_that_helm_makes_only_at_an_install_keeps_its_values(kube):
    def release(**values):
        made = secret("key", {}, namespace=kube.namespace, annotations=hook("pre-install"))
        return made | {"stringData": values}

    kube.wait_ready(install(kube, [release(key="first")]))
    kube.wait_ready(install(kube, [release(key="second", added="new")]))
    assert kube.get(release())["data"] == secret("key", {"key": "first", "added": "new"})["data"]


def test_adopting_does_not_replace_a_password_that_helm_made(kube):
    def release(password, **metadata):
        return secret("db", {"user": "app", "password": password}, namespace=kube.namespace, **metadata)

    made = kube.apply(release("in-use", annotations={"meta.helm.sh/release-name": "db"}))
    refused = wait_states(kube, install(kube, [release("made-up")], adopt=True), **{"secret-db": "TerminalError"})
    assert 'would replace ["password"], which' in message(refused, "secret-db")
    assert kube.get(made) == made

    kube.wait_ready(install(kube, [release("in-use")], adopt=True))
    kube.wait_ready(install(kube, [release("rotated")], adopt=True))
    assert kube.get(made)["data"] == release("rotated")["data"]


def test_an_import_can_be_previewed_before_its_account_exists(kube, watchbill):
    made = imported(add_on(kube.namespace)[2:8], kube.namespace, with_account=True).manifests
    shown = watchbill("diff", "-", stdin=json.dumps(made), status=1).output
    assert f"Deployment {kube.namespace}/{kube.namespace}" in shown and "error" not in shown


def test_a_hook_for_another_occasion_is_refused_by_a_bundle(kube):
    [bundle] = imported([of_kind(add_on(), "Job") | {"metadata": {"name": "wipe"}}]).manifests
    bundle["spec"]["resources"][0]["spec"]["object"]["metadata"]["annotations"] = {"helm.sh/hook": "pre-delete"}
    refused = wait_states(kube, kube.apply(bundle), **{"job-wipe": "TerminalError"})
    assert message(refused, "job-wipe").startswith("remove this entry: it is a pre-delete hook")
    assert not kube.list("Job")
