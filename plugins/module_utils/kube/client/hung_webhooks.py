"""Keeps an admission webhook that does not answer from holding a worker for its whole timeout, object after object.

Every write is preceded by a dry run, so only dry runs need this.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import ApiError
from ..objects import Obj, Ref, Scope

# A webhook that took this long to fail has timed out. One that refuses connections fails at once, and costs nothing.
SLOW_SECONDS = 2.0
# For this long afterwards, dry runs of that kind in that namespace get a short timeout. A webhook can select objects,
# so they are still sent, and those that it does not select succeed.
_REMEMBERED_SECONDS = 30.0
SHORT_TIMEOUT = "1s"
# After this many short timeouts in a row, the others are not sent.
_MOST_IN_A_ROW = 4
_FAILED_CALL = "failed calling webhook"


@dataclass
class _Hung:
    detail: str
    until: float
    in_a_row: int = 0


# Kept for the process, so that a warm worker's next run knows too.
_hung: dict[tuple[str, Scope], _Hung] = {}


def dry_run(server: str, ref: Ref, send: Callable[[str | None], Obj]) -> Obj:
    """Calls `send` with the timeout that the API server is to apply, or None for its own."""
    key, started = (server, ref.scope), time.monotonic()
    hung = _hung.get(key)
    if hung is None or started >= hung.until:
        _hung.pop(key, None)
        try:
            return send(None)
        except ApiError as error:
            if _FAILED_CALL in error.detail and time.monotonic() - started >= SLOW_SECONDS:
                _hung[key] = _Hung(error.detail, time.monotonic() + _REMEMBERED_SECONDS)
            raise
    if hung.in_a_row < _MOST_IN_A_ROW:
        try:
            reply = send(SHORT_TIMEOUT)
        except ApiError as error:
            # At its timeout the server answers 504, or closes the connection.
            if error.code not in (0, 504) and _FAILED_CALL not in error.detail:
                raise
            hung.in_a_row += 1
        else:
            hung.in_a_row = 0
            return reply
    # The first failure names the webhook, and keeps status the same from one run to the next.
    raise ApiError(500, hung.detail, f"apply {ref}")
