"""Prometheus metrics, under the names that dashboards for controller-runtime expect."""

import threading
from collections import Counter as Tally
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import HELD_CONDITION
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from watchbill.errors import UserError
from watchbill.executor.releases import FALLBACK_METRIC
from watchbill.runtime.cache.tracker import Key, Tracker
from watchbill.runtime.lease import Lease
from watchbill.runtime.resource_metrics import FAMILIES
from watchbill.runtime.watches import Watch
from watchbill.runtime.workqueue import WorkQueue

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)
_Series = tuple[str, str, tuple[tuple[str, str], ...]]


@dataclass(frozen=True)
class ConditionGauge:
    """An entry of a role's `meta/metrics.yml`: a gauge that is 1 while the condition is True, and 0 while it is False.

    It comes from each resource's status, so it is right under every host, and after a restart that runs nothing.
    """

    name: Annotated[str, msgspec.Meta(pattern=r"^[a-zA-Z_][a-zA-Z0-9_]*\Z")]
    description: str
    condition: str


_HELD = ConditionGauge(
    "watchbill_resource_held", "1 while the resource holds an object that it no longer wants.", HELD_CONDITION
)


def _gauges_of(watch: Watch) -> list[ConditionGauge]:
    path = watch.target.path / "meta/metrics.yml"
    try:
        return msgspec.yaml.decode(path.read_bytes(), type=list[ConditionGauge]) if path.is_file() else []
    except (OSError, msgspec.DecodeError) as error:
        raise UserError(f"cannot read {path}: {error}") from error


class Metrics:
    def __init__(self, watches: list[Watch], workers: int, lease: Lease | None) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        runtime: Obj = {"namespace": "controller_runtime", "labelnames": ["controller"], "registry": self.registry}
        queue: Obj = {"namespace": "workqueue", "labelnames": ["name", "controller"], "registry": self.registry}
        by_result: Obj = runtime | {"labelnames": ["controller", "result"]}
        self._runs = Counter("reconcile", "Runs, by result.", **by_result)
        self._errors = Counter("reconcile_errors", "Runs that ended in an error.", **runtime)
        self._terminal = Counter("terminal_reconcile_errors", "Runs that ended in a terminal error.", **runtime)
        self._time = Histogram("reconcile_time_seconds", "How long runs take.", buckets=_SECONDS, **runtime)
        self._active = Gauge("active_workers", "Runs in progress.", **runtime)
        limit = Gauge("max_concurrent_reconciles", "The most runs at once, over all controllers.", **runtime)
        self._adds = Counter("adds", "Resources put in the queue.", **queue)
        self._retries = Counter("retries", "Retries that were scheduled.", **queue)
        self._waited = Histogram("queue_duration_seconds", "How long resources wait.", buckets=_SECONDS, **queue)
        self._worked = Histogram("work_duration_seconds", "How long a reconcile takes.", buckets=_SECONDS, **queue)
        for watch in watches:
            limit.labels(watch.name).set(workers)
            for series in (self._errors, self._terminal, self._active):
                series.labels(watch.name)
            for result in ("success", "error"):
                self._runs.labels(watch.name, result)
            self._adds.labels(watch.name, watch.name)
        if lease:
            leading = Gauge(
                "leader_election_master_status", "1 while this process leads.", ["name"], registry=self.registry
            )
            leading.labels(lease.name).set_function(lambda: lease.held)
        self._watches = watches
        self._lock = threading.Lock()
        self._counters: dict[Key, Tally[_Series]] = {}

    def observe(self, tracker: Tracker, queue: WorkQueue[Key]) -> None:
        self.registry.register(_LiveState(self, self._watches, tracker, queue))

    def fallback_counter(self) -> Counter:
        return Counter(*FALLBACK_METRIC, registry=self.registry)

    def count_add(self, key: Key) -> None:
        self._adds.labels(key.watch.name, key.watch.name).inc()

    def count_reconcile(self, key: Key, waited: float, worked: float) -> None:
        self._waited.labels(key.watch.name, key.watch.name).observe(waited)
        self._worked.labels(key.watch.name, key.watch.name).observe(worked)

    def working(self, key: Key) -> AbstractContextManager[Any]:
        return self._active.labels(key.watch.name).track_inprogress()

    def count_error(self, key: Key) -> None:
        self._errors.labels(key.watch.name).inc()
        self._retries.labels(key.watch.name, key.watch.name).inc()

    def count_run(self, key: Key, outcome: str, seconds: float) -> None:
        name = key.watch.name
        self._runs.labels(name, "error" if outcome in ("retry", "terminal") else "success").inc()
        self._time.labels(name).observe(seconds)
        if outcome == "retry":
            self.count_error(key)
        elif outcome == "terminal":
            self._errors.labels(name).inc()
            self._terminal.labels(name).inc()

    def raise_counters(self, key: Key, counters: list[Obj]) -> None:
        """Counts what a role has asked for."""
        with self._lock:
            for counter in counters:
                series = (counter["name"], counter["description"], tuple(counter["labels"].items()))
                self._counters.setdefault(key, Tally())[series] += 1

    def forget(self, key: Key) -> None:
        with self._lock:
            self._counters.pop(key, None)

    def role_counters(self) -> list[Metric]:
        total: Tally[_Series] = Tally()
        with self._lock:
            for tally in self._counters.values():
                total.update(tally)
        families: dict[str, Metric] = {}
        for (name, description, labels), count in total.items():
            family = families.setdefault(name, CounterMetricFamily(name, description))
            family.add_sample(f"{family.name}_total", dict(labels), count)
        return list(families.values())


