"""The watch engine by itself, against the real API server."""

import queue
from contextlib import contextmanager

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.engine import Engine
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope
from tests.support.kube import TIMEOUT, config_map, eventually, open_crd, secret
from tests.support.relay import Relay


@contextmanager
def engine_for(cluster):
    requeued = queue.Queue()
    engine = Engine(cluster, requeued.put, per_namespace=True)
    try:
        yield engine, requeued
    finally:
        engine.stop()


def record(obj):
    return [read_set.object_entry(Ref.of(obj), obj)]


def in_state(engine, state):
    return eventually(lambda: [stats.state for stats in engine.stats()] == [state])


def test_a_change_between_the_read_and_the_watch_is_not_lost(kube):
    unchanged, changed = (kube.apply(config_map(name)) for name in ("unchanged", "changed"))
    kube.apply(config_map("changed", {"new": "value"}))
    with engine_for(kube.cluster) as (engine, requeued):
        engine.track("unchanged", record(unchanged))
        engine.track("changed", record(changed))
        assert requeued.get(timeout=TIMEOUT) == "changed"
        eventually(engine.caught_up)
        assert requeued.empty()


def test_a_selection_is_stale_only_when_its_members_change(kube):
    scope, selector = Scope("v1", "ConfigMap", kube.namespace), {"matchLabels": {"team": "a"}}
    member = kube.apply(config_map("member", labels={"team": "a"}))
    marker = kube.apply(config_map("marker"))
    with engine_for(kube.cluster) as (engine, requeued):
        engine.track("selection", [read_set.selection_entry(scope, selector, [member])])
        engine.track("marker", record(marker))
        in_state(engine, State.WATCHING)
        kube.apply(config_map("outsider", labels={"team": "b"}))
        kube.delete(marker)
        assert requeued.get(timeout=TIMEOUT) == "marker"
        kube.patch("ConfigMap/outsider", {"metadata": {"labels": {"team": "a"}}})
        assert requeued.get(timeout=TIMEOUT) == "selection"


def test_a_change_during_a_disconnect_arrives_afterwards(kube):
    obj = kube.apply(config_map("watched"))
    with Relay(kube.sandbox) as relay, engine_for(Cluster({"kubeconfig": relay.kubeconfig})) as (engine, requeued):
        engine.track("owner", record(obj))
        in_state(engine, State.WATCHING)
        relay.cut()
        in_state(engine, State.FAILING)
        kube.delete(obj)
        assert requeued.empty()
        relay.open = True
        assert requeued.get(timeout=TIMEOUT) == "owner"


class LongAsleep(Cluster):
    """Its first list claims so old a version that the server answers the watch from there with 410."""

    lists = 0

    def pages(self, *arguments, **options):
        self.lists += 1
        return ((items, "2" if self.lists == 1 else version) for items, version in super().pages(*arguments, **options))


def test_an_expired_version_is_cured_by_listing_again(kube):
    kube.install_crd(open_crd(f"{kube.namespace}.example.com", "Gadget"))
    obj = kube.apply({"apiVersion": f"{kube.namespace}.example.com/v1", "kind": "Gadget", "metadata": {"name": "g"}})
    cluster = LongAsleep(kube.cluster.options)
    with engine_for(cluster) as (engine, requeued):
        engine.track("owner", record(obj))
        eventually(lambda: cluster.lists == 2)
        kube.delete(obj)
        assert requeued.get(timeout=TIMEOUT) == "owner"


def test_a_secret_in_a_last_applied_annotation_is_not_kept(kube):
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": '{"stringData":{"password":"tell-no-one"}}'}
    obj = kube.apply(secret("login", {"password": "tell-no-one"}, annotations=annotations, labels={"kept": "label"}))
    with engine_for(kube.cluster) as (engine, _):
        engine.track("owner", record(obj))
        in_state(engine, State.WATCHING)
        kept = repr([kind.index.objects for kind in engine._kinds.values()])
    assert "'kept': 'label'" in kept
    assert "tell-no-one" not in kept
