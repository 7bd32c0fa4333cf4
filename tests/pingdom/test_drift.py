"""Changes that are made in Pingdom."""

from tests.pingdom.support import SHOP, checks, event, left_by_upstream, settled
from tests.support.kube import eventually


def test_an_edit_is_undone_and_announced_without_its_values(kube, pingdom, operator):
    check_id = settled(kube, checks(username="probe", password="spec-password", paused=False))
    pingdom.edit(check_id, resolution=60, auth="probe:edited-password", paused=True)
    kube.reconcile(SHOP)
    assert {"resolution": 5, "auth": "probe:spec-password", "paused": False}.items() <= pingdom.only_check().items()
    assert event(kube, "DriftCorrected").endswith("restored username/password, paused, resolution")
    eventually(lambda: operator.metric("watchbill_pingdom_drift_corrections_total"))


def test_a_pause_is_kept_unless_the_spec_decides_it(kube, pingdom, operator):
    check_id = settled(kube, checks())
    pingdom.edit(check_id, paused=True)
    assert kube.reconcile(SHOP)["status"]["state"] == "paused"
    assert pingdom.requests("PUT") == []

    settled(kube, checks(paused=True))
    pingdom.edit(check_id, paused=False)
    kube.reconcile(SHOP)
    assert pingdom.only_check()["paused"]


def test_a_deleted_check_is_replaced_once(kube, pingdom, operator):
    lost = settled(kube, checks())
    pingdom.remove(lost)
    assert kube.reconcile(SHOP)["status"]["ID"] == pingdom.only_check()["id"] != lost
    assert f"no longer has check {lost}" in event(kube, "Recreated")


def test_a_suspended_resource_leaves_pingdom_alone(kube, pingdom, operator):
    pingdom.edit(settled(kube, checks()), resolution=60)
    kube.patch(SHOP, {"spec": {"suspend": True}})
    before = pingdom.requests()
    kube.reconcile(SHOP)
    assert pingdom.requests() == before


def test_an_inherited_check_keeps_what_upstream_never_managed(kube, pingdom, operator):
    by_hand = {"verify_certificate": False, "custom_message": "Call Ada", "ipv6": True}
    check_id = pingdom.add(notifywhenbackup=False, **by_hand)
    kube.wait_ready(left_by_upstream(kube, checks(), {"ID": check_id}))
    assert by_hand.items() <= pingdom.only_check().items()
