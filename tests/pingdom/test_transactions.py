"""Transaction checks follow the same rules of identity, drift and deletion as uptime checks."""

import json
import re

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import spec
from tests.pingdom.support import GO_TO, SHOP, checks, event, example, settled, tag_of, transaction
from tests.support.kube import condition, eventually, secret


def test_the_example_is_created_follows_its_secret_and_goes_with_its_resource(kube, pingdom, operator):
    credentials, manifest = example("transaction")
    kube.apply(manifest)
    assert "spec.transaction.steps[2].argSecretRefs.value" in kube.wait_unready(manifest, "SecretMissing")
    pingdom.disturb({"method": "POST", "path": "/tms/check", "applied": True})
    kube.apply(credentials)
    check_id = kube.wait_ready(manifest)["status"]["ID"]
    [check] = pingdom.transactions().values()
    expected = {"id": check_id, "region": "eu", "team_ids": [2001], "tags": [tag_of(kube, "login")]}
    assert expected.items() <= check.items()
    assert check["steps"][2] == {"fn": "fill", "args": {"input": "#password", "value": "placeholder-password"}}
    assert [(each["uptimeids"], each["tmsids"]) for each in pingdom.windows().values()] == [([], [check_id])]

    kube.apply(secret("login-probe", {"password": "rotated-password"}))
    assert event(kube, "Updated", manifest) == f"changed steps of check {check_id}"
    assert pingdom.transactions()[check_id]["steps"][2]["args"]["value"] == "rotated-password"
    assert "-password" not in json.dumps([kube.get(manifest)["status"], kube.events(manifest), operator.log()])

    kube.kubectl("delete", "checks/login", "--timeout=60s")
    assert (pingdom.transactions(), pingdom.open_windows()) == ({}, [])


def test_drift_is_undone_and_a_deleted_one_is_replaced(kube, pingdom, operator):
    pingdom.configure(wrapped_transactions=True)
    check_id = settled(kube, transaction())
    pingdom.edit_transaction(check_id, interval=60, steps=[GO_TO, GO_TO], status="failing")
    assert condition(kube.reconcile(SHOP), "Up")["message"] == f"check {check_id} (Shop) is down"
    assert event(kube, "DriftCorrected").endswith("restored interval, steps")
    assert {"interval": 10, "steps": [GO_TO]}.items() <= pingdom.transactions()[check_id].items()

    pingdom.control("DELETE", f"/transactions/{check_id}")
    assert [kube.reconcile(SHOP)["status"]["ID"]] == list(pingdom.transactions()) != [check_id]


def test_one_is_adopted_and_orphaned_and_a_namesake_is_left_alone(kube, pingdom, operator):
    adopted, namesake = pingdom.add_transaction(name="Shop"), pingdom.add_transaction(name="Shop")
    assert settled(kube, transaction(spec={"adoptCheckID": adopted, "deletionPolicy": "Orphan"})) == adopted
    kube.kubectl("delete", SHOP, "--timeout=60s")
    tags = {check_id: check["tags"] for check_id, check in pingdom.transactions().items()}
    assert tags == {adopted: [f"{tag_of(kube)}-orphaned"], namesake: []}


def test_an_uptime_check_does_not_become_a_transaction_and_is_not_left_behind(kube, pingdom, operator):
    settled(kube, checks())
    assert "cannot change it to transaction" in kube.wait_unready(kube.apply(transaction()), "TypeChanged")
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert (pingdom.checks(), pingdom.transactions()) == ({}, {})


def test_an_account_without_transactions_does_not_hold_up_deletion(kube, pingdom, operator):
    pingdom.disturb({"path": "/tms/.*", "status": 403, "times": None})
    assert "plan has the feature" in kube.wait_unready(kube.apply(transaction()), "PingdomForbidden")
    kube.delete(SHOP)
    eventually(lambda: not kube.list("Checks"))


FILL = {"fn": "fill", "args": {"input": "#password", "value": "hunter2"}}


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ({"steps": None}, "spec.transaction.steps is required"),
        ({"steps": [FILL]}, "spec.transaction.steps has 0 go_to steps"),
        ({"steps": [GO_TO, {"fn": "press"}]}, "steps[1].fn is 'press': it must be one of basic_auth, check,"),
        ({"steps": [GO_TO, FILL | {"fn": "click"}]}, "steps[1].args has input and value: click takes element"),
        ({"steps": [GO_TO, FILL | {"argSecretRefs": {"value": {}}}]}, "steps[1].args.value is in argSecretRefs too"),
        ({"tags": "team:shop"}, "spec.transaction.tags has 'team:shop'"),
    ],
)
def test_a_bad_spec_names_its_field_and_no_value(written, complaint):
    with pytest.raises(ReconcileError, match=re.escape(complaint)) as raised:
        spec.render(transaction(**written)["spec"], "shop", [], {})
    assert "hunter2" not in str(raised.value)
