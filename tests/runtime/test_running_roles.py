"""`watchbill run` with a conventional role, which knows only what the stock runtime promises."""

import json
import urllib.request
from pathlib import Path

import psutil
import pytest
import yaml

from tests.support.kube import OUR_KINDS, condition, config_map, eventually, open_crd
from tests.support.templates import copier, object_template, source

RECORDER = Path(__file__).parent / "roles/recorder"
FINALIZER = "example.com/cleanup"
HOST_SETTINGS = dict.fromkeys(("manageStatus", "snakeCaseParameters", "watchDependentResources"), False)


@pytest.fixture
def start(kube, start_operator, tmp_path):
    """Starts an operator for Probes, of a group of this test's own, and for ObjectTemplates."""

    def started(*arguments, template_role="watchbill.operator.object_template", **options):
        group = f"{kube.namespace}.example.com"
        variables = {"phase": "live", "prefix": f"_{group}_probe".replace("-", "_").replace(".", "_")}
        probes = {"group": group, "version": "v1", "kind": "Probe", "role": str(RECORDER), "markUnsafe": True}
        probes |= {"vars": variables, "finalizer": {"name": FINALIZER, "vars": {"phase": "finalizing"}}} | options
        templates = dict(zip(("group", "version"), OUR_KINDS["ObjectTemplate"].split("/"), strict=True))
        templates |= {"kind": "ObjectTemplate", "role": template_role, "vars": {"gate": str(tmp_path / "gate")}}
        templates["markUnsafe"] = True
        (tmp_path / "watches.yaml").write_text(yaml.dump([probes | HOST_SETTINGS, templates | HOST_SETTINGS]))
        return start_operator(f"--watches-file={tmp_path / 'watches.yaml'}", *arguments)

    yield started
    (tmp_path / "gate").touch()
    if kube.client.resource(f"{kube.namespace}.example.com/v1", "Probe"):
        for obj in kube.list("Probe"):
            kube.patch(obj, {"metadata": {"finalizers": None}})


def install_probes(kube):
    kube.install_crd(open_crd(f"{kube.namespace}.example.com", "Probe"))


def probe(kube, name, labels=None, **spec):
    metadata = {"name": name, "labels": labels or {}}
    return kube.apply(
        {"apiVersion": f"{kube.namespace}.example.com/v1", "kind": "Probe", "metadata": metadata, "spec": spec}
    )


def seen(kube, name, **expected):
    found = kube.wait(f"ConfigMap/{name}", lambda obj: expected.items() <= json.loads(obj["data"]["seen"]).items())
    return json.loads(found["data"]["seen"])


def test_a_role_gets_the_stock_runtimes_variables_and_finalizer_flow(kube, start):
    operator = start(selector={"matchExpressions": [{"key": "skip", "operator": "DoesNotExist"}]})

    # The kind has no CRD yet, which holds up no other kind.
    kube.apply(object_template("other", config_map("other")))
    kube.wait_ready("ObjectTemplate/other")
    install_probes(kube)
    probe(kube, "unselected", {"skip": "yes"})
    spec = {"someText": "{{ 7 * 7 }}", "fail_while": "finalizing"}
    probe(kube, "p", **spec)
    assert seen(kube, "p") == {"phase": "live", "topLevel": "{{ 7 * 7 }}", "spec": spec, "finalizers": [FINALIZER]}

    # A failing finalizer holds the resource, and is retried ever more slowly.
    kube.delete("Probe/p")
    failures = eventually(lambda: (runs := operator.records("run finished", name="p", outcome="retry"))[2:] and runs)
    assert failures[0]["message"] == "asked to fail"
    assert failures[0]["retryInSeconds"] < failures[1]["retryInSeconds"] < failures[2]["retryInSeconds"]
    kube.patch("Probe/p", {"spec": {"fail_while": None}})
    kube.wait_gone("Probe/p")
    assert seen(kube, "p")["phase"] == "finalizing"
    assert not operator.runs(kube.namespace, "unselected")

    for path in ("healthz", "readyz"):
        with urllib.request.urlopen(f"{operator.url('health-probe')}/{path}") as reply:
            assert reply.read() == b"ok\n"


def test_runs_are_bounded_edits_are_coalesced_and_shutdown_lets_runs_finish(kube, start, tmp_path):
    install_probes(kube)
    operator, gate = start("--max-concurrent-reconciles=2"), tmp_path / "gate"
    for name in ("a", "b", "c"):
        probe(kube, name, gate=str(gate))
    eventually(lambda: len(list(tmp_path.glob("gate.begun.*"))) == 2)
    for edit in range(5):
        probe(kube, "a", gate=str(gate), someText=f"edit {edit}")
    assert (operator.metric("controller_runtime_active_workers"), operator.metric("workqueue_depth")) == (2, 1)
    gate.touch()
    seen(kube, "a", topLevel="edit 4")
    operator.settle()
    assert sorted(run["name"] for run in operator.runs(kube.namespace)) == ["a", "a", "b", "c"]

    gate.unlink()
    probe(kube, "last", gate=str(gate))
    eventually((tmp_path / "gate.begun.last").exists)
    workers = psutil.Process(operator.process.pid).children(recursive=True)
    operator.process.terminate()
    eventually(lambda: operator.records("stopping"))
    gate.touch()
    assert operator.process.wait(60) == 0
    assert kube.get("ConfigMap/last")
    assert not psutil.wait_procs(workers, timeout=30)[1]


def test_the_period_reruns_a_conventional_role_and_not_a_settled_resource(kube, start):
    install_probes(kube)
    operator = start("--reconcile-period=200ms")
    kube.apply(config_map("input", {"value": "a"}))
    kube.apply(copier("settled", source("input")))
    kube.wait_ready("ObjectTemplate/settled")
    probe(kube, "conventional")
    eventually(lambda: len(operator.records("run finished", name="conventional", trigger="period")) >= 3)
    assert len(operator.runs(kube.namespace, "settled")) == 1


def test_a_run_past_its_deadline_is_reported_in_status_and_retried(kube, start, tmp_path):
    operator = start("--run-timeout=2s", "--max-concurrent-reconciles=1", template_role=str(RECORDER))
    kube.apply(object_template("stuck", config_map("never")))
    stuck = kube.wait_condition("ObjectTemplate/stuck", "Ready", "False", "RunFailed")
    assert "deadline of 2 s" in condition(stuck)["message"]
    eventually(lambda: [event["reason"] for event in kube.events(stuck)] == ["RunFailed"])
    (tmp_path / "gate").touch()
    eventually(lambda: operator.records("run finished", name="stuck", trigger="retry"))
