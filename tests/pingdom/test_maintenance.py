"""A resource's maintenance windows, and `watchbill pause`."""

import time

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import format_time
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.spec import PAUSED_UNTIL
from tests.pingdom.support import SHOP, at, checks, periodic_run, settled, tag_of, watchbill, window
from tests.support.kube import condition, deployment

pytestmark = pytest.mark.usefixtures("operator")


def with_windows(*entries, **spec):
    return checks(spec={"maintenance": list(entries)} | spec)


def test_windows_are_made_once_follow_the_spec_and_leave_others_alone(kube, pingdom):
    check_id = settled(kube, checks())
    by_hand = [pingdom.add_window(name, check_id) for name in ("upgrade", f"upgrade [{tag_of(kube, 'other')}]")]
    theirs = pingdom.windows()
    past, running, future = window("past", -7200, -3600), window("running", -60, 3600), window("upgrade", 3600, 7200)
    weekly = window("weekly", -86400, -82800, type="week", until=at(90 * 86400))
    settled(kube, with_windows(past, running, future, weekly))
    status = kube.reconcile(SHOP)["status"]
    assert [entry["state"] for entry in status["maintenance"]] == ["Ended", "Active", "Scheduled", "Scheduled"]
    assert condition({"status": status}, "Up")["reason"] == "Maintenance"
    [running_id], [future_id], [weekly_id] = (entry["IDs"] for entry in status["maintenance"][1:])
    assert [(w["method"], w["path"]) for w in pingdom.writes()[1:]] == [("POST", "/maintenance")] * 3
    expected = {"description": f"weekly [{tag_of(kube)}]", "recurrencetype": "week", "uptimeids": [check_id]}
    assert expected.items() <= pingdom.windows()[weekly_id].items()

    settled(kube, with_windows(past, future | {"to": at(9000)}))
    assert {each["id"] for each in pingdom.open_windows()} == {*by_hand, future_id}
    assert set(pingdom.windows()) == {*by_hand, future_id, running_id}
    assert pingdom.windows()[future_id]["to"] > time.time() + 8000
    assert condition(kube.get(SHOP), "Up")["status"] == "True"

    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert pingdom.open_windows() == list(theirs.values())


def test_a_window_that_is_over_costs_no_request(kube, pingdom):
    settled(kube, with_windows(window("past", -7200, -3600)))
    assert "recheckAt" not in kube.reconcile(SHOP)["status"]
    assert not [request for request in pingdom.requests() if "maintenance" in request["path"]]


def test_drift_in_a_window_is_undone_and_it_follows_a_recreated_check(kube, pingdom):
    pingdom.disturb({"method": "POST", "path": "/maintenance", "applied": True})
    lost = settled(kube, with_windows(window("upgrade", 3600, 7200)))
    [before] = pingdom.windows().values()
    pingdom.control("PUT", f"/maintenance/{before['id']}", {"from": before["from"] + 60})
    pingdom.remove(lost)
    check_id = kube.reconcile(SHOP)["status"]["ID"]
    assert list(pingdom.windows().values()) == [before | {"uptimeids": [check_id]}]


def test_a_window_that_takes_effect_late_is_waited_for(kube, pingdom):
    pingdom.disturb({"method": "POST", "path": "/maintenance", "status": 504})
    kube.apply(with_windows(window("upgrade", 3600, 7200)))
    kube.wait(SHOP, lambda obj: "waiting to see" in condition(obj).get("message", ""))
    pingdom.control("POST", "/maintenance", pingdom.writes()[-1]["body"])
    assert kube.reconcile(SHOP)["status"]["maintenance"][0]["IDs"] == list(pingdom.windows())


def test_an_orphan_keeps_its_windows_until_a_resource_takes_it_back(kube, pingdom):
    settled(kube, with_windows(window("upgrade", 3600, 7200), deletionPolicy="Orphan"))
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert len(pingdom.windows()) == 1
    settled(kube, checks())
    assert pingdom.windows() == {}


def test_a_pause_reaches_a_check_whose_bundle_entry_is_blocked_and_ends_by_itself(kube, pingdom):
    def site(image):
        entries = [
            {"name": "web", "spec": {"object": deployment("web", f"example.invalid/web:{image}")}},
            {"name": "uptime", "references": [{"resource": "web"}], "spec": {"object": checks()}},
        ]
        identity = {"apiVersion": "smith.atlassian.com/v1", "kind": "Bundle", "metadata": {"name": "site"}}
        return identity | {"spec": {"resources": entries}}

    kube.wait_ready(kube.apply(site("1")))
    kube.wait_unready(kube.apply(site("unready")))
    done = watchbill(kube, "pause", "checks/shop", "--for", "30m")
    assert (done.exit_code, "Paused: no alerts until" in done.stdout) == (0, True), done.output
    [pause] = pingdom.open_windows()
    assert pause["from"] <= time.time() < pause["to"] - 1700
    assert pause["uptimeids"] == [pingdom.only_check()["id"]]
    assert condition(kube.get(SHOP), "Up")["reason"] == "Paused"

    kube.patch(SHOP, {"metadata": {"annotations": {PAUSED_UNTIL: at(3)}}})
    resource = kube.wait_condition(SHOP, "Up", "True")
    assert ("maintenance" in resource["status"], pingdom.open_windows()) == (False, [])


