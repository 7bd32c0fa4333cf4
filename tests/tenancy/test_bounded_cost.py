"""What one author's input can make the operator read, keep and watch."""

import threading

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube import reader as reader_module
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import discovery, engine, read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.transport import Transport
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope
from ansible_collections.watchbill.operator.plugins.module_utils.kube.reader import Reader
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report import read_set_builder
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from tests.runtime.cache.test_watching import engine_for, record
from tests.support.kube import TIMEOUT, config_map, eventually, secret
from watchbill.runtime.cache.tracker import PERIOD_ANNOTATION, period_of


@pytest.fixture
def run(kube):
    return Run({"kind": "Bundle", "metadata": {"uid": "u", "namespace": kube.namespace}}, {})


@pytest.fixture
def replies(monkeypatch):
    """The path and the size of each reply that this process reads whole, apart from discovery of the core kinds."""
    seen, request = [], Transport.request

    def noting(self, method, path, doing, **details):
        reply = request(self, method, path, doing, **details)
        if path != "/api/v1":
            seen.append((path, len(str(reply))))
        return reply

    monkeypatch.setattr(Transport, "request", noting)
    return seen


def large_secrets(kube, count):
    return [kube.apply(secret(f"large-{n}", {"bulk": bytes(500_000), "small": f"value-{n}"})) for n in range(count)]


def test_many_outputs_are_read_with_one_list(kube, run, replies):
    refs = [Ref.of(kube.apply(config_map(f"c{n}"))) for n in range(10)]
    refs += [kube.ref(f"ConfigMap/absent-{n}") for n in range(10)]
    replies.clear()
    reader = Reader(run, kube.cluster)
    reader.prefetch(refs)
    assert [bool(reader.own(ref)) for ref in refs] == [True] * 10 + [False] * 10
    assert len(replies) == 1


def test_reading_outputs_does_not_read_a_namespace_of_large_secrets(kube, run, replies):
    large_secrets(kube, 12)
    refs = [Ref.of(kube.apply(secret("small", {}))), *(kube.ref(f"Secret/absent-{n}") for n in range(19))]
    replies.clear()
    reader = Reader(run, kube.cluster)
    reader.prefetch(refs)
    assert [bool(reader.own(ref)) for ref in refs] == [True] + [False] * 19
    assert sum(size for _, size in replies) < 2_000_000
    assert len(run.encode()) < 20_000


def test_a_run_keeps_only_what_it_copies_from_a_source(kube, run):
    made, reader = large_secrets(kube, 3), Reader(run, kube.cluster)
    for obj in [reader.read_once(Ref.of(made[0])), *reader.scan(Ref.of(made[0]).scope)]:
        reader.keep_secrets_in(obj["data"]["small"], obj)
    assert {"value-0", "value-1", "value-2"} <= set(run.secrets)
    assert len(run.encode()) < 2000
    assert [read_set.current_version(entry, kube.cluster) for entry in run.snapshot.reads.values()] == [
        entry["version"] for entry in run.snapshot.reads.values()
    ]


@pytest.mark.parametrize(("limit", "method"), [("MOST_KEPT_BYTES", Reader.get), ("MOST_READ_BYTES", Reader.read_once)])
def test_data_past_the_limit_is_refused(kube, run, monkeypatch, limit, method):
    monkeypatch.setattr(reader_module, limit, 2**20)
    first, second = map(Ref.of, large_secrets(kube, 2))
    assert method(Reader(run, kube.cluster), first)
    run = Run.decode(run.encode())
    with pytest.raises(Terminal, match="1 MiB of data in ConfigMaps and Secrets at most"):
        method(Reader(run, kube.cluster), second)
    assert [entry["name"] for entry in run.snapshot.reads.values()] == [first.name, second.name], (
        "shrinking either one helps"
    )


def test_a_selection_past_the_limit_is_watched_as_a_whole(kube, run, monkeypatch):
    monkeypatch.setattr(reader_module, "MOST_KEPT_BYTES", 2**20)
    first, _ = large_secrets(kube, 2)
    with pytest.raises(Terminal, match="1 MiB of data"):
        Reader(run, kube.cluster).select(Ref.of(first).scope)
    stored = read_set_builder.build(run, kube.cluster)

    def is_current():
        return all(read_set.current_version(entry, kube.cluster) == entry["version"] for entry in stored)

    assert is_current()
    kube.delete(first)
    assert not is_current()


