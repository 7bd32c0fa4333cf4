"""Whether an object is one that a resource made, one that came back from a backup, or someone's copy."""

from __future__ import annotations

from ..names import BOOKKEEPER, FIELD_MANAGER, ORIGIN, is_tool
from ..objects import Obj, Ref, controller_of, dig, is_controlled_by, owners_of, short
from .model import Ledger


def mark(resource: Obj, ref: Ref) -> str:
    """The value of ORIGIN. It holds no UID, so it survives a restore, and it fits no other name."""
    return short("|".join([*Ref.of(resource).identity, *ref.identity]), 16)


def section_of(obj: Obj) -> str:
    """Where the object has its mark. A Deployment would take a new annotation for a new generation."""
    return "labels" if obj["kind"] == "Deployment" else "annotations"


def mark_on(obj: Obj) -> str | None:
    found: str | None = dig(obj, "metadata", section_of(obj), ORIGIN)
    return found


def is_made(live: Obj, resource: Obj, ledger: Ledger) -> bool:
    """Whether the resource made or adopted this very object, and still controls it. Nothing else is ever deleted."""
    if not is_controlled_by(live, resource):
        return False
    entry = ledger.get(Ref.of(live))
    if entry and entry.uid:
        return entry.is_for(live)
    # No UID is known: a create got no answer, or an upstream controller or an earlier release made the object.
    given = mark_on(live)
    if given is not None and (given != mark(resource, Ref.of(live)) or (ledger.owner and not entry)):
        return False
    return not _is_copy(live)


def _is_copy(live: Obj) -> bool:
    managers = dig(live, "metadata", "managedFields", default=[])
    if controller_of(live) not in owners_of(live):
        return not any(each.get("manager") in (FIELD_MANAGER, BOOKKEEPER) for each in managers)
    writers = [each for each in managers if dig(each, "fieldsV1", "f:metadata", "f:ownerReferences")]
    return bool(writers) and all(is_tool(each) and each["manager"] != "before-first-apply" for each in writers)


def is_restored(live: Obj, resource: Obj, ledger: Ledger) -> bool:
    """Whether a resource of this name made the object, and a backup has brought it back without its owners."""
    if mark_on(live) != mark(resource, Ref.of(live)) or any(o.get("controller") for o in owners_of(live)):
        return False
    # The same object without its owner reference has been orphaned, by a person or by the garbage collector.
    entry = ledger.get(Ref.of(live))
    return not (entry and entry.is_for(live) and controller_of(live) is None and not entry.is_restored)
