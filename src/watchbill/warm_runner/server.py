"""`python -m watchbill.warm_runner.server LISTENER_FD PARENT_PID DIRECTORY WORKER_MIB ROLE...`.

It ends with its parent.
"""

import logging
import marshal
import os
import shutil
import signal
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib.metadata import files
from pathlib import Path
from typing import TYPE_CHECKING

from watchbill.executor import releases
from watchbill.executor.base import Unusable, describe
from watchbill.runtime import logs
from watchbill.warm_runner import events

if TYPE_CHECKING:
    from watchbill.warm_runner.service import Service

log = logging.getLogger("watchbill")

_PARENT_CHECK_SECONDS = 0.2


def _start_service(directory: Path, memory_limit: int, environment: dict[str, str], roles: list[str]) -> "Service":
    """Raises if this Python's Ansible is missing, or not the one that a cold run would use."""
    ours = [file.locate() for file in files("ansible-core") or () if file.name == "ansible-playbook"]
    usual = shutil.which("ansible-playbook", path=environment.get("PATH"))
    if ours and usual and not any(Path(usual).samefile(path) for path in ours):
        raise Unusable(f"{usual} is not installed in the Python of watchbill-warm, {sys.executable}")
    from watchbill.warm_runner.service import Service

    return Service(directory, memory_limit, environment, roles)


class _Server:
    def __init__(self, directory: Path, memory_limit: int, environment: dict[str, str], roles: list[str]) -> None:
        self._own_path = f"{directory / 'bin'}{os.pathsep}"
        self._warned: set[str] = set()
        self._closed = False
        self.service: Service | None = None
        try:
            self.service = _start_service(directory, memory_limit, environment, roles)
        except Exception as error:
            self._warn(describe(error))

    def accept(self, listener: socket.socket) -> None:
        threading.Thread(target=self._get_ready, name="first worker", daemon=True).start()
        while True:
            threading.Thread(target=self._serve, args=(listener.accept()[0],), name="run", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        if self.service:
            self.service.close()

    def _get_ready(self) -> None:
        if self.service:
            try:
                self.service.get_ready()
                log.info("warm workers are ready", extra={"fields": {"ansibleCore": releases.installed()}})
            except Unusable as why:
                self._warn(str(why))

    def _serve(self, client: socket.socket) -> None:
        with client, client.makefile("rb") as stream, suppress(OSError, EOFError):
            arguments, environment, directory = marshal.loads(stream.read(int.from_bytes(stream.read(4))))
            environment["PATH"] = environment.get("PATH", os.defpath).replace(self._own_path, "")
            result = self._run(arguments, environment, directory, client)
            if result is None and arguments[:1] == ["run"]:
                events.count_fallback(Path(directory, *arguments[1:2]))
            client.sendall(marshal.dumps(result))

    def _run(
        self, arguments: list[str], environment: dict[str, str], directory: str, client: socket.socket
    ) -> tuple[int, bytes] | None:
        """None sends the client to the real ansible-runner."""
        if not self.service or arguments[:1] != ["run"]:
            return None
        try:
            return self.service.run(arguments, environment, directory, client)
        except Unusable as why:
            self._warn(str(why))
            return None
        except Exception:
            # Part of the run may have happened, so it is for the runtime to try again.
            return 1, traceback.format_exc().encode()

    def _warn(self, why: str) -> None:
        if why not in self._warned and not self._closed:
            self._warned.add(why)
            log.warning(releases.FALLING_BACK, extra={"fields": {"why": why}})


def main(listener: str, parent: str, directory: str, worker_mib: str, *roles: str) -> None:
    logs.configure("info", "json")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    environment = dict(os.environ)
    server = _Server(Path(directory), int(worker_mib) * 2**20, environment, list(roles))
    try:
        # ansible-runner begins each run's environment with this process's. It should have only the client's.
        os.environ.clear()
        threading.Thread(target=server.accept, args=(socket.socket(fileno=int(listener)),), daemon=True).start()
        while os.getppid() == int(parent):
            time.sleep(_PARENT_CHECK_SECONDS)
            if server.service:
                server.service.retire_idle()
    finally:
        server.close()
        shutil.rmtree(directory, ignore_errors=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
