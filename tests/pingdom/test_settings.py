"""What a spec says arrives in Pingdom, and only what differs is sent."""

import pytest

from tests.pingdom.support import FINALIZER, SHOP, checks, event, example, settled, tag_of
from tests.support.kube import eventually, secret

pytestmark = pytest.mark.usefixtures("operator")


def test_the_minimal_example_makes_one_check_with_upstreams_defaults(kube, pingdom):
    [manifest] = example("minimal")
    check_id = settled(kube, manifest)
    expected = {"id": check_id, "type": "http", "notifywhenbackup": False, "encryption": False, "paused": False}
    assert expected.items() <= pingdom.only_check().items()
    assert kube.get(manifest)["metadata"]["finalizers"] == [FINALIZER]
    [create] = pingdom.writes()
    assert create["body"]["tags"] == [tag_of(kube, "shop.example.com")]
    row = kube.kubectl("get", "checks", "--no-headers").stdout.split()
    assert row[:5] == ["shop.example.com", str(check_id), "shop.example.com", "up", "True"]


def test_every_field_of_the_full_example_arrives_and_then_stays_untouched(kube, pingdom):
    [manifest] = example("full")
    check_id = settled(kube, manifest)
    [create] = pingdom.writes()
    assert create["body"] == {
        "type": "http",
        "name": "Orders API readiness",
        "host": "api.example.com",
        "resolution": 1,
        "paused": False,
        "encryption": True,
        "port": 8443,
        "url": "/v2/ready?deep=1",
        "auth": "probe:placeholder-probe-password",
        "shouldcontain": '"ready":true',
        "postdata": "region=eu&depth=2",
        "requestheaders": ["Accept:application/json"],
        "requestheaders1": ["X-Probe-Origin:https://status.example.com:8443"],
        "sendnotificationwhendown": 3,
        "notifyagainevery": 10,
        "notifywhenbackup": True,
        "responsetime_threshold": 4000,
        "tags": ["env_prod", "team-orders", tag_of(kube, "orders-api")],
        "probe_filters": ["region: EU"],
        "userids": "1001,1002",
        "teamids": "2001",
        "integrationids": [3001],
    }
    pingdom.edit(check_id, automatic_tags=["nginx"], tags=create["body"]["tags"][::-1], userids=[1002, 1001])
    before = len(pingdom.requests())
    kube.reconcile(manifest)
    assert [(r["method"], r["path"]) for r in pingdom.requests()[before:]] == [("GET", f"/checks/{check_id}")]


def test_a_rename_sends_only_what_changed(kube, pingdom):
    check_id = settled(kube, checks())
    assert settled(kube, checks(hostname="store.example.com")) == check_id
    kube.patch(SHOP, {"spec": {"http": {"name": "Store"}}})
    assert kube.wait_ready(SHOP)["status"]["ID"] == check_id
    assert [put["body"] for put in pingdom.requests("PUT")] == [{"host": "store.example.com"}, {"name": "Store"}]
    eventually(lambda: event(kube, "Updated") == f"changed name of check {check_id}")


def test_removed_fields_are_cleared(kube, pingdom):
    [manifest] = example("full")
    manifest["metadata"]["name"] = "shop"
    manifest["spec"]["http"] |= {"paused": True, "custom_message": "See the runbook", "ssl_down_days_before": 14}
    settled(kube, manifest)
    settled(kube, checks())
    emptied = {"auth": "", "postdata": "", "shouldcontain": "", "custom_message": "", "requestheaders": {}}
    emptied |= {name: [] for name in ("userids", "teamids", "integrationids", "probe_filters")}
    reset = {"port": 80, "url": "/", "sendnotificationwhendown": 2, "responsetime_threshold": 30000, "paused": False}
    assert (
        emptied | reset | {"ssl_down_days_before": 0, "tags": [tag_of(kube)]}
    ).items() <= pingdom.only_check().items()
    writes = pingdom.writes()
    assert "optionalFields" not in kube.reconcile(SHOP)["status"]
    assert pingdom.writes() == writes


def test_match_strings_never_share_a_request(kube, pingdom):
    settled(kube, checks(shouldcontain="ok"))
    settled(kube, checks(shouldnotcontain="error"))
    assert [put["body"] for put in pingdom.requests("PUT")] == [{"shouldnotcontain": "error"}]
    assert pingdom.only_check()["shouldcontain"] == ""


def test_text_arrives_literally(kube, pingdom):
    texts = {"shouldcontain": "{{ 1 + 1 }}", "postdata": "a=1&b={% raw %} größe 監視 🛒", "custom_message": "[1, 2]"}
    headers = {"X-Jinja": "{{ lookup('env', 'HOME') }}", "X-Yes": "yes", "X-Octal": "010"}
    settled(kube, checks(requestheaders=headers, **texts))
    assert (texts | {"requestheaders": headers}).items() <= pingdom.only_check().items()


