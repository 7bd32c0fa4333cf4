"""What Watchbill relies on Pingdom to do. Nothing here uses the stand-in's controls."""

import time

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import tags
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import wire
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client import Client
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.errors import Refused
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.maintenance import client as maintenance
from tests.pingdom.support import at

HOST = {"hostname": "example.com"}
GO_TO = {"fn": "go_to", "args": {"url": "https://example.com/"}}
DAY = 86400


def converges(ensure, **options):
    """The result, after seeing that the options are applied, read back as sent, and then cause no write."""
    result = ensure(**options)
    assert (result.get("failed"), result["changed"]) == (None, True), result
    again = ensure(**options)
    assert (again.get("failed"), again["changed"]) == (None, False), again
    return result


@pytest.mark.parametrize(
    "options",
    [
        {"type": "http", "encryption": True, "ssl_down_days_before": 14},
        {"type": "httpcustom", "url": "/state.xml"},
        {"type": "tcp", "port": 443, "stringtosend": "hello", "stringtoexpect": "ready"},
        {"type": "udp", "port": 53, "stringtosend": "ping", "stringtoexpect": "pong"},
        {"type": "ping"},
        {"type": "dns", "nameserver": "a.iana-servers.net", "expectedip": "192.0.2.7"},
        {"type": "smtp", "port": 587, "username": "probe", "password": "not-a-password"},
        {"type": "pop3", "stringtoexpect": "+OK"},
        {"type": "imap", "port": 993},
    ],
    ids=lambda options: options["type"],
)
def test_each_type_reads_back_as_it_was_created(subject, options):
    check = converges(subject.check, **HOST, **options)["check"]
    assert (check["type"], check["state"]) == (options["type"], "paused")


def test_settings_can_be_set_swapped_and_cleared(subject):
    converges(subject.check, **HOST)
    texts = {"postdata": "a=1&b=größe", "custom_message": "See the runbook", "shouldcontain": "ok"}
    lists = {"requestheaders": {"X-Probe": "a:b"}, "probe_filters": ["region:EU"], "tags": ["contract-test"]}
    converges(subject.check, username="probe", password="not:a-password", url="/a?b=c", **texts, **lists)
    converges(subject.check, shouldcontain="", shouldnotcontain="error")
    emptied = {name: type(value)() for name, value in (texts | lists).items()}
    converges(subject.check, username="", password="", shouldnotcontain="", **emptied)


def test_the_list_finds_a_check_by_a_tag_as_long_as_an_owner_tag_and_shows_what_drift_detection_needs(subject):
    check_id, client = converges(subject.check, **HOST, resolution=15)["id"], subject.client
    longest = tags.orphaned(tags.owner_tag(subject.label, "namespace", "name"))
    client.update(check_id, {"tags": [subject.label, longest]})
    [listed] = client.search([longest], page=client.large_page)
    assert listed.brief() == client.get(check_id).brief()
    assert client.allowed_rate > 0


def test_a_deleted_check_is_told_apart_from_a_refusal(subject):
    check_id = converges(subject.check, **HOST)["id"]
    with pytest.raises(Refused) as refused:
        Client(subject.client.base_url, "not-a-token", 60).get(check_id)
    assert refused.value.problem.reason == "TokenRejected"
    for _ in range(2):
        subject.client.delete(check_id)
    assert subject.client.get(check_id) is None


def test_a_header_can_be_removed_whether_updates_replace_or_merge(subject, record_property):
    check_id = converges(subject.check, **HOST, requestheaders={"X-One": "1"})["id"]
    subject.client.update(check_id, {"requestheaders": {"X-Two": "2"}})
    headers = wire.own_headers(subject.client.get(check_id).settings["requestheaders"])
    record_property("header updates", "merge" if "X-One" in headers else "replace")
    converges(subject.check, requestheaders={"X-Three": "3"})


def test_several_regions_are_applied_or_reported(subject, record_property):
    result = subject.check(**HOST, probe_filters=["region:EU", "region:NA"])
    record_property("several regions", "not combined" if result.get("failed") else "combined")
    if result.get("failed"):
        assert "does not combine these regions" in result["msg"]
    else:
        assert result["check"]["probe_filters"] == ["region: EU", "region: NA"]
    assert len(subject.client.search([subject.label])) == 1


def test_a_future_window_is_moved_made_to_repeat_and_deleted(subject, record_property):
    times = {"from": at(DAY), "to": at(DAY + 600), "check_ids": [converges(subject.check, **HOST)["id"]]}
    [made] = converges(subject.window, **times)["windows"]
    moved = times | {"from": at(2 * DAY), "to": at(2 * DAY + 600)}
    [changed] = converges(subject.window, **moved, recurrence={"type": "week", "until": at(30 * DAY)})["windows"]
    record_property("a window's start can be changed in place", changed["id"] == made["id"])
    converges(subject.window, state="absent")
    assert not {made["id"], changed["id"]} & {window.id for window in maintenance.list_windows(subject.client)}


def test_a_window_starts_now_is_extended_and_is_ended(subject):
    """Pingdom cannot delete a window that has started, so this leaves one of a few seconds in the account's history."""
    covering = {"check_ids": [converges(subject.check, **HOST)["id"]]}
    [made] = converges(subject.window, to=at(600), **covering)["windows"]
    [extended] = converges(subject.window, to=at(1200), **covering)["windows"]
    assert (extended["id"], extended["from"]) == (made["id"], made["from"])
    converges(subject.window, state="absent")
    ends = [window.until for window in maintenance.list_windows(subject.client) if window.id == made["id"]]
    assert all(end < time.time() + 60 for end in ends)


def test_a_transaction_reads_back_with_its_password_is_listed_and_can_be_deleted(subject):
    login = {"fn": "basic_auth", "args": {"username": "probe", "password": "not-a-password"}}
    check_id = converges(subject.transaction, steps=[login, GO_TO], interval=1440, custom_message="Runbook")["id"]
    converges(subject.transaction, steps=[GO_TO, {"fn": "exists", "args": {"element": "h1"}}], custom_message="")
    converges(subject.window, **{"from": at(DAY), "to": at(DAY + 600), "transaction_ids": [check_id]})
    client = subject.client.for_type("transaction")
    assert [check.brief() for check in client.search([subject.label])] == [client.get(check_id).brief()]
    converges(subject.transaction, state="absent")
    assert client.get(check_id) is None