def test_kinds_past_the_limit_are_refused_without_a_request(kube, run, replies):
    reader = Reader(run, kube.cluster)
    for number in range(100):
        assert reader.resource("v1", f"K{number}") is None
    replies.clear()
    with pytest.raises(Terminal, match="a Bundle may use 100 kinds at most"):
        reader.resource("v1", "Another")
    assert (replies, len(run.snapshot.reads)) == ([], 100)


def test_unknown_kinds_share_one_thread_and_one_request_for_each_round(kube, replies, monkeypatch):
    monkeypatch.setattr(discovery, "DISCOVERY_SECONDS", 0.02)
    with engine_for(kube.cluster) as (cache, requeued):
        threads = threading.active_count()
        replies.clear()
        cache.track("owner", [read_set.unserved_entry(Scope(f"g{n}.example.com/v1", "K")) for n in range(700)])
        eventually(lambda: len(replies) >= 3)
        assert threading.active_count() <= threads + 1
        assert {path for path, _ in replies} == {"/apis"}
        assert requeued.empty()


def test_a_kind_past_the_limit_on_watches_is_polled_until_a_watch_is_free(kube, monkeypatch):
    monkeypatch.setattr(engine, "MAX_WATCHES", 1)
    monkeypatch.setattr(engine, "POLL_SECONDS", 0.05)
    with engine_for(kube.cluster) as (cache, requeued):
        cache.track("watched", record(kube.apply(config_map("a"))))
        cache.track("polled", record(kube.apply(secret("b", {}))))
        eventually(lambda: [stats.state for stats in cache.stats()] == [State.WATCHING, State.OVER_LIMIT])
        kube.delete("Secret/b")
        assert requeued.get(timeout=TIMEOUT) == "polled"
        cache.release("watched")
        eventually(lambda: [stats.state for stats in cache.stats()] == [State.WATCHING])


def test_one_request_confirms_a_change_for_all_its_readers(kube, replies):
    entries = record(kube.apply(config_map("shared")))
    with engine_for(kube.cluster) as (cache, requeued):
        for owner in range(300):
            cache.track(owner, entries)
        eventually(cache.caught_up)
        replies.clear()
        kube.patch("ConfigMap/shared", {"data": {"a": "b"}})
        assert {requeued.get(timeout=TIMEOUT) for _ in range(300)} == set(range(300))
    assert len(replies) == 1


def test_a_change_to_a_selection_that_was_current_is_not_listed_again(kube, replies):
    scope = Scope("v1", "Secret", kube.namespace)
    with engine_for(kube.cluster) as (cache, requeued):
        cache.track("owner", [read_set.selection_entry(scope, None, [kube.apply(secret("first", {}))])])
        eventually(cache.caught_up)
        replies.clear()
        kube.apply(secret("second", {}))
        assert requeued.get(timeout=TIMEOUT) == "owner"
    assert replies == []


def test_many_selections_collapse_into_one_entry_that_misses_no_change(kube, monkeypatch):
    monkeypatch.setattr(read_set, "MAX_ENTRIES", 1)
    scope = Scope("v1", "Secret", kube.namespace)
    selections = [read_set.selection_entry(scope, {"matchLabels": {"team": team}}, []) for team in "ab"]
    [group] = read_set.collapse(selections, "owner", kube.cluster)
    assert read_set.current_version(group, kube.cluster) == group["version"]
    kube.apply(secret("member", {}, labels={"team": "b"}))
    [late] = read_set.collapse(selections, "owner", kube.cluster)
    assert read_set.current_version(group, kube.cluster) not in (group["version"], late["version"])


@pytest.mark.parametrize(("asked", "period"), [("1ms", 1), ("90s", 90), ("0s", 0), ("often", 600), (None, 600)])
def test_a_resources_own_period_has_a_floor(asked, period):
    resource = {"kind": "Bundle", "metadata": {"name": "b", "annotations": {PERIOD_ANNOTATION: asked}}}
    assert period_of(resource, 600) == period
