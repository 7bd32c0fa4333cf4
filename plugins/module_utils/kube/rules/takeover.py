"""Moves other field managers' fields to ours. Until then, a field that is dropped from a manifest stays."""

from __future__ import annotations

from collections.abc import Collection

from ..names import ARGO_SYNC_OPTIONS, CACHE_LABEL, FIELD_MANAGER, FLUX_PRUNE, KEEP_MARKS, is_tool
from ..objects import Obj, annotation
from ..report.diffs import LAST_APPLIED
from . import field_sets
from .field_sets import Path, entries_of, is_ours, owned_by

# Finalizers and owner references were put there for others to remove. Dropping the annotation of `kubectl rollout
# restart` would restart the pods once more, and dropping a keep mark would expose the object to deletion.
_NEVER_TAKEN_FROM_TOOLS: tuple[Path, ...] = (
    ("f:metadata", "f:finalizers"),
    ("f:metadata", "f:ownerReferences"),
    ("f:spec", "f:template", "f:metadata", "f:annotations", "f:kubectl.kubernetes.io/restartedAt"),
    *(("f:metadata", "f:annotations", f"f:{key}") for key in (*KEEP_MARKS, FLUX_PRUNE, ARGO_SYNC_OPTIONS)),
)
# A package-operator that still runs puts its label on each source, and would put it back each time that it was removed.
_MARK_OF_A_SOURCE = {("f:metadata", "f:labels"), ("f:metadata", "f:labels", f"f:{CACHE_LABEL}")}


def needs_takeover(live: Obj, managers: Collection[str]) -> bool:
    """Whether one of these managers, those of a controller that Watchbill replaces, still has fields."""
    return any(_is_legacy(entry, managers) for entry in entries_of(live))


def from_tools(live: Obj, *, adopting: bool) -> set[Path]:
    """All of the tools' fields on adoption. Afterwards, only those that they share with the manifest."""
    theirs = {path for path in owned_by(live, is_tool) if not field_sets.is_within(path, _NEVER_TAKEN_FROM_TOOLS)}
    return theirs if adopting or not theirs else theirs & owned_by(live, is_ours)


def dropped_by_apply(live: Obj, reply: Obj, taken: set[Path]) -> set[Path]:
    """Which of the tools' fields an apply removes once they are ours. `reply` is its dry run before that."""
    staying = owned_by(reply, lambda entry: not is_tool(entry)) | (owned_by(live, is_tool) - taken)
    ours, ancestors = owned_by(reply, is_ours), field_sets.with_ancestors(staying)
    # A list item goes whole unless someone else owns the item itself. A map stays while any field of it is owned.
    return {path for path in taken - staying - ours if path[-1].startswith("k:") or path not in ancestors}


def takeover_patch(
    live: Obj, managers: Collection[str], of_tools: Collection[Path] = (), of_anyone: Collection[Path] = ()
) -> Obj:
    """The metadata to patch before applying over `live`. Empty when there is nothing to do."""
    patch: Obj = {}
    # kubernetes.core computes a client-side merge from this annotation, and can crash doing so.
    if annotation(live, LAST_APPLIED) is not None:
        patch["annotations"] = {LAST_APPLIED: None}
    if not (needs_takeover(live, managers) or of_tools or of_anyone):
        return patch

    def is_replaced(entry: Obj) -> bool:
        return _is_legacy(entry, (*managers, FIELD_MANAGER))

    inherited = owned_by(live, lambda entry: _is_legacy(entry, managers))
    inherited = {path for path in inherited if path[:2] != ("f:metadata", "f:finalizers")}
    ours = {"manager": FIELD_MANAGER, "operation": "Apply", "apiVersion": live["apiVersion"], "fieldsType": "FieldsV1"}
    entries = [ours | {"fieldsV1": field_sets.as_fields({*owned_by(live, is_ours), *inherited, *of_tools, *of_anyone})}]
    for entry in (entry for entry in entries_of(live) if not is_replaced(entry)):
        left = field_sets.paths_of(entry) - {*of_anyone, *(of_tools if is_tool(entry) else ())}
        entries += [entry | {"fieldsV1": field_sets.as_fields(left)}] if left else []
    return patch | {"managedFields": entries}


def _is_legacy(entry: Obj, managers: Collection[str]) -> bool:
    is_named = entry.get("manager") in managers and not entry.get("subresource")
    return is_named and (is_ours(entry) or not field_sets.paths_of(entry) <= _MARK_OF_A_SOURCE)
