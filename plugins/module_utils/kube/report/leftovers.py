"""Says what became of the objects that a resource no longer wants: in Events, in the condition Held, and in Ready."""

from __future__ import annotations

import re
from dataclasses import replace

from ..conditions import Condition, condition, find, listed
from ..names import DELETION_POLICY, HELD_CONDITION
from ..plan import MARKED, Fate, Leftover
from ..run import Run

_MOST_NAMED = 5
_MOST_CAUSES = 5
_TAKEN_BY_OLD_OUTPUT = re.compile("already allocated|exceeded quota")
_EVENTS = {
    Fate.DELETE: ("Deleted", "deleted {objects}"),
    Fate.COLLECT: ("Deleted", "left {objects} to the garbage collector"),
    Fate.RELEASE: ("Kept", "{objects} {are} no longer {outputs}, and {are} kept"),
    Fate.HOLD: ("Held", "{objects} {are} held, and not deleted"),
}


def announce(run: Run) -> None:
    """One Event for each fate and cause, and one for the rest if there are many causes."""
    for fate, (reason, text) in _EVENTS.items():
        # An object with no cause was being deleted already.
        news = [each for each in run.leftovers or () if each.fate == fate and each.cause and each.is_news]
        for cause, objects in _by_cause(news):
            are, outputs = ("is", "an output") if len(objects) == 1 else ("are", "outputs")
            message = text.format(objects=_named(objects), are=are, outputs=outputs)
            message += "" if cause == MARKED else f": {cause}"
            run.add_event(reason, message, warning=fate == Fate.HOLD)


def held_condition(run: Run) -> list[Condition]:
    """A run that has not got as far as pruning leaves the condition as it is."""
    if run.leftovers is None or run.observe_only:
        return list(filter(None, [find(run.resource, HELD_CONDITION)]))
    holds = _holds(run)
    return [condition(HELD_CONDITION, True, "DeletionHeld", holds)] if holds else []


def delays(run: Run) -> list[str]:
    return [each.cause for each in run.leftovers or () if each.fate == Fate.DELAY]


def awaited_at_deletion(run: Run) -> str:
    """What the resource's deletion waits for. Empty if it may end."""
    remaining = [each for each in run.leftovers or () if each.remains]
    blocked = [each for each in remaining if each.fate not in (Fate.DELETE, Fate.COLLECT)]
    is_patient = run.plan.pruning.is_ordered and "foregroundDeletion" not in run.resource["metadata"]["finalizers"]
    if not (blocked or (is_patient and remaining)):
        return ""
    going = [each for each in remaining if each.fate in (Fate.DELETE, Fate.COLLECT, Fate.WAIT)]
    return listed([*map(_waiting_for, going), *delays(run), *filter(None, [_holds(run)])], 3) or "objects remain"


def name_old_outputs_in_the_way(run: Run) -> None:
    """An old output is pruned only once its replacement exists, and may hold the port or the quota that this needs."""
    old = [each for each in run.leftovers or () if each.remains and each.fate in (Fate.WAIT, Fate.HOLD, Fate.DELAY)]
    for output in run.outputs if old else ():
        if not (output.ref and output.problem and _TAKEN_BY_OLD_OUTPUT.search(output.problem.message)):
            continue
        if rivals := [each for each in old if each.ref.identity[:3] == output.ref.identity[:3]]:
            cause = f"the old output {_named(rivals)} may be in the way, and stays until its replacement exists"
            output.problem = replace(output.problem, message=f"{output.problem.message}; {cause}: delete it by hand")


def _holds(run: Run) -> str:
    held = _by_cause([each for each in run.leftovers or () if each.fate == Fate.HOLD])
    told = "; ".join(f"{_named(objects)}: {cause}" for cause, objects in held)
    return told and f"{told}; to end a hold, delete the object by hand, or annotate data {DELETION_POLICY}: Delete"


def _waiting_for(leftover: Leftover) -> str:
    holders = f" (it has the finalizers {', '.join(leftover.finalizers)})" if leftover.finalizers else ""
    return f"waiting for {leftover.ref} to go{holders}"


def _by_cause(leftovers: list[Leftover]) -> list[tuple[str, list[Leftover]]]:
    found: dict[str, list[Leftover]] = {}
    for each in leftovers:
        cause = each.cause if each.cause in found or len(found) < _MOST_CAUSES else "for causes like those before"
        found.setdefault(cause, []).append(each)
    return list(found.items())


def _named(leftovers: list[Leftover]) -> str:
    more = len(leftovers) - _MOST_NAMED
    return ", ".join(str(each.ref) for each in leftovers[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
