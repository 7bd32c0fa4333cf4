"""Gives each run to a compiled role, or to a warm worker that was started with that run's settings."""

import select
import socket
import tempfile
import threading
import uuid
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import Any

from ansible_runner import RunnerConfig

from watchbill.executor import engine
from watchbill.executor.base import Job, Result, Role, Unusable
from watchbill.executor.compiled.workers import CompiledRoles
from watchbill.executor.pool import Pool
from watchbill.executor.worker import DIED, Died
from watchbill.warm_runner.events import EventSender
from watchbill.warm_runner.invocation import Invocation

# A worker takes these anew for each run.
_PATHS_OF_A_RUN = ("ANSIBLE_ROLES_PATH", "ANSIBLE_CACHE_PLUGIN_CONNECTION")
_READ_AT_START = ("ANSIBLE_", "PYTHON", "LD_", "LANG", "LC_", "ORIGINAL_STDOUT_CALLBACK")


class Service:
    def __init__(self, directory: Path, memory_limit: int, environment: dict[str, str], roles: list[str]) -> None:
        """With `roles` to compile, no engine is started until a run needs one."""
        self._directory, self._memory_limit, self._environment = directory, memory_limit, environment
        self._lock = threading.Lock()
        self._pools: dict[frozenset[tuple[str, str]], Pool] = {}
        self._latest: Pool | None = None
        self._compiled = CompiledRoles(environment, memory_limit, roles) if roles else None

    def get_ready(self) -> None:
        # The runtime's flags can add settings, so the first run may need another pool than this one.
        pool = self._compiled.pool if self._compiled else self._pool_for(self._probe_run().env)
        with pool.worker():
            pass

    def run(
        self, arguments: list[str], environment: dict[str, str], directory: str, client: socket.socket
    ) -> tuple[int, bytes]:
        """The exit status and the output. Raises Unusable if the real ansible-runner has to do it."""

        def check() -> None:
            if select.select([client], [], [], 0)[0]:
                raise engine.Cancelled

        wanted = Invocation(arguments, environment, directory)
        with closing(EventSender(*wanted.event_address)) as sender:
            if self._compiled and (role := wanted.plain_role()):
                with suppress(Unusable):
                    return _run_compiled(self._compiled, Role(role), wanted, sender, check)
            config = wanted.prepare()
            with self._pool_for(config.env).worker() as worker:
                return engine.run(config, worker, sender.send_event, check)

    def retire_idle(self) -> None:
        with self._lock:
            for pool in self._pools.values():
                pool.retire_idle(keep=int(pool is self._latest and not self._compiled))
        if self._compiled:
            self._compiled.pool.retire_idle(keep=1)

    def close(self) -> None:
        with self._lock:
            for workers in filter(None, (self._compiled, *self._pools.values())):
                workers.close()

    def _pool_for(self, environment: dict[str, str]) -> Pool:
        """Ansible reads its settings only as it starts."""
        names = (name for name in environment if name.startswith(_READ_AT_START) and name not in _PATHS_OF_A_RUN)
        key = frozenset((name, environment[name]) for name in names)
        with self._lock:
            if key not in self._pools:
                probe_run = self._probe_run()
                probe_run.env.update(key)
                self._pools[key] = engine.pool_for(probe_run, self._memory_limit)
            self._latest = self._pools[key]
            return self._latest

    def _probe_run(self) -> Any:
        private = Path(tempfile.mkdtemp(dir=self._directory))
        (private / "project").mkdir()
        (private / "inventory").write_text(engine.INVENTORY)
        config = RunnerConfig(str(private), playbook=str(engine.PROBE), envvars=self._environment, quiet=True)
        config.prepare()
        return config


def _run_compiled(
    roles: CompiledRoles, role: Role, wanted: Invocation, sender: EventSender, check: Callable[[], None]
) -> tuple[int, bytes]:
    """The runtime is told only what it acts on: each failure, and that the play has ended."""
    job = Job(role, (wanted.directory / "env/extravars").read_text("utf-8"), 0)
    try:
        result = roles.run(role, job, wanted.environment, lambda _: nullcontext(check))
    except engine.Cancelled:
        return engine.CANCELLED, b""
    except Died:
        result = Result([DIED])
    for message in result.failures:
        sender.send_event(
            {"uuid": str(uuid.uuid4()), "event": "runner_on_failed", "event_data": {"res": {"msg": message}}}
        )
    sender.send_event({"uuid": str(uuid.uuid4()), "event": "playbook_on_stats"})
    report = result.report or {}
    lines = [*(result.failures or [report.get("msg", "")]), report.get("traceback")]
    output = "".join(f"{line}\n" for line in lines if line)
    status = 2 if result.failures else 0
    engine.keep_artifacts(
        wanted.directory / "artifacts" / wanted.ident, wanted.runs_kept, stdout=output, rc=str(status)
    )
    return status, output.encode(errors="replace")
