"""Ends a process together with all that it started.

Ansible's tasks start sessions of their own and outlive a parent that is killed, so neither the process group nor
the process tree finds them. A mark in the environment does.
"""

import os
import uuid
from contextlib import suppress

import psutil

_MARK = "_WATCHBILL_FAMILY"


def marked(environment: dict[str, str]) -> dict[str, str]:
    """The environment for the first process of a new family."""
    return environment | {_MARK: uuid.uuid4().hex}


def kill_family(environment: dict[str, str]) -> None:
    """Kills every process that has this environment's mark, other than the caller."""
    killed = {os.getpid()}
    # One may fork while the others are being killed.
    while members := [p for p in psutil.process_iter() if p.pid not in killed and _mark_of(p) == environment[_MARK]]:
        for process in members:
            killed.add(process.pid)
            with suppress(psutil.Error):
                process.kill()


def _mark_of(process: psutil.Process) -> str | None:
    with suppress(psutil.Error, OSError):
        return process.environ().get(_MARK)
    return None
