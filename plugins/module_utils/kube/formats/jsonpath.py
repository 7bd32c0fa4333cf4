"""kubectl's JSONPath, which differs from RFC 9535 and from every Python library for it.

Where kubectl walks a map in random order, this walks it by key. Errors quote the path, never the data.
"""

from __future__ import annotations

import itertools
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any, TypeAlias

from . import go_text

# A step maps the matches so far to the next ones.
_Step: TypeAlias = Callable[[list[Any], "_Walk"], Iterable[Any]]

# Unions and descents multiply matches, so a short path could otherwise fill the memory.
_MOST_MATCHES = 1_000_000
_DEEPEST_RANGE = 20
# Ranges and filters multiply the work, however little they match.
_MOST_STEPS = 2_000_000
_LONGEST_TEXT = 4 * 2**20

_NAME = r"(?:\\.|[^\s.,\[\]$@{}\\])*"
_QUOTED = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_TOKEN = re.compile(
    rf"""(?P<skip>[ @$])
    | \[\?\((?P<filter>(?:{_QUOTED}|[^)"'\n])*)\)\]
    | \.\.(?P<descent>(?:(?=\w){_NAME})?)
    | \.(?P<field>{_NAME})
    | \[(?P<brackets>[^\]\n]*)\]
    | (?P<text>{_QUOTED})
    | (?P<number>[-+\d][\d.]*)
    | (?P<word>\w{_NAME})""",
    re.VERBOSE | re.DOTALL,
)
_SLICE = re.compile(r"(-?[0-9]{1,18})?(:(-?[0-9]{1,18})?)?(?::(-?[0-9]{1,18})?)?")
_COMPARISON = re.compile(r"([^!<>=]+)([!<>=]+)(.+)")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)")
_ESCAPED = dict(zip("abfnrtv\\\"'", "\a\b\f\n\r\t\v\\\"'", strict=True))
_OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_TYPES = {dict: "a map", list: "a list", bool: "a boolean", int: "an integer", float: "a decimal", str: "a string"}


class JsonPathError(ValueError):
    """The path is malformed, or does not fit the data."""


class FieldNotFound(JsonPathError):
    """A map lacks a key that the path names."""


class OutOfRange(JsonPathError):
    """A list is shorter than the path expects. As in kubectl, that is an error even with `allow_missing`."""


def find(expression: str, data: Any, *, allow_missing: bool = False) -> list[Any]:
    """The matches of one expression without braces, such as `.a.b[0]` or `$.a`."""
    return _follow(_parse_expression(expression), [data], _Walk(allow_missing))


def leading_keys(expression: str) -> list[str]:
    """The map keys that the path starts with. Nothing outside the value there can change its matches."""
    steps = takewhile(lambda step: getattr(step, "func", None) is _field, _parse_expression(expression))
    return [step.args[0] for step in steps if isinstance(step, partial)]


def render(template: str, data: Any, *, allow_missing: bool = True) -> str:
    """What `kubectl -o jsonpath=TEMPLATE` prints."""
    pieces, length = [], 0
    for piece in _print(_parse_template(template), data, _Walk(allow_missing)):
        pieces.append(piece)
        if (length := length + len(piece)) > _LONGEST_TEXT:
            raise JsonPathError(f"the path prints more than {_LONGEST_TEXT} characters")
    return "".join(pieces)


@dataclass
class _Walk:
    """One evaluation, and what it has cost so far."""

    allow_missing: bool
    steps: int = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > _MOST_STEPS:
            raise JsonPathError(f"the path takes more than {_MOST_STEPS} steps")


@dataclass
class _Action:
    """What one pair of braces holds. Only `range` has a body."""

    steps: list[_Step]
    body: list[_Action] | None = None
    words: list[str] = field(default_factory=list)


