"""Renders in a child process, which is the only way to bound a template's time and memory.

One child serves its parent for life, so a warm worker imports an engine and compiles a template once. It has no
environment and holds no credentials, and it ends when its input does.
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

from ..kube.errors import Retry, Terminal
from ..kube.objects import Obj
from . import limits, worker
from .errors import TEMPLATE_ERROR

_START = "import sys; sys.path[:] = sys.argv[1:]; from module_utils.template.worker import serve; serve()"
_PLUGINS = Path(worker.__file__).parents[2]
_LOADER_VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_CHUNK = 65536


class _Child:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _START, *filter(None, sys.path), str(_PLUGINS)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={name: os.environ[name] for name in _LOADER_VARIABLES if name in os.environ},
            bufsize=0,
        )
        # Unlike atexit, this also runs at the end of the process that Ansible forks for a task.
        self.stop = util.Finalize(self, _end, (self.process,), exitpriority=0)

    def ask(self, request: bytes) -> bytes:
        """The reply's line. Raises TimeoutError, or EOFError if the child ends first."""
        assert self.process.stdin and self.process.stdout
        sink, source = self.process.stdin.fileno(), self.process.stdout.fileno()
        deadline, unsent, reply = time.monotonic() + limits.WALL_SECONDS, memoryview(request), bytearray()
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


# By process ID, since a fork must not share its parent's child.
_children: dict[int, _Child] = {}
_turn = threading.Lock()


def render(template: str, engine: str, context: Obj | None, *, may_be_empty: bool = False) -> list[Obj]:
    """The documents that the template yields. With no context, only its syntax is checked. Raises Terminal or Retry."""
    fields = {"template": template, "engine": engine, "context": context, "may_be_empty": may_be_empty}
    request = json.dumps(fields).encode() + b"\n"
    with _turn:
        reply = _exchange(request, _children.pop(os.getpid(), None))
    if "error" in reply:
        raise Terminal(TEMPLATE_ERROR, reply["error"])
    if "fault" in reply:
        raise Retry("InternalError", f"cannot render: {reply['fault']}", slow=True)
    return list(reply["documents"])


def _exchange(request: bytes, used: _Child | None) -> Obj:
    child = used or _Child()
    try:
        reply: Obj = json.loads(child.ask(request))
        if not reply["spent"]:
            _children[os.getpid()] = child
        return reply
    except TimeoutError:
        # A starved machine may be the cause, so this one is tried again.
        message = f"rendering did not end in {limits.WALL_SECONDS} s: look for a loop, or give the operator more CPU"
        raise Retry(TEMPLATE_ERROR, message, slow=True) from None
    except (EOFError, BrokenPipeError):
        status = child.process.wait()
    finally:
        if os.getpid() not in _children:
            child.stop()
    if status == -signal.SIGPROF:
        message = f"rendering used more than {limits.CPU_SECONDS} s of CPU time: look for a loop that does too much"
        raise Terminal(TEMPLATE_ERROR, message)
    if used:
        return _exchange(request, None)  # It may have ended before it was asked.
    message = f"the process that renders ended with status {status}: the template may nest too deep or use too much"
    raise Retry(TEMPLATE_ERROR, message, slow=True)
