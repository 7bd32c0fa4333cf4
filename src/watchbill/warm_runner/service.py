"""Gives each run to a worker that was started with that run's settings."""

import socket
import threading
from contextlib import closing
from pathlib import Path

from watchbill.warm_runner import invocation, running
from watchbill.warm_runner.events import EventSender
from watchbill.warm_runner.pool import Pool, probe_config, settings_in


class Service:
    def __init__(self, directory: Path, memory_limit: int, environment: dict[str, str]) -> None:
        self._directory, self._memory_limit = directory, memory_limit
        self._lock = threading.Lock()
        # The runtime's flags can add settings, so the first run may need another pool than this one.
        first = probe_config(directory, environment)
        self._latest = Pool(first, memory_limit)
        self._pools = {settings_in(first.env): self._latest}

    def get_ready(self) -> None:
        self._latest.wait_until_ready()

    def run(
        self, arguments: list[str], environment: dict[str, str], directory: str, client: socket.socket
    ) -> tuple[int, bytes]:
        """The exit status and the output. Raises probe.Unusable, with nothing run, if no warm worker can do it."""
        wanted = invocation.read(arguments, environment, directory)
        pool = self._pool_for(wanted.config.env, environment)
        with pool.worker() as worker, closing(EventSender(wanted.socket, wanted.path)) as sender:
            return running.run(wanted.config, worker, sender.send_event, client)

    def retire_idle(self) -> None:
        with self._lock:
            for pool in self._pools.values():
                pool.retire_idle(keep=int(pool is self._latest))

    def close(self) -> None:
        with self._lock:
            for pool in self._pools.values():
                pool.close()

    def _pool_for(self, prepared: dict[str, str], given: dict[str, str]) -> Pool:
        key = settings_in(prepared)
        with self._lock:
            if key not in self._pools:
                probe_run = probe_config(self._directory, given)
                # With what the run's env/envvars added.
                probe_run.env.update(key)
                self._pools[key] = Pool(probe_run, self._memory_limit)
            self._latest = self._pools[key]
            return self._latest
