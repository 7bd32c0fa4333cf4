"""`watchbill import checks` prints resources whose adoption changes nothing."""

import re

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import tags
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client import Client
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.wire import Check
from tests.pingdom.support import GO_TO, SHOP, checks, event, settled, tag_of
from watchbill import cli
from watchbill.importing.checks_manifests import resource_names


def run_import(account, *arguments, token=None):
    environment = {"PINGDOM_BASE_URL": account.base_url, "PINGDOM_API_TOKEN_FILE": None}
    environment["PINGDOM_API_TOKEN"] = account.token if token is None else token
    return CliRunner().invoke(cli.watchbill, ["import", "checks", *arguments], env=environment)


def resources(done):
    return {each["metadata"]["name"]: each["spec"] for each in yaml.safe_load_all(done.stdout) if "spec" in each}


def test_applying_the_output_changes_nothing_but_the_owner_tags(kube, pingdom, operator):
    pingdom.configure(contacts={"1001": "Ada", "1002": "Sam", "1003": "Sam"})
    http = {"encryption": True, "url": "/health?a=b", "auth": "probe:pass:word", "shouldcontain": "{{ yes }} größe"}
    http |= {"requestheaders": ["Authorization:Bearer hidden"], "requestheaders1": ["X-Mode:010"]}
    alerting = {"userids": "1001,1002", "teamids": "2001", "integrationids": [3001], "custom_message": "no"}
    pingdom.add(**http, **alerting, postdata="password=hidden", tags=["b", "a"], probe_filters=["region: EU"])
    pingdom.add(port=443, paused=True, ipv6=True, verify_certificate=False, notifywhenbackup=False, resolution=60)
    pingdom.add(name="監視", type="smtp", encryption=True, auth="probe:hidden")
    pingdom.add(name="Café / DNS", type="dns", nameserver="ns.example.com", expectedip="192.0.2.7")
    pingdom.add(name="010", type="ping", host="2001:db8::1")
    fill = {"fn": "fill", "args": {"input": "#p", "value": "hidden"}}
    pingdom.add_transaction(steps=[GO_TO, fill], active=False, send_notification_when_down=0, team_ids=[2002])
    before = pingdom.checks() | pingdom.transactions()

    done = run_import(pingdom, "--token-secret", "pingdom")
    assert (done.exit_code, pingdom.writes()) == (0, []), done.output
    specs = resources(done)
    assert not [word for word in ("hidden", "pass:word") if word in str(specs)]
    assert {spec["deletionPolicy"] for spec in specs.values()} == {"Orphan"}
    first = specs[f"shop-{min(before)}"]["http"]
    assert (first["contacts"], first["userids"], first["teams"]) == (["Ada"], [1002], ["On-call"])

    kube.kubectl("apply", "-f", "-", stdin=done.stdout)
    for name, spec in specs.items():
        check_id = kube.wait_ready(f"Checks/{name}")["status"]["ID"]
        assert check_id == spec["adoptCheckID"]
        old, new = before.pop(check_id), (pingdom.checks() | pingdom.transactions())[check_id]
        assert sorted(new["tags"]) == sorted([*old["tags"], tag_of(kube, name)])
        assert {key for key in new if new[key] != old[key]} <= {"tags", "modified_at"}
        assert event(kube, "Adopted", f"Checks/{name}").endswith("changes none of its settings")
    assert before == {}
    assert [list(write["body"]) for write in pingdom.writes()] == [["tags"]] * 6

    again = run_import(pingdom)
    assert (again.exit_code, again.stdout, "6 already managed" in again.stderr) == (0, "", True)


def test_an_adoption_by_hand_warns_of_what_it_changes(kube, pingdom, operator):
    check_id = pingdom.add(encryption=True, url="/health?key=hidden", teamids="2001", notifywhenbackup=False)
    settled(kube, checks(spec={"adoptCheckID": check_id}))
    changes = "encryption from true to false, port from 443 to 80, teamids from [2001] to [], url"
    assert event(kube, "Adopted") == f"took over check {check_id}: the spec changes {changes}"
    assert [each["type"] for each in kube.events(SHOP) if each["reason"] == "Adopted"] == ["Warning"]


