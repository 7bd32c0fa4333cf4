"""What a resource's stored status says about its next run. Status can be edited, so no value is trusted."""

from __future__ import annotations

import zlib

from ..conditions import find
from ..errors import Outcome
from ..formats.durations import parse_duration
from ..names import (
    ACKNOWLEDGEMENTS,
    OBSERVE_ONLY_CONDITION,
    OUTCOME_OBSERVING,
    OUTCOME_SUSPENDED,
    asks_for_run,
    is_suspended,
)
from ..objects import Obj, dig, finalizers_of, is_deleting, parse_time, uid_of
from ..settings import is_observed_only
from .permitted import permitted
from .read_set import MAX_ENTRIES, ReadEntry, is_about_outputs


def why_unsettled(resource: Obj, finalizer: str | None, fingerprint: str | None) -> str | None:
    """Why the resource needs a run, whatever its read set says. None if it does not. No fingerprint matches any."""
    status = resource["status"] if isinstance(resource.get("status"), dict) else {}
    outcome, suspended, observed_only = status.get("outcome"), is_suspended(resource), is_observed_only(resource)
    # An observe-only run does not set status.observedGeneration.
    last_seen = find(resource, OBSERVE_ONLY_CONDITION) or {} if observed_only and not suspended else status
    asked = any(asks_for_run(resource, key) for key in ACKNOWLEDGEMENTS)
    checks = (
        (is_deleting(resource), "deleted"),
        (outcome is None, "new"),
        (finalizer and finalizer not in finalizers_of(resource) and not observed_only, "finalizer missing"),
        (suspended != (outcome == OUTCOME_SUSPENDED), "suspension changed"),
        (last_seen.get("observedGeneration") != resource["metadata"].get("generation"), "edited"),
        (asked, "asked"),
        (outcome == Outcome.RETRY, "retry"),
        (outcome == OUTCOME_OBSERVING and not observed_only, "observing ended"),
        (fingerprint and fingerprint != status.get("fingerprint"), "operator changed"),
        (not suspended and stored_read_set(resource) != status.get("observed", []), "status changed"),
    )
    return next((reason for applies, reason in checks if applies), None)


def stored_read_set(resource: Obj) -> list[ReadEntry]:
    """`status.observed`, without the entries that the resource has no right to."""
    entries = dig(resource, "status", "observed")
    home = dig(resource, "metadata", "namespace", default="")
    return permitted(entries[:MAX_ENTRIES], home) if isinstance(entries, list) else []


def watched_read_set(resource: Obj) -> list[ReadEntry]:
    """The entries whose change requeues the resource. A suspended one still acts on a mark that keeps an output."""
    entries = stored_read_set(resource)
    return list(filter(is_about_outputs, entries)) if is_suspended(resource) and not is_deleting(resource) else entries


def deadline_of(resource: Obj) -> float | None:
    """The Unix time in `status.recheckAt`. A malformed one counts as long past, so that a run rewrites it."""
    at = dig(resource, "status", "recheckAt")
    try:
        return parse_time(str(at)) if at else None
    except ValueError:
        return 0.0


def recheck_period(resource: Obj) -> float | None:
    """The seconds in `status.recheckEvery`: 0 for none, and None if it is malformed."""
    try:
        return parse_duration(str(dig(resource, "status", "recheckEvery") or "0s"))
    except ValueError:
        return None


def next_recheck(resource: Obj, now: float, *, shortest_period: float = 0.0) -> float | None:
    """The Unix time of the next run that the resource has asked for."""
    if is_suspended(resource) and not is_deleting(resource):
        return None
    moments = [] if (deadline := deadline_of(resource)) is None else [deadline]
    if (period := recheck_period(resource)) is None:
        return now  # A run rewrites it.
    if period > 0:
        period = max(period, shortest_period)
        # Each resource keeps its own phase, so that many of them spread over the period with nothing stored.
        phase = zlib.crc32(uid_of(resource).encode()) / 2**32 * period
        moments.append(now + period - (now - phase) % period)
    return min(moments, default=None)
