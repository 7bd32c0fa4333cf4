"""Puts the runtime together, runs it until told to stop, and takes it down."""

import logging
import signal
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from prometheus_client import generate_latest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.listwatch import State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.recording import watched_namespaces
from watchbill.cache.tracker import Key, Tracker
from watchbill.executor.choice import make_executor
from watchbill.runtime import fingerprint, listeners
from watchbill.runtime.jobs import Jobs
from watchbill.runtime.metrics import Metrics
from watchbill.runtime.reconciler import Reconciler
from watchbill.runtime.watches import Watch
from watchbill.runtime.workqueue import WorkQueue
from watchbill.target import role_environment

log = logging.getLogger("watchbill")

_SERVER_VERSION_SECONDS = 60.0


@dataclass(frozen=True)
class Settings:
    executor: str
    workers: int
    worker_memory: int
    period: float
    run_timeout: float
    shutdown_timeout: float
    metrics_address: tuple[str, int] | None
    health_address: tuple[str, int] | None


class Operator:
    def __init__(self, cluster: Cluster, watches: list[Watch], settings: Settings) -> None:
        self._cluster = cluster
        self._watches = watches
        self._settings = settings
        self._environment = role_environment(cluster)
        self._own_fingerprint = fingerprint.of_operator(watches, self._environment)
        self._server_version = cluster.version()
        self._metrics = Metrics(watches, settings.workers)
        self._queue: WorkQueue[Key] = WorkQueue(self._metrics.count_add)
        self._tracker = Tracker(
            cluster,
            _within_reach(watches, cluster),
            self._queue,
            namespaces=watched_namespaces(),
            period=settings.period,
            fingerprint=self._fingerprint,
            on_gone=self._metrics.forget,
        )
        self._metrics.observe(self._tracker, self._queue)
        self._threads: list[threading.Thread] = []
        self._stopping = threading.Event()
        self._caught_up = False

    def run(self) -> None:
        settings = self._settings
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        with ExitStack() as cleanup:
            self._listen(cleanup)
            scratch = Path(
                cleanup.enter_context(tempfile.TemporaryDirectory(prefix="watchbill-", ignore_cleanup_errors=True))
            )
            jobs = Jobs(self._watches, scratch, settings.run_timeout)
            executor = make_executor(
                settings.executor,
                scratch,
                self._environment,
                workers=settings.workers,
                playbooks=jobs.playbooks,
                memory=settings.worker_memory,
            )
            cleanup.callback(self._join, 5)
            cleanup.callback(executor.close)
            reconciler = Reconciler(self._cluster, self._tracker, executor, jobs, self._fingerprint, self._metrics)
            fields = {"server": self._cluster.transport.connection.configuration.host, "workers": settings.workers}
            log.info("starting", extra={"fields": fields | {"kinds": ",".join(w.scope.kind for w in self._watches)}})
            self._tracker.start()
            for _ in range(settings.workers):
                self._threads.append(threading.Thread(target=self._work, args=(reconciler,), daemon=True))
                self._threads[-1].start()
            self._supervise()
            log.info("stopping")
            self._queue.close()
            self._tracker.stop()
            self._join(settings.shutdown_timeout)
        log.info("stopped")

    def _stop(self, number: int, _: object) -> None:
        self._stopping.set()
        # A second signal ends the process at once. Workers notice, and end too.
        signal.signal(number, signal.SIG_DFL)

    def _fingerprint(self, watch: Watch) -> str:
        return fingerprint.of_watch(self._own_fingerprint, watch, self._server_version)

    def _work(self, reconciler: Reconciler) -> None:
        while taken := self._queue.take():
            key, request, waited = taken
            started = time.monotonic()
            with self._metrics.working(key):
                reconciler.reconcile(key, request)
                self._queue.done(key)
            self._metrics.count_turn(key, waited, time.monotonic() - started)

    def _supervise(self) -> None:
        while not self._caught_up and not self._stopping.wait(0.02):
            if not self._unwatched() and self._tracker.engine.caught_up():
                self._caught_up = True
                log.info("ready", extra={"fields": {"resources": len(self._tracker.readiness())}})
        while not self._stopping.wait(_SERVER_VERSION_SECONDS):
            with suppress(ReconcileError):
                if (version := self._cluster.version()) != self._server_version:
                    self._server_version = version
                    self._tracker.recheck_all("cluster upgraded")

    def _join(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _unwatched(self) -> list[str]:
        """A kind whose CRD is absent has no resources, so none is being missed."""
        states = self._tracker.states().items()
        return [f"{scope}: {state}" for scope, state in states if state not in (State.WATCHING, State.NOT_SERVED)]

    def _listen(self, cleanup: ExitStack) -> None:
        routes: dict[str, tuple[tuple[str, int] | None, listeners.Routes]] = {
            "metrics": (
                self._settings.metrics_address,
                {"/metrics": lambda: (200, generate_latest(self._metrics.registry))},
            ),
            "health-probe": (self._settings.health_address, {"/healthz": self._health, "/readyz": self._readiness}),
        }
        for name, (address, paths) in routes.items():
            if address:
                server = listeners.listen(name, address, paths)
                cleanup.callback(server.server_close)
                cleanup.callback(server.shutdown)

    def _health(self) -> tuple[int, bytes]:
        dead = not self._stopping.is_set() and not all(thread.is_alive() for thread in self._threads)
        return (500, b"a reconcile thread has ended\n") if dead else (200, b"ok\n")

    def _readiness(self) -> tuple[int, bytes]:
        reasons = self._unwatched() or ([] if self._caught_up else ["comparing records with the cluster"])
        return (503, "".join(f"{reason}\n" for reason in reasons).encode()) if reasons else (200, b"ok\n")


def _within_reach(watches: list[Watch], cluster: Cluster) -> list[Watch]:
    """An operator that is confined to namespaces leaves cluster-scoped kinds alone."""
    if not watched_namespaces():
        return watches
    resources = [cluster.resource(watch.scope.api_version, watch.scope.kind) for watch in watches]
    return [watch for watch, resource in zip(watches, resources, strict=True) if not resource or resource.namespaced]
