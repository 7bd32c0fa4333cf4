"""The limit on memory during a run.

It is checked from outside the run. An rlimit would count address space that is never used, and would raise MemoryError
at some point inside Ansible, after which the worker could not be trusted.
"""

import time

from watchbill.executor.base import Result
from watchbill.executor.process_tree import largest_in_tree

_MIB = 2**20
# Ansible itself needs about 100 MiB.
_SMALLEST_LIMIT = 256 * _MIB
# Finding all of a run's processes means reading the environment of every process on the machine.
_TREE_CHECK_SECONDS = 1.0
_RETRY_SECONDS = 60.0


class MemoryLimit:
    """A run may start in a worker that is just under --worker-memory, so it may take the worker to twice that."""

    def __init__(self, worker_memory: int, environment: dict[str, str]) -> None:
        self._bytes = max(2 * worker_memory, _SMALLEST_LIMIT)
        self._environment = environment
        self._check_tree_at = time.monotonic() + _TREE_CHECK_SECONDS
        self.was_passed = False

    def is_passed(self, worker_bytes: int = 0) -> bool:
        """Call it often. It checks the size that it is given each time, and the run's other processes less often."""
        if time.monotonic() >= self._check_tree_at:
            worker_bytes = max(worker_bytes, largest_in_tree(self._environment))
            self._check_tree_at = time.monotonic() + _TREE_CHECK_SECONDS
        self.was_passed |= worker_bytes > self._bytes
        return self.was_passed

    def failure(self) -> Result:
        message = (
            f"the run was stopped for using more than {self._bytes // _MIB} MiB of memory: "
            "split the resource, or have the administrator raise --worker-memory"
        )
        return Result([message], retry_after=_RETRY_SECONDS)
