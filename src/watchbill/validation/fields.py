"""Paths to fields, and the lines of a file that they are on."""

import re
from typing import Any

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import yaml_dialect

Path = tuple[str | int, ...]


def spelling(path: Path) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).removeprefix(".")


def leading(text: str, value: Any) -> Path:
    """The longest path into the value that the text starts with. Keys may hold dots."""
    if isinstance(value, list) and (index := re.match(r"\[(\d+)\]", text)) and int(index[1]) < len(value):
        return (int(index[1]), *leading(text[index.end() :], value[int(index[1])]))
    text = text.removeprefix(".")
    keys = [key for key in value if re.match(rf"{re.escape(key)}(?![-\w])", text)] if isinstance(value, dict) else []
    if not keys:
        return ()
    key = max(keys, key=len)
    return (key, *leading(text[len(key) :], value[key]))


def value_at(path: Path, value: Any) -> Any:
    """None if there is no such field."""
    for part in path:
        is_index = isinstance(value, list) and isinstance(part, int) and part < len(value)
        value = value[part] if is_index or (isinstance(value, dict) and part in value) else None
    return value


def items_at(holder: Any, *path: str) -> list[tuple[Path, Any]]:
    """Each item of a list, with its path. Anything but a list has none."""
    items = value_at(path, holder)
    return [((*path, index), item) for index, item in enumerate(items if isinstance(items, list) else [])]


class Lines:
    """Finds the line of a field in one file's text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._roots: list[yaml.Node] | None = None

    def of(self, start: int, manifest: Any, path: Path, within: int = 0) -> int:
        """The line of a field, or of the nearest one around it. `within` counts lines of the field's own text."""
        node = self._object_at(start, manifest)
        line = node.start_mark.line + 1 if node else start
        for part in path:
            if (child := _child(node, part)) is None:
                return line
            line, node = child[0].start_mark.line + 1, child[1]
        return line + within if isinstance(node, yaml.ScalarNode) and node.style == "|" else line

    def _object_at(self, start: int, manifest: Any) -> yaml.Node | None:
        if self._roots is None:
            try:
                # JSON may have tabs, and spells an emoji in a way that YAML refuses.
                text = re.sub(r"\\u(?=[dD][89a-fA-F])", "u", self._text).replace("\t", " ")
                self._roots = yaml_dialect.syntax_trees(text)
            except (yaml.YAMLError, RecursionError):
                self._roots = []
        root = next((root for root in self._roots if root.start_mark.line + 1 == start), None)
        objects = _objects_in(root) if root else []
        metadata = manifest.get("metadata")
        named = metadata if isinstance(metadata, dict) else {}
        wanted = [manifest["kind"], named.get("name"), named.get("namespace")]

        def similarity(node: yaml.Node) -> list[bool]:
            own = [_text(node, "kind"), _text(node, "metadata", "name"), _text(node, "metadata", "namespace")]
            return [ours == theirs for ours, theirs in zip(own, wanted, strict=True)]

        return max(objects, key=similarity, default=None)


def _objects_in(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.SequenceNode):
        return [obj for item in node.value for obj in _objects_in(item)]
    items = _child(node, "items")
    return _objects_in(items[1]) if items and not _text(node, "metadata", "name") else [node]


def _child(node: yaml.Node | None, part: str | int) -> tuple[yaml.Node, yaml.Node] | None:
    """The node that marks its line, and its value."""
    if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
        return node.value[part], node.value[part]
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    own = (pair for pair in pairs if pair[0].value == part)
    merged = (_child(value, part) for key, value in pairs if key.value == "<<")
    return next(own, None) or next(filter(None, merged), None)


def _text(node: yaml.Node, *path: str) -> Any:
    for part in path:
        if (child := _child(node, part)) is None:
            return None
        node = child[1]
    return node.value
