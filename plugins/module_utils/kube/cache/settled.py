"""When a resource needs no run, apart from what its read set says."""

from __future__ import annotations

import zlib

from ..conditions import find
from ..errors import Outcome
from ..formats.durations import parse_duration
from ..names import ACKNOWLEDGEMENTS, OBSERVE_ONLY_CONDITION, OUTCOME_OBSERVING, OUTCOME_SUSPENDED, is_suspended
from ..objects import Obj, annotation, dig, finalizers_of, is_deleting, parse_time, uid_of
from ..settings import is_observed_only
from .read_set import ReadEntry


def why_unsettled(resource: Obj, finalizer: str | None, fingerprint: str | None) -> str | None:
    """None if the last run's work still stands. With no fingerprint given, any is accepted."""
    status = dig(resource, "status", default={})
    outcome, suspended, observed_only = status.get("outcome"), is_suspended(resource), is_observed_only(resource)
    # Neither suspension nor observing claims to have processed a generation.
    last_seen = find(resource, OBSERVE_ONLY_CONDITION) or {} if observed_only else status
    asked = any(annotation(resource, key) not in (None, "", status.get(f)) for key, f in ACKNOWLEDGEMENTS.items())
    checks = (
        (is_deleting(resource), "deleted"),
        (outcome is None, "new"),
        (finalizer and finalizer not in finalizers_of(resource) and not observed_only, "finalizer missing"),
        (suspended != (outcome == OUTCOME_SUSPENDED), "suspension changed"),
        (not suspended and last_seen.get("observedGeneration") != resource["metadata"].get("generation"), "edited"),
        (asked, "asked"),
        (outcome == Outcome.RETRY, "retry"),
        (outcome == OUTCOME_OBSERVING and not observed_only, "observing ended"),
        (fingerprint and fingerprint != status.get("fingerprint"), "operator changed"),
    )
    return next((reason for applies, reason in checks if applies), None)


def record_of(resource: Obj) -> list[ReadEntry]:
    return (
        [] if is_suspended(resource) and not is_deleting(resource) else dig(resource, "status", "observed", default=[])
    )


def deadline_of(resource: Obj) -> float | None:
    at = dig(resource, "status", "recheckAt")
    return parse_time(at) if at else None


def next_recheck(resource: Obj, now: float) -> float | None:
    """The Unix time of the next run that the resource has asked for."""
    if is_suspended(resource) and not is_deleting(resource):
        return None
    moments = [deadline] if (deadline := deadline_of(resource)) else []
    if (every := dig(resource, "status", "recheckEvery")) and (period := parse_duration(every)) > 0:
        # Each resource keeps its own phase, so that many of them spread over the period with nothing stored.
        phase = zlib.crc32(uid_of(resource).encode()) / 2**32 * period
        moments.append(now + period - (now - phase) % period)
    return min(moments, default=None)
