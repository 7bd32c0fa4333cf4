"""`status.repairs`: notices another controller that keeps rewriting or deleting an output, so as not to fight it."""

from __future__ import annotations

import math

from ..cache import read_set
from ..errors import Outcome, Problem
from ..names import ACKNOWLEDGEMENTS, BOOKKEEPER, FIELD_MANAGER, RECONCILE_AT
from ..objects import Obj, Ref, annotation, dig, format_time, parse_time
from ..run import Output, Run

# More repairs in a row than a person would cause, each this soon after the last.
MOST_REPAIRS = 8
_IN_A_ROW_SECONDS = 30
# How long a contested object is then left alone.
CONTESTED_SECONDS = 600
_MOST_ENTRIES = 20


def count_repair(
    ref: Ref, output: Output, last_read: read_set.ReadEntry | None, run: Run, now: float
) -> Problem | None:
    """Counts a write that only undoes someone else's, and refuses it when there have been too many.

    `last_read` is the output's entry in the previous run's read set.
    """
    live = run.live(output)
    # A Secret's digest leaves out its values, so new values would look like a repair although nobody has touched it.
    if last_read == read_set.output_entry(ref, live, output.manifest_digest):
        return None
    repairs = {entry["object"]: entry for entry in _recent(run, now)}
    earlier = repairs.get(str(ref))
    if earlier and earlier["manifest"] != output.manifest_digest:
        earlier = None
    if earlier and earlier["count"] >= MOST_REPAIRS:
        until = parse_time(earlier["lastAt"]) + CONTESTED_SECONDS
        run.recheck_by(until)
        trouble = f"rewritten by {_last_writer(live)}" if live else "deleted"
        return Problem(
            Outcome.TERMINAL,
            "Contested",
            f"{ref} keeps being {trouble}, so it is left alone until {format_time(until)}: "
            f"stop the other writer, then set the annotation {RECONCILE_AT}",
        )
    if earlier or dig(last_read, "manifest") == output.manifest_digest:
        repairs[str(ref)] = {
            "object": str(ref),
            "manifest": output.manifest_digest,
            "count": dig(earlier, "count", default=0) + 1,
            "lastAt": format_time(now),
        }
        run.status["repairs"] = sorted(repairs.values(), key=lambda entry: -entry["count"])[:_MOST_ENTRIES]
    return None


def _recent(run: Run, now: float) -> list[Obj]:
    """The repairs that still count."""
    return [
        entry
        for entry in (run.last_status | run.status).get("repairs") or []
        if _age(entry, now) < (CONTESTED_SECONDS if entry["count"] >= MOST_REPAIRS else _IN_A_ROW_SECONDS)
    ]


def _age(entry: Obj, now: float) -> float:
    """Status can be edited. A time that cannot be read, or that lies in the future, does not count."""
    try:
        age = now - parse_time(entry["lastAt"])
    except (KeyError, ValueError):
        return math.inf
    return age if age > -_IN_A_ROW_SECONDS else math.inf


def reset_repair_count(run: Run) -> None:
    """A reconcile that a user asked for starts the count again."""
    if annotation(run.resource, RECONCILE_AT) not in (None, run.last_status.get(ACKNOWLEDGEMENTS[RECONCILE_AT])):
        run.status.setdefault("repairs", None)


def _last_writer(live: Obj) -> str:
    others = [
        entry
        for entry in dig(live, "metadata", "managedFields", default=[])
        if entry.get("manager") not in (FIELD_MANAGER, BOOKKEEPER) and not entry.get("subresource")
    ]
    return f"the field manager {max(others, key=lambda e: e.get('time', ''))['manager']}" if others else "someone else"
