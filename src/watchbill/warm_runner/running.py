"""ansible-runner's half of a run: its own code turns the worker's output into events and artifacts."""

import json
import os
import socket
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import ansible_runner
from ansible_runner.utils import OutputEventFilter, cleanup_artifact_dir

from watchbill.warm_runner.worker import Cancelled, Died, Worker

_CANCELLED = 254
_KILLED = 1


def run(
    config: Any, worker: Worker, on_event: Callable[[dict[str, Any]], bool], client: socket.socket | None = None
) -> tuple[int, bytes]:
    """The exit status and the output."""
    artifacts = Path(config.artifact_dir)
    (artifacts / "job_events").mkdir(0o700, exist_ok=True)
    _write(artifacts / "command", json.dumps({"command": config.command, "cwd": config.cwd, "env": config.env}))
    cleanup_artifact_dir(str(artifacts.parent), config.rotate_artifacts)
    _write(artifacts / "stderr", "")

    runner = ansible_runner.Runner(config, event_handler=on_event)
    stdout = open(artifacts / "stdout", "w", encoding="utf-8", newline="", opener=_private)  # noqa: SIM115
    with closing(OutputEventFilter(stdout, runner.event_callback, suppress_ansible_output=True)) as output:
        try:
            status = worker.run(config, output.write, client)
            outcome = "failed" if status else "successful"
        except Cancelled:
            worker.kill()
            status, outcome = _CANCELLED, "canceled"
        except Died:
            output.write("\nThe warm worker died during the run.\n")
            status, outcome = _KILLED, "failed"
    _write(artifacts / "status", outcome)
    _write(artifacts / "rc", str(status))
    return status, (artifacts / "stdout").read_bytes()


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _write(path: Path, text: str) -> None:
    with open(path, "w", encoding="utf-8", opener=_private) as file:
        file.write(text)
