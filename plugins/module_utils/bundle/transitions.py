"""Smith's Events and counters: one for each condition that has become true, or has changed while true."""

from __future__ import annotations

from ..kube.conditions import Condition, conditions_of
from ..kube.objects import Obj, compact
from ..kube.report.masking import scrubber_for
from ..kube.report.status import clean
from ..kube.run import Run
from .names import EVENT_REASON, EVENT_RESOURCE
from .status import previous_conditions

# The burst that client-go allowed Smith for one object. Each Event costs a request, and status has the same text.
MAX_ENTRY_EVENTS = 25
_PLAIN = {"InProgress": "is in progress", "Ready": "is ready", "Error": "has failed"}


def announce(run: Run, conditions: list[Condition], statuses: list[Obj]) -> None:
    labels = {"namespace": run.namespace, "name": run.ref.name}
    previous, scrubber = previous_conditions(run), scrubber_for(run)
    changes = [
        (entry["name"], new)
        for entry in statuses
        for new in _changed_and_true(entry["conditions"], previous.get(entry["name"], []))
    ]
    for name, new in changes:
        description = "Changes of the conditions of a Bundle's entries."
        run.count("smith_bundle_resource_transitions_total", description, **labels, resource=name, **_labels(new))
    told = [(name, new) for name, new in changes if new["type"] != "Blocked"]
    for name, new in sorted(told, key=lambda change: change[1]["type"] != "Error")[:MAX_ENTRY_EVENTS]:
        _add_event(run, new, name)

    cleaned = [new | ({"message": clean(new["message"], scrubber)} if "message" in new else {}) for new in conditions]
    for new in _changed_and_true(cleaned, conditions_of(run.resource)):
        run.count("smith_bundle_transitions_total", "Changes of a Bundle's conditions.", **labels, **_labels(new))
        _add_event(run, new, None)


def _changed_and_true(conditions: list[Condition], previous: list[Condition]) -> list[Condition]:
    def compared(entry: Condition) -> list[object]:
        return [entry.get(key) or "" for key in ("type", "status", "reason", "message")]

    return [new for new in conditions if new["status"] == "True" and compared(new) not in map(compared, previous)]


def _labels(condition: Condition) -> dict[str, str]:
    return {"type": condition["type"], "reason": condition.get("reason", "")}


def _add_event(run: Run, condition: Condition, entry: str | None) -> None:
    kind, subject = condition["type"], f"the {run.ref.kind}" if entry is None else f'"{entry}"'
    run.add_event(
        ("Bundle" if entry is None else "Resource") + kind,
        condition.get("message") or f"{subject} {_PLAIN[kind]}",
        warning=kind == "Error",
        annotations=compact({EVENT_REASON: condition.get("reason", ""), EVENT_RESOURCE: entry}),
    )
