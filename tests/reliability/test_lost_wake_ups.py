"""Orders of events in which the dynamic cache could miss a change, played against the engine by itself."""

import threading

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import list_watch, read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope
from tests.reliability.lanes import only_in_full
from tests.reliability.proxy import refusal
from tests.runtime.cache.test_watching import engine_for, in_state, record
from tests.support.kube import TIMEOUT, config_map, eventually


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
    malformed = read_set.selection_entry(scope, {"matchExpressions": [{"key": "a", "operator": "Near"}]}, [])
    with engine_for(cluster) as (engine, woken):
        engine.track("malformed", [malformed])
        assert woken.get(timeout=TIMEOUT) == "malformed"
        engine.track("owner", record(kube.apply(config_map("input"))))
        kube.delete("ConfigMap/input")
        assert woken.get(timeout=TIMEOUT) == "owner"


@only_in_full
def test_a_stalled_watch_is_given_up_and_its_events_are_fetched_again(kube, proxy, cluster, monkeypatch):
    monkeypatch.setattr(list_watch, "WATCH_SECONDS", 1)
    with engine_for(cluster) as (engine, woken):
        engine.track("owner", record(kube.apply(config_map("input"))))
        in_state(engine, State.WATCHING)
        eventually(lambda: proxy.stall_watches() or proxy.stalled)
        kube.delete("ConfigMap/input")
        assert woken.get(timeout=TIMEOUT) == "owner"
