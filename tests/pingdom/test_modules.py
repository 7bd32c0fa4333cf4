"""pingdom_check and pingdom_check_info in a playbook of one's own."""

import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import tags
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import client
from tests.pingdom.support import GO_TO, at
from tests.support.playbooks import call_module, run_tasks

SHOP = {"name": "Shop", "hostname": "shop.example.com"}


@pytest.fixture
def check(account):
    return lambda **options: call_module("pingdom_check", api_token=account.token, base_url=account.base_url, **options)


@pytest.fixture
def info(account):
    return lambda **options: call_module(
        "pingdom_check_info", api_token=account.token, base_url=account.base_url, **options
    )


def test_a_check_is_created_changed_and_deleted_once_each(account, check):
    for options in (SHOP, SHOP | {"resolution": 15, "teams": ["On-call"]}, {"name": "Shop", "state": "absent"}):
        assert [check(**options)["changed"] for _ in range(2)] == [True, False]
    assert [write["method"] for write in account.writes()] == ["POST", "PUT", "DELETE"]


def test_omitted_options_are_kept_and_empty_ones_cleared(account, check):
    check_id = account.add(tags=["a"], postdata="x=1", resolution=30, userids="1001")
    assert check(id=check_id, postdata="", contacts=[], teamids=[2001])["check"]["teamids"] == [2001]
    expected = {"tags": ["a"], "postdata": "", "resolution": 30, "userids": [], "teamids": [2001]}
    assert expected.items() <= account.only_check().items()


def test_an_identity_tag_lets_the_name_change(account, check):
    check_id = check(identity_tag="shop", **SHOP)["id"]
    assert check(identity_tag="shop", name="Store", tags=["web"])["id"] == check_id
    assert {"name": "Store", "tags": ["shop", "web"]}.items() <= account.only_check().items()


def test_check_mode_shows_a_masked_diff_and_writes_nothing(account, check):
    account.add(auth="probe:old-password")
    secrets = {"username": "probe", "password": "new-password", "requestheaders": {"X-Probe": "new-header"}}
    asked = (SHOP | secrets | {"resolution": 1}, SHOP | secrets | {"name": "New"}, SHOP | {"state": "absent"})
    results = [check(check_mode=True, diff_mode=True, **options) for options in asked]
    assert all(result["changed"] and result["diff"] for result in results)
    assert [results[0]["diff"][0][side]["resolution"] for side in ("before", "after")] == [5, 1]
    assert not [value for value in ("old-password", "new-password", "new-header") if value in json.dumps(results)]
    assert account.writes() == []


def test_an_ambiguous_name_changes_nothing(account, check):
    ids = account.add(), account.add()
    assert f"{ids[0]}, {ids[1]} all have that name" in check(name="Shop", state="absent")["msg"]
    assert account.writes() == []


def test_a_resources_check_is_changed_only_by_id_and_keeps_its_owner_tag(account, check):
    tag = tags.owner_tag("cluster", "namespace", "shop")
    check_id = account.add(tags=[tag])
    assert check(name="Shop", paused=True)["reason"] == "NotOwned"
    assert check(id=check_id, tags=["web"])["check"]["tags"] == [tag, "web"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({}, "one of id, identity_tag and name is required"),
        ({"name": "Shop"}, "hostname is required"),
        ({"id": 1}, "the account has no check 1"),
        (SHOP | {"type": "ping", "port": 80}, "port is not a setting of ping checks"),
        (SHOP | {"password": "lonely"}, "username and password go together"),
        (SHOP | {"identity_tag": "watchbill-mine"}, "are reserved"),
        (SHOP | {"requestheaders": {"X-Count": 1}}, "requestheaders.X-Count must be one line of text"),
    ],
)
def test_bad_options_are_named(account, check, options, complaint):
    result = check(**options)
    assert result["failed"]
    assert complaint in result["msg"]
    assert account.writes() == []


def test_a_list_that_ignores_its_filter_deletes_nothing(account, check):
    bystander = account.add(tags=["other"])
    account.disturb({"path": "/checks", "status": 200, "body": {"checks": [{"id": bystander}]}})
    assert not check(identity_tag="shop", state="absent")["changed"]


@pytest.mark.parametrize("body", ["<html>Not Found</html>", {"message": "no route"}])
def test_a_gateways_404_is_no_missing_check(account, check, body):
    account.disturb({"status": 404, "body": body})
    assert check(id=account.add(), state="absent")["reason"] == "PingdomUnavailable"