def test_all_nine_types(kube, pingdom):
    own = {
        "http": {"encryption": True, "ssl_down_days_before": 21},
        "httpcustom": {"url": "/state.xml", "additionalurls": "b.example.com", "verify_certificate": False},
        "tcp": {"port": 5432, "stringtosend": "hello", "stringtoexpect": "ready"},
        "udp": {"port": 53, "stringtosend": "ping", "stringtoexpect": "pong"},
        "ping": {"ipv6": True},
        "dns": {"nameserver": "ns.example.com", "expectedip": "192.0.2.7"},
        "smtp": {"encryption": True, "port": 587, "stringtoexpect": "220"},
        "pop3": {"stringtoexpect": "+OK"},
        "imap": {"port": 993},
    }
    for kind, fields in own.items():
        kube.apply(checks(kind, kind, **fields))
    for kind, fields in own.items():
        status = kube.wait_ready(f"Checks/{kind}")["status"]
        assert (fields | {"type": status["type"]}).items() <= pingdom.checks()[status["ID"]].items()
        assert status["type"] == kind
    assert [write["method"] for write in pingdom.writes()] == ["POST"] * 9


def test_a_change_of_type_is_refused_and_the_history_kept(kube, pingdom):
    check_id = settled(kube, checks())
    kube.apply(checks(kind="ping"))
    assert "cannot change it to ping" in kube.wait_unready(SHOP, "TypeChanged")
    assert (pingdom.only_check()["id"], len(pingdom.writes())) == (check_id, 1)


def test_bad_specs_name_their_field_and_hold_up_nobody(kube, pingdom):
    refused = kube.kubectl("apply", "-f", "-", stdin=str(checks(resolution=7)).replace("'", '"'), check=False)
    assert "spec.http.resolution: Unsupported value: 7" in refused.stderr
    bad = {
        "spec.http is missing": checks("empty", spec={"http": None}),
        "spec.http.shouldcontain and shouldnotcontain": checks("both", shouldcontain="a", shouldnotcontain="b"),
        "spec.http.tags has 'two words'": checks("space", tags="one,two words"),
    }
    for manifest in bad.values():
        kube.apply(manifest)
    check_id = settled(kube, checks())
    for complaint, manifest in bad.items():
        assert complaint in kube.wait_unready(manifest, "InvalidSpec")
    assert list(pingdom.checks()) == [check_id]


def test_recipients_by_name_cost_nothing_once_known(kube, pingdom):
    kube.apply(checks(contacts=["Grace Hopper"], userids=[1001], teams=["Oncall"]))
    assert "no team named 'Oncall'" in kube.wait_unready(SHOP, "UnknownRecipient")
    check_id = settled(kube, checks(contacts=["Grace Hopper"], userids=[1001], teams=["On-call"]))
    assert {"userids": [1001, 1002], "teamids": [2001]}.items() <= pingdom.only_check().items()
    before = len(pingdom.requests())
    kube.reconcile(SHOP)
    assert [request["path"] for request in pingdom.requests()[before:]] == [f"/checks/{check_id}"]

    pingdom.configure(teams={"2009": "On-call"})
    kube.reconcile(SHOP)
    assert pingdom.only_check()["teamids"] == [2009]


def test_a_setting_that_pingdom_drops_is_named_and_not_sent_in_a_loop(kube, pingdom, operator):
    settled(kube, checks())
    kube.apply(checks(teamids=[2001, 404]))
    assert "did not apply teamids" in kube.wait_unready(SHOP, "NotApplied")
    operator.settle()
    assert len(pingdom.requests("PUT")) == 1


def test_the_check_follows_its_ingress_and_secret(kube, pingdom):
    credentials, ingress, manifest = example("ingress")
    kube.apply(manifest)
    assert "spec.http.passwordSecretRef" in kube.wait_unready(manifest, "SecretMissing")
    kube.apply(credentials)
    assert "spec.http.ingressRef" in kube.wait_unready(manifest, "IngressMissing")
    kube.apply(ingress)
    assert kube.wait_ready(manifest)["status"]["hostname"] == "admin.example.com"
    assert pingdom.only_check()["requestheaders"] == {"X-Api-Key": "placeholder-probe-key"}

    kube.patch(ingress, [{"op": "replace", "path": "/spec/rules/0/host", "value": "console.example.com"}])
    kube.wait(manifest, lambda obj: obj["status"]["hostname"] == "console.example.com")
    kube.apply(secret("admin-probe", {"password": "rotated\n", "api-key": "placeholder-probe-key"}))
    eventually(lambda: "username/password" in event(kube, "Updated", manifest))
    assert {"auth": "probe:rotated", "host": "console.example.com"}.items() <= pingdom.only_check().items()
