"""Status conditions."""

from __future__ import annotations

from typing import TypedDict

from .objects import Obj, dig, format_time

MAX_MESSAGE = 4096


class Condition(TypedDict, total=False):
    type: str
    status: str
    reason: str
    message: str
    observedGeneration: int
    lastTransitionTime: str
    lastUpdateTime: str


def condition(
    condition_type: str, holds: bool | None, reason: str | None = None, message: str | None = None
) -> Condition:
    """A condition whose status is True, False or, when `holds` is None, Unknown."""
    made = Condition(type=condition_type, status="Unknown" if holds is None else str(holds))
    if reason is not None:
        made["reason"] = reason
    if message is not None:
        made["message"] = message
    return made


def conditions_of(obj: Obj | None) -> list[Condition]:
    found: list[Condition] = dig(obj, "status", "conditions")
    return [entry for entry in found if isinstance(entry, dict)] if isinstance(found, list) else []


def find(obj: Obj | None, condition_type: str) -> Condition | None:
    return next((entry for entry in conditions_of(obj) if entry.get("type") == condition_type), None)


def find_or_empty(obj: Obj | None, condition_type: str) -> Condition:
    return find(obj, condition_type) or {}


def stamped(wanted: list[Condition], previous: list[Condition], now: float) -> list[Condition]:
    """Adds lastTransitionTime, which moves only when a condition's status does."""
    since = {(old.get("type"), old.get("status")): old.get("lastTransitionTime") for old in previous}
    return [
        entry | {"lastTransitionTime": since.get((entry["type"], entry["status"])) or format_time(now)}
        for entry in wanted
    ]


def listed(messages: list[str], most: int) -> str:
    """Joins the first `most` messages, and says how many more there are."""
    return "; ".join(messages[:most]) + (f"; and {len(messages) - most} more" if len(messages) > most else "")


def shortened(message: str, limit: int = MAX_MESSAGE) -> str:
    """Cuts a long message in the middle, since an error names its place first and its cause last."""
    if len(message) <= limit:
        return message
    half = (limit - 5) // 2
    return f"{message[:half]} ... {message[-half:]}"
