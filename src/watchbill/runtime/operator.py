"""`watchbill run`: a host that reconciles by running Ansible."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.settings import watched_namespaces
from watchbill.executor.choice import make_executor
from watchbill.runtime import fingerprint
from watchbill.runtime.host import Host, Setup
from watchbill.runtime.jobs import Jobs
from watchbill.runtime.reconciler import Reconciler
from watchbill.runtime.watches import Watch
from watchbill.runtime.workqueue import SPARE_WORKERS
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
        self._host = Host(setup, workers=settings.workers, period=settings.period, fingerprint=self._fingerprint)

    def run(self) -> None:
        settings, host = self._settings, self._host
        # One namespace never gets the spare worker, so an operator that is confined to one does not start it.
        spares = 0 if len(watched_namespaces()) == 1 else SPARE_WORKERS
        with tempfile.TemporaryDirectory(prefix="watchbill-", ignore_cleanup_errors=True) as scratch:
            jobs = Jobs(self._setup.watches, Path(scratch), settings.run_timeout)
            executor = make_executor(
                settings.executor,
                Path(scratch),
                self._environment,
                workers=settings.workers + spares,
                playbooks=jobs.playbooks,
                memory=settings.worker_memory,
                on_fallback=host.metrics.fallback_counter().inc,
            )
            reconciler = Reconciler(self._setup.cluster, host.tracker, executor, jobs, self._fingerprint, host.metrics)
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