def test_a_check_whose_spec_has_a_fault_can_be_paused_and_keeps_its_windows(kube, pingdom):
    maintenance = {"maintenance": [window("upgrade", 3600, 7200)]}
    settled(kube, checks(spec=maintenance))
    scheduled = pingdom.open_windows()
    kube.wait_unready(kube.apply(checks(hostname=None, ingressRef={"name": "gone"}, spec=maintenance)))
    assert watchbill(kube, "pause", "checks/shop", "--for", "1h").exit_code == 0
    assert len(pingdom.open_windows()) == 2
    assert watchbill(kube, "pause", "checks/shop", "--end").exit_code == 0
    assert pingdom.open_windows() == scheduled


def test_a_pause_that_pingdom_does_not_get_is_a_failure(kube, pingdom):
    settled(kube, checks())
    pingdom.disturb({"method": "POST", "status": 400, "times": None})
    done = watchbill(kube, "pause", "checks/shop", "--for", "1h")
    assert (done.exit_code, "Pingdom answered 400" in done.stdout) == (1, True), done.output

    kube.patch(SHOP, {"metadata": {"annotations": {PAUSED_UNTIL: "30m"}}})
    kube.wait(SHOP, lambda obj: f"the annotation {PAUSED_UNTIL} is '30m'" in condition(obj)["message"])
    kube.patch(SHOP, {"spec": {"suspend": True}})
    assert "spec.suspend" in watchbill(kube, "pause", "checks/shop", "--for", "1h").stderr


@pytest.mark.parametrize("methods", [".*", "POST"])
def test_a_plan_without_windows_refuses_a_pause_at_once_and_holds_up_no_deletion(kube, pingdom, methods):
    refusal = {"method": methods, "path": "/maintenance.*", "status": 403, "times": None}
    pingdom.disturb(refusal)
    # A check that is found by its tag may have windows that status does not name.
    pingdom.add(tags=[tag_of(kube)])
    settled(kube, checks())
    done = watchbill(kube, "pause", "checks/shop", "--for", "5m", "--timeout", "1h")
    assert (done.exit_code, "the account's plan has the feature" in done.stdout) == (1, True), done.output
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert pingdom.checks() == {}


def test_a_window_that_the_plan_no_longer_lets_us_remove_holds_up_no_deletion(kube, pingdom):
    settled(kube, with_windows(window("upgrade", 3600, 7200)))
    pingdom.disturb({"method": "DELETE", "path": "/maintenance.*", "status": 403, "times": None})
    kube.kubectl("delete", SHOP, "--timeout=60s")
    assert pingdom.checks() == {}


@pytest.mark.parametrize("whose", ["ours", "theirs"])
def test_a_check_that_reads_as_paused_inside_a_window_has_not_drifted(kube, pingdom, whose):
    check_id = settled(kube, checks(paused=False))
    if whose == "ours":
        assert watchbill(kube, "pause", "checks/shop", "--for", "20m").exit_code == 0
    else:
        pingdom.add_window("By hand", check_id, start=0)
    pingdom.edit(check_id, status="paused")
    writes = pingdom.writes()
    assert [condition(run(kube, SHOP))["status"] for run in (type(kube).reconcile, periodic_run)] == ["True"] * 2
    assert pingdom.writes() == writes


def test_a_pause_that_the_spec_drops_inside_a_window_is_lifted_after_it(kube, pingdom):
    check_id = settled(kube, checks(paused=True))
    window_id = pingdom.add_window("By hand", check_id, start=0)
    assert kube.wait_ready(kube.apply(checks()))["status"]["recheckAt"] >= at(7200)
    pingdom.control("DELETE", f"/maintenance/{window_id}")
    kube.reconcile(SHOP)
    assert pingdom.only_check()["paused"] is False


def test_a_monthly_window_keeps_to_its_date_where_pingdom_would_keep_to_its_weekday(kube, pingdom):
    pingdom.configure(monthly_repeats="weekday")
    monthly = {"name": "books", "from": "2075-01-09T02:00:00Z", "to": "2075-01-09T03:00:00Z"}
    settled(kube, with_windows(monthly | {"recurrence": {"type": "month", "until": "2075-04-01T00:00:00Z"}}))
    made = [(format_time(each["from"]), each["recurrencetype"]) for each in pingdom.windows().values()]
    assert made == [(f"2075-0{month}-09T02:00:00Z", "none") for month in (1, 2, 3)]
    writes = pingdom.writes()
    assert len(kube.reconcile(SHOP)["status"]["maintenance"][0]["IDs"]) == 3
    assert pingdom.writes() == writes
    settled(kube, checks())
    assert pingdom.windows() == {}
