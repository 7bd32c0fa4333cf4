"""Notices another controller that keeps rewriting or deleting an output, so as not to fight it."""

from __future__ import annotations

from ..errors import Terminal
from ..ledger.model import content_version
from ..names import RECONCILE_AT, SHARED_FIELDS, asks_for_run
from ..objects import Obj, Ref, format_time
from ..plan import Action, Output
from ..report.masking import scrubber_for
from ..run import Run
from . import authorship

# More repairs in a row than a person would cause, each this soon after the last.
MOST_REPAIRS = 8
_IN_A_ROW_SECONDS = 30
# How long a contested object is then left alone.
CONTESTED_SECONDS = 600
# However far apart: a recreation can take long, and each one interrupts something.
MOST_RECREATIONS = 3


def count_repair(output: Output, action: Action, result: Obj, run: Run, now: float) -> None:
    """Counts a write that only undoes someone else's. Raises Terminal when there have been too many."""
    ref, live = Ref.of(output.manifest), run.live(output)
    if not (entry := run.ledger.get(ref)):
        return
    # A Secret's digest leaves out its values, so new values would look like a repair although nobody has touched it.
    if entry.manifest != output.manifest_digest or (live and entry.version == content_version(live)):
        entry.repairs = entry.repaired_at = entry.recreations = 0
        return
    lasts = CONTESTED_SECONDS if entry.repairs >= MOST_REPAIRS else _IN_A_ROW_SECONDS
    if asks_for_run(run.resource):
        entry.repairs = entry.recreations = 0
    # Status can be edited, so a time that lies in the future does not count either.
    if not now - lasts < entry.repaired_at < now + _IN_A_ROW_SECONDS:
        entry.repairs = 0
    output.is_repair = True
    if action == Action.RECREATE and entry.recreations >= MOST_RECREATIONS:
        raise _contested(ref, _writers(live, result, run) or authorship.UNKNOWN, "it is not created again")
    if entry.repairs >= MOST_REPAIRS:
        run.recheck_by(until := entry.repaired_at + CONTESTED_SECONDS)
        raise _contested(ref, _writers(live, result, run), f"it is left alone until {format_time(until)}")
    entry.repairs, entry.repaired_at = entry.repairs + 1, int(now)


def _writers(live: Obj | None, result: Obj, run: Run) -> str:
    """Empty if the object has been deleted."""
    if not live:
        return ""
    fields = authorship.changed_fields(live, result, is_repair=True)
    return authorship.other_writers(fields, result, scrubber_for(run)) or authorship.UNKNOWN


def _contested(ref: Ref, writer: str, consequence: str) -> Terminal:
    sharing = f", or name such a field in the annotation {SHARED_FIELDS} of the manifest" if writer else ""
    return Terminal(
        "Contested",
        f"{ref} keeps being {f'rewritten by {writer}' if writer else 'deleted'}, so {consequence}: "
        f"stop the other writer and then set the annotation {RECONCILE_AT}{sharing}",
    )
