"""YAML as Kubernetes reads and writes it: always a JSON value, with Go's idea of what a plain scalar is.

libyaml does the syntax, as its port does in Go. PyYAML's own types would differ on `y`, `1e3`, `1:30` and dates.
"""

from __future__ import annotations

import base64
import math
import operator
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import yaml

from . import go_text

# Gives the value of one of the parser's scalar events.
ScalarReader = Callable[[Any], Any]
# Joins a map's keys so far with those that `<<` brings. To Kubernetes, the later ones win.
Merger = Callable[[dict[str, Any], dict[str, Any]], dict[str, Any]]

MAX_DEPTH = 100
# In a map, the value of an `Unread` that `<<` is to merge.
MERGED = object()
# What aliases may add to a text, counted in characters, plus a fixed cost for each value.
_ALIAS_BUDGET = 4_000_000
_VALUE_COST = 20

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_CORE = "tag:yaml.org,2002:"
_TAGGED: dict[str, tuple[type, ...]] = {
    f"{_CORE}bool": (bool,),
    f"{_CORE}int": (int,),
    f"{_CORE}float": (int, float),
    f"{_CORE}null": (type(None),),
}
_WORDS: dict[str, Any] = {
    spelling: value
    for words, value in (("y yes true on", True), ("n no false off", False), ("null ~", None))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
} | {"": None}
_NUMBER_STARTS = "+-.0123456789"
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+|(?P<octal>0[0-7]*)|[1-9][0-9]{0,19})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
# Text that is a string here, but that other parsers read as a number in base 60, a time or a merge.
_MISREAD = re.compile(
    r"[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?"
    r"|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt ][0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2}(\.[0-9]+)?(Z|[-+][0-9:]+)?)?"
    r"|<<"
)
# YAML reads these as line breaks and `indent` does not, so they are written as escapes.
_OTHER_BREAKS = re.compile("[\x85\u2028\u2029]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Text that has only these is spared the slower search for what is unprintable.
_PLAIN_ASCII = bytes([10, *range(32, 127)])
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


class YamlError(ValueError):
    """Lines and columns count from 1. The message never quotes the text, which may be secret."""

    def __init__(self, problem: str, line: int, column: int) -> None:
        super().__init__(f"line {line}, column {column}: {problem}")
        self.problem = problem
        self.line = line
        self.column = column


class Unread(str):
    """A scalar that a `ScalarReader` leaves for later."""

    __slots__ = ()


def load_all(text: str) -> list[Any]:
    """Every document that is not empty."""
    return [value for _, value in documents(text) if value is not None]


def load(text: str) -> Any:
    """The one document, or None if there is none."""
    found = [(line, value) for line, value in documents(text) if value is not None]
    if len(found) > 1:
        raise YamlError("a second document starts here, and only one is expected", found[1][0], 1)
    return found[0][1] if found else None


def documents(text: str, read: ScalarReader | None = None, merge: Merger = operator.ior) -> Iterator[tuple[int, Any]]:
    """Each document, empty ones too, after the line on which it starts. `read` takes the place of `scalar`."""
    if text.encode(errors="surrogatepass").translate(None, _PLAIN_ASCII) and (bad := _UNPRINTABLE.search(text)):
        line, column = text.count("\n", 0, bad.start()) + 1, bad.start() - text.rfind("\n", 0, bad.start())
        raise YamlError("YAML cannot hold control characters, or bytes that are not UTF-8", line, column)
    try:
        # libyaml takes no subclass of str, such as Ansible's.
        events: Iterator[Any] = iter(_LOADER(text.encode()).get_event, None)
        events = _without_aliases(events) if "*" in text else events
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                first = next(events)
                yield first.start_mark.line + 1, _value(first, events, 0, read or scalar, merge)
    except yaml.MarkedYAMLError as error:
        # Without libyaml, PyYAML ends some messages with what it found.
        problem = re.sub(r"(, but (found|got)| character(?= ['\"])| handle(?= ['\"])).*", "", error.problem or "")
        raise _error_at(error.problem_mark, f"{problem} {error.context or ''}".strip()) from None


# Checking a file and finding the lines of its errors ask for the same text in turn.
@lru_cache(maxsize=1)
def syntax_trees(text: str) -> list[yaml.Node]:
    """Each document's nodes, which keep their positions and their spelling. Raises yaml.YAMLError.

    Nesting is not limited here, so pass only text that `documents` or a JSON parser has accepted.
    """
    try:
        return list(yaml.compose_all(text.encode(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except yaml.composer.ComposerError:
        # That composer is three times as fast as ours, but refuses an anchor that is defined again.
        composer = _Composer(yaml.parse(text.encode(), _LOADER))
    trees = []
    while composer.check_node():
        trees.append(composer.get_node())
    return [tree for tree in trees if tree]


def dump(value: Any) -> str:
    """Block YAML with sorted keys and a final newline, as `kubectl -o yaml` writes it."""
    opening = (yaml.StreamStartEvent(), yaml.DocumentStartEvent())
    closing = (yaml.DocumentEndEvent(), yaml.StreamEndEvent())
    text: str = yaml.emit([*opening, *_events(value, 0), *closing], Dumper=_DUMPER, allow_unicode=True)
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text


def _error_at(mark: Any, problem: str) -> YamlError:
    return YamlError(problem, mark.line + 1, mark.column + 1)


class _Composer(yaml.composer.Composer, yaml.resolver.Resolver):
    """PyYAML's composer on libyaml's events. Unlike PyYAML, YAML and Kubernetes let an anchor be defined again."""

    def __init__(self, events: Iterator[Any]) -> None:
        yaml.composer.Composer.__init__(self)
        yaml.resolver.Resolver.__init__(self)
        self._events = events
        self._next = next(events)

    def check_event(self, *types: type) -> bool:
        return isinstance(self._next, types)

    def peek_event(self) -> Any:
        return self._next

    def get_event(self) -> Any:
        event, self._next = self._next, next(self._events, None)
        return event

    def compose_node(self, parent: Any, index: Any) -> Any:
        if not isinstance(self._next, yaml.AliasEvent):
            self.anchors.pop(self._next.anchor, None)
        return super().compose_node(parent, index)


def _without_aliases(events: Iterator[Any]) -> Iterator[Any]:
    """An alias replays its anchor's events, so no two values are shared."""
    seen: list[Any] = []
    anchors: dict[str, slice] = {}
    opened: list[tuple[str | None, int]] = []
    budget = _ALIAS_BUDGET
    for event in events:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise _error_at(event.start_mark, "this alias names no earlier anchor; quote text that starts with *")
            replayed = seen[anchors[event.anchor]]
            budget -= sum(_VALUE_COST + len(getattr(each, "value", "")) for each in replayed)
            if budget < 0:
                raise _error_at(event.start_mark, "aliases expand to too much")
            seen += replayed
            yield from replayed
            continue
        if isinstance(event, yaml.DocumentStartEvent):
            seen, anchors = [], {}
        elif isinstance(event, yaml.NodeEvent):
            opened.append((event.anchor, len(seen)))
        seen.append(event)
        if isinstance(event, (yaml.ScalarEvent, yaml.CollectionEndEvent)):
            anchor, start = opened.pop()
            # An alias means the anchor that started last, which may be inside the node that ends here.
            if anchor and anchors.get(anchor, slice(0, 0)).start <= start:
                anchors[anchor] = slice(start, len(seen))
        yield event


def _value(event: Any, events: Iterator[Any], depth: int, read: ScalarReader, merge: Merger) -> Any:
    if type(event) is yaml.ScalarEvent:
        return read(event)
    if depth >= MAX_DEPTH:
        raise _error_at(event.start_mark, f"maps and lists are nested more than {MAX_DEPTH} deep")
    if type(event) is yaml.SequenceStartEvent:
        items = []
        while type(item := next(events)) is not yaml.SequenceEndEvent:
            items.append(_value(item, events, depth + 1, read, merge))
        return items
    mapping: dict[str, Any] = {}
    while type(key := next(events)) is not yaml.MappingEndEvent:
        name = read(key) if type(key) is yaml.ScalarEvent else None
        if not isinstance(name, str):
            name = _key(name, key)
        item = next(events)
        value = read(item) if type(item) is yaml.ScalarEvent else _value(item, events, depth + 1, read, merge)
        if name != "<<" or key.style:
            mapping[name] = value
            continue
        brought: dict[str, Any] = {}
        for merged in reversed(value if isinstance(value, list) else [value]):
            if not isinstance(merged, dict | Unread):
                raise _error_at(key.start_mark, "<< needs a map or a list of maps")
            brought |= merged if isinstance(merged, dict) else {merged: MERGED}
        mapping = merge(mapping, brought)
    return mapping


def _key(key: Any, event: Any) -> str:
    if key is None:
        raise _error_at(event.start_mark, "a key cannot be null, a map or a list; quote text that starts with { or [")
    return _number_text(key)


def scalar(event: Any) -> Any:
    text: str = event.value
    if event.tag is None and (event.style or (text not in _WORDS and text[0] not in _NUMBER_STARTS)):
        return text
    if event.tag == f"{_CORE}binary":
        try:
            return base64.b64decode("".join(text.split()), validate=True).decode(errors="replace")
        except ValueError:
            raise _error_at(event.start_mark, "a !!binary value is not base64") from None
    if event.tag not in _TAGGED and (event.tag or event.style):
        return text
    if _NOT_FINITE.fullmatch(text):
        raise _error_at(event.start_mark, "JSON has no infinity and no NaN; quote the value to make it text")
    value = _plain(text)
    if event.tag and type(value) not in _TAGGED[event.tag]:
        raise _error_at(event.start_mark, f"the value is not a !!{event.tag.removeprefix(_CORE)}")
    return value


def _plain(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in _NUMBER_STARTS:
        return text
    digits = text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        number = int(digits, 8 if integer["octal"] else 0)
        if -(2**63) <= number < 2**64:
            return number
    if _FLOAT.fullmatch(digits) and math.isfinite(float(digits)):
        return go_text.whole(float(digits))
    return text


def _events(value: Any, depth: int) -> Iterator[Any]:
    if not isinstance(value, dict | list | tuple):
        yield _scalar_event(value)
    elif depth >= MAX_DEPTH:
        raise ValueError(f"maps and lists are nested more than {MAX_DEPTH} deep")
    elif isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, True)
        for key in sorted(value, key=lambda key: _natural_order(str(key))):
            yield _scalar_event(str(key))
            yield from _events(value[key], depth + 1)
        yield yaml.MappingEndEvent()
    else:
        yield yaml.SequenceStartEvent(None, None, True)
        for item in value:
            yield from _events(item, depth + 1)
        yield yaml.SequenceEndEvent()


def _natural_order(key: str) -> list[tuple[int, int, int]]:
    """Punctuation, then numbers by value, then letters."""
    return [
        (1, int(part), len(part)) if "0" <= part[0] <= "9" else (2 * part.isalpha(), ord(part), 0)
        for part in re.findall(r"[0-9]{1,18}|.", key, re.DOTALL)
    ]


def _scalar_event(value: Any) -> Any:
    if not isinstance(value, str):
        return yaml.ScalarEvent(None, None, (True, True), "null" if value is None else _number_text(value))
    text = _SURROGATE.sub("\ufffd", "".join(value))
    ambiguous = not isinstance(_plain(text), str) or _NOT_FINITE.fullmatch(text) or _MISREAD.fullmatch(text)
    style = '"' if _OTHER_BREAKS.search(text) else "|" if "\n" in text else '"' if ambiguous else None
    return yaml.ScalarEvent(None, None, (True, True), text, style=style)


def _number_text(value: Any) -> str:
    if not isinstance(value, int | float) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"this {type(value).__name__} is not a JSON value")
    number = go_text.whole(value) if isinstance(value, float) else value
    return go_text.float_text(number) if isinstance(number, float) else str(number).lower()
