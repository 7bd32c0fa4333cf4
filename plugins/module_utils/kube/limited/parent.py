"""The parent's side: starts the child, sends it requests, and says which limit it passed.

A separate process is the only way to bound the time and memory of code in C. One child serves its parent for life, so
a warm worker imports an engine once. It has no environment and no credentials, and it ends when its input is closed.
"""

from __future__ import annotations

import json
import os
import selectors
import signal
import subprocess
import sys
import threading
import time
from multiprocessing import util
from pathlib import Path
from types import ModuleType
from typing import IO, Any, NamedTuple, cast

from ..errors import Retry
from .child import Reply

_PLUGINS = Path(__file__).parents[3]
_LOADER_VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_CHUNK = 65536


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


class LimitedProcess:
    """Runs `serve()` of a module in module_utils, which must call `child.serve`."""

    def __init__(self, module: ModuleType) -> None:
        name = "module_utils" + module.__name__.rpartition("module_utils")[2]
        self._program = f"import sys; sys.path[:] = sys.argv[1:]; from {name} import serve; serve()"
        # By process ID, since a fork must not share its parent's child.
        self._children: dict[int, _Child] = {}
        self._lock = threading.Lock()

    def ask(self, request: Any, cpu_seconds: float, wall_seconds: float) -> Answer:
        """Raises OutOfCpuTime, OutOfMemory, TimeoutError or Crashed, or Retry for a fault of Watchbill's own."""
        line = json.dumps([cpu_seconds, request]).encode() + b"\n"
        with self._lock:
            reply = self._exchange(line, wall_seconds, self._children.pop(os.getpid(), None))
        if "out_of_memory" in reply:
            raise OutOfMemory
        if "fault" in reply:
            raise Retry("InternalError", reply["fault"], slow=True)
        return Answer(reply["result"], reply["cpu_seconds"])

    def _exchange(self, line: bytes, wall_seconds: float, used: _Child | None) -> Reply:
        child = used or _Child(self._program)
        try:
            reply: Reply = json.loads(child.exchange(line, wall_seconds))
            if not reply["replace"]:
                self._children[os.getpid()] = child
            return reply
        except (EOFError, BrokenPipeError):
            status = child.process.wait()
        finally:
            if os.getpid() not in self._children:
                child.stop()
        if status == -signal.SIGPROF:
            raise OutOfCpuTime
        if used:
            return self._exchange(line, wall_seconds, None)  # It may have ended before it got this request.
        raise Crashed(status)


class _Child:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", program, *filter(None, sys.path), str(_PLUGINS)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ},
            bufsize=0,
        )
        # Unlike atexit, this also runs at the end of the process that Ansible forks for a task.
        self.stop = util.Finalize(self, _end, (self.process,), exitpriority=0)

    def exchange(self, request: bytes, wall_seconds: float) -> bytes:
        """The reply's line. Raises TimeoutError, or EOFError if the child ends first."""
        sink, source = (cast(IO[bytes], pipe).fileno() for pipe in (self.process.stdin, self.process.stdout))
        deadline, unsent, reply = time.monotonic() + wall_seconds, memoryview(request), bytearray()
        os.set_blocking(sink, False)
        with selectors.PollSelector() as selector:
            selector.register(sink, selectors.EVENT_WRITE)
            selector.register(source, selectors.EVENT_READ)
            while not reply.endswith(b"\n"):
                ready = [key.fd for key, _ in selector.select(deadline - time.monotonic())]
                if not ready:
                    raise TimeoutError
                if source in ready:
                    if not (chunk := os.read(source, _CHUNK)):
                        raise EOFError
                    reply += chunk
                elif not (unsent := unsent[os.write(sink, unsent) :]):
                    selector.unregister(sink)
        return bytes(reply)


def _end(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()