@lru_cache(maxsize=256)
def _parse_template(template: str) -> list[_Action]:
    blocks: list[list[_Action]] = [[]]
    position = 0
    while (opening := template.find("{", position)) >= 0:
        blocks[-1].append(_Action([partial(_constant, template[position:opening])]))
        action, position = _parse_action(template, opening + 1)
        if position == len(template):
            raise JsonPathError("a { is never closed")
        position += 1
        if action.words == ["range"]:
            action.body = []
            blocks[-1].append(action)
            blocks.append(action.body)
            if len(blocks) > _DEEPEST_RANGE:
                raise JsonPathError(f"ranges are nested more than {_DEEPEST_RANGE} deep")
        elif action.words == ["end"] and len(blocks) > 1:
            blocks.pop()
        else:
            blocks[-1].append(_without_words(action))
    blocks[-1].append(_Action([partial(_constant, template[position:])]))
    return blocks[0]


@lru_cache(maxsize=1024)
def _parse_expression(expression: str) -> list[_Step]:
    action, position = _parse_action(expression, 0)
    if position < len(expression):
        raise JsonPathError("a } is not expected here")
    return _without_words(action).steps


def _without_words(action: _Action) -> _Action:
    if action.words:
        raise JsonPathError(f"{action.words[0]!r} is not expected here: a field starts with a dot, and text is quoted")
    return action


def _parse_action(source: str, position: int) -> tuple[_Action, int]:
    """Reads up to a closing brace or the end."""
    action = _Action([])
    while position < len(source) and source[position] != "}":
        token = _TOKEN.match(source, position)
        if not token or not token.lastgroup:
            raise JsonPathError(f"cannot read the path from {source[position : position + 30]!r}")
        kind, text, position = token.lastgroup, token[token.lastgroup], token.end()
        if kind == "descent" and action.steps[-1:] == [_descend]:
            raise JsonPathError("'..' cannot follow '..'")
        if kind == "word" and text not in ("true", "false"):
            action.words.append(text)
        elif kind != "skip":
            action.steps += _steps(kind, text)
    return action, position


def _steps(kind: str, text: str) -> list[_Step]:
    match kind:
        case "field":
            return [_wildcard if text == "*" else partial(_field, text.replace("\\", ""))]
        case "descent":
            return [_descend, *(_steps("field", text) if text else [])]
        case "brackets":
            return _bracket_steps(text)
        case "filter":
            return [_filter_step(text)]
        case "text":
            return [partial(_constant, _ESCAPE.sub(_unescape, text[1:-1]))]
        case "word":
            return [partial(_constant, text == "true")]
    try:
        return [partial(_constant, float(text) if "." in text else int(text))]
    except ValueError:
        raise JsonPathError(f"{text!r} is not a number") from None


def _unescape(escape: re.Match[str]) -> str:
    if len(escape[1]) > 1:
        return chr(int(escape[1][1:], 16))
    if escape[1] not in _ESCAPED:
        raise JsonPathError(f"{escape[0]} is not a known escape in quoted text")
    return _ESCAPED[escape[1]]


def _bracket_steps(text: str) -> list[_Step]:
    if "," in text:
        return [partial(_union, [_bracket_steps(part.strip(" ")) for part in text.split(",")])]
    if key := re.fullmatch(r"'([^']*)'", text):
        return _parse_expression(f".{key[1]}")
    bounds = _SLICE.fullmatch(":" if text == "*" else text)
    if not bounds:
        raise JsonPathError(f"[{text}] is not an index, a slice, a filter or a key in single quotes")
    start, stop, step = (None if bound is None else int(bound) for bound in bounds.group(1, 3, 4))
    if step is not None and step <= 0:
        raise JsonPathError(f"the step of [{text}] must be above 0")
    if not bounds[2]:
        stop = (start or 0) + 1 or None
    return [partial(_slice, text, start or 0, stop, step)]


def _filter_step(text: str) -> _Step:
    comparison = _COMPARISON.fullmatch(text)
    if not comparison:
        return partial(_filter, partial(_exists, _parse_expression(text)))
    left, sign, right = comparison.groups()
    if sign not in _OPERATORS:
        raise JsonPathError(f"{sign} is not one of the operators {' '.join(_OPERATORS)}")
    return partial(_filter, partial(_compare, _parse_expression(left), sign, _parse_expression(right)))


