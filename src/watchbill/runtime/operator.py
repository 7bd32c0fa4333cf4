"""`watchbill run`: a host that reconciles by running Ansible."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from watchbill.executor.executor import Executor
from watchbill.runtime import fingerprint
from watchbill.runtime.host import Host, Setup
from watchbill.runtime.reconciler import Reconciler
from watchbill.runtime.watches import Watch
from watchbill.target import role_environment

# What a reconcile may take besides its run: a worker's start, and a few requests that each time out.
_OVERHEAD_SECONDS = 600


@dataclass(frozen=True)
class Settings:
    executor: str
    workers: int
    worker_memory: int
    period: float
    run_timeout: float


class Operator:
    def __init__(self, setup: Setup, settings: Settings) -> None:
        self._setup = setup
        self._settings = settings
        self._environment = role_environment(setup.cluster)
        self._own_fingerprint = fingerprint.of_operator(setup.watches, self._environment)
        self._server_version = setup.cluster.version()

    def run(self) -> None:
        settings, setup = self._settings, self._setup
        roles = [str(watch.target.path) for watch in self._setup.watches if watch.target.is_role]
        with tempfile.TemporaryDirectory(prefix="watchbill-", ignore_cleanup_errors=True) as scratch:
            # Before the host, which has threads, so that the workers can be forks of this process.
            executor = Executor(
                settings.executor,
                Path(scratch),
                self._environment,
                roles=roles,
                memory=settings.worker_memory,
                on_fallback=lambda: fallbacks.inc(),
            )
            self._host = host = Host(
                setup, workers=settings.workers, period=settings.period, fingerprint=self._fingerprint
            )
            fallbacks = host.metrics.fallback_counter()
            reconciler = Reconciler(
                self._setup.cluster, host.tracker, executor, settings.run_timeout, self._fingerprint, host.metrics
            )
            host.serve(
                reconciler.reconcile,
                read=reconciler.read,
                stuck_after=settings.run_timeout + _OVERHEAD_SECONDS,
                abort=executor.close,
                tick=self._notice_upgrade,
            )

    def _fingerprint(self, watch: Watch) -> str:
        return fingerprint.of_watch(self._own_fingerprint, watch, self._server_version)

    def _notice_upgrade(self) -> None:
        with suppress(ReconcileError):
            if (version := self._setup.cluster.version()) != self._server_version:
                self._server_version = version
                self._host.tracker.recheck_all("cluster upgraded")
