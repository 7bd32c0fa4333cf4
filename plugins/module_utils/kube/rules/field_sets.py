"""Sets of fields, as `metadata.managedFields` lists them for each field manager.

A path is a tuple of steps: `f:NAME` for a field of a map, `k:{JSON}` for the list item that has those keys,
`v:JSON` for the list item that has that value, and `i:INDEX` for the one at that place.
"""

from __future__ import annotations

import copy
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from ..names import FIELD_MANAGER
from ..objects import Obj, dig

Path: TypeAlias = tuple[str, ...]


def entries_of(obj: Obj) -> list[Obj]:
    return list(dig(obj, "metadata", "managedFields", default=[]))


def owned_by(obj: Obj, is_wanted: Callable[[Obj], bool]) -> set[Path]:
    """The fields of those entries of managedFields that pass the test."""
    return {path for entry in entries_of(obj) if is_wanted(entry) for path in paths_of(entry)}


def is_ours(entry: Obj) -> bool:
    return entry.get("manager") == FIELD_MANAGER and not entry.get("subresource")


def paths_of(entry: Obj) -> set[Path]:
    return set(_members(entry.get("fieldsV1") or {}, ()))


def _members(tree: Obj, path: Path) -> Iterator[Path]:
    if path and (not tree or "." in tree):
        yield path
    for step, subtree in tree.items():
        if step != ".":
            yield from _members(subtree, (*path, step))


def as_fields(paths: Iterable[Path]) -> Obj:
    """The `fieldsV1` that holds these paths."""
    tree: Obj = {}
    # Longest first, so that a path is known to have children by the time that it is added.
    for path in sorted(paths, key=len, reverse=True):
        node = tree
        for step in path:
            node = node.setdefault(step, {})
        if node:
            node["."] = {}
    return tree


def is_within(path: Path, roots: Iterable[Path]) -> bool:
    return any(path[: len(root)] == root for root in roots)


def with_ancestors(paths: Iterable[Path]) -> set[Path]:
    return {path[:length] for path in paths for length in range(1, len(path) + 1)}


def leaves(paths: set[Path]) -> set[Path]:
    """Those that have no other below them. An apply writes each of them as a whole."""
    return paths - with_ancestors(path[:-1] for path in paths)


def value_at(value: Any, path: Path) -> Any:
    for step in path:
        if (at := locate(value, step)) is None:
            return None
        value = value[at]
    return value


def put(obj: Obj, path: Path, value: Any) -> None:
    """Replaces a value that the object has."""
    holder = value_at(obj, path[:-1])
    if (at := locate(holder, path[-1])) is not None:
        holder[at] = value


def locate(value: Any, step: str) -> str | int | None:
    """The key or the index that one step leads to, if the value has it."""
    prefix, text = step[:2], step[2:]
    if prefix == "f:":
        return text if isinstance(value, dict) and text in value else None
    wanted = json.loads(text)
    if prefix == "i:":
        return wanted if isinstance(value, list) and wanted < len(value) else None

    def matches(item: Any) -> bool:
        # A key that the manifest left out is listed with its default, which a manifest's item does not have yet.
        if prefix == "k:":
            return isinstance(item, dict) and all(item.get(key, each) == each for key, each in wanted.items())
        return bool(item == wanted)

    return next((at for at, item in enumerate(value) if matches(item)), None) if isinstance(value, list) else None


def without(obj: Obj, paths: Iterable[Path]) -> Obj:
    """A copy that lacks these fields, and the maps that they leave empty."""
    remaining = copy.deepcopy(obj)
    for path in paths:
        _remove(remaining, path)
    return remaining


def _remove(holder: Any, path: Path) -> None:
    if (at := locate(holder, path[0])) is None:
        return
    was_empty = not holder[at]
    if len(path) > 1:
        _remove(holder[at], path[1:])
    if len(path) == 1 or (not holder[at] and not was_empty):
        del holder[at]


def with_fields_of(source: Obj, paths: Iterable[Path], target: Obj) -> Obj:
    """A copy of `target` that also has those of these fields of `source` that it lacks."""
    combined, fields = copy.deepcopy(target), as_fields(paths)
    _fill(combined, only(source, fields), fields)
    return combined


def _fill(target: Any, source: Any, fields: Obj) -> None:
    for step in fields.keys() - {"."}:
        if (here := locate(source, step)) is None:
            continue
        if (there := locate(target, step)) is not None:
            _fill(target[there], source[here], fields[step])
        elif isinstance(target, dict):
            target[here] = source[here]
        elif isinstance(target, list) and "." in fields[step]:
            target.append(source[here])


def only(value: Any, fields: Obj) -> Any:
    """The part of a value that a `fieldsV1` tree covers."""
    found = {at: fields[step] for step in fields if step != "." and (at := locate(value, step)) is not None}
    if not (fields.keys() - {"."} and isinstance(value, dict | list)):
        return value
    if isinstance(value, list):
        return [only(item, found[at]) for at, item in enumerate(value) if at in found]
    return {key: only(item, found[key]) for key, item in value.items() if key in found}


def differing(old: Any, new: Any, fields: Obj, path: Path = ()) -> Iterator[Path]:
    """The fields of `old` that `new` lacks or sets differently. `fields` tells how list items are keyed."""
    if isinstance(old, dict) and old:
        steps = [f"f:{key}" for key in old]
    else:
        steps = [step for step in fields if step.startswith("k:") and locate(old, step) is not None]
    if (not steps and old != new) or (new is None and path):
        yield path
    for step in steps:
        here, there = locate(old, step), locate(new, step)
        yield from differing(old[here], None if there is None else new[there], fields.get(step, {}), (*path, step))
