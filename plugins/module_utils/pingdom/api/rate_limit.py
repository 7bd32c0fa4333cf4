"""Pingdom's rate limits, honoured by everything on this machine that uses one token."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from contextlib import suppress

from .shared_files import Pause

_HEADER = re.compile(r"Remaining:\s*(-?\d{1,12})\s+Time until reset:\s*(\d{1,12})", re.IGNORECASE)
# The seconds that each limit covers.
_SPANS = {"short": 3600, "long": 30 * 86400}
_BACKOFF = (5.0, 300.0)
_LONGEST_RESET = 32 * 86400.0


def _limits(headers: Mapping[str, str]) -> dict[str, tuple[int, int]]:
    """The remaining requests and the seconds until the reset, by limit. Header names are looked up in lower case."""
    found = {span: _HEADER.search(headers.get(f"req-limit-{span}", "")) for span in _SPANS}
    return {span: (int(match[1]), int(match[2])) for span, match in found.items() if match}


def pause_after(status: int, headers: Mapping[str, str], last_pause: float) -> float:
    """The seconds for which a reply asks us to send nothing."""
    resets = [float(reset) for remaining, reset in _limits(headers).values() if remaining <= 0]
    if status == 429 and re.fullmatch("[0-9]+", headers.get("retry-after", "")):
        resets.append(float(headers["retry-after"]))
    if resets:
        return min(max(*resets, 1.0), _LONGEST_RESET)
    return min(max(2 * last_pause, _BACKOFF[0]), _BACKOFF[1]) if status == 429 else 0.0


def allowed_rate(headers: Mapping[str, str]) -> float | None:
    """Requests a second that both limits allow. None if the reply does not say.

    Pingdom gives only what remains of a limit. Spread over the limit's whole span, that is never too high.
    """
    rates = [max(remaining, 1) / max(reset, _SPANS[span]) for span, (remaining, reset) in _limits(headers).items()]
    return min(rates, default=None)


def note(shared: Pause, status: int, headers: Mapping[str, str]) -> float:
    """Records a reply, and returns the Unix time from which requests may go on.

    If the temporary directory cannot be written, nothing is shared, and each caller meets the limit for itself.
    """
    until, last_pause = shared.read() or (0.0, 0.0)
    now, pause = time.time(), pause_after(status, headers, last_pause)
    with suppress(OSError):
        if pause and now + pause > until:
            shared.start(now, pause)
        elif last_pause and until <= now:
            shared.path().unlink()
    return max(until, now + pause)
