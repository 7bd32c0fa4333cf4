"""Keeps a slow Pingdom from holding the operator's workers, which all resources share.

After a timeout, requests with that token fail at once for a while. After that pause, and after any slow reply, only
one request at a time is sent, until one is answered quickly.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from . import shared_files
from .errors import Postponed

_LONGEST_PAUSE = 120.0
# A reply is slow if it takes this part of the timeout.
_SLOW = 1 / 3


class CircuitBreaker:
    def __init__(self, base_url: str, token: str, timeout: float) -> None:
        self._base_url, self._timeout = base_url, timeout
        self._file = (base_url, token, ".slow")

    @contextmanager
    def request(self) -> Iterator[None]:
        """Times the request in the block. Raises Postponed if it is not to be sent."""
        known = self._read()
        until, pause = known or (0.0, 0.0)
        if until > time.time():
            raise Postponed("PingdomUnavailable", f"{self._base_url} did not answer within {self._timeout:g}s", until)
        with ExitStack() as held:
            if known:
                self._take_turn(held)
            started = time.monotonic()
            try:
                yield
            finally:
                with suppress(OSError):
                    self._note(time.monotonic() - started, pause, was_slow=known is not None)

    def _take_turn(self, held: ExitStack) -> None:
        try:
            held.enter_context(shared_files.locked(shared_files.path_for(*self._file), wait=False))
        except BlockingIOError:
            until = time.time() + self._timeout * _SLOW
            raise Postponed("PingdomUnavailable", f"{self._base_url} answers slowly", until) from None
        except OSError:
            return

    def _note(self, seconds: float, last_pause: float, *, was_slow: bool) -> None:
        if seconds >= self._timeout * _SLOW:
            pause = min(max(2 * last_pause, self._timeout), _LONGEST_PAUSE) if seconds >= self._timeout else 0.0
            shared_files.write(shared_files.path_for(*self._file), f"{time.time() + pause} {pause}".encode())
        elif was_slow:
            shared_files.path_for(*self._file).unlink()

    def _read(self) -> tuple[float, float] | None:
        """When the pause ends, and its length. None unless Pingdom is known to be slow."""
        try:
            until, pause = map(float, shared_files.path_for(*self._file).read_text().split())
        except (OSError, ValueError):
            return None
        return until, pause