def test_the_last_request_of_an_allowance_closes_the_gate(account, info):
    account.configure(long={"requests": 1, "seconds": 600})
    assert info()["checks"] == []
    assert info()["reason"] == "RateLimited"
    assert len(account.requests()) == 1


def test_info_reads_every_page_and_filters(account, info):
    ids = [account.add(name=f"Shop {number}", tags=[f"shard-{number % 2}"]) for number in range(client.PAGE + 1)]
    assert [found["id"] for found in info()["checks"]] == ids
    assert [found["id"] for found in info(tags=["shard-1"])["checks"]] == ids[1::2]
    assert [(found["id"], found["url"]) for found in info(name="Shop 3", details=True)["checks"]] == [(ids[3], "/")]
    assert info(id=1)["checks"] == []


def test_info_masks_what_a_probe_sends(account, info):
    [found] = info(id=account.add(auth="probe:password", requestheaders=["X-Probe:value"], postdata="a=1"))["checks"]
    assert (found["auth"], found["requestheaders"]["X-Probe"], found["postdata"]) == ("***", "***", "***")


def test_both_work_in_a_playbook_with_the_token_in_the_environment(account, sandbox, tmp_path):
    tasks = [
        {"watchbill.operator.pingdom_check": SHOP | {"username": "probe", "password": "probe-password"}},
        {"watchbill.operator.pingdom_check_info": {"name": "Shop", "details": True}, "register": "found"},
        {"ansible.builtin.assert": {"that": "found.checks[0].state == 'up'"}},
    ]
    environment = {"PINGDOM_BASE_URL": account.base_url, "PINGDOM_API_TOKEN": account.token}
    done = run_tasks(sandbox, tmp_path, tasks, "-vvv", "--diff", env=environment)
    assert done.returncode == 0, done.stdout
    assert account.only_check()["auth"] == "probe:probe-password"
    assert "probe-password" not in done.stdout
    assert account.token not in done.stdout


@pytest.fixture
def module(account):
    return lambda name, /, **options: call_module(name, api_token=account.token, base_url=account.base_url, **options)


@pytest.mark.parametrize("updates", ["replace", "merge"])
def test_a_header_is_removed_whether_an_update_replaces_headers_or_merges_them(account, check, updates):
    account.configure(header_updates=updates)
    check(**SHOP, requestheaders={"A": "1", "B": "2", "User-Agent": "mine"})
    assert [check(**SHOP, requestheaders={"B": "3"})["changed"] for _ in range(2)] == [True, False]
    assert account.only_check()["requestheaders"] == {"B": "3"}
    assert len(account.requests("PUT")) == {"replace": 1, "merge": 3}[updates]


@pytest.mark.parametrize("answer", ["refuse", "keep-first"])
def test_regions_that_pingdom_does_not_combine_are_named_and_hold_up_no_other_setting(account, check, answer):
    account.configure(several_regions=answer)
    for resolution in (1, 15):
        result = check(**SHOP, resolution=resolution, probe_filters=["region:EU", "region:NA"])
        assert (result["reason"], "name only one" in result["msg"]) == ("NotApplied", True)
        assert account.only_check()["resolution"] == resolution
    assert check(**SHOP, probe_filters=["region:NA"])["check"]["probe_filters"] == ["region: NA"]


LOGIN = {"name": "Login", "steps": [GO_TO, {"fn": "fill", "args": {"input": "#p", "value": "new-password"}}]}


def test_a_transaction_is_previewed_created_changed_and_deleted_once_each(account, module, info):
    for options in (LOGIN, {"name": "Login", "paused": True, "teams": ["On-call"]}, LOGIN | {"state": "absent"}):
        writes = account.writes()
        preview = module("pingdom_transaction", check_mode=True, diff_mode=True, **options)
        assert (preview["changed"], bool(preview["diff"]), account.writes()) == (True, True, writes)
        results = [module("pingdom_transaction", **options) for _ in range(2)]
        assert [result["changed"] for result in results] == [True, False]
        assert "new-password" not in json.dumps([preview, results, info(transactions=True, details=True)])
    assert [write["method"] for write in account.writes()] == ["POST", "PUT", "DELETE"]
    assert account.requests("PUT")[0]["body"] == {"active": False, "team_ids": [2001]}


