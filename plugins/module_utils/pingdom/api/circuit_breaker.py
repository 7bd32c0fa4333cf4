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


@contextmanager
def request(base_url: str, token: str, timeout: float) -> Iterator[None]:
    """Times the request in the block. Raises Postponed if it is not to be sent."""
    shared, slow = shared_files.Pause(base_url, token, ".slow"), timeout * _SLOW
    known = shared.read()
    until, last_pause = known or (0.0, 0.0)
    if until > time.time():
        raise Postponed("PingdomUnavailable", f"{base_url} did not answer within {timeout:g}s", until)
    with ExitStack() as held:
        try:
            if known:
                held.enter_context(shared_files.locked(shared.path(), wait=False))
        except BlockingIOError:
            raise Postponed("PingdomUnavailable", f"{base_url} answers slowly", time.time() + slow) from None
        except OSError:
            pass
        started = time.monotonic()
        try:
            yield
        finally:
            with suppress(OSError):
                if (seconds := time.monotonic() - started) >= timeout:
                    shared.start(time.time(), min(max(2 * last_pause, timeout), _LONGEST_PAUSE))
                elif seconds >= slow:
                    shared.start(time.time(), 0.0)
                elif known:
                    shared.path().unlink()
