"""The parent's side: starts the child, sends it requests, and says which limit it passed.

A separate process is the only way to bound the time and memory of code in C. It has no environment and no credentials,
and it ends when its input is closed. One child serves a process and its forks in turn, since it is large and a request
is brief. A caller that has to wait longer than a start would take gets another.
"""

from __future__ import annotations

import json
import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from multiprocessing import util
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, cast

from ..errors import Retry
from .child import Reply

_PLUGINS = Path(__file__).parents[3]
_LOADER_VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_CHUNK = 65536
_PATIENCE_SECONDS = 0.1


class OutOfCpuTime(Exception):
    pass


class OutOfMemory(Exception):
    pass


class Crashed(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class Answer(NamedTuple):
    result: Any
    cpu_seconds: float


class _Child(NamedTuple):
    pid: int
    channel: socket.socket


class LimitedProcess:
    """Runs `serve()` of a module in module_utils, which must call `child.serve`."""

    def __init__(self, module: ModuleType) -> None:
        name = "module_utils" + module.__name__.rpartition("module_utils")[2]
        self._program = f"import sys; sys.path[:] = sys.argv[1:]; from {name} import serve; serve()"
        self._started: dict[subprocess.Popen[bytes], util.Finalize] = {}
        # An idle child's descriptor waits in this queue. Whoever takes it has the only one, so a caller that is killed
        # in mid-request takes the child with it, and no other caller can get its reply.
        self._idle, self._returns = socket.socketpair(type=socket.SOCK_DGRAM)
        self._idle.settimeout(_PATIENCE_SECONDS)
        self._give_back(None)

    def ask(self, request: Any, cpu_seconds: float, wall_seconds: float) -> Answer:
        """Raises OutOfCpuTime, OutOfMemory, TimeoutError or Crashed, or Retry for a fault of Watchbill's own."""
        line = json.dumps([cpu_seconds, request]).encode() + b"\n"
        # An idle child may have ended before it got this request.
        if not (reply := (idle := self._take()) and self._ask(idle, line, wall_seconds)):
            process, child = self._start()
            if not (reply := self._ask(child, line, wall_seconds)):
                raise Crashed(process.wait())
        if "out_of_memory" in reply:
            raise OutOfMemory
        if "fault" in reply:
            raise Retry("InternalError", reply["fault"], slow=True)
        return Answer(reply["result"], reply["cpu_seconds"])

    def _ask(self, child: _Child, line: bytes, wall_seconds: float) -> Reply | None:
        """None if the child ends first."""
        with child.channel:
            try:
                reply = _exchange(child.channel, line, wall_seconds)
            except (EOFError, ConnectionError):
                return None
            except BaseException:
                self._end(child)
                raise
            if reply["replace"] or not self._give_back(child):
                self._end(child)
            return reply

    def _take(self) -> _Child | None:
        with suppress(TimeoutError):
            pid, descriptors, _, _ = socket.recv_fds(self._idle, 4, 1)
            return _Child(int.from_bytes(pid), socket.socket(fileno=descriptors[0])) if descriptors else None
        return None

    def _give_back(self, child: _Child | None) -> bool:
        """False if one is idle already. With no child, it tells the next caller that there is none to wait for."""
        waiting = select.poll()
        waiting.register(self._idle, select.POLLIN)
        if waiting.poll(0):
            return False
        socket.send_fds(
            self._returns, [(child.pid if child else 0).to_bytes(4)], [child.channel.fileno()] if child else []
        )
        return True

    def _start(self) -> tuple[subprocess.Popen[bytes], _Child]:
        for process in self._started.copy():
            if process.poll() is not None and (reap := self._started.pop(process, None)):
                reap()
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", self._program, *filter(None, sys.path), str(_PLUGINS)],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.DEVNULL,
                env={name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ},
            )
        # Unlike atexit, this also runs at the end of the process that Ansible forks for a task.
        self._started[process] = util.Finalize(None, _kill, (process,), exitpriority=0)
        return process, _Child(process.pid, ours)

    def _end(self, child: _Child) -> None:
        with suppress(ProcessLookupError):
            os.kill(child.pid, signal.SIGKILL)
        for process in self._started.copy():
            if process.pid == child.pid:
                process.wait()
        self._give_back(None)


def _exchange(channel: socket.socket, request: bytes, wall_seconds: float) -> Reply:
    deadline, reply = time.monotonic() + wall_seconds, bytearray()
    channel.settimeout(wall_seconds)
    channel.sendall(request)
    while not reply.endswith(b"\n"):
        channel.settimeout(max(deadline - time.monotonic(), 0.001))
        if not (chunk := channel.recv(_CHUNK)):
            raise EOFError
        reply += chunk
    # A child that is out of time prints where it was.
    if not reply.startswith(b"{"):
        raise OutOfCpuTime
    return cast(Reply, json.loads(reply))


def _kill(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()
