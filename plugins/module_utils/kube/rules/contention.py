"""Notices another controller that keeps rewriting or deleting an output, so as not to fight it."""

from __future__ import annotations

from ..errors import Terminal
from ..ledger.model import Entry, content_version
from ..names import BOOKKEEPER, FIELD_MANAGER, RECONCILE_AT, asks_for_run
from ..objects import Obj, Ref, dig, format_time
from ..run import Run

# More repairs in a row than a person would cause, each this soon after the last.
MOST_REPAIRS = 8
_IN_A_ROW_SECONDS = 30
# How long a contested object is then left alone.
CONTESTED_SECONDS = 600


def count_repair(ref: Ref, manifest_digest: str, entry: Entry, run: Run, now: float) -> None:
    """Counts a write that only undoes someone else's. Raises Terminal when there have been too many."""
    live = run.live_at(ref)
    # A Secret's digest leaves out its values, so new values would look like a repair although nobody has touched it.
    if entry.manifest != manifest_digest or (live and entry.version == content_version(live)):
        entry.repairs = entry.repaired_at = 0
        return
    lasts = CONTESTED_SECONDS if entry.repairs >= MOST_REPAIRS else _IN_A_ROW_SECONDS
    # Status can be edited, so a time that lies in the future does not count either.
    if asks_for_run(run.resource) or not now - lasts < entry.repaired_at < now + _IN_A_ROW_SECONDS:
        entry.repairs = 0
    if entry.repairs >= MOST_REPAIRS:
        run.recheck_by(until := entry.repaired_at + CONTESTED_SECONDS)
        trouble = f"rewritten by {_last_writer(live)}" if live else "deleted"
        raise Terminal(
            "Contested",
            f"{ref} keeps being {trouble}, so it is left alone until {format_time(until)}: "
            f"stop the other writer, then set the annotation {RECONCILE_AT}",
        )
    entry.repairs, entry.repaired_at = entry.repairs + 1, int(now)


def _last_writer(live: Obj) -> str:
    others = [
        entry
        for entry in dig(live, "metadata", "managedFields", default=[])
        if entry.get("manager") not in (FIELD_MANAGER, BOOKKEEPER) and not entry.get("subresource")
    ]
    return f"the field manager {max(others, key=lambda e: e.get('time', ''))['manager']}" if others else "someone else"
