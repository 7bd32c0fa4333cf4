"""Moves an upstream controller's field ownership to us. Until then, a field dropped from a manifest would stay."""

from __future__ import annotations

from collections.abc import Collection

from ..names import FIELD_MANAGER
from ..objects import Obj, annotation, dig
from ..report.diffs import LAST_APPLIED


def needs_takeover(live: Obj, managers: Collection[str]) -> bool:
    return any(_is_legacy(entry, managers) for entry in _entries(live))


def takeover_patch(live: Obj, managers: Collection[str]) -> Obj:
    """The metadata to patch before applying over `live`. Empty when there is nothing to do."""
    patch: Obj = {}
    # kubernetes.core computes a client-side merge from this annotation, and can crash doing so.
    if annotation(live, LAST_APPLIED) is not None:
        patch["annotations"] = {LAST_APPLIED: None}
    if needs_takeover(live, managers):
        moved = [entry for entry in _entries(live) if _is_legacy(entry, (*managers, FIELD_MANAGER))]
        fields: Obj = {}
        for entry in moved:
            fields = _union(fields, entry.get("fieldsV1", {}))
        # Finalizers on an output were put there for others to remove.
        dig(fields, "f:metadata", default={}).pop("f:finalizers", None)
        ours = moved[0] | {"manager": FIELD_MANAGER, "operation": "Apply", "apiVersion": live["apiVersion"]}
        patch["managedFields"] = [ours | {"fieldsV1": fields}, *(e for e in _entries(live) if e not in moved)]
    return patch


def _entries(live: Obj) -> list[Obj]:
    return list(dig(live, "metadata", "managedFields", default=[]))


def _is_legacy(entry: Obj, managers: Collection[str]) -> bool:
    return entry.get("manager") in managers and not entry.get("subresource")


def _union(left: Obj, right: Obj) -> Obj:
    return {key: _union(left.get(key, {}), right.get(key, {})) for key in left | right}
