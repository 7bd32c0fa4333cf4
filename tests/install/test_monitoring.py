"""The alerts and the dashboard's queries, run by promtool."""

import json
import re
import shutil
import subprocess

import pytest
import yaml

from tests.install.support import ROOT
from tests.object_template.fleets import fleet, team, wait_members
from tests.pingdom.support import checks
from tests.support.fleet import pingdom_account
from tests.support.kube import config_map, eventually
from tests.support.templates import object_template
from watchbill.runtime.resource_metrics import samples_of

needs_promtool = pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool, of Debian's prometheus")


def series(metric, values, **labels):
    labels = {"job": "watchbill-metrics", "namespace": "ops"} | labels
    return {"series": metric + "{" + ",".join(f'{k}="{v}"' for k, v in labels.items()) + "}", "values": values}


RULES = yaml.safe_load((ROOT / "config/prometheus/alerts.yaml").read_text())["spec"]
READY, DEPTH, LEADS = "watchbill_resource_ready", "workqueue_depth", "leader_election_master_status"
TURNS = "workqueue_work_duration_seconds_count"
MEMBERS, MEMBER, REPAIRS = (
    "watchbill_fleet_members",
    "watchbill_fleet_member_unready",
    "watchbill_resource_repairs_total",
)
FLEET = {"kind": "ObjectTemplate", "name": "fleet"}
HEALTHY = [
    series(READY, "0x20 1x20", kind="Bundle", name="slow"),
    series(DEPTH, "9x40", name="busy"),
    series(TURNS, "0+3x40", name="busy"),
    series(LEADS, "1x10 0x30", name="main", pod="a"),
    series(LEADS, "0x11 1x29", name="main", pod="b"),
]
# What is scraped, once a minute, and the alert and name of each that fires after 35 minutes.
ALERTS = [
    (HEALTHY, []),
    ([*HEALTHY, series(READY, "0x40", kind="Bundle", name="broken")], [("WatchbillResourceNotReady", "broken")]),
    ([*HEALTHY, series(DEPTH, "2x40", name="q"), series(TURNS, "5x40", name="q")], [("WatchbillQueueStuck", "q")]),
    ([*HEALTHY, series(DEPTH, "2x40", name="new")], [("WatchbillQueueStuck", "new")]),
    ([*HEALTHY, series(LEADS, "0x40", name="shard")], [("WatchbillNoLeader", "shard")]),
    ([*HEALTHY, series(LEADS, "1x10 stale", name="gone")], [("WatchbillNoLeader", "gone")]),
    (
        [*HEALTHY, series(READY, "0x40", **FLEET), *(series(MEMBER, "1x40", member=each, **FLEET) for each in "ab")],
        [("WatchbillFleetMemberNotReady", "fleet")] * 2,
    ),
    ([*HEALTHY, series(MEMBERS, "25x40", state="failed", **FLEET)], []),
    ([*HEALTHY, series(MEMBERS, "25x20 26x20", state="failed", **FLEET)], [("WatchbillFleetFailuresRising", "fleet")]),
    (
        [*HEALTHY, series(REPAIRS, "90x20 91x20", name="once"), series(REPAIRS, "0+1x40", name="fight")],
        [("WatchbillRepeatedRepairs", "fight")],
    ),
    ([series("up", "0x40")], [("WatchbillNoLeader", None)]),
]


