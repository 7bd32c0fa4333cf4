"""Whether a window is why a check reads as paused. Pingdom may report it so, which says nothing of its own setting."""

from __future__ import annotations

import time
from collections.abc import Callable

from .. import fields
from ..api.transport import Transport
from ..api.wire import Check
from . import client
from .plan import CLOCK_SKEW
from .window import MONTH, Window


def hidden_until(api: Transport, check: Check, listed: Callable[[], list[Window]] | None = None) -> int | None:
    """When the check's own setting `paused` will show again. None if it shows now.

    Anyone's window counts. They are listed only for an uptime check that reads as paused.
    """
    if check.state != "paused" or fields.is_transaction(check.type):
        return None
    now, ends = time.time(), []
    for window in listed() if listed else client.list_windows_if_any(api):
        if check.id in window.checks and window.start - CLOCK_SKEW <= now < window.until + CLOCK_SKEW:
            near = client.occurrences(api, window) if window.recurrence == MONTH else window.around(now - CLOCK_SKEW)
            ends += [each.end + CLOCK_SKEW for each in near or () if each and each.start - CLOCK_SKEW <= now]
    return max((end for end in ends if end > now), default=None)
