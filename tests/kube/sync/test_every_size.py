"""The shared promises hold on both sides of each limit on what status names or watches."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger import inventory
from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Action
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.contention import MOST_REPAIRS
from tests.deletions.support import uid_at
from tests.kube.sync.support import job
from tests.support.kube import config_map
from tests.support.playbooks import call_module
from tests.support.templates import making

LIMITS = {"none": None, "read set": (read_set, "MAX_ENTRIES"), "names": (inventory, "MAX_NAMES")}
MAPS = [config_map(f"m{number}", {"a": "b"}) for number in range(4)]


@pytest.fixture(params=LIMITS.values(), ids=LIMITS, autouse=True)
def limit(request, monkeypatch):
    """The stages run in this process, so a limit can be lowered to below a handful of outputs."""
    if request.param:
        monkeypatch.setattr(*request.param, 3)


def test_an_edit_costs_one_dry_run_and_a_rival_is_noticed(kube, widget, monkeypatch):
    widget.converge(*MAPS)
    sent, apply = [], type(kube.cluster).apply
    monkeypatch.setattr(type(kube.cluster), "apply", lambda *a, **k: sent.append(k["dry_run"]) or apply(*a, **k))
    for _ in range(MOST_REPAIRS):
        kube.patch("ConfigMap/m1", {"data": {"a": "theirs"}})
        assert [each.action for each in widget.run()["run"].outputs].count(Action.UPDATE) == 1
    assert sent == [True, False] * MOST_REPAIRS
    kube.patch("ConfigMap/m1", {"data": {"a": "theirs"}})
    assert widget.run()["reason"] == "Contested"


def test_a_finished_job_is_remembered_and_only_what_was_dropped_is_pruned(kube, widget):
    widget.converge(*MAPS, job(ttlSecondsAfterFinished=0))
    kube.wait_gone("Job/migrate")
    kube.apply(config_map("bystander"))
    assert widget.run(*MAPS[1:], job(ttlSecondsAfterFinished=0))["outcome"] == "ok"
    assert (kube.names("ConfigMap"), kube.names("Job")) == ({"m1", "m2", "m3", "bystander"}, set())


def test_an_object_moves_to_a_resource_that_waits_for_it(kube, new_widget, no_operator):
    def run_taker():
        identity = {"api_version": taker["apiVersion"], "kind": taker["kind"], "finalizer": "f.example/f"}
        result = call_module(
            "reconcile_begin", kubeconfig=str(kube.sandbox.kubeconfig), resource=taker["metadata"], **identity
        )
        stages = ("template_sources", "template_render", "k8s_preflight", "k8s_changes", "k8s_apply", "k8s_prune")
        for stage in (*stages, "dynamic_watch", "reconcile_report"):
            result = call_module(stage, run=result["run"])
        return result["reason"]

    giver = new_widget(deletionPolicy="Orphan")
    giver.converge(config_map("precious"))
    made, taker = (
        uid_at(kube, "ConfigMap/precious"),
        kube.apply(making("new", config_map("precious"), *MAPS, adopt=True)),
    )
    assert run_taker() == "NotOwned"
    giver.run_empty()
    assert (run_taker(), uid_at(kube, "ConfigMap/precious")) == ("Reconciled", made)
