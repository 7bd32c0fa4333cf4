"""The operator's side of the workers: hands out jobs, and replaces a worker that hangs, dies or grows."""

import io
import json
import logging
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from multiprocessing.connection import Pipe
from pathlib import Path

import psutil

from watchbill.executor.base import Job, Result, past_deadline, write_inventory
from watchbill.executor.memory import MemoryLimit
from watchbill.executor.process_tree import kill_tree, marked, resident_bytes
from watchbill.executor.warm.probe import Unusable

log = logging.getLogger("watchbill")

_START_SECONDS = 120
_MEMORY_CHECK_SECONDS = 0.05
# Python's warnings about Ansible's own imports are of no use to whoever reads the log.
_COMMAND = (sys.executable, "-P", "-W", "ignore", "-m", "watchbill.executor.warm.worker")


class _OutOfMemory(Exception):
    def __init__(self, result: Result) -> None:
        self.result = result


class _Worker:
    def __init__(self, arguments: list[str], environment: dict[str, str]) -> None:
        self._environment = marked(environment)
        self._channel, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [*_COMMAND, str(theirs.fileno()), *arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                # Ctrl-C is for the operator, which lets runs finish first.
                start_new_session=True,
            )
        self._started, self._objection = False, ""
        self.has_run = False
        self._statistics = psutil.Process(self.pid)
        threading.Thread(target=self._log_stderr, name="worker's log", daemon=True).start()

    def _log_stderr(self) -> None:
        with self._process.stderr or io.BytesIO() as lines:
            for line in filter(None, map(bytes.strip, lines)):
                log.warning("ansible", extra={"fields": {"pid": self.pid, "stderr": line.decode(errors="replace")}})

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def has_started(self) -> bool:
        return self._started or self._channel.poll(0)

    def wait_for_start(self) -> None:
        if not self._started:
            if not self._channel.poll(_START_SECONDS):
                raise TimeoutError
            self._objection, self._started = self._channel.recv_bytes().decode(), True
        if self._objection:
            raise Unusable(self._objection)

    def run(self, job: Job, memory_limit: int) -> Result:
        """Raises Unusable, TimeoutError, _OutOfMemory, or EOFError or OSError when the worker has died."""
        self.wait_for_start()
        self.has_run = True
        self._channel.send_bytes(json.dumps([str(job.playbook), job.variables]).encode())
        deadline, limit = time.monotonic() + job.deadline_seconds, MemoryLimit(memory_limit, self._environment)
        while not self._channel.poll(_MEMORY_CHECK_SECONDS):
            if limit.is_passed(self.memory()):
                raise _OutOfMemory(limit.failure())
            if time.monotonic() > deadline:
                raise TimeoutError
        return Result(**json.loads(self._channel.recv_bytes()))

    def memory(self) -> int:
        return resident_bytes(self._statistics)

    def kill(self) -> int:
        """Returns its exit status."""
        self._process.kill()
        kill_tree(self._environment)
        return self._process.wait()


class WarmExecutor:
    def __init__(
        self, directory: Path, environment: dict[str, str], *, workers: int, playbooks: list[Path], memory_limit: int
    ) -> None:
        self._arguments = [str(write_inventory(directory)), *map(str, playbooks)]
        # Any other fact cache would carry facts from one run to the next.
        self._environment = environment | {"ANSIBLE_CACHE_PLUGIN": "memory"}
        self._memory_limit = memory_limit
        self._lock = threading.Condition()
        self._closed = False
        self._all: set[_Worker] = set()
        # The one that ran last comes first.
        self._idle = deque(self._spawn() for _ in range(workers))

    def probe(self) -> None:
        """Waits for one worker's start, and raises Unusable if that went wrong."""
        worker = self._take()
        try:
            # One that was killed or is slow says nothing about ansible-core.
            with suppress(TimeoutError, EOFError, OSError):
                worker.wait_for_start()
        finally:
            self._give_back(worker)

    def run(self, job: Job) -> Result:
        worker = self._take()
        try:
            if not worker.alive:
                worker = self._replace(worker, "died")
            try:
                result = worker.run(job, self._memory_limit)
            except TimeoutError:
                worker = self._replace(worker, "hung")
                return past_deadline(job)
            except Unusable as error:
                # The first worker passed, so this is the machine's trouble and may not last.
                worker = self._replace(worker, "did not start")
                return Result([f"a worker could not start: {error}"])
            except _OutOfMemory as error:
                worker = self._replace(worker, "out of memory")
                return error.result
            except (EOFError, OSError):
                status = worker.kill()
                worker = self._replace(worker, "died")
                return Result([f"the worker died during the run, with status {status}"])
            if worker.memory() > self._memory_limit:
                worker = self._replace(worker, "grew")
            return result
        finally:
            self._give_back(worker)

    def _take(self) -> _Worker:
        with self._lock:
            self._lock.wait_for(lambda: self._idle)
            started = [each for each in self._idle if each.has_started] or [self._idle[0]]
            # The spare worker is to have had its slow first run before it is needed.
            worker = next((each for each in started if not each.has_run), started[0])
            self._idle.remove(worker)
            return worker

    def _give_back(self, worker: _Worker) -> None:
        with self._lock:
            self._idle.appendleft(worker)
            self._lock.notify()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._all:
                worker.kill()

    def _spawn(self) -> _Worker:
        worker = _Worker(self._arguments, self._environment)
        self._all.add(worker)
        return worker

    def _replace(self, worker: _Worker, why: str) -> _Worker:
        worker.kill()
        with self._lock:
            if self._closed:
                return worker
            log.warning("replacing a worker", extra={"fields": {"pid": worker.pid, "why": why}})
            self._all.discard(worker)
            return self._spawn()
