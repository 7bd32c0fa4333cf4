"""Starts, monitors and stops the sandbox's programs. Each one logs to NAME.log in the sandbox's directory."""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from watchbill.errors import UserError
from watchbill.waiting import wait_for

_START_SECONDS = 180


class Processes:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._launcher: Sequence[str] = ()
        self._environment: Mapping[str, str] = {}
        self._commands: dict[str, list[str]] = {}
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def launch_with(self, launcher: Sequence[str], environment: Mapping[str, str]) -> None:
        """Every later command line starts with the launcher, which must run the program as its child."""
        self._launcher, self._environment = launcher, environment

    def start(self, program: Path, arguments: list[str]) -> None:
        self._commands[program.name] = [*self._launcher, str(program), *arguments]
        self._spawn(program.name)

    def monitor(self, name: str, process: subprocess.Popen[bytes]) -> None:
        """Includes in `check` a process that the caller starts and stops."""
        self._running[name] = process

    def restart(self, name: str) -> None:
        self._kill(name)
        self._spawn(name)

    def check(self) -> None:
        """Raises if a program has ended."""
        for name, process in self._running.items():
            if process.poll() is not None:
                last_lines = (self._directory / f"{name}.log").read_text(errors="replace").splitlines()[-5:]
                raise UserError("\n".join([f"{name} ended with status {process.returncode}:", *last_lines]))

    def wait_for(self, probe: Callable[[], object], what: str) -> None:
        """Waits for the probe to be true, but fails at once if a program ends."""

        def checked() -> object:
            self.check()
            return probe()

        wait_for(checked, what, _START_SECONDS, 0.2 if self._launcher else 0.1)

    def stop(self) -> None:
        # A sandbox keeps no data, so a graceful shutdown would only be slower.
        for name in reversed(self._commands):
            self._kill(name)

    def _spawn(self, name: str) -> None:
        with (self._directory / f"{name}.log").open("wb") as log:
            # With a stricter umask, containers that are not root could not read their own files.
            umask = 0o022 if self._launcher else -1
            self._running[name] = subprocess.Popen(
                self._commands[name], stdout=log, stderr=log, env=self._environment, umask=umask
            )

    def _kill(self, name: str) -> None:
        process = self._running[name]
        if process.poll() is None:
            # Killing a launcher would leave its child running. It exits by itself when the child does.
            with suppress(psutil.NoSuchProcess):
                launched = psutil.Process(process.pid).children() if self._launcher else []
                (launched[0] if launched else process).kill()
            process.wait()
