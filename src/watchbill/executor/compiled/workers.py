"""The host's side of the workers for compiled roles. They are forks of one process, and so share what it imported."""

import gc
import logging
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import NoReturn

from watchbill.executor.base import Job, Result, Role, Unusable
from watchbill.executor.pool import Pool
from watchbill.executor.serving import set_environment
from watchbill.executor.worker import Process

log = logging.getLogger("watchbill")

ON_THE_ENGINE = "a role runs on Ansible's engine, which is slower"
# Python's warnings about Ansible's own imports are of no use to whoever reads the log.
_COMMAND = (sys.executable, "-P", "-W", "ignore", "-m", "watchbill.executor.compiled")
_MOST_REASONS = 100

# Given a worker's process ID, it gives the check that may stop the run.
Watching = Callable[[int], AbstractContextManager[Callable[[], None]]]


@dataclass
class _Fork:
    pid: int

    def kill(self) -> None:
        with suppress(OSError):
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        with suppress(ChildProcessError):  # A worker is not the host's child.
            os.waitpid(self.pid, 0)


class CompiledRoles:
    def __init__(
        self, environment: dict[str, str], memory_limit: int, roles: Sequence[str], *, forks: bool = False
    ) -> None:
        """`roles` are compiled, with all that they import, ahead of the first run. A preview names none.

        With `forks`, the workers also share what the host has imported. That is safe only while it has no threads.
        """
        self._environment, self._roles = environment, roles
        self._logged: set[tuple[str, str]] = set()
        self._parent: Process
        self._start_parent(forks)
        self.pool = Pool(self._fork, memory_limit)
        self.pool.start_one()

    def run(self, role: Role, job: Job, environment: dict[str, str], watching: Watching) -> Result:
        """Raises Unusable if the engine has to do the run."""
        try:
            with self.pool.worker() as worker, watching(worker.pid) as check:
                reply = worker.ask([environment, *role, job.variables, job.resource], _log_output, check)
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

    def _start_parent(self, forks: bool = False) -> None:
        self._requests, theirs = socket.socketpair()
        with theirs:
            if forks:
                # A collection in the host would write to every object, and so copy the pages that it shares.
                gc.freeze()
                self._parent = _Fork(os.fork() or self._be_parent(theirs))
                return
            self._parent = subprocess.Popen(
                [*_COMMAND, *self._roles],
                env=self._environment,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                # Ctrl-C is for the host, which lets runs finish first.
                start_new_session=True,
            )

    def _be_parent(self, theirs: socket.socket) -> NoReturn:
        try:
            os.setsid()
            self._requests.close()
            os.dup2(theirs.fileno(), 0)
            theirs.close()
            set_environment(self._environment)
            warnings.simplefilter("ignore")
            sys.argv[1:] = self._roles
            runpy.run_module(_COMMAND[-1], run_name="__main__")
        finally:
            os._exit(0)

    def _fork(self, terminal: int, channel: int) -> _Fork:
        # It sends nothing unasked, so this is the end of its socket.
        if select.select([self._requests], [], [], 0)[0]:
            self._parent.wait()
            self._requests.close()
            self._start_parent()
        socket.send_fds(self._requests, [b"!"], [terminal, channel])
        if not (pid := self._requests.recv(4)):
            raise Unusable("the workers' parent has ended")
        return _Fork(int.from_bytes(pid))


def _log_output(text: str) -> None:
    log.warning("a worker printed something", extra={"fields": {"output": text.strip()}})