def promtool(directory, tests, step="1m"):
    (directory / "rules.yaml").write_text(json.dumps(RULES))
    cases = {"rule_files": ["rules.yaml"], "evaluation_interval": step, "tests": tests}
    (directory / "cases.yaml").write_text(json.dumps(cases))
    done = subprocess.run(["promtool", "test", "rules", "cases.yaml"], cwd=directory, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def firing_at(moment, scraped, firing):
    labels = (f'alertname="{alert}"' + (f',name="{name}"' if name else "") for alert, name in set(firing))
    expected = [
        {"labels": "{" + each + "}", "value": firing.count(pair)}
        for each, pair in zip(labels, set(firing), strict=True)
    ]
    check = {"expr": 'count by (alertname, name) (ALERTS{alertstate="firing"})', "eval_time": moment}
    return {"interval": "1m", "input_series": scraped, "promql_expr_test": [check | {"exp_samples": expected}]}


@needs_promtool
def test_alerts_fire_when_they_should(tmp_path):
    promtool(tmp_path, [firing_at("35m", *case) for case in ALERTS])


@needs_promtool
def test_what_is_left_for_long_fires_also_after_a_restart_of_the_operator(tmp_path):
    scraped = [series(LEADS, "1x1500", name="main")]
    for metric in ("suspended", "observe_only", "held", "deleting"):
        scraped += [
            series(f"watchbill_resource_{metric}", "1x700 stale", name=metric, pod="a"),
            series(f"watchbill_resource_{metric}", "_x705 1x800", name=metric, pod="b"),
            series(f"watchbill_resource_{metric}", "_x1450 1x50", name=f"lately {metric}"),
        ]
    firing = [("WatchbillResourceSuspended", "suspended"), ("WatchbillResourceObserveOnly", "observe_only")]
    firing += [("WatchbillDeletionHeld", "held"), ("WatchbillDeletionHeld", "deleting")]
    promtool(tmp_path, [firing_at("1480m", scraped, firing)], "2m")


def test_every_query_finds_something_in_the_metrics_of_an_operator(kube, start_operator, tmp_path):
    operator = start_operator("--leader-elect", "--leader-election-namespace=watchbill-system")
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}}
    claim["spec"] = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    for name, metadata in {
        "suspended": {"annotations": {"watchbill.dev/suspend": "true"}},
        "observed": {"annotations": {"watchbill.dev/observe-only": "true"}},
        "deleted": {"finalizers": ["example.com/never"]},
    }.items():
        kube.apply(object_template(name, config_map(name)) | {"metadata": metadata | {"name": name}})
    pingdom = pingdom_account(kube)
    for manifest in (team("good", workers="1"), team("typo"), fleet(), checks(), object_template("held", claim)):
        kube.apply(manifest)
    wait_members(kube, ready=1, failed=1)
    kube.wait("PersistentVolumeClaim/data")
    kube.apply(object_template("held", config_map("other")))
    kube.delete("ObjectTemplate/deleted")
    kube.patch("ConfigMap/good-app", {"data": {"workers": "9"}})
    pingdom.edit(kube.wait_ready("Checks/shop")["status"]["ID"], status="down")
    kube.reconcile("Checks/shop")
    eventually(lambda: operator.metric("watchbill_resource_repairs_total", name="sample") == 1)
    eventually(lambda: operator.metric("watchbill_resource_held") and operator.metric("watchbill_resource_deleting"))
    operator.settle()
    samples = operator.samples()
    assert [s.labels["member"] for s in samples if s.name == MEMBER] == [f"{kube.namespace}/typo"]
    assert {s.labels["state"]: s.value for s in samples if s.name == MEMBERS} == {
        "ready": 1,
        "progressing": 0,
        "failed": 1,
    }

    panels = json.loads((ROOT / "config/prometheus/dashboard.json").read_text())["panels"]
    queries = [target["expr"].replace("$namespace", ".*") for panel in panels for target in panel["targets"]]
    alerts = [rule["expr"] for group in RULES["groups"] for rule in group["rules"]]
    used = {
        name
        for query in queries + alerts
        for name in re.findall(r"(?:watchbill|workqueue|leader|controller)_\w+", query)
    }
    assert used <= {sample.name for sample in samples}
    if shutil.which("promtool"):
        # Counters go on at the rate that they had.
        grows = ("_total", "_bucket", "_count")
        scraped = [
            series(s.name, f"{s.value}+{s.value * s.name.endswith(grows)}x10", **s.labels)
            for s in samples
            if s.name in used
        ]
        found = [{"labels": "{}", "value": 1}]
        tests = [
            {"expr": f"count(({query}) >= 0) > bool 0", "eval_time": "10m", "exp_samples": found} for query in queries
        ]
        promtool(tmp_path, [{"interval": "1m", "input_series": scraped, "promql_expr_test": tests}])


@pytest.mark.parametrize("members", ["text", {"ready": "3", "unready": 7}, {"failed": 10**400, "unready": [None, {}]}])
def test_an_edited_status_gives_only_plain_numbers(members):
    status = {"members": members, "repairCount": [], "conditions": [{"type": "Ready", "reason": "Reconciled"}]}
    assert {sample.value for sample in samples_of({"status": status})} <= {0, 1}
