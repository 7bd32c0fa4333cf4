"""`readyWhen` and `failedWhen`: CEL expressions that replace the built-in rules for one object."""

from __future__ import annotations

from ..objects import Obj, is_deleting
from ..plan import Progress, Readiness
from . import cel, judging
from .lookups import Lookups
from .results import BEHIND, READY, failed, in_progress, is_behind, is_stale


def judge(obj: Obj, ready_when: str, failed_when: str, lookups: Lookups, usage: cel.CelUsage) -> Readiness:
    """Raises Retry for a failure that may pass, and Terminal for a rule that cannot be applied."""
    if is_deleting(obj) or not (failed_when or ready_when):
        return judging.judge_or_raise(obj, lookups)
    if is_behind(obj) or is_stale(obj, "Ready"):
        return BEHIND
    if failed_when and not _why_not("failedWhen", failed_when, obj, usage):
        return failed(f"failedWhen is true: {failed_when}")
    if not ready_when:
        return judging.judge_or_raise(obj, lookups)
    if not (cause := _why_not("readyWhen", ready_when, obj, usage)):
        return READY
    usual = judging.judge(obj)
    return usual if usual.progress == Progress.FAILED else in_progress(cause)


def _why_not(field: str, expression: str, obj: Obj, usage: cel.CelUsage) -> str | None:
    """None if the expression is true."""
    try:
        return None if cel.holds(field, expression, obj, usage) else f"{field} is false: {expression}"
    except cel.Undecided as reason:
        return f"{field} cannot be decided, as {reason}: {expression}"
