"""A check goes with its resource, unless it is orphaned."""

import pytest

from tests.pingdom.support import FINALIZER, SHOP, checks, event, settled, tag_of
from tests.support.kube import condition, eventually

pytestmark = pytest.mark.usefixtures("operator")


def held_up(kube, reason):
    """The Ready condition's message, once the deletion has failed for that reason."""
    obj = kube.wait(SHOP, lambda obj: condition(obj).get("reason") == reason)
    assert FINALIZER in obj["metadata"]["finalizers"]
    return condition(obj)["message"]


@pytest.mark.parametrize("cascade", ["background", "foreground"])
def test_the_check_and_the_marker_go(kube, pingdom, cascade):
    settled(kube, checks())
    kube.kubectl("delete", SHOP, f"--cascade={cascade}", "--timeout=90s")
    assert pingdom.checks() == {}
    eventually(lambda: not kube.names("ConfigMap"))


def test_a_check_that_has_gone_already_holds_nothing_up(kube, pingdom):
    pingdom.remove(settled(kube, checks()))
    kube.delete(SHOP)
    kube.wait_gone(SHOP)


def test_a_failed_delete_keeps_the_finalizer_and_is_retried_unprompted(kube, pingdom):
    # One token each, since a rate limit is the token's.
    statuses = (401, 403, 429, 500)
    for status in statuses:
        kube.patch("Secret/pingdom", {"stringData": {str(status): f"{pingdom.token}.{status}"}})
    references = {status: {"tokenSecretRef": {"name": "pingdom", "key": str(status)}} for status in statuses}
    ids = {status: settled(kube, checks(f"on-{status}", spec=references[status])) for status in statuses}
    faults = [{"method": "DELETE", "path": f"/checks/{ids[s]}", "status": s, "times": None} for s in statuses]
    pingdom.disturb(*faults)
    kube.kubectl("delete", "checks", "--all", "--wait=false")
    reasons = ("TokenRejected", "PingdomForbidden", "RateLimited", "PingdomUnavailable")
    for status, reason in zip(statuses, reasons, strict=True):
        kube.wait_unready(f"Checks/on-{status}", reason)
    assert len(pingdom.checks()) == 4
    pingdom.disturb()
    eventually(lambda: not kube.list("Checks"))
    assert pingdom.checks() == {}


def test_a_check_whose_id_was_never_stored_is_deleted_too(kube, pingdom):
    pingdom.disturb(
        {"method": "GET", "status": 200, "body": {"checks": []}},
        {"method": "POST", "applied": True},
        {"method": "GET", "status": 500, "times": None},
    )
    kube.apply(checks())
    eventually(pingdom.checks)
    kube.delete(SHOP)
    assert "ID" not in kube.get(SHOP)["status"]
    kube.wait(SHOP, lambda obj: obj["status"]["observedGeneration"] == obj["metadata"]["generation"])
    pingdom.disturb()
    kube.wait_gone(SHOP)
    assert pingdom.checks() == {}


def test_a_broken_spec_does_not_hold_up_deletion(kube, pingdom):
    settled(kube, checks())
    kube.apply(checks(hostname=None, ingressRef={"name": "gone"}))
    kube.apply(checks("never-worked", spec={"tokenSecretRef": {"name": "gone", "key": "token"}}))
    kube.wait_unready(SHOP, "IngressMissing")
    kube.wait_unready("Checks/never-worked", "SecretMissing")
    kube.kubectl("delete", "checks", "--all", "--timeout=60s")
    assert pingdom.checks() == {}


def test_deletion_waits_for_a_token_that_can_come_back(kube, pingdom):
    settled(kube, checks())
    kube.remove("Secret/pingdom")
    kube.delete(SHOP)
    eventually(lambda: "set spec.deletionPolicy to Orphan" in held_up(kube, "SecretMissing"))
    kube.apply(pingdom.token_secret())
    kube.wait_gone(SHOP)
    assert pingdom.checks() == {}


@pytest.mark.parametrize("order", [1, -1])
def test_checks_that_are_deleted_along_with_their_token_still_remove_their_checks(kube, pingdom, order):
    for name in ("shop", "blog"):
        settled(kube, checks(name))
    targets = ["Secret/pingdom", SHOP, "Checks/blog"][::order]
    kube.kubectl("delete", *targets, "--timeout=60s")
    assert pingdom.checks() == {}


def test_a_token_is_released_when_it_alone_is_deleted_or_no_longer_used(kube, pingdom):
    settled(kube, checks())
    other = pingdom.token_secret() | {"metadata": {"name": "other"}}
    kube.apply(other)
    settled(kube, checks(spec={"tokenSecretRef": {"name": "other", "key": "token"}}))
    assert "finalizers" not in kube.get("Secret/pingdom")["metadata"]
    kube.kubectl("delete", "Secret/other", "--timeout=60s")
    kube.wait_unready(SHOP, "SecretMissing")


def test_the_orphan_policy_needs_no_token(kube, pingdom):
    check_id = settled(kube, checks(spec={"deletionPolicy": "Orphan"}))
    kube.remove("Secret/pingdom")
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert pingdom.only_check()["id"] == check_id
    assert f"check {check_id} is kept" in event(kube, "Orphaned")


def test_an_orphan_is_taken_back_by_a_namesake_or_adopted_by_another(kube, pingdom):
    orphaning = checks(tags="shop", spec={"deletionPolicy": "Orphan"})
    check_id = settled(kube, orphaning)
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert pingdom.only_check()["tags"] == ["shop", f"{tag_of(kube)}-orphaned"]

    kube.wait(kube.apply(checks(spec={"suspend": True})), lambda obj: obj["metadata"].get("finalizers"))
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert settled(kube, orphaning) == check_id
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert settled(kube, checks("renamed", spec={"adoptCheckID": check_id})) == check_id
    assert pingdom.only_check()["tags"] == [tag_of(kube, "renamed")]


def test_an_orphaning_delete_keeps_the_check(kube, pingdom):
    check_id = settled(kube, checks())
    kube.kubectl("delete", SHOP, "--cascade=orphan", "--timeout=90s")
    assert pingdom.only_check()["id"] == check_id
    assert kube.names("ConfigMap") == set()
    assert kube.names("ControllerRevision") == set()


def test_an_orphaning_delete_keeps_the_check_without_the_config_map_too(kube, pingdom, operator):
    ids = {cascade: settled(kube, checks(cascade)) for cascade in ("orphan", "background", "foreground")}
    operator.stop()
    unseen = checks("unseen") | {"metadata": {"name": "unseen", "finalizers": [FINALIZER]}}
    kube.apply(unseen)
    never_run = pingdom.add(tags=[tag_of(kube, "unseen")])
    kube.kubectl("delete", "Checks/unseen", "--cascade=orphan", "--wait=false")
    kube.kubectl("delete", "configmaps", "--selector=app.kubernetes.io/managed-by=watchbill")
    for cascade in ids:
        kube.kubectl("delete", f"Checks/{cascade}", f"--cascade={cascade}", "--wait=false")
    eventually(lambda: all(each["metadata"]["finalizers"] == [FINALIZER] for each in kube.list("Checks")))
    operator.start()
    eventually(lambda: not kube.list("Checks"))
    assert set(pingdom.checks()) == {ids["orphan"], never_run}
