"""A worker's own side: it takes one run after another from its host."""

import gc
import json
import os
import resource
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from watchbill.executor import kubernetes_client
from watchbill.executor.base import describe

_CLEAN_UP_SECONDS = 60


def serve(terminal: int, descriptor: int, start: Callable[[], tuple[Callable[..., Any], str]]) -> None:
    """`start` returns the function that does a run, and a directory for the host to remove after this process."""
    try:
        os.login_tty(terminal)
    except OSError:
        return  # The host has ended already.
    # A run must not go on writing after its host was killed. Ansible passes SIGTERM on to the tasks that it forked.
    signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    channel = Connection(descriptor)
    os.set_inheritable(descriptor, False)
    # A task that held the channel open would hide this worker's death.
    os.register_at_fork(after_in_child=channel.close)

    with suppress(EOFError, ConnectionError):
        try:
            run, directory = start()
        except (Exception, SystemExit) as error:
            channel.send_bytes(json.dumps([describe(error), ""]).encode())
            return
        # What is loaded by now is never freed, so the garbage collector need not scan it again.
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()
        channel.send_bytes(json.dumps(["", directory]).encode())
        due = time.monotonic() + _CLEAN_UP_SECONDS
        while True:
            environment, *request = json.loads(channel.recv_bytes())
            if time.monotonic() > due:
                kubernetes_client.drop_connections()
                gc.collect()
                due = time.monotonic() + _CLEAN_UP_SECONDS
            set_environment(environment)
            channel.send_bytes(json.dumps([run(*request), _peak_bytes()]).encode())


def set_environment(wanted: dict[str, str]) -> None:
    """With what Python has worked out from the environment, and would keep."""
    present = dict(os.environ)
    for name in present.keys() - wanted.keys():
        del os.environ[name]
    os.environ.update(wanted.items() - present.items())
    if any(present.get(name) != wanted.get(name) for name in ("TMPDIR", "TEMP", "TMP", "TZ")):
        tempfile.tempdir = None
        time.tzset()


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
