"""Starts, finds and stops a sandbox."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from watchbill.errors import UserError
from watchbill.sandbox import binaries
from watchbill.sandbox.real_node import images, namespaces, programs
from watchbill.waiting import wait_for

# Only a directory that has this file is a sandbox, and may be deleted.
_PROCESS_FILE = "watchbill-sandbox.pid"

NodeKind = Literal["simulated", "real"]


def without_settings(environment: Mapping[str, str]) -> dict[str, str]:
    foreign = ("K8S_AUTH_", "KUBERNETES_", "PINGDOM_", "WATCHBILL_", "WATCH_NAMESPACE")
    # Without a URL, the operator's default would be the real Pingdom.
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
        """The kubeconfig of an administrator whose requests all go to the audit log."""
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
        """The variables that point kubectl and the operator at this sandbox."""
        variables = {name: value for name, value in (self.details() or {}).items() if name.isupper()}
        return {"KUBECONFIG": str(self.kubeconfig)} | variables

    def confined_environment(self) -> dict[str, str]:
        """This process's environment, without the settings that could name another cluster or the real Pingdom."""
        return without_settings(os.environ) | self.environment()

    @property
    def node(self) -> NodeKind | None:
        """Which node it has, if it is up."""
        details = self.details()
        return None if details is None else "real" if "init_pid" in details else "simulated"

    def up(
        self,
        *,
        node: NodeKind | None = None,
        ends_with_caller: bool = False,
        waiting: Callable[[str], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        """Without `node`, a sandbox that is up is kept as it is, and a new one gets the simulated node.

        `waiting` can show a progress display. It is entered after any downloads, which have a display of their own.
        """
        if running := self.node:
            if node not in (None, running):
                raise UserError(f"the sandbox is already up with a {running} node: run `watchbill sandbox down` first")
            return
        # Downloads happen here, where the user sees their progress, and not in the supervisor.
        if node == "real":
            programs.check_machine(self.directory)
            programs.find()
        binaries.control_plane()
        self.down()
        self.directory.mkdir(0o700, parents=True, exist_ok=True)
        self.directory.chmod(0o700)
        owner = [str(os.getpid())] if ends_with_caller else []
        log = self.directory / "supervisor.log"
        with log.open("wb") as output:
            supervisor = subprocess.Popen(
                [sys.executable, "-m", "watchbill.sandbox.supervisor", self.directory, node or "simulated", *owner],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        (self.directory / _PROCESS_FILE).write_text(str(supervisor.pid))
        try:
            with waiting("Waiting for the control plane and the node"):
                wait_for(lambda: self.details() or supervisor.poll() is not None, "the sandbox", 400)
            if supervisor.poll() is not None:
                raise UserError(f"the sandbox did not start: {log.read_text().strip()}")
        except BaseException:
            supervisor.terminate()
            raise

    def restart_api_server(self) -> None:
        """Asks the supervisor to kill and restart the API server, and does not wait. Stored objects are kept."""
        if supervisor := self._supervisor():
            supervisor.send_signal(signal.SIGUSR1)

    def load_image(self, archive: Path) -> list[str]:
        """Imports an archive such as `docker save` writes into the real node, and returns its images' names."""
        return images.load(archive, namespaces.enter_command(self.directory, self._init_pid()), programs.find())

    def down(self) -> bool:
        """Stops the sandbox and deletes its directory. Returns whether there was one."""
        if not (self.directory / _PROCESS_FILE).exists():
            if self.directory.exists() and any(self.directory.iterdir()):
                raise UserError(f"{self.directory} holds files that are not a sandbox's: name another directory")
            return False
        supervisor = self._supervisor()
        if supervisor:
            supervisor.terminate()
            psutil.wait_procs([supervisor], timeout=10)
        # Programs outlive a supervisor that was killed. Find them by its session and by their arguments.
        session = int((self.directory / _PROCESS_FILE).read_text())
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if os.getsid(process.pid) == session and str(self.directory) in " ".join(process.cmdline()):
                    process.kill()
        namespaces.clean_up(self.directory)
        shutil.rmtree(self.directory)
        return True

    def _init_pid(self) -> int:
        if pid := (self.details() or {}).get("init_pid"):
            return int(pid)
        raise UserError(
            f"no sandbox with a real node is up in {self.directory}: run `watchbill sandbox up --node real`"
        )

    def _supervisor(self) -> psutil.Process | None:
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int((self.directory / _PROCESS_FILE).read_text()))
            # The process ID may have been reused.
            if str(self.directory) in process.cmdline():
                return process
        return None


@contextmanager
def temporary(node: NodeKind = "simulated") -> Iterator[Sandbox]:
    """A sandbox that ends with this block, or at the latest with this process."""
    sandbox = Sandbox(Path(tempfile.mkdtemp(prefix="watchbill-sandbox-")))
    try:
        sandbox.up(node=node, ends_with_caller=True)
        yield sandbox
    finally:
        sandbox.down()
