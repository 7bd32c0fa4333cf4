"""`watchbill run`: a host whose turns are Ansible runs."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from watchbill.executor.choice import make_executor
from watchbill.runtime import fingerprint
from watchbill.runtime.host import Host, Setup
from watchbill.runtime.jobs import Jobs
from watchbill.runtime.reconciler import Reconciler
from watchbill.runtime.watches import Watch
from watchbill.target import role_environment

# What a turn may take besides its run: a worker's start, and a few requests that each time out.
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
        with tempfile.TemporaryDirectory(prefix="watchbill-", ignore_cleanup_errors=True) as scratch:
            jobs = Jobs(self._setup.watches, Path(scratch), settings.run_timeout)
            executor = make_executor(
                settings.executor,
                Path(scratch),
                self._environment,
                workers=settings.workers,
                playbooks=jobs.playbooks,
                memory=settings.worker_memory,
            )
            reconciler = Reconciler(self._setup.cluster, host.tracker, executor, jobs, self._fingerprint, host.metrics)
            longest_turn = settings.run_timeout + _OVERHEAD_SECONDS
            host.serve(reconciler.take_turn, longest_turn=longest_turn, abort=executor.close, tick=self._notice_upgrade)

    def _fingerprint(self, watch: Watch) -> str:
        return fingerprint.of_watch(self._own_fingerprint, watch, self._server_version)

    def _notice_upgrade(self) -> None:
        with suppress(ReconcileError):
            if (version := self._setup.cluster.version()) != self._server_version:
                self._server_version = version
                self._host.tracker.recheck_all("cluster upgraded")
