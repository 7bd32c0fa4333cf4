"""Makes the executor that was asked for."""

import logging
import sys
from importlib.metadata import version
from pathlib import Path

from watchbill.executor.base import Executor
from watchbill.executor.warm.pool import WarmExecutor

log = logging.getLogger("watchbill")

# The warm executor uses ansible-core's internals, so it runs only on releases that its tests have passed on.
WARM_RELEASES = ("2.19", "2.21")


def usable_executor(wanted: str, ansible_core: str) -> str:
    if wanted == "warm" and ".".join(ansible_core.split(".")[:2]) not in WARM_RELEASES:
        fields = {"ansibleCore": ansible_core, "supported": ", ".join(WARM_RELEASES)}
        log.warning("the warm executor does not support this ansible-core: using runner", extra={"fields": fields})
        return "runner"
    return wanted


def make_executor(
    wanted: str, directory: Path, environment: dict[str, str], *, workers: int, playbooks: list[Path], memory: int
) -> Executor:
    # Roles talk to an API and not to hosts, so facts are gathered only where a play asks.
    environment = {"ANSIBLE_GATHERING": "explicit"} | environment
    # kubernetes.core and Ansible leave files in these. In `directory`, they are removed when the operator stops.
    scratch = {name: str(directory) for name in ("TMPDIR", "ANSIBLE_LOCAL_TEMP", "ANSIBLE_REMOTE_TEMP")}
    environment |= scratch | {"ANSIBLE_NOCOLOR": "1"}
    # Ansible refuses to start in any other encoding, and CI machines often have none set.
    environment["LC_ALL"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    if usable_executor(wanted, version("ansible-core")) == "warm":
        return WarmExecutor(directory, environment, workers=workers, playbooks=playbooks, memory_limit=memory)
    from watchbill.executor.runner import RunnerExecutor  # Slow to import, and seldom needed.

    return RunnerExecutor(directory, environment, memory_limit=memory)
