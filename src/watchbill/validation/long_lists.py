"""Finds a resource with a list that is far past its limit, without parsing the rest of that resource."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.yaml_dialect import MAX_DEPTH
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from watchbill.kinds import Kinds
from watchbill.validation import schemas
from watchbill.validation.fields import Path

# A shorter document is parsed in a tenth of a second, and `schemas.oversized` then finds the same.
_WORTH_A_LOOK = 100_000
# At the start of a line, this begins a document even within quotes or a block of text.
_DOCUMENT_START = re.compile(r"(?m)^(?=---\s)")
_IDENTITY = (("apiVersion",), ("kind",), ("metadata", "name"))
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class LongList(NamedTuple):
    line: int
    subject: str
    violation: schemas.Violation


def take_out(text: str, kinds: Kinds) -> tuple[str, list[LongList]]:
    """The text with blank lines in place of each such resource, and what is wrong with those."""
    kept, found, above = [], [], 0
    for document in _DOCUMENT_START.split(text):
        lines = document.count("\n")
        long_list = _first_in(document, kinds) if len(document) > _WORTH_A_LOOK else None
        if long_list and not _may_be_several(document):
            found.append(long_list._replace(line=above + long_list.line))
            document = "\n" * lines
        kept.append(document)
        above += lines
    return "".join(kept), found


def _may_be_several(document: str) -> bool:
    """JSON values follow each other with no marker between them."""
    if not document.lstrip().startswith("{"):
        return False
    try:
        json.loads(document)
    except (ValueError, RecursionError):
        return True
    return False


def _first_in(document: str, kinds: Kinds) -> LongList | None:
    """None unless the document names one of Watchbill's resources above its spec. Other faults are left to `parse`."""
    identity: dict[Path, str] = {}
    limits: dict[Path, int] = {}
    lines: dict[Path, int] = {}
    try:
        for path, event, line in _nodes(document):
            if path in _IDENTITY and isinstance(event, yaml.ScalarEvent):
                identity[path] = event.value
            elif path == ("spec",):
                if len(identity) < len(_IDENTITY):
                    return None
                kind = kinds.of({key: identity[key,] for key in ("apiVersion", "kind")})
                if not (kind and kind.is_packaged):
                    return None
                limits = dict(_limits(schemas.json_schema(kind)["properties"]["spec"], path))
            elif path in limits:
                lines[path] = line
            elif (holder := path[:-1]) in limits and path[-1] == limits[holder]:
                subject = f"{identity['kind',]} {identity['metadata', 'name']}"
                return LongList(lines[holder], subject, schemas.too_many_items(holder, limits[holder]))
    except yaml.YAMLError:
        return None
    return None


def _limits(schema: Obj, path: Path) -> Iterator[tuple[Path, int]]:
    if "maxItems" in schema:
        yield path, schema["maxItems"]
    for name, each in schema.get("properties", {}).items():
        yield from _limits(each, (*path, name))


def _nodes(document: str) -> Iterator[tuple[Path, Any, int]]:
    """Each value's path, its first event, and the line of its key. It ends early where nesting is too deep."""
    events = yaml.parse(document.encode(), _LOADER)
    # Each map or list that is open, and for a list the position of its next item.
    opened: list[tuple[Path, int | None]] = []
    for event in events:
        if len(opened) > MAX_DEPTH:
            return
        if isinstance(event, yaml.CollectionEndEvent):
            opened.pop()
        elif isinstance(event, yaml.NodeEvent):
            line = event.start_mark.line + 1 if event.start_mark else 0
            path, position = opened[-1] if opened else ((), None)
            if position is not None:
                opened[-1], path = (path, position + 1), (*path, position)
            elif opened:
                if not isinstance(event, yaml.ScalarEvent):
                    return
                path, event = (*path, event.value), next(events)
            yield path, event, line
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append((path, 0 if isinstance(event, yaml.SequenceStartEvent) else None))
