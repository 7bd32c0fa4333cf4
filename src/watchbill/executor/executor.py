"""Runs the jobs of `watchbill run` and of the previews, each in the fastest way that it allows."""

import json
import logging
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from watchbill.executor import releases
from watchbill.executor.base import HANDOVER, Job, Result, Role, Unusable
from watchbill.executor.compiled.workers import CompiledRoles
from watchbill.executor.limits import Limits, Passed
from watchbill.executor.pool import Pool
from watchbill.executor.worker import DIED, Died

log = logging.getLogger("watchbill")


class Executor:
    """`run` blocks, and may be called from many threads. `wanted` is the value of --executor."""

    def __init__(
        self,
        wanted: str,
        directory: Path,
        environment: dict[str, str],
        *,
        memory: int,
        roles: Sequence[str] = (),
        on_fallback: Callable[[], None] = lambda: None,
    ) -> None:
        # Roles talk to an API and not to hosts, so facts are gathered only where a play asks.
        environment = {"ANSIBLE_GATHERING": "explicit"} | environment | {"ANSIBLE_NOCOLOR": "1"}
        # kubernetes.core and Ansible leave files in these. In `directory`, they are removed when the operator stops.
        environment |= dict.fromkeys(("TMPDIR", "ANSIBLE_LOCAL_TEMP", "ANSIBLE_REMOTE_TEMP"), str(directory))
        # Ansible refuses to start in any other encoding, and CI machines often have none set.
        environment["LC_ALL"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        self._wanted, self._directory, self._environment = wanted, directory, environment
        self._memory, self._on_fallback = memory, on_fallback
        forks = bool(roles) and threading.active_count() == 1
        self._compiled = CompiledRoles(environment, memory, roles, forks=forks) if wanted == "warm" else None
        self._lock, self._closed = threading.Lock(), False
        self._engines: Pool | None = None
        self._running: set[Limits] = set()
        self._warned: set[str] = set()

    def run(self, job: Job) -> Result:
        limits = Limits(job, self._memory)
        self._running.add(limits)
        try:
            if self._compiled and isinstance(job.target, Role):
                with suppress(Unusable):
                    return self._compiled.run(job.target, job, self._environment | limits.mark, limits.watching)
            # The directory holds the resource and the environment in clear text, so it never outlives its run.
            with tempfile.TemporaryDirectory(dir=self._directory, ignore_cleanup_errors=True) as private:
                return self._on_engine(self._prepare(Path(private), job), limits)
        except Passed as passed:
            return passed.result
        except Died:
            limits.kill()
            return Result([DIED])
        finally:
            self._running.discard(limits)

    def close(self) -> None:
        """Ends any run that is still going."""
        with self._lock:
            self._closed = True
            for limits in self._running.copy():
                limits.kill()
            if self._compiled:
                self._compiled.close()
            if self._engines:
                self._engines.close()

    def _on_engine(self, config: Any, limits: Limits) -> Result:
        config.env |= limits.mark
        result, seen = Result(), set()

        def note(event: dict[str, Any]) -> bool:
            seen.add(event.get("event"))
            return result.note_event(event)

        try:
            status, output = self._warm(config, note, limits)
        except Unusable as why:
            if self._closed:
                return Result(["the operator is stopping"])
            self._note_fallback(str(why))
            status, output = self._cold(config, note, limits)
        if "playbook_on_stats" in seen:
            return result
        limits.kill()
        errors = [line.strip() for line in output.decode(errors="replace").splitlines() if "ERROR" in line]
        return Result([errors[0] if errors else f"ansible-playbook ended early with status {status}"])

    def _warm(self, config: Any, note: Callable[[dict[str, Any]], bool], limits: Limits) -> tuple[int, bytes]:
        from watchbill.executor import engine  # Slow to import, and not needed for compiled roles.

        with self._lock:
            if self._closed or self._wanted == "runner":
                raise Unusable
            if not self._engines:
                probe = self._prepare(Path(tempfile.mkdtemp(dir=self._directory)), Job(engine.PROBE, "{}", 0))
                self._engines = engine.pool_for(probe, self._memory)
        with self._engines.worker() as worker, limits.watching(worker.pid) as check:
            return engine.run(config, worker, note, check)

    def _cold(self, config: Any, note: Callable[[dict[str, Any]], bool], limits: Limits) -> tuple[int, bytes]:
        import ansible_runner

        passed: list[Passed] = []

        def must_stop() -> bool:
            try:
                limits.check()
            except Passed as error:
                passed.append(error)
            return bool(passed) or self._closed

        runner = ansible_runner.Runner(config, event_handler=note, cancel_callback=must_stop)
        runner.run()
        if passed:
            raise passed[0]
        return runner.rc, Path(config.artifact_dir, "stdout").read_bytes()

    def _note_fallback(self, why: str) -> None:
        if self._wanted != "runner":
            self._on_fallback()
            if why not in self._warned:
                self._warned.add(why)
                log.warning(releases.FALLING_BACK, extra={"fields": {"why": why}})

    def _prepare(self, private: Path, job: Job) -> Any:
        import ansible_runner

        from watchbill.executor.engine import INVENTORY

        (private / "variables.json").write_text(job.variables)
        (private / "inventory").write_text(INVENTORY)
        config = ansible_runner.RunnerConfig(
            private_data_dir=str(private),
            playbook=str(_play(job.target, private) if isinstance(job.target, Role) else job.target),
            cmdline=f"--extra-vars @{private / 'variables.json'}",
            settings={"pexpect_timeout": 0.05, "suppress_ansible_output": True},
            suppress_env_files=True,
            quiet=True,
        )
        config.prepare()
        # ansible-runner starts from this process's environment, which can point at another cluster.
        added = {name: value for name, value in config.env.items() if name.startswith(("ANSIBLE_", "AWX_", "RUNNER_"))}
        config.env, config.cwd = self._environment | added, str(Path.cwd())
        config.env["ANSIBLE_CALLBACK_PLUGINS"] += f":{Path(__file__).parent / 'warm/callbacks'}"
        config.command[0] = str(Path(sys.executable).with_name("ansible-playbook"))
        return config


def _play(role: Role, directory: Path) -> Path:
    play: dict[str, Any] = {"hosts": "localhost", "roles": [{"role": role.name}]}
    if role.is_preview:
        handover = {"ansible.builtin.set_fact": {HANDOVER: "{{ __reconcile.run | default('') }}"}}
        play |= {"check_mode": True, "diff": True, "tasks": [handover]}
    (path := directory / "play.yml").write_text(json.dumps([play]))
    return path
