"""When a resource needs no run, apart from what its read set says."""

from __future__ import annotations

import zlib

from .durations import parse_duration
from .errors import Outcome
from .names import ACKNOWLEDGEMENTS, is_suspended
from .objects import Obj, annotation, dig, finalizers_of, is_deleting, parse_time, uid_of
from .status import SUSPENDED


def why_unsettled(resource: Obj, finalizer: str | None, fingerprint: str | None) -> str | None:
    """None if the last run's work still stands. With no fingerprint given, any is accepted."""
    status = dig(resource, "status", default={})
    suspended = is_suspended(resource)
    checks = (
        (is_deleting(resource), "deleted"),
        ("outcome" not in status, "new"),
        (finalizer and finalizer not in finalizers_of(resource), "finalizer missing"),
        (suspended != (status.get("outcome") == SUSPENDED), "suspension changed"),
        (
            not suspended and status.get("observedGeneration") != resource["metadata"].get("generation"),
            "edited",
        ),
        (
            any(annotation(resource, key) not in (None, "", status.get(f)) for key, f in ACKNOWLEDGEMENTS.items()),
            "asked",
        ),
        (status.get("outcome") == Outcome.RETRY, "retry"),
        (fingerprint and fingerprint != status.get("fingerprint"), "operator changed"),
    )
    return next((reason for applies, reason in checks if applies), None)


def record_of(resource: Obj) -> list[Obj]:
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
