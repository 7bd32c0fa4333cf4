"""Finds and kills a process together with all that it started.

Ansible's tasks start sessions of their own and outlive a parent that is killed, so neither the process group nor
the parent links find them. An environment variable that they all inherit does.
"""

import os
import uuid
from contextlib import suppress

import psutil

_MARK = "_WATCHBILL_PROCESS_TREE"


def marked(environment: dict[str, str]) -> dict[str, str]:
    """The environment for the first process of a new tree."""
    return environment | {_MARK: uuid.uuid4().hex}


def kill_tree(environment: dict[str, str]) -> None:
    """Kills every process that has this environment's mark, other than the caller."""
    killed = {os.getpid()}
    # One may fork while the others are being killed.
    while processes := [process for process in _tree(environment) if process.pid not in killed]:
        for process in processes:
            killed.add(process.pid)
            with suppress(psutil.Error):
                process.kill()


def largest_in_tree(environment: dict[str, str]) -> int:
    """The resident bytes of the largest process. Forks share most of their pages, so a sum would count those twice."""
    return max(map(resident_bytes, _tree(environment)), default=0)


def resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _tree(environment: dict[str, str]) -> list[psutil.Process]:
    return [process for process in psutil.process_iter() if _mark_of(process) == environment[_MARK]]


def _mark_of(process: psutil.Process) -> str | None:
    with suppress(psutil.Error, OSError):
        return process.environ().get(_MARK)
    return None
