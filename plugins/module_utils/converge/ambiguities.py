"""YAML that parses, but probably not as its author meant."""

from __future__ import annotations

import re
from collections.abc import Iterator

import yaml

_TRAILING_ZERO = re.compile(r"[0-9]+\.[0-9]+0")
_WHOLE_VERSION = re.compile(r"[0-9]+\.0")
_LEADING_ZERO = re.compile(r"0[0-9]+")
_BOOLEAN = re.compile(r"(?i)y|n|yes|no|on|off")
_NAMES_A_VERSION = re.compile(r"(?i)(version|tag|release)$")


def ambiguities(root: yaml.Node | None, *, numbers: bool) -> Iterator[tuple[int, str]]:
    """Each one's line and message, in the document's order. Values are never quoted."""
    found: list[tuple[int, str]] = []
    pending, visited = [(root, "")], set()
    while pending:
        node, field = pending.pop()
        # An alias is the same node again, so that nested aliases cost nothing here.
        if id(node) in visited:
            continue
        visited.add(id(node))
        if isinstance(node, yaml.MappingNode):
            found += _of_keys(node)
            pending += [(value, key.value) for key, value in node.value if isinstance(key, yaml.ScalarNode)]
        elif isinstance(node, yaml.SequenceNode):
            pending += [(item, field) for item in node.value]
        elif numbers and isinstance(node, yaml.ScalarNode) and (zero := _lost_zero(node, field)):
            advice = "put it in quotes, or leave the zero out"
            found.append((_line(node), f"{field or 'a value'} would be read as a number and lose its {zero}: {advice}"))
    return iter(sorted(found))


def _of_keys(mapping: yaml.MappingNode) -> Iterator[tuple[int, str]]:
    first: dict[str, yaml.Node] = {}
    for key in (key for key, _ in mapping.value if isinstance(key, yaml.ScalarNode)):
        if key.value != "<<" and first.setdefault(key.value, key) is not key:
            advice = "put --- between documents" if key.value in ("apiVersion", "kind") else "keep one"
            yield _line(key), f"the key {key.value} is also on line {_line(first[key.value])}: {advice}"
        if not key.style and _BOOLEAN.fullmatch(key.value):
            yield _line(key), f"Kubernetes would read the key {key.value} as true or false: put it in quotes"


def _lost_zero(node: yaml.ScalarNode, field: str) -> str | None:
    # A tag or an anchor makes a node longer than its text. With a tag, the author has said what it is.
    tagged = node.end_mark.index - node.start_mark.index > len(node.value) and node.tag.endswith(":str")
    if node.style or tagged:
        return None
    # File modes are octal on purpose, and a quantity is the same with or without its zero.
    if _LEADING_ZERO.fullmatch(node.value) and not field.lower().endswith("mode"):
        return "leading zero"
    if _TRAILING_ZERO.fullmatch(node.value) and not field.endswith("cpu"):
        return "last zero"
    return "last zero" if _WHOLE_VERSION.fullmatch(node.value) and _NAMES_A_VERSION.search(field) else None


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
