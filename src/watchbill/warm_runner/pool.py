"""The workers for one set of Ansible's settings, which it reads only as it starts.

The runtime decides how many runs go at once, and a run may wait for minutes, even on another. So there is no limit
here: a run that finds no idle worker has one started, and takes whichever comes free first.
"""

import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ansible_runner

from watchbill.executor.base import HANDOVER
from watchbill.executor.warm import probe
from watchbill.warm_runner import running
from watchbill.warm_runner.worker import Worker

_IDLE_SECONDS = 300
# A worker takes these anew for each run.
_PATHS_OF_A_RUN = ("ANSIBLE_ROLES_PATH", "ANSIBLE_CACHE_PLUGIN_CONNECTION")
_READ_AT_START = ("ANSIBLE_", "PYTHON", "ORIGINAL_STDOUT_CALLBACK")


def settings_in(environment: dict[str, str]) -> frozenset[tuple[str, str]]:
    names = (name for name in environment if name.startswith(_READ_AT_START) and name not in _PATHS_OF_A_RUN)
    return frozenset((name, environment[name]) for name in names)


def probe_config(directory: Path, environment: dict[str, str]) -> Any:
    """A run of the probe, as ansible-runner prepares it."""
    private = Path(tempfile.mkdtemp(dir=directory))
    (private / "project").mkdir()
    inventory = private / "inventory"
    inventory.write_text("localhost ansible_connection=local ansible_python_interpreter={{ansible_playbook_python}}")
    config = ansible_runner.RunnerConfig(str(private), playbook=str(probe.PLAYBOOK), envvars=environment, quiet=True)
    config.prepare()
    return config


class Pool:
    def __init__(self, probe_run: Any, memory_limit: int) -> None:
        self._probe_run = probe_run
        self._memory_limit = memory_limit
        self._lock = threading.Condition()
        # The last to finish is the next to run, so that those which are not needed stay idle and are retired.
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._starting = self._proven = self._closed = False
        self._failure = ""

    def wait_until_ready(self) -> None:
        worker = self._take()
        with self._lock:
            self._idle.append(worker)
            self._lock.notify_all()

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        """Raises Unusable if no worker can be had."""
        worker = self._take()
        try:
            yield worker
        finally:
            self._give_back(worker)

    def retire_idle(self, keep: int) -> None:
        with self._lock:
            while len(self._idle) > keep and time.monotonic() - self._idle[0].idle_since > _IDLE_SECONDS:
                self._retire(self._idle.pop(0))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._all:
                worker.kill()

    def _take(self) -> Worker:
        with self._lock:
            if self._proven:
                # A later worker's failure is the machine's trouble, and may not last.
                self._failure = ""
            while True:
                while self._idle:
                    if (worker := self._idle.pop()).is_alive():
                        return worker
                    self._retire(worker)
                if self._failure or self._closed:
                    raise probe.Unusable(self._failure or "watchbill-warm is ending")
                self._grow()
                self._lock.wait()

    def _give_back(self, worker: Worker) -> None:
        with self._lock:
            if worker.is_fit(self._memory_limit):
                self._idle.append(worker)
            else:
                self._retire(worker)
                if not self._all:
                    self._grow()
            self._lock.notify_all()

    def _retire(self, worker: Worker) -> None:
        self._all.discard(worker)
        worker.close()

    def _grow(self) -> None:
        """One at a time, so that a burst of short runs is served by the workers that there are."""
        if not (self._starting or self._closed):
            self._starting = True
            threading.Thread(target=self._start, name="starting a worker", daemon=True).start()

    def _start(self) -> None:
        worker = None
        try:
            with self._lock:
                worker = Worker(self._probe_run.env, Path(self._probe_run.cwd))
                self._all.add(worker)
            if objection := worker.wait_for_start():
                raise probe.Unusable(objection)
            self._probe(worker)
            failure = ""
        except Exception as error:
            failure = probe.describe(error)
        with self._lock:
            self._starting, self._failure = False, failure
            if worker and failure:
                self._retire(worker)
            elif worker:
                self._proven = True
                self._idle.insert(0, worker)
            self._lock.notify_all()

    def _probe(self, worker: Worker) -> None:
        """Every worker has it, since it also loads much of what the first run would have to."""
        facts: dict[str, Any] = {}

        def note(event: dict[str, Any]) -> bool:
            facts.update(event.get("event_data", {}).get("res", {}).get("ansible_facts", {}))
            return False

        status, output = running.run(self._probe_run, worker, note)
        ending = output.decode(errors="replace").strip()[-500:]
        probe.check([f"the probe ended with status {status}: {ending}"] if status else [], facts.get(HANDOVER))
