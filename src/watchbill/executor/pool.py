"""Workers of one sort, each of which does one run at a time.

The host decides how many runs go at once, and a run may wait for minutes, even on another. So there is no limit here:
a run that finds no idle worker has one started, and takes whichever comes free first.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from watchbill.executor.base import Unusable, describe
from watchbill.executor.worker import Start, Worker

log = logging.getLogger("watchbill")

_IDLE_SECONDS = _TRY_AGAIN_SECONDS = 300


class Pool:
    def __init__(self, start: Start, memory_limit: int, probe: Callable[[Worker], None] = lambda _: None) -> None:
        self._start, self._memory_limit, self._probe = start, memory_limit, probe
        self._lock = threading.Condition()
        # The last to finish is the next to run, so that those which are not needed stay idle and are retired.
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._starting = self._proven = self._closed = False
        self._failure, self._failed_at = "", 0.0

    def start_one(self) -> None:
        """Ahead of the first run. It does not wait."""
        with self._lock:
            self._grow()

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
            while self._idle:
                self._retire(self._idle.pop())
            for worker in self._all:
                worker.kill()
            self._lock.notify_all()

    def _take(self) -> Worker:
        with self._lock:
            # A worker's failure to start may be the machine's trouble. It surely is if another has started.
            if self._proven or time.monotonic() > self._failed_at + _TRY_AGAIN_SECONDS:
                self._failure = ""
            while True:
                while self._idle:
                    if (worker := self._idle.pop()).is_alive():
                        return worker
                    self._retire(worker, "died")
                if self._failure or self._closed:
                    raise Unusable(self._failure or "the workers are ending")
                self._grow()
                self._lock.wait()

    def _give_back(self, worker: Worker) -> None:
        with self._lock:
            if worker.is_trusted and worker.peak_bytes <= self._memory_limit and not self._closed:
                self._idle.append(worker)
            else:
                self._retire(worker, "grew" if worker.is_trusted else "its run did not end well")
                if not self._all:
                    self._grow()
            self._lock.notify_all()

    def _retire(self, worker: Worker, why: str = "") -> None:
        if why and not self._closed:
            log.warning("replacing a worker", extra={"fields": {"pid": worker.pid, "why": why}})
        self._all.discard(worker)
        worker.close()

    def _grow(self) -> None:
        """One at a time, so that a burst of short runs is served by the workers that there are."""
        if not (self._starting or self._closed):
            self._starting = True
            threading.Thread(target=self._add, name="starting a worker", daemon=True).start()

    def _add(self) -> None:
        worker, failure = None, ""
        try:
            with self._lock:
                if self._closed:
                    return
                self._all.add(worker := Worker(self._start))
            worker.wait_for_start()
            self._probe(worker)
        except Exception as error:
            failure = describe(error)
        with self._lock:
            self._starting, self._failure, self._failed_at = False, failure, time.monotonic()
            if worker and (failure or self._closed):
                self._retire(worker)
            elif worker:
                self._proven = True
                self._idle.insert(0, worker)
            self._lock.notify_all()
