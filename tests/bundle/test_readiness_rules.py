import json
from types import SimpleNamespace

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import status
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.entries import Entry
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.state import Entries, EntryResult, EntryState
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError, ReconcileError, Retry
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import format_time
from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Group
from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness import cel, expressions
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Output, Run
from tests.bundle.support import bundle, manifest, map_entry, states
from tests.support.playbooks import call_module

NOW = 1_900_000_000
CATALOG = "servicecatalog.k8s.io/v1beta1"


def judged(obj, definition=None, rechecks=None, **fields):
    around = SimpleNamespace(
        now=NOW,
        has_secret=lambda *_: True,
        definition_of=lambda _: definition,
        recheck_by=(rechecks or []).append,
    )
    try:
        return EntryResult.of_readiness(
            expressions.judge(obj, *Entry(fields).expressions, around, cel.CelUsage())
        ).state
    except ReconcileError as error:
        return EntryResult.of_problem(error.problem).state


def having(api_version, kind, *conditions):
    listed = [dict(zip(("type", "status", "reason", "lastTransitionTime"), c, strict=False)) for c in conditions]
    return manifest(api_version, kind, "it", status={"conditions": listed})


@pytest.mark.parametrize(
    ("counts", "state"),
    [
        ({}, EntryState.READY),
        ({"observedGeneration": 1}, EntryState.IN_PROGRESS),
        ({"updatedReplicas": 1}, EntryState.IN_PROGRESS),
        ({"replicas": 3}, EntryState.IN_PROGRESS),
        ({"availableReplicas": 1}, EntryState.IN_PROGRESS),
    ],
)
def test_a_deployment_is_judged_by_its_counters(counts, state):
    done = {"observedGeneration": 2, "replicas": 2, "updatedReplicas": 2, "availableReplicas": 2, "readyReplicas": 2}
    web = manifest("apps/v1", "Deployment", "web", spec={"replicas": 2}, status=done | counts)
    assert judged(web | {"metadata": {"generation": 2}}) == state


@pytest.mark.parametrize(
    ("kind", "conditions", "state"),
    [
        ("ServiceInstance", [], EntryState.IN_PROGRESS),
        ("ServiceInstance", [("Ready", "True")], EntryState.READY),
        ("ServiceInstance", [("Ready", "False", "Provisioning")], EntryState.IN_PROGRESS),
        ("ServiceInstance", [("Ready", "False", "ProvisionCallFailed")], EntryState.RETRIABLE),
        ("ServiceInstance", [("Ready", "Unknown")], EntryState.TERMINAL),
        ("ServiceInstance", [("Failed", "True")], EntryState.TERMINAL),
        ("ServiceBinding", [("Ready", "False", "BindCallFailed")], EntryState.IN_PROGRESS),
        ("ServiceBinding", [("Ready", "False"), ("Failed", "True")], EntryState.TERMINAL),
    ],
)
def test_service_catalog_conditions(kind, conditions, state):
    assert judged(having(CATALOG, kind, *conditions)) == state


def test_an_autoscaler_gets_five_minutes_on_a_timer():
    def autoscaler(able, active, age=0):
        conditions = ("AbleToScale", able), ("ScalingActive", active, "NoMetrics", format_time(NOW - age))
        return having("autoscaling/v2", "HorizontalPodAutoscaler", *conditions)

    rechecks = [None]
    assert judged(autoscaler("True", "False", 200), rechecks=rechecks) == EntryState.IN_PROGRESS
    assert rechecks[1:] == [NOW + 100]
    assert judged(autoscaler("True", "False", 300)) == judged(autoscaler("False", "True")) == EntryState.RETRIABLE
    assert judged(autoscaler("True", "True")) == EntryState.READY
    at_zero = ("AbleToScale", "True"), ("ScalingActive", "False", "ScalingDisabled", format_time(NOW - 9000))
    assert judged(having("autoscaling/v2", "HorizontalPodAutoscaler", *at_zero)) == EntryState.READY
    encoded = json.dumps(autoscaler("True", "True")["status"]["conditions"])
    old = manifest("autoscaling/v1", "HorizontalPodAutoscaler", "it")
    old["metadata"]["annotations"] = {"autoscaling.alpha.kubernetes.io/conditions": encoded}
    assert judged(old) == EntryState.READY


def test_a_kind_that_shows_a_ready_column_is_not_ready_without_the_condition():
    column = {"jsonPath": ".status.conditions[?(@.type=='Ready')].status"}
    new = manifest("example.com/v1", "Certificate", "it")
    assert judged(new, {"spec": {"versions": [{"additionalPrinterColumns": [column]}]}}) == EntryState.IN_PROGRESS
    assert judged(new, {"spec": {"versions": [{}]}}) == EntryState.READY


@pytest.mark.parametrize(
    ("expression", "state"),
    [
        ("self.status.conditions.exists(c, c.type == 'Up' && c.status == 'True')", EntryState.READY),
        ("self.status.conditions.all(c, c.status == 'False')", EntryState.IN_PROGRESS),
        ("self.status.absent > 1 && true", EntryState.IN_PROGRESS),
        ("self.status.conditions[4].type == 'Up'", EntryState.IN_PROGRESS),
        ("status.phase == 'Up'", EntryState.TERMINAL),
        ("self.kind", EntryState.TERMINAL),
    ],
)
def test_ready_when(expression, state):
    assert judged(having("example.com/v1", "Thing", ("Up", "True")), readyWhen=expression) == state


def run_of(*entries):
    resource = bundle(*entries)
    resource["metadata"] |= {"namespace": "shop", "generation": 1, "uid": "u"}
    return Run(resource, {})


def test_a_conflict_reports_nothing():
    run = run_of(map_entry("a"))
    run.plan.outputs = [Output({}, "a", problem=ApiError(409, "modified", "apply it").problem)]
    after = Run.decode(call_module("bundle_status", run=run.encode())["run"])
    assert (after.status, after.conditions, after.events, after.counters) == ({}, None, [], [])


def test_an_entry_with_nothing_to_apply_fails():
    result = call_module("bundle_order", run=run_of({"name": "empty", "spec": {}}).encode())
    result = call_module("bundle_render", run=result["run"], level=0)
    for module in ("reconcile_readiness", "bundle_status"):
        result = call_module(module, run=result["run"])
    run = Run.decode(result["run"])
    assert (result["outcome"], states({"status": run.status})) == ("terminal", {"empty": "TerminalError"})
    assert not run.complete


def test_status_stays_small_however_much_the_entries_have_to_say():
    run = run_of(*(map_entry(f"entry-{index}") for index in range(1000)))
    entries = Entries(run)
    for entry in entries.all:
        run.plan.add(Group(entry.name)).fail(Retry("ApiError", "x" * 5000).problem)
    assert len(json.dumps(status.resource_statuses(run, entries, NOW), separators=(",", ":"))) < 600_000
