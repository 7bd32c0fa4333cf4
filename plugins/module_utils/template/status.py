"""package-operator's part of status: the Invalid condition, copied conditions, `phase` and `controllerOf`."""

from __future__ import annotations

import re

from ..kube.conditions import Condition, condition, conditions_of, listed
from ..kube.errors import Outcome
from ..kube.objects import Obj, Ref, compact, dig
from ..kube.report import leftovers
from ..kube.report.status import ready_condition
from ..kube.rules import preflight
from ..kube.run import Run
from .errors import SOURCE_ERROR, TEMPLATE_ERROR

INVALID = "package-operator.run/Invalid"

# Maps a reason of Ready to a reason of Invalid, for which package-operator has only two.
_INVALID_REASONS = {
    SOURCE_ERROR: SOURCE_ERROR,
    preflight.REASON: SOURCE_ERROR,
    "InvalidName": SOURCE_ERROR,
    "KindNotServed": SOURCE_ERROR,
    "NotOwned": SOURCE_ERROR,
    TEMPLATE_ERROR: TEMPLATE_ERROR,
    "Rejected": TEMPLATE_ERROR,
}
_NEVER_COPIED = (INVALID, "Held", "Ready", "Reconciling", "Stalled", "Suspended", "Watched")
_REASON = re.compile(r"[A-Za-z]([A-Za-z0-9_,:]{0,1022}[A-Za-z0-9_])?")
_LONGEST_TYPE = 316
_MOST_COPIED = 64
_MOST_NAMED = 5


def describe(run: Run) -> None:
    """package-operator's status describes one output. With several, it describes the first."""
    # A fleet gets here only after a failure that all its members share.
    first = run.outputs[0] if run.outputs and "forEach" not in run.spec else None
    if "forEach" not in run.spec:
        run.status["members"] = None
    if first and first.applied and first.ref:
        run.status["controllerOf"] = _controller_of(first.ref)
    elif run.complete:
        run.status["controllerOf"] = None

    invalid = _invalid(run)
    same_spec = run.last_status.get("observedGeneration") == run.resource["metadata"]["generation"]
    if not invalid and not first and run.outcome == Outcome.RETRY and same_spec:
        return  # The run failed before rendering, so the previous conditions still hold.
    run.conditions = invalid + (copied_conditions(run.live(first)) if first and first.applied else [])
    run.status["phase"] = "Error" if invalid else "Active"
    if delayed := leftovers.delays(run):
        run.conditions.insert(0, _with_notes(ready_condition(run), delayed))


def describe_fleet(run: Run, ready: Condition) -> None:
    """A member's failure does not make the template Invalid, and no output stands for the others."""
    run.conditions = [_with_notes(ready, leftovers.delays(run))]
    run.status |= {"phase": "Active", "controllerOf": None}


def _with_notes(ready: Condition, notes: list[str]) -> Condition:
    return ready | Condition(message=f"{ready['message']}; {listed(notes, _MOST_NAMED)}") if notes else ready


def copied_conditions(output: Obj | None) -> list[Condition]:
    """The output's conditions for its current generation, adjusted to pass the template's schema."""
    generation = dig(output, "metadata", "generation", default=0)
    if dig(output, "status", "observedGeneration", default=generation) != generation:
        return []
    by_type: dict[str, Condition] = {
        entry["type"]: {
            "type": entry["type"],
            "status": entry["status"] if entry.get("status") in ("True", "False") else "Unknown",
            "reason": str(entry["reason"]) if _REASON.fullmatch(str(entry.get("reason") or "")) else "Unspecified",
            "message": str(dig(entry, "message", default="")),
        }
        for entry in conditions_of(output)
        if dig(entry, "observedGeneration", default=0) == generation
        and isinstance(entry.get("type"), str)
        and 0 < len(entry["type"]) <= _LONGEST_TYPE
        and entry["type"] not in _NEVER_COPIED
    }
    return list(by_type.values())[:_MOST_COPIED]


def _invalid(run: Run) -> list[Condition]:
    faults = [problem for problem in run.all_problems if problem.reason in _INVALID_REASONS]
    if not faults:
        return []
    message = "; ".join(fault.message for fault in faults[:_MOST_NAMED])
    return [condition(INVALID, True, _INVALID_REASONS[faults[0].reason], message)]


def _controller_of(ref: Ref) -> Obj:
    kind = {"group": ref.group, "version": ref.api_version.rpartition("/")[2], "kind": ref.kind}
    return kind | compact({"name": ref.name, "namespace": ref.namespace or None})
