"""The host's side of the workers for compiled roles. They are forks of one process, and so share what it imported."""

import logging
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from watchbill.executor.base import Job, Result, Role, Unusable
from watchbill.executor.pool import Pool
from watchbill.executor.worker import Worker

log = logging.getLogger("watchbill")

ON_THE_ENGINE = "a role runs on Ansible's engine, which is slower"
# Python's warnings about Ansible's own imports are of no use to whoever reads the log.
_COMMAND = (sys.executable, "-P", "-W", "ignore", "-m", "watchbill.executor.compiled")
_MOST_REASONS = 100


@dataclass
class _Fork:
    pid: int

    def kill(self) -> None:
        with suppress(OSError):
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        """Its own parent does."""


class CompiledRoles:
    def __init__(self, environment: dict[str, str], memory_limit: int, roles: Sequence[str]) -> None:
        """`roles` are compiled, with all that they import, ahead of the first run. A preview names none."""
        self._environment, self._roles = environment, roles
        self._logged: set[tuple[str, str]] = set()
        self._start_parent()
        self.pool = Pool(self._fork, memory_limit)
        self.pool.start_one()

    def run(
        self, role: Role, job: Job, environment: dict[str, str], watch: Callable[[Worker], Callable[[], None]]
    ) -> Result:
        """Raises Unusable if the engine has to do the run. `watch` gives the check that may stop it."""
        try:
            with self.pool.worker() as worker:
                reply = worker.ask([environment, *role, job.variables, job.resource], _log_output, watch(worker))
            if isinstance(reply, str):
                raise Unusable(reply)
        except Unusable as why:
            if (role.name, str(why)) not in self._logged and len(self._logged) < _MOST_REASONS:
                self._logged.add((role.name, str(why)))
                log.info(ON_THE_ENGINE, extra={"fields": {"role": role.name, "why": str(why)}})
            raise
        return Result(**reply)

    def close(self) -> None:
        # First, since the pool waits for a fork that waits for the parent's imports.
        self._parent.kill()
        self.pool.close()
        self._parent.kill()
        self._parent.wait()
        self._requests.close()

    def _start_parent(self) -> None:
        self._requests, theirs = socket.socketpair()
        with theirs:
            self._parent = subprocess.Popen(
                [*_COMMAND, *self._roles],
                env=self._environment,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                # Ctrl-C is for the host, which lets runs finish first.
                start_new_session=True,
            )

    def _fork(self, terminal: int, channel: int) -> _Fork:
        if self._parent.poll() is not None:
            self._requests.close()
            self._start_parent()
        socket.send_fds(self._requests, [b"!"], [terminal, channel])
        if not (pid := self._requests.recv(4)):
            raise Unusable("the workers' parent has ended")
        return _Fork(int.from_bytes(pid))


def _log_output(text: str) -> None:
    log.warning("a worker printed something", extra={"fields": {"output": text.strip()}})
