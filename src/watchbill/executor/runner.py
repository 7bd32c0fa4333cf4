"""A new `ansible-playbook` for each run, through ansible-runner, as the stock runtime does it."""

import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import ansible_runner

from watchbill.executor.base import Job, Result, past_deadline, write_inventory
from watchbill.executor.memory import MemoryLimit
from watchbill.executor.process_tree import kill_tree, marked

_FAILURES = ("runner_on_failed", "runner_on_unreachable")


class RunnerExecutor:
    def __init__(self, directory: Path, environment: dict[str, str], *, memory_limit: int) -> None:
        self._directory = directory
        self._memory_limit = memory_limit
        self._environment = environment
        self._inventory = write_inventory(directory)
        self._closed = threading.Event()

    def run(self, job: Job) -> Result:
        # The directory holds the resource and the environment in clear text, so it never outlives its run.
        with tempfile.TemporaryDirectory(dir=self._directory, ignore_cleanup_errors=True) as private:
            return self._run_in(Path(private), job)

    def close(self) -> None:
        self._closed.set()

    def _run_in(self, private: Path, job: Job) -> Result:
        (private / "variables.json").write_text(job.variables)
        result, seen, deadline = Result(), set(), time.monotonic() + job.deadline_seconds

        def note(event: dict[str, Any]) -> bool:
            kind, data = event.get("event"), event.get("event_data", {})
            seen.add(kind)
            if kind in ("runner_on_ok", *_FAILURES):
                result.note_task(data.get("res") or {}, failed=kind in _FAILURES and not data.get("ignore_errors"))
            return False  # Keeps the event off the disk.

        def must_stop() -> bool:
            stop = self._closed.is_set() or time.monotonic() > deadline or memory.is_passed()
            if stop:
                kill_tree(config.env)
            return stop

        config = ansible_runner.RunnerConfig(
            private_data_dir=str(private),
            playbook=str(job.playbook),
            inventory=str(self._inventory),
            cmdline=f"--extra-vars @{private / 'variables.json'}",
            settings={"pexpect_timeout": 0.05, "suppress_ansible_output": True},
            suppress_env_files=True,
            quiet=True,
        )
        config.prepare()
        # ansible-runner starts from this process's environment, which can point at another cluster.
        added = {name: value for name, value in config.env.items() if name.startswith(("ANSIBLE_", "AWX_", "RUNNER_"))}
        config.env = marked(self._environment | added)
        memory = MemoryLimit(self._memory_limit, config.env)
        config.command[0] = str(Path(sys.executable).with_name("ansible-playbook"))
        runner = ansible_runner.Runner(config, event_handler=note, cancel_callback=must_stop)
        runner.run()
        if memory.was_passed:
            return memory.failure()
        if "playbook_on_stats" in seen:
            return result
        if time.monotonic() > deadline:
            return past_deadline(job)
        with runner.stdout as output:
            errors = [line.strip() for line in output if "ERROR" in line]
        return Result([errors[0] if errors else f"ansible-playbook ended early with status {runner.rc}"])
