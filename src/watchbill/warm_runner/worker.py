"""The server's side of one worker, which has a terminal as ansible-playbook does under ansible-runner."""

import codecs
import json
import os
import selectors
import shutil
import signal
import socket
import subprocess
import sys
import termios
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Any

_COMMAND = (sys.executable, "-P", "-m", "watchbill.executor.warm.playbook_worker")
# ansible-playbook's status for a fault in Ansible itself, after which the process is not to be trusted.
_UNEXPECTED_ERROR = 250


class Cancelled(Exception):
    pass


class Died(Exception):
    pass


class Worker:
    def __init__(self, environment: dict[str, str], directory: Path) -> None:
        self._terminal, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        self._channel, their_channel = Pipe()
        with their_channel, os.fdopen(theirs, "wb") as terminal:
            self._process = subprocess.Popen(
                [*_COMMAND, str(their_channel.fileno())],
                env=environment,
                cwd=directory,
                stdin=terminal,
                stdout=terminal,
                stderr=terminal,
                pass_fds=[their_channel.fileno()],
            )
        os.set_blocking(self._terminal, False)
        self._peak_bytes, self._trusted, self._temporary = 0, True, ""
        self.idle_since = time.monotonic()

    def wait_for_start(self) -> str:
        """Why it cannot work, or nothing if it can."""
        output: list[str] = []
        try:
            objection, self._temporary = self._reply(output.append, None)
            return str(objection)
        except Died:
            return f"the worker ended as it started: {''.join(output).strip()[-500:]}"

    def run(self, config: Any, write: Callable[[str], None], client: socket.socket | None) -> int:
        """The exit status. Raises Died, or Cancelled if the client stops sending."""
        self._trusted = False
        with suppress(OSError):  # Its death shows in the reply.
            self._channel.send_bytes(json.dumps([config.command, config.env, config.cwd]).encode())
        status, self._peak_bytes = self._reply(write, client)
        self._trusted, self.idle_since = status != _UNEXPECTED_ERROR, time.monotonic()
        return int(status)

    def is_fit(self, memory_limit: int) -> bool:
        return self._trusted and self._peak_bytes <= memory_limit and self.is_alive()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        if self._temporary:
            shutil.rmtree(self._temporary, ignore_errors=True)

    def close(self) -> None:
        self.kill()
        self._channel.close()
        os.close(self._terminal)

    def _reply(self, write: Callable[[str], None], client: socket.socket | None) -> Any:
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        with selectors.DefaultSelector() as selector:
            selector.register(self._terminal, selectors.EVENT_READ)
            selector.register(self._channel, selectors.EVENT_READ)
            if client:
                selector.register(client, selectors.EVENT_READ)
            while True:
                ready = [key.fileobj for key, _ in selector.select()]
                # The worker replies after it has written, so this reads the last of its output.
                with suppress(OSError):
                    while output := os.read(self._terminal, 1 << 16):
                        write(decoder.decode(output))
                if self._channel in ready:
                    try:
                        return json.loads(self._channel.recv_bytes())
                    except (EOFError, OSError) as error:
                        raise Died from error
                if client in ready:
                    raise Cancelled
