"""Tokens, where they are sent, and what Pingdom does not let them do."""

import pytest

from tests.pingdom.support import SHOP, Pingdom, checks, settled
from tests.support.kube import condition, eventually, secret

pytestmark = pytest.mark.usefixtures("operator")


def test_without_a_secret_the_operators_token_is_used(kube, sandbox):
    environment = sandbox.environment()
    operators = Pingdom(environment["PINGDOM_BASE_URL"], environment["PINGDOM_API_TOKEN"])
    by_hand = operators.add()
    check_id = settled(kube, checks(spec={"tokenSecretRef": None}))
    assert check_id in operators.checks()

    adopter = kube.apply(checks("adopter", spec={"tokenSecretRef": None, "adoptCheckID": by_hand}))
    assert "WATCHBILL_PINGDOM_ALLOW_ADOPTION" in kube.wait_unready(adopter, "AdoptionNotAllowed")
    kube.kubectl("delete", "checks", "--all", "--timeout=60s")
    assert check_id not in operators.checks()
    assert operators.checks()[by_hand]["tags"] == []
    operators.remove(by_hand)


def test_no_token_goes_to_a_root_that_is_not_allowed(kube, pingdom, second_server):
    known = set(second_server.tenants)
    elsewhere = {"base-url": second_server.base_url}
    for manifest in (checks("own", spec=elsewhere), checks("shared", spec=elsewhere | {"tokenSecretRef": None})):
        assert "WATCHBILL_PINGDOM_ALLOWED_BASE_URLS" in kube.wait_unready(kube.apply(manifest), "BaseURLNotAllowed")
    kube.kubectl("delete", "checks", "--all", "--timeout=60s")
    assert set(second_server.tenants) == known


def test_a_redirect_is_not_followed(kube, pingdom, second_server):
    pingdom.disturb({"times": None, "status": 307, "headers": {"location": f"{second_server.base_url}/checks"}})
    assert "redirects are not followed" in kube.wait_unready(kube.apply(checks()), "PingdomUnavailable")
    assert Pingdom(second_server.base_url, pingdom.token).requests() == []


def test_a_rotated_token_needs_no_restart(kube, pingdom):
    check_id = settled(kube, checks())
    pingdom.configure(revoked=[pingdom.token])
    kube.reconcile(SHOP)
    kube.wait_unready(SHOP, "TokenRejected")
    kube.apply(secret("pingdom", {"token": f"{pingdom.token}.new\n"}))
    assert kube.wait_ready(SHOP)["status"]["ID"] == check_id


def test_a_read_only_token_is_reported(kube, pingdom):
    pingdom.configure(read_only=[pingdom.token])
    assert "read and write access" in kube.wait_unready(kube.apply(checks()), "PingdomForbidden")


def test_secrets_are_read_as_the_resources_account(kube, pingdom):
    kube.service_account("nobody", [])
    kube.service_account("reader", [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"]}])
    kube.apply(checks(spec={"serviceAccountName": "nobody"}))
    assert "forbidden" in kube.wait_unready(SHOP, "TokenMissing")
    assert pingdom.requests() == []
    assert settled(kube, checks(spec={"serviceAccountName": "reader"})) == pingdom.only_check()["id"]


def test_a_rate_limit_holds_back_all_who_share_the_token(kube, pingdom):
    names = ["shop", "second", "third"]
    ids = [settled(kube, checks(name)) for name in names]
    exhausted = {"req-limit-short": "Remaining: 0 Time until reset: 3600"}
    exhausted |= {"req-limit-long": "Remaining: 9 Time until reset: 999999"}
    pingdom.disturb({"status": 429, "headers": exhausted})
    before = len(pingdom.requests())
    for name, check_id in zip(names, ids, strict=True):
        resource = kube.reconcile(f"Checks/{name}")
        assert (condition(resource)["reason"], resource["status"]["ID"]) == ("RateLimited", check_id)
        assert resource["status"]["recheckAt"] >= condition(resource)["message"].rpartition(" ")[2]
    assert len(pingdom.requests()) == before + 1


def test_work_goes_on_when_the_limit_is_reset(kube, pingdom):
    pingdom.configure(short={"requests": 2, "seconds": 2})
    assert settled(kube, checks()) == pingdom.only_check()["id"]


def test_server_errors_pass_without_a_change_of_spec(kube, pingdom):
    settled(kube, checks())
    pingdom.disturb({"method": "GET", "status": 503, "body": "<html>"}, {"method": "PUT", "status": 500})
    settled(kube, checks(resolution=15))
    assert pingdom.only_check()["resolution"] == 15
    assert len(pingdom.requests("PUT")) == 2


def test_a_full_account_is_retried_slowly_until_a_slot_is_free(kube, pingdom):
    pingdom.configure(check_limit=0)
    assert "No free uptime checks available" in kube.wait_unready(kube.apply(checks()), "AccountFull")
    assert "recheckAt" in kube.get(SHOP)["status"]
    pingdom.configure(check_limit=1)
    eventually(pingdom.checks)
    kube.wait_ready(SHOP)