@pytest.mark.parametrize("status", [400, 403])
def test_an_unclear_refusal_means_a_missing_transaction_only_if_the_list_agrees(account, module, status):
    check_id = account.add_transaction()
    account.disturb({"path": r"/tms/check/\d+", "status": status, "times": None})
    assert module("pingdom_transaction", id=check_id, state="absent")["failed"]
    assert module("pingdom_transaction", id=check_id + 1, state="absent") == {"changed": False, "outcome": "ok"}


def test_a_window_is_previewed_created_changed_and_removed_once_each(account, module):
    daily = {"description": "Backup", "from": at(-600), "to": at(600), "check_ids": [account.add()]}
    daily["recurrence"] = {"type": "day", "until": at(10 * 86400)}
    steps = [
        (daily, 2),
        (daily | {"transaction_ids": [account.add_transaction()]}, 2),
        (daily | {"state": "absent"}, 0),
    ]
    for options, count in steps:
        writes = account.writes()
        preview = module("pingdom_maintenance", check_mode=True, diff_mode=True, **options)
        assert (preview["changed"], len(preview["diff"]), account.writes()) == (True, 2, writes)
        results = [module("pingdom_maintenance", **options) for _ in range(2)]
        assert [(result["changed"], len(result["windows"])) for result in results] == [(True, count), (False, count)]
    assert [write["method"] for write in account.writes()] == ["POST", "POST", "PUT", "PUT", "PUT", "DELETE"]


@pytest.mark.parametrize(("repeats", "count"), [("date", 1), ("weekday", 24), ("untold", 24)])
def test_a_monthly_window_is_one_series_only_if_pingdom_keeps_to_its_date(account, module, repeats, count):
    account.configure(monthly_repeats=repeats)
    account.disturb(*[{"path": "/maintenance.occurrences", "status": 404, "times": None}] * (repeats == "untold"))
    options = {"description": "Books", "from": "2075-01-09T02:00:00Z", "to": "2075-01-09T03:00:00Z"}
    options |= {"check_ids": [account.add()], "recurrence": {"type": "month", "until": "2085-01-01T00:00:00Z"}}
    results = [module("pingdom_maintenance", **options) for _ in range(2)]
    assert [(result["changed"], len(result["windows"])) for result in results] == [(True, count), (False, count)]
    assert {each["from"][7:] for each in results[0]["windows"]} == {"-09T02:00:00Z"}
    assert module("pingdom_maintenance", **options, state="absent")["changed"] and account.windows() == {}


def test_a_check_is_resumed_inside_a_window_although_it_still_reads_as_paused(account, module):
    check_id = account.add(paused=True)
    account.add_window("Backup", check_id, start=0)
    account.edit(check_id, status="paused")
    assert module("pingdom_check", id=check_id, paused=False)["outcome"] == "ok"
    assert account.only_check()["paused"] is False


def test_a_window_that_may_be_someone_elses_is_not_touched(account, module):
    check_id = account.add()
    twins = [account.add_window("Backup", check_id) for _ in range(2)]
    owned = account.add_window(f"Backup [{tags.owner_tag('cluster', 'namespace', 'shop')}]", check_id)
    assert module("pingdom_maintenance", description="Backup", state="absent")["reason"] == "Ambiguous"
    assert module("pingdom_maintenance", id=owned, state="absent")["reason"] == "NotOwned"
    assert module("pingdom_maintenance", id=twins[0], state="absent")["changed"]
    assert set(account.windows()) == {twins[1], owned}


def test_a_window_in_the_past_is_no_error_and_one_for_an_unknown_check_is(account, module):
    options = {"description": "Backup", "check_ids": [1]}
    assert module("pingdom_maintenance", to=at(-60), **options) == {"changed": False, "outcome": "ok", "windows": []}
    assert module("pingdom_maintenance", to=at(600), **options)["reason"] == "NotApplied"


def test_windows_and_transactions_work_in_a_playbook(account, sandbox, tmp_path):
    covering = {"description": "Release", "to": at(1800), "transaction_ids": ["{{ made.id }}"]}
    tasks = [
        {"watchbill.operator.pingdom_transaction": LOGIN, "register": "made"},
        {"watchbill.operator.pingdom_maintenance": covering},
    ]
    environment = {"PINGDOM_BASE_URL": account.base_url, "PINGDOM_API_TOKEN": account.token}
    done = run_tasks(sandbox, tmp_path, tasks, "--diff", "-v", env=environment)
    assert done.returncode == 0, done.stdout
    assert [each["tmsids"] for each in account.open_windows()] == [list(account.transactions())]
    assert "new-password" not in done.stdout
