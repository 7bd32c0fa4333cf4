"""Observe-only mode: a run in check mode that stores nothing but what it would have changed."""

from __future__ import annotations

from ..conditions import Condition, condition
from ..errors import Outcome
from ..names import OBSERVE_ONLY_CONDITION
from ..plan import Fate
from ..run import Diff, Mode, Run

_MOST_NAMED = 20
_TAKE_OVER = "take over"


def findings(run: Run) -> Condition:
    errors = [problem.message for problem in run.all_problems if problem.outcome != Outcome.WAITING]
    changes = list(dict.fromkeys(f"{action_of(diff)} {diff['after_header']}" for diff in run.diffs))
    changes += [f"hold {each.ref}" for each in run.leftovers or () if each.fate == Fate.HOLD and each.is_news]
    # Takeovers come last, so that they never push a real change out of the message.
    changes.sort(key=lambda change: change.startswith(_TAKE_OVER))
    more = f", and make {len(changes) - _MOST_NAMED} more changes" if len(changes) > _MOST_NAMED else ""
    said = [f"would {', '.join(changes[:_MOST_NAMED])}{more}"] if changes else []
    if run.mode == Mode.FINALIZE:
        reason, said = "DeletionHeld", ["deletion is held until observing ends", *said]
    elif errors:
        reason, said = "WouldFail", [f"would fail: {'; '.join(errors[:5])}", *said]
    else:
        reason = "WouldChange" if changes and not changes[0].startswith(_TAKE_OVER) else "NoChange"
    return condition(OBSERVE_ONLY_CONDITION, True, reason, "; ".join(said) or "nothing would change")


def action_of(diff: Diff) -> str:
    """In a takeover only the ownership of fields moves, which a diff does not show."""
    before, after = (
        side | {"status": None} if side and isinstance(side, dict) else side for side in (diff["before"], diff["after"])
    )
    if not (before and after):
        return "delete" if before else "create"
    return _TAKE_OVER if before == after else "update"
