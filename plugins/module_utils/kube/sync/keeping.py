"""Outputs that must outlive their resource.

The garbage collector follows owner references whatever the operator wants, and also while no operator runs. So a kept
object has none of ours. The annotation `watchbill.dev/controller` names its resource instead.
"""

from __future__ import annotations

import json
from collections.abc import Collection

from ..names import KEEP_MARKS
from ..objects import CONTROLLER, Obj, annotation, dig, owner_reference, owners_of, uid_of
from ..run import Run
from . import field_sets


def mark_of(obj: Obj | None) -> str | None:
    """The annotation that says to keep the object, also when it is pruned."""
    return next((key for key in KEEP_MARKS if _says_keep(obj, key)), None)


def _says_keep(obj: Obj | None, key: str) -> bool:
    return str(annotation(obj, key)).strip().lower() == KEEP_MARKS[key].lower()


def is_marked(obj: Obj | None) -> bool:
    return mark_of(obj) is not None


def keeps_all(resource: Obj) -> bool:
    return bool(dig(resource, "spec", "deletionPolicy") == "Orphan")


def is_kept(obj: Obj, resource: Obj) -> bool:
    """Whether the object stays when the resource is deleted."""
    return is_marked(obj) or keeps_all(resource)


def is_marked_by_others(live: Obj | None) -> bool:
    """A mark that only our field manager has came from an earlier manifest, and the next apply removes it."""
    if not (live and is_marked(live)):
        return False
    ours = field_sets.owned_by(live, field_sets.is_ours)
    only_ours = ours - field_sets.owned_by(live, lambda entry: not field_sets.is_ours(entry))
    marks = [("f:metadata", "f:annotations", f"f:{key}") for key in KEEP_MARKS if _says_keep(live, key)]
    return not only_ours.issuperset(marks)


def added_owners(run: Run) -> set[str]:
    """The UIDs that Watchbill may have put in an output's owner references: the resource's and its other outputs'."""
    objects = [run.resource, *(run.live(output) or {} for output in run.outputs), *(run.leftovers or ())]
    return set(map(uid_of, objects)) - {""}


def detached(manifest: Obj, resource: Obj, added: Collection[str]) -> Obj:
    """The manifest with its controller in the annotation, and without the owner references that we added."""
    metadata = {key: value for key, value in manifest["metadata"].items() if key != "ownerReferences"}
    metadata["annotations"] = (metadata.get("annotations") or {}) | {CONTROLLER: _spelled(resource)}
    if owners := [owner for owner in owners_of(manifest) if owner.get("uid") not in added]:
        metadata["ownerReferences"] = owners
    return manifest | {"metadata": metadata}


def detach_patch(live: Obj, resource: Obj, added: Collection[str]) -> Obj:
    """The metadata patch that swaps the owner references for the annotation, in one write. Empty if it is done."""
    owners = [owner for owner in owners_of(live) if owner["uid"] not in added and not owner.get("controller")]
    if owners == owners_of(live):
        return {}
    return {"ownerReferences": owners, "annotations": {CONTROLLER: _spelled(resource)}}


def attach_patch(live: Obj, resource: Obj) -> Obj:
    """The reverse of `detach_patch`, for an object that is no longer to be kept."""
    if annotation(live, CONTROLLER) is None:
        return {}
    others = [owner for owner in owners_of(live) if owner["uid"] != uid_of(resource) and not owner.get("controller")]
    return {"ownerReferences": [*others, owner_reference(resource, controller=True)], "annotations": {CONTROLLER: None}}


def _spelled(resource: Obj) -> str:
    reference = owner_reference(resource, controller=True)
    return json.dumps({key: reference[key] for key in ("apiVersion", "kind", "name", "uid")}, separators=(",", ":"))
