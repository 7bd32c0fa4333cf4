"""Each resource has exactly one check, and never takes another's."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import tags
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import client
from tests.pingdom.support import FINALIZER, SHOP, Pingdom, checks, event, left_by_upstream, settled, tag_of
from tests.support.kube import condition, eventually

pytestmark = pytest.mark.usefixtures("operator")


def test_the_finalizer_is_stored_before_the_check_is_created(kube, pingdom):
    pingdom.disturb({"method": "POST", "applied": True, "delay": 1})
    kube.apply(checks())
    eventually(lambda: pingdom.requests("POST"))
    stored = kube.get(SHOP)
    assert stored["metadata"]["finalizers"] == [FINALIZER]
    assert kube.wait_ready(SHOP)["status"]["ID"] == pingdom.only_check()["id"]


def test_upstreams_check_is_kept_and_only_gains_the_owner_tag(kube, pingdom):
    check_id = pingdom.add(notifywhenbackup=False, tags=["shop"])
    manifest = checks(tags="shop", spec={"user": "ada@example.com", "password": "old", "key": "older"})
    assert kube.wait_ready(left_by_upstream(kube, manifest, {"ID": check_id}))["status"]["ID"] == check_id
    assert [(w["method"], w["body"]) for w in pingdom.writes()] == [("PUT", {"tags": ["shop", tag_of(kube)]})]


def test_upstreams_check_in_another_account_is_not_made_again_in_the_operators(kube, pingdom):
    manifest = checks(spec={"tokenSecretRef": None, "user": "ada@example.com"})
    check_id = pingdom.add()
    left_by_upstream(kube, manifest, {"ID": check_id})
    assert "set spec.tokenSecretRef" in kube.wait_unready(SHOP, "CheckNotFound")
    assert settled(kube, checks(spec={"user": "ada@example.com"})) == check_id


@pytest.mark.parametrize("reply", [{}, {"status": 502, "body": "<h1>Bad Gateway</h1>"}], ids=["lost", "gateway"])
def test_a_create_whose_reply_fails_is_found_again(kube, pingdom, reply):
    pingdom.disturb({"method": "POST", "applied": True} | reply)
    assert settled(kube, checks()) == pingdom.only_check()["id"]
    assert [request["method"] for request in pingdom.requests()[:3]] == ["GET", "POST", "GET"]
    assert len(pingdom.writes()) == 1


def test_a_create_that_takes_effect_late_is_waited_for(kube, pingdom):
    pingdom.disturb({"method": "POST", "status": 504})
    kube.apply(checks())
    kube.wait(SHOP, lambda obj: "waiting to see" in condition(obj).get("message", ""))
    [create] = pingdom.writes()
    late = pingdom.add(**create["body"])
    assert kube.reconcile(SHOP)["status"]["ID"] == late == pingdom.only_check()["id"]


def test_a_resource_restored_without_status_gets_its_check_back(kube, pingdom, operator):
    check_id = settled(kube, checks())
    kube.patch(SHOP, {"spec": {"suspend": True}})
    kube.wait(SHOP, lambda obj: obj["status"]["outcome"] == "suspended")
    # It vanishes with no finalizer run, as it does when a cluster is lost.
    pingdom.disturb({"times": None, "status": 500})
    kube.delete(SHOP)
    kube.patch(SHOP, {"metadata": {"finalizers": None}})
    operator.settle()
    pingdom.disturb()
    assert settled(kube, checks()) == check_id
    assert len(pingdom.writes()) == 1


@pytest.mark.parametrize(
    "reply",
    [{"status": 500}, {"status": 200, "body": "<html>"}, {"status": 200, "body": {"counts": {}}}],
    ids=["error", "html", "no-list"],
)
def test_nothing_is_created_after_a_failed_lookup(kube, pingdom, reply):
    pingdom.disturb({"method": "GET", "times": None} | reply)
    kube.apply(checks())
    assert "cannot list checks" in kube.wait_unready(SHOP, "PingdomUnavailable")
    assert pingdom.writes() == []


def test_only_a_missing_check_is_replaced_and_not_a_forbidden_one(kube, pingdom):
    check_id = settled(kube, checks())
    pingdom.disturb({"path": f"/checks/{check_id}", "times": None, "status": 403})
    assert kube.reconcile(SHOP)["status"]["ID"] == check_id
    kube.wait_unready(SHOP, "PingdomForbidden")
    assert len(pingdom.writes()) == 1


def test_namesakes_are_kept_apart(kube, pingdom):
    by_hand = pingdom.add(), pingdom.add(tags=[tags.owner_tag("another cluster", kube.namespace, "shop")])
    untouched = pingdom.checks()
    ids = {settled(kube, checks(name)) for name in ("shop", "twin")}
    assert len(ids | set(by_hand)) == 4
    kube.kubectl("delete", "checks", "--all", "--timeout=60s")
    assert pingdom.checks() == untouched


def test_another_clusters_check_is_neither_taken_nor_deleted(kube, pingdom):
    theirs = pingdom.add(tags=[tags.owner_tag("another cluster", kube.namespace, "shop")])
    left_by_upstream(kube, checks(), {"ID": theirs})
    assert "WATCHBILL_CLUSTER_ID" in kube.wait_unready(SHOP, "NotOwned")
    kube.apply(checks("adopter", spec={"adoptCheckID": theirs}))
    kube.wait_unready("Checks/adopter", "NotOwned")
    kube.kubectl("delete", "checks", "--all", "--timeout=60s")
    assert pingdom.writes() == []


def test_of_duplicates_the_known_one_is_kept_else_the_oldest(kube, pingdom):
    oldest, second = (pingdom.add(tags=[tag_of(kube)]) for _ in range(2))
    assert settled(kube, checks()) == oldest
    assert str(second) in condition(kube.get(SHOP), "Duplicated")["message"]
    assert str(second) in event(kube, "DuplicateChecks")

    pingdom.remove(second)
    assert condition(kube.reconcile(SHOP), "Duplicated") == {}
    older = pingdom.add(tags=[tag_of(kube)])
    pingdom.edit(older, created=1)
    assert {"ID": oldest, "duplicateIDs": [older]}.items() <= kube.reconcile(SHOP)["status"].items()
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert pingdom.checks() == {}


def test_every_page_of_a_lookup_is_read(kube, pingdom):
    tag = tag_of(kube)
    oldest, *_ = [pingdom.add(tags=[tag]) for _ in range(client.PAGE + 1)]
    assert settled(kube, checks()) == oldest


def test_adoption_is_explicit(kube, pingdom):
    check_id, other = pingdom.add(name="Made by hand"), pingdom.add()
    kube.apply(checks(spec={"adoptCheckID": 1}))
    assert "no check 1" in kube.wait_unready(SHOP, "CheckNotFound")
    assert settled(kube, checks(spec={"adoptCheckID": check_id})) == check_id
    assert {"name": "Shop", "tags": [tag_of(kube)]}.items() <= pingdom.checks()[check_id].items()
    kube.apply(checks(spec={"adoptCheckID": other}))
    assert f"has check {check_id} already" in kube.wait_unready(SHOP, "InvalidSpec")

    pingdom.remove(check_id)
    assert settled(kube, checks(spec={"adoptCheckID": check_id})) not in (check_id, other)


def test_a_token_of_another_account_makes_no_second_check_and_forgets_none(kube, pingdom):
    check_id, other = settled(kube, checks()), Pingdom(pingdom.base_url)
    kube.apply(other.token_secret())
    assert f"cannot see check {check_id}" in kube.wait_unready(SHOP, "CheckNotFound")
    kube.delete(SHOP)
    kube.wait(SHOP, lambda obj: "; or, to leave the check" in condition(obj).get("message", ""))
    kube.apply(pingdom.token_secret())
    kube.wait_gone(SHOP)
    assert (other.writes(), pingdom.checks()) == ([], {})
