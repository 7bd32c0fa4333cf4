"""The worker that a preview's roles run in. This imports little, so that a command can start it first of all."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ansible_collections.watchbill.operator.plugins.module_utils.kube import settings
from watchbill.executor.executor import Executor

# In the worker's directory. It has to hold a JSON list of the objects before the first run against files.
OBJECTS_FILE = "objects.json"
_MEMORY = 2**30


@dataclass(frozen=True)
class Worker:
    executor: Executor
    directory: Path


@contextmanager
def started(environment: dict[str, str] | None = None) -> Iterator[Worker]:
    """`environment` leads to a cluster. Without one, the roles read the files in the worker's directory."""
    with ExitStack() as cleanup:
        # The folder can hold Secrets from the files, so it is in memory if possible, and is removed on SIGTERM too.
        before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        cleanup.callback(signal.signal, signal.SIGTERM, before)
        parent = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        directory = Path(cleanup.enter_context(TemporaryDirectory(prefix="watchbill-", dir=parent)))
        if environment is None:
            host = {"K8S_AUTH_HOST": f"{settings.FILES_SCHEME}{directory / OBJECTS_FILE}"}
            # What the administrator allows is not in the files. A warning says where it matters.
            environment = {"WATCHBILL_ALLOW_RBAC": "true"} | settings.environment_without_cluster() | host
        environment.pop("WATCHBILL_OBSERVE_ONLY", None)
        # The ansible.cfg of whatever folder is being checked must not choose what code runs.
        (configuration := directory / "ansible.cfg").touch()
        environment = {"ANSIBLE_CONFIG": str(configuration)} | environment
        executor = Executor(os.environ.get("WATCHBILL_EXECUTOR") or "warm", directory, environment, memory=_MEMORY)
        cleanup.callback(executor.close)
        yield Worker(executor, directory)
