"""The operator's side of the workers: hands out jobs, and replaces a worker that hangs, dies or grows."""

import io
import json
import logging
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Pipe
from pathlib import Path

import psutil

from watchbill.executor.base import Job, Result, past_deadline, write_inventory
from watchbill.executor.process_tree import kill_family, marked

log = logging.getLogger("watchbill")

_START_SECONDS = 120
# Python's warnings about Ansible's own imports are of no use to whoever reads the log.
_COMMAND = (sys.executable, "-P", "-W", "ignore", "-m", "watchbill.executor.warm.worker")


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
        self._started = False
        threading.Thread(target=self._log_complaints, name="worker's log", daemon=True).start()

    def _log_complaints(self) -> None:
        with self._process.stderr or io.BytesIO() as lines:
            for line in filter(None, map(bytes.strip, lines)):
                log.warning("ansible", extra={"fields": {"pid": self.pid, "said": line.decode(errors="replace")}})

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: Job) -> Result:
        """Raises TimeoutError, or EOFError or OSError when the worker has died."""
        if not self._started:
            self._receive(_START_SECONDS)
            self._started = True
        self._channel.send_bytes(json.dumps([str(job.playbook), job.variables]).encode())
        return Result(**json.loads(self._receive(job.deadline_seconds)))

    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(psutil.Process(self.pid).memory_info().rss)
        return 0

    def kill(self) -> int:
        """Its exit status."""
        self._process.kill()
        kill_family(self._environment)
        return self._process.wait()

    def _receive(self, seconds: float) -> bytes:
        if not self._channel.poll(seconds):
            raise TimeoutError
        return self._channel.recv_bytes()


class WarmExecutor:
    def __init__(
        self, directory: Path, environment: dict[str, str], *, workers: int, playbooks: list[Path], memory_limit: int
    ) -> None:
        self._arguments = [str(write_inventory(directory)), *map(str, playbooks)]
        # Any other fact cache would carry facts from one run to the next.
        self._environment = environment | {"ANSIBLE_CACHE_PLUGIN": "memory"}
        self._memory_limit = memory_limit
        self._lock = threading.Lock()
        self._closed = False
        self._all: set[_Worker] = set()
        self._idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
        for _ in range(workers):
            self._idle.put(self._spawn())

    def run(self, job: Job) -> Result:
        worker = self._idle.get()
        try:
            if not worker.alive:
                worker = self._replace(worker, "died")
            try:
                result = worker.run(job)
            except TimeoutError:
                worker = self._replace(worker, "hung")
                return past_deadline(job)
            except (EOFError, OSError):
                status = worker.kill()
                worker = self._replace(worker, "died")
                return Result([f"the worker died during the run, with status {status}"])
            if worker.memory() > self._memory_limit:
                worker = self._replace(worker, "grew")
            return result
        finally:
            self._idle.put(worker)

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
        with self._lock:
            worker.kill()
            if self._closed:
                return worker
            log.warning("replacing a worker", extra={"fields": {"pid": worker.pid, "why": why}})
            self._all.discard(worker)
            return self._spawn()
