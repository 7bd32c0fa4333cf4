"""The worker that a preview's roles run in. This imports little, so that a command can start it first of all."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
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
def against_cluster(environment: dict[str, str]) -> Iterator[Worker]:
    with _scratch() as directory, _worker(directory, environment) as worker:
        yield worker


@contextmanager
def against_files() -> Iterator[Worker]:
    with _scratch() as directory:
        host = {"K8S_AUTH_HOST": f"{settings.FILES_SCHEME}{directory / OBJECTS_FILE}"}
        # What the administrator allows is not in the files. A warning says where it matters.
        lenient = {"WATCHBILL_ALLOW_RBAC": "true"}
        with _worker(directory, lenient | settings.environment_without_cluster() | host) as worker:
            yield worker


@contextmanager
def _scratch() -> Iterator[Path]:
    """The folder can hold Secrets from the files, so it is in memory if possible, and is removed on SIGTERM too."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with TemporaryDirectory(
            prefix="watchbill-", dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        ) as path:
            yield Path(path)
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _worker(directory: Path, environment: dict[str, str]) -> Iterator[Worker]:
    environment.pop("WATCHBILL_OBSERVE_ONLY", None)
    # The ansible.cfg of whatever folder is being checked must not choose what code runs.
    (configuration := directory / "ansible.cfg").touch()
    environment = {"ANSIBLE_CONFIG": str(configuration)} | environment
    executor = Executor(os.environ.get("WATCHBILL_EXECUTOR") or "warm", directory, environment, memory=_MEMORY)
    with closing(executor):
        yield Worker(executor, directory)
