"""Orders of events in which the dynamic cache could miss a change, played against the engine by itself."""

import threading

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube import listwatch, readset
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.listwatch import State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope
from tests.cache.test_watching import engine_for, in_state, record
from tests.reliability.lanes import only_in_full
from tests.reliability.proxy import Reply, refusal
from tests.support.kube import TIMEOUT, config_map, eventually


@pytest.fixture
def cluster(proxy):
    return Cluster({"kubeconfig": str(proxy.kubeconfig)})


def reads_of(name, proxy, verdict=lambda count: None):
    """The reads of one object so far, as a list that grows."""
    reads = []

    def rule(request):
        if request.path.endswith(f"/{name}"):
            reads.append(request)
            return verdict(len(reads))
        return None

    proxy.rules.append(rule)
    return reads


def test_an_object_that_was_recorded_before_its_event_arrived_wakes_its_owner_by_going(kube, proxy, cluster):
    reads = reads_of("output", proxy)
    with engine_for(cluster) as (engine, woken):
        engine.track("other", record(kube.apply(config_map("other"))))
        in_state(engine, State.WATCHING)
        eventually(lambda: proxy.watches)
        proxy.stall_watches()
        engine.track("owner", record(kube.apply(config_map("output"))))
        eventually(lambda: reads)
        proxy.drop_watches()
        kube.apply(config_map("other", {"marks": "that the watch has caught up"}))
        assert woken.get(timeout=TIMEOUT) == "other"
        kube.delete("ConfigMap/output")
        assert woken.get(timeout=TIMEOUT) == "owner"


def test_a_change_that_could_not_be_confirmed_is_tried_again_while_other_events_keep_coming(kube, proxy, cluster):
    reads_of("input", proxy, lambda count: refusal(500) if count == 1 else None)
    busy = record(kube.apply(config_map("busy")))
    with engine_for(cluster) as (engine, woken):
        engine.track("owner", record(kube.apply(config_map("input"))))
        in_state(engine, State.WATCHING)
        kube.delete("ConfigMap/input")
        eventually(lambda: engine.track("busy", busy) or not woken.empty())
        assert woken.get() == "owner"


def test_a_read_that_hangs_holds_up_no_other_kind(kube, proxy, cluster):
    released = threading.Event()
    reads = reads_of("slow", proxy, lambda _: released.wait(TIMEOUT) and None)
    account = kube.apply({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "slow"}})
    with engine_for(cluster) as (engine, woken):
        engine.track("slow", record(account))
        kube.delete(account)
        eventually(lambda: reads)
        engine.track("owner", record(kube.apply(config_map("input"))))
        kube.delete("ConfigMap/input")
        # Sooner than the read would time out.
        assert woken.get(timeout=25) == "owner"
        released.set()
        assert woken.get(timeout=TIMEOUT) == "slow"


def test_a_malformed_record_wakes_its_owner_and_harms_no_other(kube, cluster):
    scope = Scope("v1", "ConfigMap", kube.namespace)
    malformed = readset.selection_entry(scope, {"matchExpressions": [{"key": "a", "operator": "Near"}]}, [])
    with engine_for(cluster) as (engine, woken):
        engine.track("malformed", [malformed])
        assert woken.get(timeout=TIMEOUT) == "malformed"
        engine.track("owner", record(kube.apply(config_map("input"))))
        kube.delete("ConfigMap/input")
        assert woken.get(timeout=TIMEOUT) == "owner"


@only_in_full
def test_a_stalled_watch_is_given_up_and_its_events_are_fetched_again(kube, proxy, cluster, monkeypatch):
    monkeypatch.setattr(listwatch, "WATCH_SECONDS", 1)
    with engine_for(cluster) as (engine, woken):
        engine.track("owner", record(kube.apply(config_map("input"))))
        in_state(engine, State.WATCHING)
        eventually(lambda: proxy.stall_watches() or proxy.stalled)
        kube.delete("ConfigMap/input")
        assert woken.get(timeout=TIMEOUT) == "owner"


EMPTY_REPLIES = {
    "nothing": Reply(200, b""),
    "an empty map": Reply(200, b"{}"),
    "another service's JSON": Reply(200, b'{"status": "ok"}'),
    "an empty 404": Reply(404, b""),
    "a Go proxy's 404": Reply(404, b"404 page not found\n"),
    "a login page": Reply(200, b"<html>"),
    "503": refusal(503),
}


@pytest.mark.parametrize("reply", EMPTY_REPLIES.values(), ids=EMPTY_REPLIES)
def test_no_reply_but_the_api_servers_own_means_absent(kube, proxy, cluster, reply):
    obj = kube.apply(config_map("input"))
    ref = kube.ref(obj)
    assert cluster.get(ref) == obj
    proxy.rules.append(lambda _: reply)
    for ask in (
        lambda: cluster.get(ref),
        lambda: cluster.list(ref.scope),
        lambda: cluster.delete(ref, None),
        lambda: cluster.resource("apps/v1", "Deployment", fresh=True),
        lambda: cluster.served_version("apps", "Deployment"),
    ):
        with pytest.raises(ApiError) as raised:
            ask()
        assert raised.value.problem.outcome == "retry"
