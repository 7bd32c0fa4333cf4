"""Stops a run that is past its deadline or its memory, together with all that it started.

Memory is checked from outside the run. An rlimit would count address space that is never used, and would raise
MemoryError at some point inside Ansible, after which the worker could not be trusted.
"""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

from watchbill.executor.base import Job, Result

# Ansible's tasks start sessions of their own and outlive a parent that is killed, so neither the process group nor
# the parent links find them all. An environment variable that they inherit does.
_MARK = "_WATCHBILL_PROCESS_TREE"
_MIB = 2**20
# Ansible itself needs about 100 MiB.
_SMALLEST_LIMIT = 256 * _MIB
# Finding all of a run's processes means reading the environment of every process on the machine.
_TREE_CHECK_SECONDS = 1.0
_RETRY_SECONDS = 60.0


class Passed(Exception):
    def __init__(self, result: Result) -> None:
        self.result = result


class Limits:
    def __init__(self, job: Job, worker_memory: int) -> None:
        self.mark = {_MARK: uuid.uuid4().hex}
        # The worker that the run is in, if any.
        self._pid: int | None = None
        # A run may start in a worker that is just under --worker-memory, so it may take the worker to twice that.
        self._bytes = max(2 * worker_memory, _SMALLEST_LIMIT)
        self._seconds, now = job.deadline_seconds, time.monotonic()
        self._deadline, self._check_tree_at = now + self._seconds, now + _TREE_CHECK_SECONDS

    @contextmanager
    def watching(self, pid: int) -> Iterator[Callable[[], None]]:
        """Gives `check`. Afterwards the worker may go straight on to another run, which `kill` must spare."""
        self._pid = pid
        try:
            yield self.check
        finally:
            self._pid = None

    def check(self) -> None:
        """Call it often. Past a limit, it kills the run's processes and raises Passed."""
        now, processes = time.monotonic(), self._worker()
        if now >= self._check_tree_at:
            processes, self._check_tree_at = self._tree(), now + _TREE_CHECK_SECONDS
        # Forks share most of their pages, so a sum would count those twice.
        if max(map(_resident_bytes, processes), default=0) > self._bytes:
            why = f"for using more than {self._bytes // _MIB} MiB of memory"
            cure = "split the resource, or have the administrator raise --worker-memory"
            result = Result([f"the run was stopped {why}: {cure}"], retry_after=_RETRY_SECONDS)
        elif now > self._deadline:
            result = Result([f"the run was stopped at its deadline of {self._seconds:g} s (--run-timeout)"])
        else:
            return
        self.kill()
        raise Passed(result)

    def kill(self) -> None:
        killed = {os.getpid()}
        # One may fork while the others are being killed.
        while processes := [process for process in self._tree() if process.pid not in killed]:
            for process in processes:
                killed.add(process.pid)
                with suppress(psutil.Error):
                    process.kill()

    def _worker(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [psutil.Process(self._pid)] if self._pid else []
        return []

    def _tree(self) -> list[psutil.Process]:
        found = self._worker()
        with suppress(psutil.Error):
            found += found[0].children(recursive=True) if found else []
        return found + [process for process in psutil.process_iter() if _mark_of(process) == self.mark[_MARK]]


def _resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _mark_of(process: psutil.Process) -> str | None:
    with suppress(psutil.Error, OSError):
        return process.environ().get(_MARK)
    return None
