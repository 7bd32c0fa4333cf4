"""Pingdom has no idempotency key. So status records each create before it is sent, and until its result is known."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ...kube.commit import records
from ...kube.errors import Retry
from ...kube.objects import Obj, format_time, parse_time
from ...kube.run import Run
from ...kube.stage import Stage
from ..api.errors import Postponed, Refused, Unanswered

# The fields of status.
CHECK, WINDOW = "createRequestedAt", "maintenanceRequestedAt"
_NOUNS = {CHECK: "the check", WINDOW: "a maintenance window"}


@contextmanager
def creating(stage: Stage, field: str, also: Obj | None = None) -> Iterator[None]:
    """Wraps the request. `also` has more fields of status that a run after a crash would need."""
    run = stage.run
    if not stage.check_mode:
        records.store_now(run, {field: format_time(time.time())} | (also or {}))
        run.status.pop(field, None)
    try:
        yield
    except (Postponed, Refused):
        run.status[field] = None
        raise
    except Unanswered:
        # The wait for a late effect starts now, however long the request took.
        run.status[field] = format_time(time.time())
        raise
    run.status[field] = None


def wait_for_late_effect(run: Run, field: str, timeout: float) -> None:
    """Raises Retry while a create that was not answered may still take effect."""
    try:
        # The stored time is rounded down.
        wait = parse_time(run.last_status.get(field, "")) + 1 + timeout - time.time()
    except ValueError:
        return
    # A time far in the future is not one that a run stored.
    if 0 < wait < timeout + 60:
        message = f"a request to create {_NOUNS[field]} got no answer: waiting to see whether it had its effect"
        raise Retry("PingdomUnavailable", message, after=wait)