def _follow(steps: list[_Step], values: list[Any], walk: _Walk) -> list[Any]:
    for step in steps:
        values = list(itertools.islice(step(values, walk), _MOST_MATCHES + 1))
        if len(values) > _MOST_MATCHES:
            raise JsonPathError(f"the path matches more than {_MOST_MATCHES} values")
        walk.spend(1 + len(values))
    return values


def _constant(constant: Any, _values: list[Any], _walk: _Walk) -> list[Any]:
    return [constant]


def _field(name: str, values: list[Any], walk: _Walk) -> list[Any]:
    found = [value[name] for value in values if isinstance(value, dict) and name in value]
    if values and not found and not walk.allow_missing:
        raise FieldNotFound(f"the field {name!r} is not found")
    return found


def _children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [value[key] for key in sorted(value)]
    if isinstance(value, str):
        return list(value.encode(errors="replace"))
    return value if isinstance(value, list) else []


def _wildcard(values: list[Any], _walk: _Walk) -> Iterator[Any]:
    return (child for value in values for child in _children(value))


def _descend(values: list[Any], _walk: _Walk) -> Iterator[Any]:
    pending = values[::-1]
    while pending:
        value = pending.pop()
        if value and isinstance(value, dict | list | str):
            yield value
            if not isinstance(value, str):
                pending += _children(value)[::-1]


def _slice(text: str, start: int, stop: int | None, step: int | None, values: list[Any], _walk: _Walk) -> Iterator[Any]:
    for value in values:
        if value is None:
            continue
        if not isinstance(value, list):
            raise JsonPathError(f"[{text}] needs a list, and found {_type_of(value)}")
        size = len(value)
        first, last = (bound + size if bound < 0 else bound for bound in (start, size if stop is None else stop))
        if first == last:
            break  # kubectl also stops at the first empty list.
        if not 0 <= first < last <= size:
            raise OutOfRange(f"[{text}] is out of range for a list of {size}")
        yield from value[first:last:step]


def _union(branches: list[list[_Step]], values: list[Any], walk: _Walk) -> Iterator[Any]:
    return (match for steps in branches for match in _follow(steps, values, walk))


def _filter(holds: Callable[[Any, _Walk], bool], values: list[Any], walk: _Walk) -> Iterator[Any]:
    for value in values:
        if not isinstance(value, list):
            raise JsonPathError(f"a filter needs a list, and found {_type_of(value)}")
        walk.spend(len(value))
        yield from (item for item in value if holds(item, walk))


def _exists(steps: list[_Step], item: Any, walk: _Walk) -> bool:
    lenient = _Walk(True, walk.steps)
    try:
        return bool(_follow(steps, [item], lenient))
    except JsonPathError:
        return False
    finally:
        walk.spend(lenient.steps - walk.steps)


def _compare(left: list[_Step], sign: str, right: list[_Step], item: Any, walk: _Walk) -> bool:
    sides = []
    for steps in (left, right):
        matches = _follow(steps, [item], walk)
        if not matches:
            return False
        if len(matches) > 1:
            raise JsonPathError(f"each side of {sign} must match one value, and one matches {len(matches)}")
        sides.append(matches[0])
    one, other = sides
    comparable = isinstance(one, str | int | float) and (sign in ("==", "!=") or not isinstance(one, bool))
    if not comparable or _type_of(one) != _type_of(other):
        raise JsonPathError(f"{sign} cannot compare {_type_of(one)} with {_type_of(other)}")
    return bool(_OPERATORS[sign](one, other))


def _type_of(value: Any) -> str:
    return next((name for kind, name in _TYPES.items() if isinstance(value, kind)), "null")


def _print(actions: list[_Action], data: Any, walk: _Walk) -> Iterator[str]:
    for action in actions:
        matches = _follow(action.steps, [data], walk)
        if action.body is None:
            yield from (" " * bool(index) + _text(match) for index, match in enumerate(matches))
        else:
            for match in matches:
                yield from _print(action.body, match, walk)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return go_text.float_text(value) if isinstance(value, float) else go_text.json_text(value)