def test_a_tag_chooses_checks_from_every_page_and_names_do_not_depend_on_it(account, monkeypatch):
    monkeypatch.setattr(Client, "large_page", 2)
    ids = [account.add(tags=[tag]) for tag in ("web", "db", "db", "web", "db")]
    account.add(tags=["web", tags.owner_tag("cluster", "shop", "managed")])
    orphan = account.add(name="Left", tags=["web", tags.orphaned(tags.owner_tag("cluster", "shop", "left"))])
    specs = resources(run_import(account, "--tag", "web"))
    expected = {f"shop-{ids[0]}": ids[0], f"shop-{ids[3]}": ids[3], "left": orphan}
    assert {name: spec["adoptCheckID"] for name, spec in specs.items()} == expected
    assert specs["left"]["http"]["tags"] == "web"


@pytest.mark.slow
def test_it_waits_for_the_rate_limit_and_repeats_a_failed_read(account):
    account.add(), account.add()
    account.configure(short={"requests": 4, "seconds": 1})
    account.disturb({"path": "/alerting/teams", "status": 502})
    done = run_import(account)
    assert (done.exit_code, len(resources(done))) == (0, 2), done.output

    account.disturb({"path": "/checks", "status": 429, "headers": {"retry-after": "1"}})
    account.configure(short={"requests": 100, "seconds": 1})
    assert "for Pingdom's rate limit" in run_import(account).stderr

    account.configure(long={"requests": 1, "seconds": 86400})
    asked, done = len(account.requests()), run_import(account)
    assert (done.exit_code, "rate limit" in done.stderr, len(account.requests())) == (2, True, asked + 1)


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ({"tags": ["two words"]}, "spec.http.tags has 'two words'"),
        ({"sendnotificationwhendown": 0}, "would change its sendnotificationwhendown"),
        ({"auth": "probe:ends in a line break\n"}, "would change its username/password"),
    ],
)
def test_a_check_that_no_resource_describes_exactly_is_skipped_with_the_cause(account, stored, cause):
    odd, _ = account.add(name="Odd"), account.add()
    account.edit(odd, **stored)
    account.edit_transaction(account.add_transaction(), type="recording")
    done = run_import(account)
    assert (done.exit_code, list(resources(done))) == (1, ["shop"])
    assert all(words in done.stderr for words in (f"Skipped check {odd} (Odd)", cause, "recorder"))


def test_an_account_without_transactions_is_imported_and_one_without_a_token_is_not(account):
    account.add()
    account.disturb({"path": "/tms/check", "status": 403})
    done = run_import(account)
    assert (done.exit_code, list(resources(done)), "are left out" in done.stderr) == (0, ["shop"], True)
    assert "set PINGDOM_API_TOKEN" in run_import(account, token="").stderr


@given(st.lists(st.text() | st.sampled_from(["a", "A", "a-1", "a-2", "check-1", "", "x" * 70, "x" * 62 + " y"])))
def test_names_are_distinct_dns_labels(titles):
    names = resource_names([Check(number, "http", settings={"name": title}) for number, title in enumerate(titles)])
    assert len(set(names)) == len(titles)
    assert all(re.fullmatch("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", name) for name in names)


def test_a_check_that_reads_as_paused_inside_a_window_is_not_imported_as_paused(account):
    inside, later = account.add(name="inside"), account.add(name="later", paused=True)
    account.add_window("Now", inside, start=0)
    account.add_window("Later", later)
    account.edit(inside, status="paused")
    specs = resources(run_import(account))
    assert {name: spec["http"].get("paused") for name, spec in specs.items()} == {"inside": None, "later": True}
