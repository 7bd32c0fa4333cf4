"""A site that is down says so: in a condition, an Event, a metric, an alert and `watchbill get`."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Retry, Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller import up
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller.state import CheckState
from tests.pingdom.support import SHOP, at, checks, settled, watchbill
from tests.support.kube import condition, config_map, eventually
from tests.support.operator import Operator

METRIC = "watchbill_pingdom_check_up"


def test_each_change_of_state_is_reported_once_and_ready_stays_true(kube, pingdom, operator):
    check_id = settled(kube, checks())
    states = [("down", "False", 0), ("down", "False", 0), ("unconfirmed_down", "Unknown", None), ("up", "True", 1)]
    for state, status, value in states:
        pingdom.edit(check_id, status=state)
        resource = kube.reconcile(SHOP)
        assert (condition(resource)["status"], condition(resource, "Up")["status"]) == ("True", status)
        assert resource["status"]["state"] == state
        eventually(lambda value=value: operator.metric(METRIC, namespace=kube.namespace, name="shop") == value)

    def announced():
        return [(e["type"], e["reason"]) for e in kube.events(SHOP) if e["reason"] in ("Up", "Down", "UpUnknown")]

    eventually(lambda: announced() == [("Warning", "Down"), ("Normal", "UpUnknown"), ("Normal", "Up")])


def test_an_outage_shows_in_get_even_while_the_spec_has_a_fault(kube, pingdom, operator):
    check_id = settled(kube, checks())
    pingdom.edit(check_id, status="down")
    kube.reconcile(SHOP)
    row = watchbill(kube, "get").stdout.splitlines()[1]
    assert row.split()[1] == "Down"
    assert f"check {check_id} (shop.example.com) is down" in row

    pingdom.edit(check_id, status="up")
    kube.apply(checks(hostname=None, ingressRef={"name": "gone"}))
    kube.wait_unready(SHOP, "IngressMissing")
    assert condition(kube.get(SHOP), "Up")["status"] == "True"
    assert len(pingdom.writes()) == 1


def test_a_bundle_can_wait_for_the_site_to_be_up(kube, pingdom, operator):
    check_id = pingdom.add()
    pingdom.edit(check_id, status="down")
    is_up = "self.status.conditions.exists(c, c.type == 'Up' && c.status == 'True')"
    entries = [
        {"name": "uptime", "readyWhen": is_up, "spec": {"object": checks(spec={"adoptCheckID": check_id})}},
        {"name": "live", "references": [{"resource": "uptime"}], "spec": {"object": config_map("live")}},
    ]
    bundle = {"apiVersion": "smith.atlassian.com/v1", "kind": "Bundle", "metadata": {"name": "site"}}
    kube.apply(bundle | {"spec": {"resources": entries}})
    kube.wait_ready(SHOP)
    kube.reconcile(bundle)
    assert kube.get("ConfigMap/live") is None
    pingdom.edit(check_id, status="up")
    kube.reconcile(SHOP)
    kube.wait("ConfigMap/live")


def test_the_metric_is_right_under_both_hosts_after_a_restart_that_runs_nothing(
    kube, pingdom, start_operator, own_process
):
    settings = {"WATCHBILL_PINGDOM_DRIFT_PERIOD": "0"}
    operator = start_operator(env=settings)
    settled(kube, checks("fine"))
    pingdom.edit(settled(kube, checks()), status="down")
    kube.reconcile(SHOP)
    operator.stop()
    asked = pingdom.requests()

    def series(host):
        return {sample.labels["name"]: sample.value for sample in host.samples() if sample.name == METRIC}

    assert series(operator.start()) == {"fine": 1, "shop": 0}
    assert (operator.runs(kube.namespace), pingdom.requests()) == ([], asked)
    sidecar = own_process(Operator, settings, command="watch")
    assert series(sidecar) == {"fine": 1, "shop": 0}

    # Nothing reads the state of a suspended resource's check.
    kube.patch(SHOP, {"spec": {"suspend": True}})
    kube.delete("Checks/fine")
    eventually(lambda: series(operator) == series(sidecar) == {})


@pytest.mark.parametrize(
    ("error", "failing_for", "status"),
    [
        (Retry("PingdomUnavailable", "502"), None, "False"),
        (Retry("PingdomUnavailable", "502"), 60, "False"),
        (Retry("PingdomUnavailable", "502"), up.LAST_STATE_STANDS + 5, "Unknown"),
        (Retry("RateLimited", "an hour", after=3600), None, "Unknown"),
        (Terminal("TokenMissing", "none"), None, "Unknown"),
    ],
)
def test_the_last_state_outlasts_only_a_short_failure_to_read_it(error, failing_for, status):
    ready = {"type": "Ready", "status": str(failing_for is None), "lastTransitionTime": at(-(failing_for or 9999))}
    conditions = [ready, {"type": "Up", "status": "False", "reason": "Down"}]
    run = Run({"status": {"conditions": conditions}}, {}, problems=[error.problem])
    assert [each["status"] for each in up.report(run, CheckState())] == [status]
    assert len(run.events) == (status == "Unknown")


@pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool on PATH, from Debian's prometheus package")
def test_the_alert_fires_only_for_a_check_that_is_down(tmp_path):
    rules = yaml.safe_load((Path(__file__).parents[2] / "config/prometheus/alerts.yaml").read_text())["spec"]
    scraped = {"down": "1x5 0x5", "up": "0x5 1x5", "paused": "0x5 stale"}
    case = {
        "interval": "1m",
        "input_series": [{"series": f'{METRIC}{{name="{name}"}}', "values": each} for name, each in scraped.items()],
        "promql_expr_test": [
            {
                "expr": 'count by (name) (ALERTS{alertname="WatchbillPingdomCheckDown", alertstate="firing"})',
                "eval_time": "9m",
                "exp_samples": [{"labels": '{name="down"}', "value": 1}],
            }
        ],
    }
    (tmp_path / "rules.yaml").write_text(json.dumps(rules))
    (tmp_path / "cases.yaml").write_text(json.dumps({"rule_files": ["rules.yaml"], "tests": [case]}))
    done = subprocess.run(["promtool", "test", "rules", "cases.yaml"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
