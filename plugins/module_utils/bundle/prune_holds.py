"""Decides which of the objects that are to go must stay a little longer."""

from __future__ import annotations

from collections.abc import Mapping

from ..kube.formats.durations import parse_duration
from ..kube.objects import Obj, annotation, owners_of, uid_of
from ..kube.sync import delays
from . import graph
from .entries import Entry, Target
from .names import DELETION_DELAY


def delay_of(obj: Obj) -> float | None:
    text = annotation(obj, DELETION_DELAY)
    try:
        return None if text is None else parse_duration(text)
    except ValueError as error:
        raise delays.unreadable(obj, DELETION_DELAY, str(error)) from None


def still_needed(objects: list[Obj], entries: list[Entry], targets: Mapping[str, Target]) -> set[str]:
    """The UIDs of those that another of them depends on, by the spec or by an owner reference."""
    uids = {Target.of(obj).identity: uid_of(obj) for obj in objects}
    present = {name: uids[target.identity] for name, target in targets.items() if target.identity in uids}
    edges = {entry.name: entry.dependencies for entry in entries}
    by_spec = {present[name] for name in graph.needed_by(edges, present) if name in present}
    by_owner = {owner["uid"] for obj in objects for owner in owners_of(obj)} & set(uids.values())
    # A spec that was never applied can hold a cycle, or contradict the owner references. Something has to go first.
    return next((needed for needed in (by_spec | by_owner, by_owner) if len(needed) < len(uids)), set())
