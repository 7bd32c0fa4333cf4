"""package-operator's part of status: the Invalid condition, copied conditions, `phase` and `controllerOf`."""

from __future__ import annotations

import re

from ..kube.conditions import Condition, condition, conditions_of
from ..kube.errors import Outcome
from ..kube.objects import Obj, Ref, compact, dig
from ..kube.run import Run
from ..kube.sync import preflight
from .errors import SOURCE_ERROR, TEMPLATE_ERROR

INVALID = "package-operator.run/Invalid"

# Invalid has only two reasons. Ready gives the finer one.
_INVALID_REASONS = {
    SOURCE_ERROR: SOURCE_ERROR,
    preflight.REASON: SOURCE_ERROR,
    "InvalidName": SOURCE_ERROR,
    "KindNotServed": SOURCE_ERROR,
    "NotOwned": SOURCE_ERROR,
    TEMPLATE_ERROR: TEMPLATE_ERROR,
    "Rejected": TEMPLATE_ERROR,
}
_NEVER_COPIED = (INVALID, "Ready", "Suspended", "Watched")
_REASON = re.compile(r"[A-Za-z]([A-Za-z0-9_,:]{0,1022}[A-Za-z0-9_])?")
_LONGEST_TYPE = 316
_MOST_COPIED = 64
_MOST_NAMED = 5


def describe(run: Run) -> None:
    """With several outputs, the first stands for them wherever upstream's API has room for only one."""
    first = run.outputs[0] if run.outputs else None
    if first and first.applied and first.ref:
        run.status["controllerOf"] = _controller_of(first.ref)
    elif run.complete:
        run.status["controllerOf"] = None

    invalid = _invalid(run)
    same_spec = run.last_status.get("observedGeneration") == run.resource["metadata"]["generation"]
    if not invalid and not first and run.outcome == Outcome.RETRY and same_spec:
        return  # The run learnt nothing, so what the last one said stands.
    run.conditions = invalid + (copied_conditions(run.live(first)) if first and first.applied else [])
    run.status["phase"] = "Error" if invalid else "Active"


def copied_conditions(output: Obj | None) -> list[Condition]:
    """Those that describe the output's current generation, made fit for the template's schema."""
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
