"""Observe-only mode: a run in check mode that stores nothing but what it would have changed."""

from __future__ import annotations

from ..conditions import Condition, condition
from ..errors import Outcome
from ..names import OBSERVE_ONLY_CONDITION
from ..plan import Fate
from ..run import Diff, Mode, Run

_MOST_NAMED = 20


def findings(run: Run) -> Condition:
    errors = [problem.message for problem in run.all_problems if problem.outcome != Outcome.WAITING]
    changes = list(dict.fromkeys(f"{_verb(diff)} {diff['after_header']}" for diff in run.diffs))
    changes += [f"hold {each.ref}" for each in run.leftovers or () if each.fate == Fate.HOLD and each.is_news]
    more = f", and make {len(changes) - _MOST_NAMED} more changes" if len(changes) > _MOST_NAMED else ""
    said = [f"would {', '.join(changes[:_MOST_NAMED])}{more}"] if changes else []
    if run.mode == Mode.FINALIZE:
        return condition(
            OBSERVE_ONLY_CONDITION, True, "DeletionHeld", "; ".join(["deletion is held until observing ends", *said])
        )
    if errors:
        return condition(
            OBSERVE_ONLY_CONDITION, True, "WouldFail", "; ".join([f"would fail: {'; '.join(errors[:5])}", *said])
        )
    return condition(
        OBSERVE_ONLY_CONDITION,
        True,
        "WouldChange" if changes else "NoChange",
        said[0] if said else "nothing would change",
    )


def _verb(diff: Diff) -> str:
    return "create" if not diff["before"] else "update" if diff["after"] else "delete"
