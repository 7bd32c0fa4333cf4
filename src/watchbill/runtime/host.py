"""What `watchbill run` and `watchbill watch` share: the tracker, the queue's threads, listeners and the lease."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from operator import attrgetter

from prometheus_client import generate_latest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import NotServed, ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from ansible_collections.watchbill.operator.plugins.module_utils.kube.settings import watched_namespaces
from watchbill.errors import UserError
from watchbill.runtime import listeners
from watchbill.runtime.cache.tracker import Fingerprints, Key, Tracker
from watchbill.runtime.lease import Lease
from watchbill.runtime.metrics import Metrics
from watchbill.runtime.watches import Watch
from watchbill.runtime.workqueue import SPARE_WORKERS, Request, WorkQueue

log = logging.getLogger("watchbill")

_TICK_SECONDS = 60.0
Reconcile = Callable[[Key, Obj, Request], None]
Read = Callable[[Key], Obj | None]


@dataclass(frozen=True)
class Setup:
    cluster: Cluster
    watches: list[Watch]
    lease: Lease | None
    metrics_address: tuple[str, int] | None
    health_address: tuple[str, int] | None
    shutdown_timeout: float


class Host:
    def __init__(
        self, setup: Setup, *, workers: int, period: float, fingerprint: Fingerprints, notices_moves: bool = False
    ) -> None:
        self._setup = setup
        self._workers = workers
        self.metrics = Metrics(setup.watches, workers, setup.lease)
        self.queue: WorkQueue[Key] = WorkQueue(
            self.metrics.count_add, workers=workers, tenant_of=attrgetter("namespace")
        )
        self.tracker = Tracker(
            setup.cluster,
            _in_watched_namespaces(setup.watches, setup.cluster),
            self.queue,
            namespaces=watched_namespaces(),
            period=period,
            fingerprint=fingerprint,
            notices_moves=notices_moves,
        )
        self.tracker.on_gone.append(self.metrics.forget)
        self.metrics.observe(self.tracker, self.queue)
        self._read: Read = lambda key: setup.cluster.get(key.ref)
        self._threads: list[threading.Thread] = []
        self._busy_since: dict[Key, float] = {}
        self._stopping = threading.Event()
        self._caught_up = False
        self._lost_lease = False

    def serve(
        self,
        reconcile: Reconcile,
        *,
        stuck_after: float,
        read: Read | None = None,
        abort: Callable[[], None] = lambda: None,
        tick: Callable[[], None] = lambda: None,
    ) -> None:
        """Returns when told to stop. `abort` ends the reconciles in progress, and `tick` is called once a minute."""
        setup, lease = self._setup, self._setup.lease
        self._read = read or self._read
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        with ExitStack() as cleanup:
            self._listen(cleanup, stuck_after)
            if lease:
                cleanup.callback(lease.release)
            cleanup.callback(self._join, 5)
            cleanup.callback(abort)
            fields = {"server": setup.cluster.transport.connection.configuration.host, "workers": self._workers}
            log.info("starting", extra={"fields": fields | {"kinds": ",".join(w.scope.kind for w in setup.watches)}})
            if lease is None or lease.acquire(self._stopping, lambda: self._step_down(abort)):
                self._lead(reconcile, tick)
            log.info("stopping")
            self.queue.close()
            self.tracker.stop()
            self._join(0 if self._lost_lease else setup.shutdown_timeout)
        if self._lost_lease:
            raise UserError("the lease was lost, so this process has stopped: restart it to rejoin leader election")
        log.info("stopped")

    def _lead(self, reconcile: Reconcile, tick: Callable[[], None]) -> None:
        self.tracker.start()
        for _ in range(self._workers + SPARE_WORKERS):
            thread = threading.Thread(target=self._work, args=(reconcile,), daemon=True)
            thread.start()
            self._threads.append(thread)
        while not self._caught_up and not self._stopping.wait(0.02):
            if not self._unwatched() and self.tracker.engine.caught_up():
                self._caught_up = True
                log.info("ready", extra={"fields": {"resources": len(self.tracker.readiness())}})
        while not self._stopping.wait(_TICK_SECONDS):
            tick()

    def _stop(self, number: int, _: object) -> None:
        self._stopping.set()
        # A second signal ends the process at once. Workers notice, and end too.
        signal.signal(number, signal.SIG_DFL)

    def _step_down(self, abort: Callable[[], None]) -> None:
        self._lost_lease = True
        self.queue.close()
        self._setup.cluster.transport.forbid_writes()
        abort()
        log.error("lost the lease")
        self._stopping.set()

    def _work(self, reconcile: Reconcile) -> None:
        while taken := self.queue.take():
            key, request, waited = taken
            started = self._busy_since[key] = time.monotonic()
            with self.metrics.working(key):
                self._reconcile(reconcile, key, request)
                del self._busy_since[key]
                self.queue.done(key)
            self.metrics.count_reconcile(key, waited, time.monotonic() - started)

    def _reconcile(self, reconcile: Reconcile, key: Key, request: Request) -> None:
        try:
            resource = self._read(key)
            if resource is not None and self.tracker.is_known(key) and key.watch.serves(resource):
                reconcile(key, resource, request)
        except NotServed:
            return  # The resource has gone with its CRD.
        except Exception as error:
            delay = self.tracker.retry(key, None, status_is_new=False)
            fields = key.fields() | {"error": str(error), "retryInSeconds": round(delay, 2)}
            bug = None if isinstance(error, ReconcileError) else error
            log.error("cannot reconcile", extra={"fields": fields}, exc_info=bug)
            self.metrics.count_error(key)

    def _join(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _unwatched(self) -> list[str]:
        """A kind whose CRD is absent has no resources, so none is being missed."""
        states = self.tracker.states().items()
        return [f"{scope}: {state}" for scope, state in states if state not in (State.WATCHING, State.NOT_SERVED)]

    def _listen(self, cleanup: ExitStack, stuck_after: float) -> None:
        metrics = {"/metrics": lambda: (200, generate_latest(self.metrics.registry))}
        probes = {
            "/healthz": lambda: _probe_reply(self._health_failures(stuck_after)),
            "/readyz": lambda: _probe_reply(self._readiness_failures()),
        }
        for name, address, routes in (
            ("metrics", self._setup.metrics_address, metrics),
            ("health-probe", self._setup.health_address, probes),
        ):
            if address:
                server = listeners.listen(name, address, routes)
                cleanup.callback(server.server_close)
                cleanup.callback(server.shutdown)

    def _health_failures(self, stuck_after: float) -> list[str]:
        """Only faults that a restart would cure. An API server that is down is not one."""
        dead = not self._stopping.is_set() and not all(thread.is_alive() for thread in self._threads)
        stuck = [key for key, since in self._busy_since.copy().items() if time.monotonic() - since > stuck_after]
        return ["a worker thread has ended"] * dead + [f"{key.ref} is stuck" for key in stuck]

    def _readiness_failures(self) -> list[str]:
        """A follower is ready when it could take over, or no rolling update would ever finish."""
        lease = self._setup.lease
        if lease and not lease.held:
            return [lease.error] if lease.error else []
        return self._unwatched() or (
            [] if self._caught_up else ["comparing each resource's status.observed with the cluster"]
        )


def _probe_reply(failures: list[str]) -> tuple[int, bytes]:
    return (503 if failures else 200), "".join(f"{line}\n" for line in failures or ["ok"]).encode()


def _in_watched_namespaces(watches: list[Watch], cluster: Cluster) -> list[Watch]:
    """An operator that is confined to namespaces leaves cluster-scoped kinds alone."""
    if not watched_namespaces():
        return watches
    resources = [cluster.resource(watch.scope.api_version, watch.scope.kind) for watch in watches]
    return [watch for watch, resource in zip(watches, resources, strict=True) if not resource or resource.namespaced]
