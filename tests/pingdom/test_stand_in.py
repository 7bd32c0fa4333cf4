"""The stand-in is as awkward as the API that it stands for, or the other tests would prove little."""

import pytest
import requests

from tests.pingdom.support import Pingdom

SHOP = {"type": "http", "name": "Shop", "host": "shop.example.com"}


def complaint(reply):
    return reply.status_code, reply.json()["error"]["errormessage"]


def test_a_check_reads_back_in_another_shape(account):
    written = {"auth": "probe:a:b", "paused": True, "teamids": "2001,9", "probe_filters": ["region:EU"]}
    written |= {"requestheaders": ["A:1"], "requestheaders1": ["B:x:y"], "tags": ["one"]}
    made = account.api("POST", "/checks", json=SHOP | written).json()["check"]
    assert set(made) == {"id", "name"}
    check = account.api("GET", f"/checks/{made['id']}?include_teams=true").json()["check"]
    http = check["type"]["http"]
    assert (check["hostname"], check["status"]) == ("shop.example.com", "paused")
    assert (check["teams"], check["probe_filters"]) == ([{"id": 2001, "name": "On-call"}], ["region: EU"])
    assert (http["username"], http["password"], http["url"]) == ("probe", "a:b", "/")
    assert http["requestheaders"].pop("User-Agent").startswith("Pingdom.com_bot")
    assert http["requestheaders"] == {"A": "1", "B": "x:y"}
    assert not {"paused", "host", "userids", "teamids"} & set(check)
    assert "teams" not in account.api("GET", f"/checks/{made['id']}").json()["check"]


@pytest.mark.parametrize(
    "bad",
    [
        {"resolution": 7},
        {"host": "https://shop.example.com"},
        {"tags": ["two words"]},
        {"tags": "a,b"},
        {"userids": [1001]},
        {"postdata": ""},
        {"nameserver": "ns.example.com"},
        {"sendnotificationwhendown": 0},
        {"shouldcontain": "a", "shouldnotcontain": "b"},
        {"requestheaders": ["A:1", "B:2"]},
        {"verify_certificate": False, "ssl_down_days_before": 28},
        {"type": "tcp"},
    ],
)
def test_bad_parameters_are_refused(account, bad):
    assert account.api("POST", "/checks", json=SHOP | bad).status_code == 400
    assert account.checks() == {}


def test_form_style_and_basic_authentication_work_too(account):
    form = SHOP | {"encryption": "true", "tags": "a,b", "requestheader0": "A:1"}
    assert account.api("POST", "/checks?resolution=15", data=form, auth=(account.token, "")).ok
    stored = {"resolution": 15, "port": 443, "tags": ["a", "b"], "requestheaders": {"A": "1"}}
    assert stored.items() <= account.only_check().items()


def test_accounts_are_apart_and_a_missing_check_is_forbidden(account):
    path = f"/checks/{account.add()}"
    assert complaint(Pingdom(account.base_url).api("GET", path)) == (403, "Invalid check identifier")
    assert Pingdom(account.base_url, f"{account.token}.second").api("GET", path).ok
    assert Pingdom(account.base_url, "unknown").api("GET", path).status_code == 401


def test_a_write_without_an_id_changes_every_check(account):
    account.add(), account.add()
    assert account.api("PUT", "/checks", json={"paused": True}).ok
    assert [check["paused"] for check in account.checks().values()] == [True, True]


def test_lists_are_paged_and_match_any_tag(account):
    ids = [account.add(tags=[tag]) for tag in "abc"]
    pages = [account.api("GET", f"/checks?tags=a,c&limit=1&offset={offset}").json()["checks"] for offset in range(3)]
    assert [[check["id"] for check in page] for page in pages] == [[ids[2]], [ids[0]], []]


def test_the_rate_limit_counts_down_and_then_refuses(account):
    account.configure(short={"requests": 1, "seconds": 3600})
    assert account.api("GET", "/credits").headers["Req-Limit-Short"].startswith("Remaining: 0 Time until reset: 3")
    assert account.api("GET", "/credits").status_code == 429


def test_a_reply_can_be_lost_after_the_write(account):
    account.disturb({"method": "POST", "applied": True})
    with pytest.raises(requests.ConnectionError):
        account.api("POST", "/checks", json=SHOP)
    assert account.api("GET", "/checks").json()["counts"]["total"] == 1
