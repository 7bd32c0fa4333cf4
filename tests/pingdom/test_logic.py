"""The decisions that need neither a cluster nor a server."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import fields, spec, tags
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import access, rate_limit, wire
from tests.pingdom.support import checks
from watchbill.sandbox.pingdom.account import Account

OWN = "http://127.0.0.1:1/api/3.1"
ALLOWED = ["", " https://eu.example.com/api/3.1/"]


def rendered(kind="http", **written):
    return spec.render(checks(kind=kind, **written)["spec"], "shop", [], reader=None)


def test_the_default_root_is_pingdoms(monkeypatch):
    monkeypatch.delenv("PINGDOM_BASE_URL", raising=False)
    assert access.own_root() == "https://api.pingdom.com/api/3.1"


@pytest.mark.parametrize(
    ("requested", "root"),
    [
        (None, OWN),
        ("", OWN),
        ("https://api.pingdom.com/api/2.1", OWN),
        ("https://api.pingdom.com/api/3.1/", OWN),
        ("https://eu.example.com/api/2.1", "https://eu.example.com/api/3.1"),
    ],
)
def test_roots_that_may_be_used(requested, root):
    assert access.root_for(requested, OWN, ALLOWED) == root


@pytest.mark.parametrize(
    "requested",
    [
        "https://eu.example.com.example.org/api/3.1",
        "https://eu.example.com/api/3.1/x",
        "http://eu.example.com/api/3.1",
        "/",
    ],
)
def test_a_root_that_only_resembles_an_allowed_one_is_refused(requested):
    with pytest.raises(ReconcileError, match="is not allowed"):
        access.root_for(requested, OWN, ALLOWED)


@pytest.mark.parametrize("token", ["", "two\nlines", "größe"])
def test_a_malformed_token_is_refused(token):
    with pytest.raises(
        ReconcileError, match=r"^the Secret does not hold an API 3.1 token, which is one word of ASCII$"
    ):
        access.checked_token(token, "the Secret")


@given(st.lists(st.tuples(st.text(), st.text(), st.text()), unique=True))
def test_owner_tags_are_distinct_and_fit_pingdom(owners):
    made = [tags.owner_tag(*owner) for owner in owners]
    assert len(set(made)) == len(made)
    assert all(re.fullmatch("[a-z0-9_-]{1,64}", tags.orphaned(tag)) for tag in made)


def test_the_owner_tag_never_changes():
    assert tags.owner_tag("cluster", "shop", "storefront") == "watchbill-9704e628edc9-5ff72b4fbb8e4d918e2c"


@pytest.mark.parametrize(
    ("status", "headers", "last", "pause"),
    [
        (200, {"req-limit-short": "Remaining: 394 Time until reset: 3589"}, 0, 0),
        (200, {"req-limit-short": "Remaining: 0 Time until reset: 3589"}, 0, 3589),
        (
            429,
            {
                "req-limit-short": "Remaining: 5 Time until reset: 9",
                "req-limit-long": "Remaining: 0 Time until reset: 70",
            },
            0,
            70,
        ),
        (429, {"retry-after": "42"}, 0, 42),
        (429, {"req-limit-short": "nonsense"}, 0, 5),
        (429, {}, 5, 10),
        (429, {}, 250, 300),
    ],
)
def test_how_long_a_reply_asks_to_wait(status, headers, last, pause):
    assert rate_limit.pause_after(status, headers, last) == pause


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ({"spec": {"http": {}}}, "spec.http.name is required"),
        ({"hostname": ""}, "spec.http.hostname is required"),
        ({"resolution": None}, "spec.http.resolution is required"),
        ({"resolution": 0}, "spec.http.resolution is 0"),
        ({"hostname": "https://shop.example.com"}, "spec.http.hostname must be a bare name"),
        ({"ingressRef": {"name": "shop"}}, "spec.http.hostname and ingressRef exclude each other"),
        ({"url": "https://shop.example.com/up"}, "spec.http.url must be a path"),
        ({"port": 70000}, "spec.http.port is 70000"),
        ({"tags": "ada@example.com"}, "spec.http.tags has 'ada@example.com'"),
        ({"tags": "Watchbill-mine"}, "are reserved"),
        ({"probe_filters": "region:Mars"}, "spec.http.probe_filters has 'region: Mars'"),
        ({"requestheaders": {"A: b": "c"}}, "spec.http.requestheaders has a name"),
        ({"verify_certificate": False, "ssl_down_days_before": 28}, "ssl_down_days_before needs verify_certificate"),
        ({"passwordSecretRef": {"name": "a", "key": "b"}}, "spec.http.username is required"),
        ({"kind": "udp", "port": 53}, "spec.udp.stringtosend is required; spec.udp.stringtoexpect is required"),
        ({"spec": {"ping": {}}}, "spec.http and spec.ping exclude each other"),
    ],
)
def test_a_bad_spec_names_its_field(written, complaint):
    with pytest.raises(ReconcileError, match=re.escape(complaint)):
        rendered(**written)


def test_zero_and_empty_mean_omitted_as_they_did_upstream():
    zeros = {"port": 0, "sendnotificationwhendown": 0, "responsetime_threshold": 0, "url": "", "tags": ""}
    assert rendered(username="", password="unused", probe_filters="", **zeros) == rendered()


@pytest.mark.parametrize(
    ("hosts", "rule", "host"),
    [
        (["*.example.com", None, "a.example.com", "b.example.com"], None, "a.example.com"),
        (["a.example.com", "b.example.com"], 1, "b.example.com"),
        (["a.example.com"], 1, None),
        (["*.example.com"], None, None),
        ([None], None, "192.0.2.1"),
    ],
)
def test_the_host_of_an_ingress(hosts, rule, host):
    balanced = {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}
    assert spec.host_of({"spec": {"rules": [{"host": name} for name in hosts]}, "status": balanced}, rule) == host


def test_a_reply_may_lack_any_attribute():
    check = wire.read({"id": 1, "type": {"http": None}, "tags": None, "userids": None})
    assert (check.type, check.state, check.settings["url"], check.tags) == ("http", "unknown", "/", [])


words = st.text(st.characters(exclude_categories=["C", "Z"]), max_size=6)
http_specs = st.fixed_dictionaries(
    {},
    optional={
        "hostname": st.sampled_from(["a.example.com", "192.0.2.1", "2001:db8::1"]),
        "url": st.sampled_from(["", "/", "up", "/a?b=c"]),
        "port": st.sampled_from([0, 80, 8443]),
        "tags": st.sampled_from(["", "a", "b, a,,"]),
        "probe_filters": st.sampled_from(["", "region:EU", "region: NA,region:EU"]),
        "userids": st.lists(st.sampled_from([1001, 1002])),
        "teamids": st.lists(st.sampled_from([2001, 2002])),
        "requestheaders": st.dictionaries(st.sampled_from(["A", "B", "User-Agent"]), words),
        "ssl_down_days_before": st.sampled_from([0, 14]),
    }
    | dict.fromkeys(("paused", "ipv6", "encryption", "notifywhenbackup", "verify_certificate"), st.booleans())
    | dict.fromkeys(("username", "password", "postdata", "custom_message", "shouldcontain", "shouldnotcontain"), words),
).map(lambda written: {"name": "Shop", "hostname": "shop.example.com", "resolution": 5} | written)
valid_specs = http_specs.filter(
    lambda written: not list(fields.complaints("http", spec.settings_of("http", written, [])))
)


@given(st.lists(valid_specs, min_size=2, max_size=4))
def test_any_chain_of_edits_ends_as_a_fresh_create_would(chain):
    account = Account()

    def created(written):
        return account.create(wire.for_create("http", spec.settings_of("http", written, [])))["check"]["id"]

    def live(check_id):
        return wire.read(account.detail(check_id, {"include_teams": "true"})["check"]).settings

    check_id = created(chain[0])
    for written in chain:
        wanted = spec.settings_of("http", written, list(spec.OPTIONAL))
        for _ in range(2):
            account.update(check_id, wire.parameters(wire.next_update(wire.differences(wanted, live(check_id)))))
        assert wire.differences(wanted, live(check_id)) == {}
    assert live(check_id) == live(created(chain[-1]))
