"""What the administrator decides, what happens while the operator is down, and what it must never say."""

import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.tags import owner_tag
from tests.pingdom.support import FINALIZER, SHOP, checks, event, settled
from tests.support.kube import condition, eventually, secret
from tests.support.playbooks import run_tasks

HIDDEN = ("account-password", "application-key", "probe-password", "header-credential", "edited-password")


def leaky(kube, pingdom):
    """A resource with every kind of secret, whose check has drifted, and a Pingdom that quotes them all."""
    check_id = pingdom.add(auth="probe:edited-password")
    kube.apply(secret("probe", {"header": "header-credential"}))
    kube.apply(
        checks(
            spec={"user": "ada", "password": "account-password", "key": "application-key", "adoptCheckID": check_id},
            username="probe",
            password="probe-password",
            requestheaderSecretRefs={"X-Probe": {"name": "probe", "key": "header"}},
        )
    )
    quoting = {"error": {"errormessage": f"Invalid: {' '.join([pingdom.token, *HIDDEN])}"}}
    pingdom.disturb({"method": "PUT", "status": 500, "body": quoting})


def assert_nothing_leaked(kube, pingdom, output):
    urls = [(request["path"], request["query"]) for request in pingdom.requests()]
    said = output + json.dumps([kube.get(SHOP)["status"], kube.events(SHOP), kube.list("ConfigMap"), urls])
    assert "Invalid: *** *** *** *** *** ***" in said
    assert [value for value in (pingdom.token, *HIDDEN) if value in said] == []


@pytest.mark.parametrize("executor", ["warm", "runner"])
def test_no_secret_is_logged_or_reported(kube, pingdom, start_operator, executor):
    leaky(kube, pingdom)
    operator = start_operator(f"--executor={executor}", "--log-level=debug")
    kube.wait_ready(SHOP, timeout=180)
    eventually(lambda: len(operator.runs(kube.namespace)) >= 2)
    assert pingdom.only_check()["auth"] == "probe:probe-password"
    assert_nothing_leaked(kube, pingdom, operator.log())


def test_a_playbook_previews_and_converges_without_showing_a_secret(kube, pingdom, sandbox, no_operator, tmp_path):
    leaky(kube, pingdom)
    variables = {"ansible_operator_meta": {"name": "shop", "namespace": kube.namespace}}
    role = {"ansible.builtin.import_role": {"name": "watchbill.operator.pingdom_check"}}
    tasks = [role | {"vars": variables | {"reconcile_fail_on_retry": False}}]
    preview = run_tasks(sandbox, tmp_path, tasks, "--check", "--diff", "-vvv")
    assert preview.returncode == 0, preview.stdout
    assert "*** (changed)" in preview.stdout
    assert (pingdom.writes(), kube.writes()) == ([], [])

    done = run_tasks(sandbox, tmp_path, tasks * 2, "--diff", "-vvv")
    assert done.returncode == 0, done.stdout
    kube.wait_ready(SHOP)
    assert_nothing_leaked(kube, pingdom, preview.stdout + done.stdout)


def test_the_administrators_settings(kube, account, start_operator, tmp_path):
    token_file = tmp_path / "token"
    token_file.write_text(f"{account.token}\n")
    settings = {
        "PINGDOM_API_TOKEN_FILE": str(token_file),
        "WATCHBILL_CLUSTER_ID": "010",
        "WATCHBILL_PINGDOM_ALLOWED_BASE_URLS": f"http://127.0.0.1:1/api/3.1, {account.base_url}/",
        "WATCHBILL_PINGDOM_ALLOW_ADOPTION": "true",
        "WATCHBILL_PINGDOM_TIMEOUT": "2s",
    }
    start_operator(env=settings)
    spec = {"tokenSecretRef": None, "base-url": account.base_url.replace("3.1", "2.1")}
    adopted = account.add()
    assert settled(kube, checks(spec=spec | {"adoptCheckID": adopted})) == adopted
    assert account.only_check()["tags"] == [owner_tag("010", kube.namespace, "shop")]

    account.disturb({"method": "POST", "applied": True, "delay": 30})
    assert {adopted, settled(kube, checks("slow", spec=spec))} == set(account.checks())
    assert "did not answer within 2s" in event(kube, "PingdomUnavailable", "Checks/slow")


def test_deletions_while_the_operator_is_down(kube, pingdom, start_operator):
    settings = {"PINGDOM_API_TOKEN": "", "WATCHBILL_PINGDOM_DELETION_GRACE": "3s"}
    operator = start_operator(env=settings)
    legacy = kube.apply(checks("legacy", spec={"tokenSecretRef": None, "user": "ada", "password": "p", "key": "k"}))
    assert "API 3.1 needs a token, and cannot use spec.user" in kube.wait_unready(legacy, "TokenMissing")
    orphan, stranded = settled(kube, checks("orphan")), settled(kube, checks())
    settled(kube, checks("deleted"))
    operator.stop()
    kube.delete("Checks/deleted")
    kube.delete("Checks/orphan", propagation="Orphan")
    kube.wait("Checks/orphan", lambda obj: obj["metadata"]["finalizers"] == [FINALIZER])
    operator.start()
    eventually(lambda: kube.names("Checks") == {"legacy", "shop"})
    assert set(pingdom.checks()) == {orphan, stranded}

    # The token has gone, and so does the namespace.
    kube.remove("Secret/pingdom")
    kube.delete(f"Namespace/{kube.namespace}")
    kube.delete(SHOP)
    kube.wait_gone(SHOP)
    left = f"check {stranded} is left in Pingdom"
    reported = kube.client.list(Scope("v1", "Event", "default"))
    assert [e for e in reported if e["involvedObject"]["name"] == kube.namespace and left in e["message"]]
    eventually(lambda: left in operator.log())


def test_a_token_that_went_with_its_namespace_is_waited_for(kube, pingdom, operator):
    kube.service_account("reader", [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"]}])
    check_id = settled(kube, checks(spec={"serviceAccountName": "reader"}))
    kube.delete("RoleBinding/reader")
    kube.delete("Secret/pingdom")
    kube.delete(f"Namespace/{kube.namespace}")
    kube.delete(SHOP)
    kube.wait(SHOP, lambda obj: f"check {check_id} will be left in Pingdom at" in condition(obj)["message"])


def test_the_log_of_a_good_run_says_what_status_says_and_warns_of_nothing(kube, pingdom, start_operator):
    operator = start_operator()
    check_id = settled(kube, checks(spec={"name": "A key that Ansible reserves"}))
    run, *_ = eventually(lambda: operator.runs(kube.namespace))
    assert run["message"] == f"Checks {kube.namespace}/shop: check {check_id} matches the spec"
    assert '"msg": "ansible"' not in operator.log()
