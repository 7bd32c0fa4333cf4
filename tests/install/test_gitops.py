"""Argo CD's health check, run by Lua 5.1 on real status, and the alerts, run by promtool."""

import json
import re
import shutil
import subprocess

import pytest
import yaml
from lupa.lua51 import LuaRuntime

from tests.bundle.support import bundle, entry
from tests.install.support import ROOT
from tests.support import fleet
from tests.support.kube import condition, config_map, deployment
from tests.support.templates import object_template
from watchbill import collection

# Argo CD leaves out the string, math and io libraries.
_CONFINED = "function(script, obj) return setfenv(assert(loadstring(script)), {obj = obj, ipairs = ipairs})() end"


@pytest.fixture
def health(kube):
    scripts = yaml.safe_load(kube.kubectl("kustomize", str(ROOT / "config/argocd")).stdout)["data"]
    for crd in [*collection.crds("package-operator.run"), *collection.crds("watchbill.dev")]:
        assert f"resource.customizations.health.{crd['spec']['group']}_{crd['spec']['names']['kind']}" in scripts
    lua = LuaRuntime()

    def judge(obj):
        script = scripts[f"resource.customizations.health.{obj['apiVersion'].partition('/')[0]}_{obj['kind']}"]
        verdict = lua.eval(_CONFINED)(script, lua.table_from(obj, recursive=True))
        assert verdict.message or verdict.status == "Healthy"
        return verdict.status

    return judge


def test_each_kind_progresses_and_becomes_healthy(kube, operator, health):
    fleet.pingdom_account(kube)
    for manifest in fleet.resources(kube).values():
        assert health(manifest) == health(kube.apply(manifest)) == "Progressing"
        assert health(kube.wait_ready(manifest, timeout=120)) == "Healthy"


def test_health_follows_a_resource_through_its_states(kube, operator, health):
    template = kube.wait_ready(kube.apply(object_template("made", config_map("made"))))
    edited = kube.apply(object_template("made", config_map("made", {"value": "{{ nonesuch }}"})))
    assert (condition(edited)["status"], health(edited)) == ("True", "Progressing")
    assert health(kube.wait_condition(template, "Ready", "False")) == "Degraded"
    for control, outcome in (("observe-only", "observing"), ("suspend", "suspended")):
        kube.patch(template, {"metadata": {"annotations": {f"watchbill.dev/{control}": "true"}}})
        assert (
            health(kube.wait(template, lambda obj, wanted=outcome: obj["status"]["outcome"] == wanted)) == "Suspended"
        )

    rolling = kube.apply(bundle(entry(deployment("web", "example.invalid/app:unready"))))
    assert health(kube.wait_condition(rolling, "Ready", "False")) == "Progressing"
    kube.service_account("nobody", [])
    refused = kube.apply(bundle(entry(config_map("other")), name="refused", serviceAccountName="nobody"))
    assert health(kube.wait_condition(refused, "Ready", "False")) == "Degraded"


def series(metric, values, **labels):
    labels = {"job": "watchbill-metrics", "namespace": "ops"} | labels
    return {"series": metric + "{" + ",".join(f'{k}="{v}"' for k, v in labels.items()) + "}", "values": values}


RULES = yaml.safe_load((ROOT / "config/prometheus/alerts.yaml").read_text())["spec"]
READY, DEPTH, LEADS = "watchbill_resource_ready", "workqueue_depth", "leader_election_master_status"
TURNS = "workqueue_work_duration_seconds_count"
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
    ([series("up", "0x40")], [("WatchbillNoLeader", None)]),
]


def test_alerts_use_metrics_that_the_operator_has(kube, start_operator):
    operator = start_operator("--leader-elect", "--leader-election-namespace=watchbill-system")
    kube.wait_ready(kube.apply(object_template("made", config_map("made"))))
    operator.settle()
    used = {name for rule in RULES["groups"][0]["rules"] for name in re.findall(r"\w+_\w+(?=[{)])", rule["expr"])}
    assert used == {READY, DEPTH, LEADS, TURNS}
    assert used <= {sample.name for sample in operator.samples() if "name" in sample.labels}


@pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool on PATH, from Debian's prometheus package")
def test_alerts_fire_when_they_should(tmp_path):
    def case(scraped, firing):
        labels = (f'alertname="{alert}"' + (f',name="{name}"' if name else "") for alert, name in firing)
        check = {
            "expr": 'count by (alertname, name) (ALERTS{alertstate="firing"})',
            "eval_time": "35m",
            "exp_samples": [{"labels": "{" + each + "}", "value": 1} for each in labels],
        }
        return {"interval": "1m", "input_series": scraped, "promql_expr_test": [check]}

    (tmp_path / "rules.yaml").write_text(json.dumps(RULES))
    (tmp_path / "cases.yaml").write_text(
        json.dumps({"rule_files": ["rules.yaml"], "tests": [case(*c) for c in ALERTS]})
    )
    done = subprocess.run(["promtool", "test", "rules", "cases.yaml"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
