"""Checks a Bundle as a whole, and decides in which order its entries are applied."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ..kube.conditions import listed
from ..kube.errors import Problem, Terminal
from . import graph, workloads
from .entries import Entry, Target
from .plugins import Plugin
from .shapes import text_at

MAX_ENTRIES = 1000
MAX_ENTRIES_WITH_PARTS = 5000
MAX_DEPTH = 100
_MOST_FAULTS = 10


class Plan(NamedTuple):
    order: list[str]
    levels: list[list[str]]


def targets_of(entries: list[Entry], plugins: Mapping[str, Plugin]) -> dict[str, Target]:
    """An entry is missing here when its object's kind or name is unknown, as with an unknown plugin."""
    targets = {}
    for entry in entries:
        namespace = text_at(entry.body, "namespace")
        if entry.form == "object":
            targets[entry.name] = Target.of(entry.body)
        elif entry.form == "reference":
            targets[entry.name] = Target(
                *(text_at(entry.body, key) for key in ("apiVersion", "kind", "name", "namespace"))
            )
        elif plugin := plugins.get(entry.plugin or ""):
            targets[entry.name] = Target(plugin.api_version, plugin.kind, text_at(entry.body, "objectName"), namespace)
    return targets


def plan(entries: list[Entry], targets: dict[str, Target], limit: int = MAX_ENTRIES) -> Plan:
    if len(entries) > limit:
        raise _invalid(f"it has {len(entries)} entries, and the limit is {limit}: split the Bundle")
    positions = {entry.name: index for index, entry in reversed(list(enumerate(entries)))}
    if faults := _bad_names(entries) | _shared_objects(targets):
        parts = tuple(_invalid(text, positions[name]).problem for text, name in faults.items())
        raise _invalid(listed(list(faults), _MOST_FAULTS), parts=parts)
    edges = {entry.name: entry.dependencies for entry in entries}
    try:
        levels = graph.levels(edges)
    except graph.CycleError as cycle:
        raise _invalid(f"the references form a cycle, {cycle}: remove one of them", positions[cycle.path[0]]) from None
    if len(levels) > MAX_DEPTH:
        raise _invalid(
            f'the chain of references from "{levels[-1][0]}" is {len(levels)} entries long, '
            f"and the limit is {MAX_DEPTH}: shorten it",
            positions[levels[-1][0]],
        )
    return Plan(graph.depth_first(edges), _sources_first(entries, targets) or levels)


def _invalid(message: str, position: int | None = None, parts: tuple[Problem, ...] = ()) -> Terminal:
    field = "spec.resources" if position is None else f"spec.resources[{position}]"
    return Terminal("InvalidBundle", f"spec.resources: {message}", field=field, parts=parts)


def _bad_names(entries: list[Entry]) -> dict[str, str]:
    """Each fault, with the name of its entry."""
    counts = Counter(entry.name for entry in entries)
    return {f'{n} entries are named "{name}": rename all but one': name for name, n in counts.items() if n > 1} | {
        f'"{entry.name}" refers to "{name}", and no entry has that name': entry.name
        for entry in entries
        for name in entry.dependencies
        if name not in counts
    }


def _shared_objects(targets: dict[str, Target]) -> dict[str, str]:
    first: dict[tuple[str, ...], str] = {}
    return {
        f'"{owner}" and "{name}" are both {target}: remove one, or rename its object': owner
        for name, target in targets.items()
        if target.name and (owner := first.setdefault(target.identity, name)) != name
    }


def _sources_first(entries: list[Entry], targets: dict[str, Target]) -> list[list[str]] | None:
    """Levels in which a workload also follows the ConfigMaps and Secrets that it names, if there are such.

    Otherwise an edit to both would roll the workload twice, first with the checksum of the old data.
    """
    owners = {target.identity: name for name, target in targets.items()}
    edges = {}
    for entry in entries:
        sources = workloads.sources_of(entry.body) if entry.form == "object" else []
        named = (owners.get(("", source.kind, source.name, targets[entry.name].namespace)) for source in sources)
        edges[entry.name] = [*entry.dependencies, *filter(None, named)]
    try:
        levels = graph.levels(edges)
    except graph.CycleError:
        return None
    return levels if len(levels) <= MAX_DEPTH else None