class _LiveState(Collector):
    """Read at each scrape, so that a series goes when its subject does."""

    def __init__(self, metrics: Metrics, watches: list[Watch], tracker: Tracker, queue: WorkQueue[Key]) -> None:
        self._metrics, self._watches, self._tracker, self._queue = metrics, watches, tracker, queue
        self._gauges = {watch: [_HELD, *_gauges_of(watch)] for watch in watches}

    def collect(self) -> Iterator[Metric]:
        depth = GaugeMetricFamily("workqueue_depth", "Resources waiting for a run.", labels=["name", "controller"])
        waiting = Tally(key.watch for key in self._queue.waiting())
        for watch in self._watches:
            depth.add_metric([watch.name, watch.name], waiting[watch])

        kind = ["api_version", "kind", "namespace"]
        watches = GaugeMetricFamily("watchbill_cache_watches", "The dynamic cache's watches.", labels=[*kind, "state"])
        objects = GaugeMetricFamily("watchbill_cache_objects", "Objects that each watch knows of.", labels=kind)
        for stats in self._tracker.engine.stats():
            watches.add_metric([*stats.scope, stats.state.value], 1)
            objects.add_metric(list(stats.scope), stats.objects)

        ready = GaugeMetricFamily(
            "watchbill_resource_ready",
            "1 if the resource's Ready condition is True.",
            labels=["kind", "namespace", "name"],
        )
        for key, is_ready in self._tracker.readiness().items():
            ready.add_metric([key.watch.scope.kind, key.namespace, key.name], is_ready)
        yield from (depth, watches, objects, ready, *self._condition_gauges(), *self._metrics.role_counters())
        yield from self._from_resources()

    def _from_resources(self) -> list[Metric]:
        families = {
            name: (CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily)(
                name, description, labels=["kind", "namespace", "name", *labels]
            )
            for name, (description, labels) in FAMILIES.items()
        }
        for key, samples in self._tracker.samples().items():
            for family, value, labels in samples:
                families[family].add_metric([key.watch.scope.kind, key.namespace, key.name, *labels], value)
        return list(families.values())

    def _condition_gauges(self) -> list[GaugeMetricFamily]:
        families = {
            gauge.name: GaugeMetricFamily(gauge.name, gauge.description, labels=["kind", "namespace", "name"])
            for gauges in self._gauges.values()
            for gauge in gauges
        }
        for key, conditions in self._tracker.conditions().items():
            for gauge in self._gauges[key.watch]:
                if gauge.condition in conditions:
                    labels = [key.watch.scope.kind, key.namespace, key.name]
                    families[gauge.name].add_metric(labels, conditions[gauge.condition])
        return list(families.values())
