"""Notices another controller that keeps rewriting or deleting an output, so as not to fight it."""

from __future__ import annotations

from ..conditions import listed
from ..errors import Terminal
from ..ledger.model import content_version
from ..names import BOOKKEEPER, FIELD_MANAGER, RECONCILE_AT, SHARED_FIELDS, asks_for_run
from ..objects import Obj, Ref, format_time
from ..plan import Action, Output
from ..run import Run
from .field_sets import entries_of, is_ours, leaves, owned_by, paths_of, spelled, value_at

# More repairs in a row than a person would cause, each this soon after the last.
MOST_REPAIRS = 8
_IN_A_ROW_SECONDS = 30
# How long a contested object is then left alone.
CONTESTED_SECONDS = 600
# However far apart: a recreation can take long, and each one interrupts something.
MOST_RECREATIONS = 3
_MOST_NAMED = 5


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
    output.undoes = _who_changed_what(live, result) if live else ""
    if action == Action.RECREATE and entry.recreations >= MOST_RECREATIONS:
        raise _contested(ref, output.undoes or "someone else", "it is not created again")
    if entry.repairs >= MOST_REPAIRS:
        run.recheck_by(until := entry.repaired_at + CONTESTED_SECONDS)
        writer = output.undoes or ("someone else" if live else "")
        raise _contested(ref, writer, f"it is left alone until {format_time(until)}")
    entry.repairs, entry.repaired_at = entry.repairs + 1, int(now)


def _contested(ref: Ref, writer: str, consequence: str) -> Terminal:
    sharing = f", or name such a field in the annotation {SHARED_FIELDS} of the manifest" if writer else ""
    return Terminal(
        "Contested",
        f"{ref} keeps being {f'rewritten by {writer}' if writer else 'deleted'}, so {consequence}: "
        f"stop the other writer and then set the annotation {RECONCILE_AT}{sharing}",
    )


def _who_changed_what(live: Obj, result: Obj) -> str:
    """Empty if the write changes no field that a manifest sets."""
    others = [each for each in entries_of(live) if each.get("manager") not in (FIELD_MANAGER, BOOKKEEPER)]
    paths = leaves(owned_by(result, is_ours) or owned_by(live, lambda entry: True))
    changed = {path for path in paths if value_at(result, path) not in (None, {}, value_at(live, path))}
    # Whoever removes a field leaves no trace.
    last = max(
        (each for each in others if paths_of(each) & changed), key=lambda each: each.get("time", ""), default=None
    )
    writer = f"the field manager {last['manager']}" if last else "someone else"
    return f"{writer} ({listed(sorted(set(map(spelled, changed))), _MOST_NAMED)})" if changed else ""
