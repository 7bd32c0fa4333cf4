"""When an entry's object is ready: the entry's own CEL expressions, or else the rules that all controllers share."""

from __future__ import annotations

from typing import Protocol

from ..kube.objects import Obj, is_deleting
from ..kube.run import Progress, Readiness
from ..kube.sync import readiness as shared
from ..kube.sync.readiness_rules.lookups import Lookups
from ..kube.sync.readiness_rules.results import BEHIND, READY, failed, in_progress, is_behind, is_stale
from . import catalog, cel
from .entries import Entry, Target
from .names import BINDING
from .shapes import kind_of, text_at

_EXPRESSIONS = ("failedWhen", "readyWhen")


class BundleLookups(Lookups, Protocol):
    cel_usage: cel.CelUsage

    def read(self, target: Target) -> Obj | None: ...


def check_expressions(entry: Entry, usage: cel.CelUsage) -> None:
    """Raises Terminal for an expression whose fault shows without an object."""
    for field in _EXPRESSIONS:
        if expression := text_at(entry.fields, field):
            cel.check(field, expression, usage)


def judge(obj: Obj, entry: Entry, lookups: BundleLookups) -> Readiness:
    """Raises Retry for a failure that may pass, and Terminal for a rule that cannot be applied."""
    failed_when, ready_when = (text_at(entry.fields, field) for field in _EXPRESSIONS)
    if is_deleting(obj) or not (failed_when or ready_when):
        return _by_kind(obj, lookups)
    if is_behind(obj) or is_stale(obj, "Ready"):
        return BEHIND
    if failed_when and not _why_not("failedWhen", failed_when, obj, lookups.cel_usage):
        return failed(f"failedWhen is true: {failed_when}")
    if not ready_when:
        return _by_kind(obj, lookups)
    if not (cause := _why_not("readyWhen", ready_when, obj, lookups.cel_usage)):
        return READY
    usual = shared.judge(obj)
    return usual if usual.progress == Progress.FAILED else in_progress(cause)


def _why_not(field: str, expression: str, obj: Obj, usage: cel.CelUsage) -> str | None:
    """None if the expression is true."""
    try:
        return None if cel.holds(field, expression, obj, usage) else f"{field} is false: {expression}"
    except cel.Undecided as reason:
        return f"{field} cannot be decided, as {reason}: {expression}"


def _by_kind(obj: Obj, lookups: BundleLookups) -> Readiness:
    judged = shared.judge_or_raise(obj, lookups)
    if judged == READY and kind_of(obj) == BINDING:
        # The entries that depend on a binding read its Secret.
        catalog.secret_of(obj, lookups.read)
    return judged
