"""ansible-runner's half of a run in a warm worker: its own code turns the worker's output into events and artifacts."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import ansible_runner
from ansible_runner.utils import OutputEventFilter, cleanup_artifact_dir

from watchbill.executor import releases
from watchbill.executor.base import Result, Unusable
from watchbill.executor.pool import Pool
from watchbill.executor.worker import DIED, Died, Process, Worker

# A short play that uses every replaced part of ansible-core. A worker that cannot run it gets no resource's run.
PROBE = Path(__file__).with_name("probe.yml")
_EXPECTED = "2 4 pong"
INVENTORY = "localhost ansible_connection=local ansible_python_interpreter={{ansible_playbook_python}}"
# ansible-playbook's status for a fault in Ansible itself, after which the process is not to be trusted.
_UNEXPECTED_ERROR = 250
CANCELLED = 254


class Cancelled(Exception):
    pass


def pool_for(probe_run: Any, memory_limit: int) -> Pool:
    """Workers with the settings of this run of PROBE, which ansible-runner has prepared."""
    return Pool(partial(_start, probe_run), memory_limit, partial(_probe, probe_run))


def _start(config: Any, terminal: int, channel: int) -> Process:
    if (release := releases.installed()) not in (supported := releases.SUPPORTED[releases.ANSIBLE]):
        raise Unusable(f"they support ansible-core {supported[0]} to {supported[-1]}, and this is {release}")
    command = [sys.executable, "-P", "-m", "watchbill.executor.warm", str(channel)]
    streams: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    return subprocess.Popen(command, env=config.env, cwd=config.cwd, pass_fds=[channel], **streams)


def _probe(config: Any, worker: Worker) -> None:
    """Every worker has it, since it also loads much of what the first run would have to."""
    result = Result()
    status, output = run(config, worker, result.note_event)
    if status or result.handed != _EXPECTED:
        ending = output.decode(errors="replace").strip()[-500:]
        raise Unusable(f"the probe ended with status {status} and the answer {result.handed!r}: {ending}")


def run(
    config: Any, worker: Worker, on_event: Callable[[dict[str, Any]], bool], check: Callable[[], None] = lambda: None
) -> tuple[int, bytes]:
    """The exit status and the output. `check` may raise Cancelled."""
    artifacts = Path(config.artifact_dir)
    command = json.dumps({"command": config.command, "cwd": config.cwd, "env": config.env})
    keep_artifacts(artifacts, config.rotate_artifacts, command=command, stderr="")
    (artifacts / "job_events").mkdir(0o700, exist_ok=True)

    runner = ansible_runner.Runner(config, event_handler=on_event)
    stdout = open(artifacts / "stdout", "w", encoding="utf-8", newline="", opener=_private)  # noqa: SIM115
    with closing(OutputEventFilter(stdout, runner.event_callback, suppress_ansible_output=True)) as output:
        try:
            status = worker.ask([config.env, config.command, config.cwd], output.write, check)
            worker.is_trusted = status != _UNEXPECTED_ERROR
        except Cancelled:
            worker.kill()
            status = CANCELLED
        except Died:
            output.write(f"\nERROR: {DIED}\n")
            status = 1
    outcome = {0: "successful", CANCELLED: "canceled"}.get(status, "failed")
    keep_artifacts(artifacts, 0, status=outcome, rc=str(status))
    return status, (artifacts / "stdout").read_bytes()


def keep_artifacts(directory: Path, runs_kept: int, **texts: str) -> None:
    """Writes these files of a run, and removes the oldest runs. With 0, none is removed."""
    directory.mkdir(0o700, parents=True, exist_ok=True)
    for name, text in texts.items():
        with open(directory / name, "w", encoding="utf-8", errors="replace", opener=_private) as file:
            file.write(text)
    cleanup_artifact_dir(str(directory.parent), runs_kept)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
