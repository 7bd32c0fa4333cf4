"""The host's side of one worker. It has a terminal, as under ansible-runner, which hangs up if the host is killed."""

import codecs
import json
import os
import selectors
import shutil
import signal
import termios
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import Any, Protocol

from watchbill.executor.base import Unusable

_CHECK_SECONDS = 0.05
_START_SECONDS = 120
DIED = "the worker died during the run"


class Died(Exception):
    pass


class Process(Protocol):
    @property
    def pid(self) -> int: ...

    def kill(self) -> None: ...

    def wait(self) -> object: ...


# Starts a process that calls `serving.serve`, given the descriptors of its terminal and its channel.
Start = Callable[[int, int], Process]


class Worker:
    def __init__(self, start: Start) -> None:
        self._terminal, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        os.set_blocking(self._terminal, False)
        self._channel, their_channel = Pipe()
        try:
            self._process = start(theirs, their_channel.fileno())
        except BaseException:
            os.close(self._terminal)
            raise
        finally:
            os.close(theirs)
            their_channel.close()
        self.pid = self._process.pid
        self.peak_bytes, self.idle_since = 0, time.monotonic()
        # False until it has started, and from a request until its reply. So it is after a run that was cut short.
        self.is_trusted = False
        self._temporary, self._is_killed = "", False

    def wait_for_start(self) -> None:
        """Raises Unusable."""
        output: list[str] = []

        def check() -> None:
            if time.monotonic() - self.idle_since > _START_SECONDS:
                raise Unusable(f"a worker did not start in {_START_SECONDS} s")

        try:
            objection, self._temporary = self._reply(output.append, check)
        except Died:
            objection = f"the worker ended as it started: {''.join(output).strip()[-500:]}"
        if objection:
            raise Unusable(objection)
        self.is_trusted = True

    def ask(self, request: list[Any], write: Callable[[str], None], check: Callable[[], None]) -> Any:
        """The reply. `write` gets the worker's output, and `check` is called often, to raise if the run is to stop."""
        self.is_trusted = False
        with suppress(OSError):  # Its death shows in the reply.
            self._channel.send_bytes(json.dumps(request).encode())
        reply, self.peak_bytes = self._reply(write, check)
        self.is_trusted, self.idle_since = True, time.monotonic()
        return reply

    def is_alive(self) -> bool:
        """For an idle worker, whose channel has nothing to read but its end."""
        return not self._channel.poll(0)

    def kill(self) -> None:
        if not self._is_killed:
            self._is_killed = True
            # One that died while idle may have done so long ago, and its ID may be another process's by now.
            if not self.is_trusted or self.is_alive():
                self._process.kill()
                with suppress(OSError):
                    os.killpg(self.pid, signal.SIGKILL)
            self._process.wait()
            if self._temporary:
                shutil.rmtree(self._temporary, ignore_errors=True)

    def close(self) -> None:
        self.kill()
        self._channel.close()
        os.close(self._terminal)

    def _reply(self, write: Callable[[str], None], check: Callable[[], None]) -> Any:
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        with selectors.DefaultSelector() as selector:
            selector.register(self._terminal, selectors.EVENT_READ)
            selector.register(self._channel, selectors.EVENT_READ)
            while True:
                ready = [key.fileobj for key, _ in selector.select(_CHECK_SECONDS)]
                # The worker replies after it has written, so this reads the last of its output.
                with suppress(OSError):
                    while output := os.read(self._terminal, 1 << 16):
                        write(decoder.decode(output))
                if self._channel in ready:
                    try:
                        return json.loads(self._channel.recv_bytes())
                    except (EOFError, OSError) as error:
                        raise Died from error
                check()
