"""Starts, finds and stops a sandbox."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from watchbill.errors import UserError
from watchbill.sandbox import binaries
from watchbill.waiting import wait_for

# Also the mark of a directory that is a sandbox's, and so may be deleted.
_PROCESS_FILE = "watchbill-sandbox.pid"


def without_settings(environment: Mapping[str, str]) -> dict[str, str]:
    foreign = ("K8S_AUTH_", "KUBERNETES_", "PINGDOM_", "WATCHBILL_", "WATCH_NAMESPACE")
    # Should no stand-in be named in its place, the default would be Pingdom itself.
    nowhere = {"PINGDOM_BASE_URL": "http://127.0.0.1:1/api/3.1"}
    return {name: value for name, value in environment.items() if not name.startswith(foreign)} | nowhere


@dataclass(frozen=True)
class Sandbox:
    directory: Path

    @classmethod
    def at(cls, directory: Path | None) -> "Sandbox":
        return cls((directory or binaries.cache_directory() / "sandbox").absolute())

    @property
    def kubeconfig(self) -> Path:
        return self.directory / "kubeconfig"

    @property
    def operator_kubeconfig(self) -> Path:
        """An administrator whose every request goes to the audit log."""
        return self.directory / "operator.kubeconfig"

    @property
    def audit_log(self) -> Path:
        return self.directory / "audit.log"

    @property
    def kubectl(self) -> Path:
        return self.directory / "bin/kubectl"

    def details(self) -> dict[str, str] | None:
        """Its addresses, if it is up."""
        ready = self.directory / "ready.json"
        details: dict[str, str] | None = (
            json.loads(ready.read_text()) if self._supervisor() and ready.exists() else None
        )
        return details

    def environment(self) -> dict[str, str]:
        """What points kubectl and the operator at this sandbox, and at nothing else."""
        variables = {name: value for name, value in (self.details() or {}).items() if name.isupper()}
        return {"KUBECONFIG": str(self.kubeconfig)} | variables

    def confined_environment(self) -> dict[str, str]:
        """This process's environment, without the settings that could lead past the sandbox."""
        return without_settings(os.environ) | self.environment()

    def up(self, *, ends_with_caller: bool = False) -> None:
        if self.details():
            return
        binaries.control_plane()
        self.down()
        self.directory.mkdir(0o700, parents=True, exist_ok=True)
        self.directory.chmod(0o700)
        owner = [str(os.getpid())] if ends_with_caller else []
        log = self.directory / "supervisor.log"
        with log.open("wb") as output:
            supervisor = subprocess.Popen(
                [sys.executable, "-m", "watchbill.sandbox.supervisor", str(self.directory), *owner],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        (self.directory / _PROCESS_FILE).write_text(str(supervisor.pid))
        try:
            wait_for(lambda: self.details() or supervisor.poll() is not None, "the sandbox", 400)
            if supervisor.poll() is not None:
                raise UserError(f"the sandbox did not start: {log.read_text().strip()}")
        except BaseException:
            supervisor.terminate()
            raise

    def restart_api_server(self) -> None:
        """Has it killed and started again, and returns before either. What it stored is kept."""
        if supervisor := self._supervisor():
            supervisor.send_signal(signal.SIGUSR1)

    def down(self) -> bool:
        """Whether there was anything to remove."""
        if not (self.directory / _PROCESS_FILE).exists():
            if self.directory.exists() and any(self.directory.iterdir()):
                raise UserError(f"{self.directory} holds files that are not a sandbox's: name another directory")
            return False
        supervisor = self._supervisor()
        if supervisor:
            supervisor.terminate()
            psutil.wait_procs([supervisor], timeout=10)
        # Programs outlive a supervisor that was killed. They are known by its session and by their arguments.
        session = int((self.directory / _PROCESS_FILE).read_text())
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if os.getsid(process.pid) == session and str(self.directory) in " ".join(process.cmdline()):
                    process.kill()
        shutil.rmtree(self.directory)
        return True

    def _supervisor(self) -> psutil.Process | None:
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int((self.directory / _PROCESS_FILE).read_text()))
            # The number may have gone to another process since.
            if str(self.directory) in process.cmdline():
                return process
        return None


@contextmanager
def temporary() -> Iterator[Sandbox]:
    """A sandbox that ends with this block, or at the latest with this process."""
    sandbox = Sandbox(Path(tempfile.mkdtemp(prefix="watchbill-sandbox-")))
    try:
        sandbox.up(ends_with_caller=True)
        yield sandbox
    finally:
        sandbox.down()
