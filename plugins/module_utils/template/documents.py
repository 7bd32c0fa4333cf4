"""Reads rendered text as YAML, and then puts each printed value in its place."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import Any, Literal, TypeAlias

from ..kube.formats import go_text, nesting, yaml_dialect
from ..kube.formats.byte_strings import STRAY_BYTE
from ..kube.formats.provenance import (
    TOKEN_START,
    Misprinted,
    Part,
    Rendered,
    Text,
    Value,
    captured,
    joined,
    own,
    split,
    written,
)
from ..kube.formats.yaml_dialect import RepeatedKey, Unread, YamlError
from . import outline
from .errors import TEMPLATE_FIELD, RenderError
from .outline import Placed

_TO_STRUCTURE = "to use text as YAML, pass it through fromYAML and toYAML (in Jinja2, from_yaml and to_yaml)"
_CONTINUED = "the next line is indented as if it were part of this value: print the whole map or list as one value"
_REPEATED = (
    "this printed key would replace an earlier key of the same map: print it before the key that is to win, "
    "or join the maps with merge (in Jinja2, combine)"
)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,18})(\.[0-9]*[1-9])?")
_BUILT_IN_API = re.compile(r"([a-z]+/|[a-z.]+\.k8s\.io/)?v[0-9]\w*")
_OCTAL = re.compile(r"0o?[0-7]{1,4}")
_BOOLEANS = {spelling: word == "true" for word in ("true", "false") for spelling in (word, word.title(), word.upper())}
_FOLDED_BREAK = re.compile(r"^(\S.*)\n(\n*)(?=\S)", re.MULTILINE)


# words: printed words are in the text, so a key may be one. exact: each value is text wherever it stands.
_Reading: TypeAlias = Literal["words", "tokens", "exact"]


class _Field(Enum):
    """What Kubernetes wants in a field, where that decides what `3` or `0644` means."""

    ANY = auto()
    # A field of one of Kubernetes' own kinds. There null means "not set", which is what an empty value is meant as.
    BUILT_IN = auto()
    TEXT = auto()
    TEXTS = auto()
    VARIABLES = auto()
    FILE_MODE = auto()


_FIELDS = (
    dict.fromkeys(("name", "namespace"), _Field.TEXT)
    | dict.fromkeys(("labels", "annotations", "matchLabels", "nodeSelector", "args", "command"), _Field.TEXTS)
    | dict.fromkeys(("mode", "defaultMode"), _Field.FILE_MODE)
    | {"env": _Field.VARIABLES}
)
_DATA_FIELDS = _FIELDS | dict.fromkeys(("data", "stringData", "binaryData"), _Field.TEXTS)
_VARIABLE_FIELDS = _FIELDS | {"value": _Field.TEXT}


def manifests(text: Rendered, may_be_empty: bool = False, field: str = TEMPLATE_FIELD) -> list[dict[str, Any]]:
    """The documents of what an engine rendered from the template in `field`."""
    try:
        found = None
        if not nesting.may_nest(text):
            with suppress(RepeatedKey):
                found = _manifests(text, "words")
        if found is None:
            found = _manifests(captured(text.tokens), "tokens")
    except Misprinted as error:
        raise RenderError(
            f"{field}{f', line {error.line}' if error.line else ''}: {error}", field, error.line
        ) from None
    if not found and not may_be_empty:
        raise RenderError("the template rendered nothing: to have no outputs, render {kind: List, items: []}")
    return found


def _manifests(text: Text, reading: _Reading) -> list[dict[str, Any]]:
    outlined = outline.of(text.parts, with_words=reading == "words")
    has_tokens = TOKEN_START in outlined
    may_nest = has_tokens and reading == "tokens" and nesting.may_nest(text)
    found = []
    for line, node in _parsed(outlined, unique=reading == "words"):
        document = _filled(node, _Field.ANY, reading) if has_tokens else node
        if isinstance(document, dict):
            needs_escapes = may_nest and not _is_from_source(node)
            found.append(nesting.escaped(document) if needs_escapes else document)
        elif isinstance(node, Unread):
            raise _error(split(node)[1], f"this value is not a map, as a manifest must be: {_TO_STRUCTURE}")
        elif document is not None:
            raise RenderError(f"the document at line {line} of the rendered text is not a map, as a manifest must be")
    return found


def load_all(text: str) -> list[Any]:
    """For `fromYAML`. The values in the text of an `include` or a macro stay exact, as they do in a manifest."""
    if type(text) is Text and any(isinstance(part, str) and part.strip() for part in text.parts):
        return [_filled(node, _Field.ANY, "tokens") for _, node in _parsed(outline.of(split(written(text))))]
    with suppress(ValueError):
        return [from_json(text)]
    return [value for _, value in yaml_dialect.documents(text)]


def _parsed(text: str, *, unique: bool = False) -> list[tuple[int, Any]]:
    try:
        return list(yaml_dialect.documents(text, _unread_if_token if TOKEN_START in text else None, unique=unique))
    except YamlError as error:
        # The parser notices a stray scalar only at the next thing that it reads.
        for line in reversed([line for line in text.split("\n")[: error.line] if line.strip()][-2:]):
            before, *values = split(line)
            if values and not before.strip() and not values[1].strip():
                raise _error(values[0], f"this value is text, and YAML allows none here: {_TO_STRUCTURE}") from None
            if values and isinstance(values[0], Placed) and values[0].shape in ("map", "list"):
                cure = "print the whole map or list as one value, and indent it as far as its siblings"
                raise _error(values[0], f"this value's YAML does not fit the lines around it: {cure}") from None
        raise RenderError(f"the rendered text is not valid YAML: {error}") from None


def _unread_if_token(event: Any) -> Any:
    if TOKEN_START not in event.value:
        return yaml_dialect.scalar(event)
    scalar = Unread(event.value)
    scalar.style, scalar.tag = event.style, event.tag
    return scalar


def _is_from_source(node: Any) -> bool:
    """A source's whole manifest is what its author wrote, placeholders and all."""
    only = next(iter(node)) if isinstance(node, dict) and len(node) == 1 else node
    if not isinstance(only, Unread):
        return False
    value = split(only)[1]
    return isinstance(value, Placed) and value.kind == "source"


def _filled(node: Any, field: _Field, reading: _Reading) -> Any:
    if type(node) is str:
        return own(node) if "{" in node else node
    if type(node) is Unread:
        return _scalar(node, field, reading)
    if type(node) is dict:
        return _map(node, field, reading)
    if type(node) is not list:
        return node
    items: list[Any] = []
    for item in node:
        if type(item) is Unread and (value := _stand_in(item, "list")):
            entries = _collection(value, field, is_only=len(node) == 1)
            if isinstance(entries, str):
                return entries
            items += entries
        else:
            items.append(_filled(item, _Field.TEXT if field is _Field.TEXTS else field, reading))
    return items


def _map(node: dict[str, Any], field: _Field, reading: _Reading) -> Any:
    is_data = node.get("kind") in ("ConfigMap", "Secret")
    fields = _VARIABLE_FIELDS if field is _Field.VARIABLES else _DATA_FIELDS if is_data else _FIELDS
    version = node.get("apiVersion")
    is_built_in = _BUILT_IN_API.fullmatch(version) if type(version) is str else field is _Field.BUILT_IN
    other = _Field.BUILT_IN if is_built_in else _Field.ANY
    result: dict[str, Any] = {}
    for key, item in node.items():
        if type(key) is str and type(item) is str and "{" not in item and key not in result:
            result[key] = item
            continue
        if type(key) is Unread and (value := _stand_in(key, "map")):
            if item != 0:
                raise _error(value, _CONTINUED)
            entries = _collection(value, field, is_only=len(node) == 1)
            if isinstance(entries, str):
                return entries
            result |= entries
            continue
        name = _key(key, reading) if type(key) is Unread else key
        filled = _filled(item, _Field.TEXT if field is _Field.TEXTS else fields.get(name, other), reading)
        if key == "<<" and type(item) is Unread and isinstance(filled, dict):
            result |= filled
            continue
        if result.get(name, filled) != filled:
            if type(key) is Unread:
                raise _error(split(key)[1], _REPEATED)
            if reading == "words":
                raise RepeatedKey
        result[name] = filled
    return result


def _key(key: Unread, reading: _Reading) -> str:
    name = _scalar(key, _Field.TEXT, reading)
    if name is None or isinstance(name, dict | list):
        raise _error(split(key)[1], "a key cannot be null, a map or a list")
    return str(name) if isinstance(name, str) else json.dumps(name)


def _stand_in(scalar: Unread, shape: str) -> Placed | None:
    if scalar.style or not scalar.startswith(TOKEN_START):
        return None
    _, value, *rest = split(scalar)
    if not isinstance(value, Placed) or value.shape != shape:
        return None
    if rest != [""]:
        raise _error(value, _CONTINUED)
    return value


def _collection(value: Placed, field: _Field, is_only: bool) -> Any:
    """The map or list that a value stands for. Or its text, if it is none and has no siblings."""
    if value.kind == "yaml":
        return _decoded(value)
    text = _checked(outline.unpadded(value), value)
    if field is _Field.TEXT and is_only:
        return text
    if value.kind != "source":
        raise _error(value, f"a member's text cannot add keys or items: {_TO_STRUCTURE}")
    if text.startswith(" ") and not is_only:
        raise _error(value, "this value starts with spaces, so its place among its siblings is unclear: trim it")
    try:
        return yaml_dialect.load(text.removesuffix("\n") + "\n")
    except YamlError as error:
        if is_only and value.pad is None and value.margin:
            return text
        raise _error(value, f"this value stands alone, and is not valid YAML: {error}") from None


def _scalar(scalar: Unread, field: _Field, reading: _Reading) -> Any:
    parts = split(scalar)
    first: Value = parts[1]
    if type(first) is Placed and first.shape == "key" and scalar.style == '"' and parts[::2] == ["", ""]:
        return _decoded(first)
    is_plain = not (scalar.style or scalar.tag or reading == "exact")
    if is_plain and not parts[0]:
        if len(parts) == 3 and not parts[2]:
            return _whole(first, field)
        if first.kind == "yaml" and first.text[0] in '"[{':
            cure = "put a space after the colon" if parts[2][:1] == ":" else "join the pieces, and quote the whole"
            raise _error(first, f"more text follows this quoted value: {cure}")
    text = joined(list(_inserted(parts, scalar.style)))
    _checked(text, first)
    if scalar.tag:
        return _loaded(f"!<{scalar.tag}> {json.dumps(text)}", first) if scalar.tag[-4:] != ":str" else text
    return _typed(text, field) if is_plain else text


def _whole(value: Value, field: _Field) -> Any:
    """A value that is all of a plain scalar."""
    if value.kind == "yaml":
        return _decoded(value)
    text = _checked(outline.unpadded(value), value)
    if value.kind == "source" and field is not _Field.TEXT and text.lstrip().startswith(("[", "{")):
        try:
            is_alone = isinstance(value, Placed) and value.shape == "flow"
            is_never_text = field in (_Field.TEXTS, _Field.VARIABLES)
            return yaml_dialect.load(text) if is_alone or is_never_text else from_json(text)
        except ValueError:
            return text
    return _typed(text, field)


def _typed(text: str, field: _Field) -> Any:
    """Text becomes a number or a boolean only if that loses nothing: `3` does, but not `007`, `1.10` or `no`."""
    if field is _Field.TEXT or len(text) > 40:
        return text
    if not text and field is _Field.BUILT_IN:
        return None
    word = text.removesuffix("\n")  # As a value that was made from a file has.
    if _NUMBER.fullmatch(word) and str(number := json.loads(word)) == word and abs(number) < 2**63:
        return number
    if field is _Field.FILE_MODE and _OCTAL.fullmatch(word):
        return int(word, 8)
    return _BOOLEANS.get(word, text)


def _decoded(value: Value) -> Any:
    text = _checked(outline.unpadded(value), value)
    if value.inner:
        return _filled(_loaded(value.inner, value), _Field.ANY, "exact")
    decoded = _loaded(text, value)
    if "\\udc" in text:
        _checked(json.dumps(decoded, ensure_ascii=False), value)
    return decoded


def _loaded(text: str, value: Value) -> Any:
    """JSON is tried first. It is quicker, and may hold characters that YAML refuses."""
    if TOKEN_START not in text:
        with suppress(ValueError):
            return from_json(text)
    try:
        # Reading to the end finds text that follows the first node.
        return [*yaml_dialect.documents(text + "\n", _unread_if_token), (0, None)][0][1]
    except YamlError as error:
        raise _error(value, f"this value is not valid YAML: {error.problem}") from None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"JSON has no {name}")


_JSON = json.JSONDecoder(parse_float=lambda text: go_text.whole(float(text)), parse_constant=_refuse_constant)


def from_json(text: str) -> Any:
    value = _JSON.decode(text)
    if text.count("[") + text.count("{") > yaml_dialect.MAX_DEPTH:
        level = [value]
        for _ in range(yaml_dialect.MAX_DEPTH):
            nested = (each.values() if isinstance(each, dict) else each for each in level)
            level = [item for each in nested for item in each if isinstance(item, dict | list)]
        if level:
            raise ValueError("it is nested too deep")
    return value


def _inserted(parts: list[Any], style: str | None) -> Iterator[Part]:
    """The parts of a scalar, with each value as it reads there."""
    before = parts[0]
    for index in range(1, len(parts), 2):
        value, after = parts[index], parts[index + 1]
        if isinstance(value, Placed):
            opening, closing = outline.SHAPES.get(value.shape, ("", ""))
            before, after = before.removesuffix(opening), after.removeprefix(closing)
            if value.pad is not None:
                value = _indented_in(value, "".join(parts[: index - 1 : 2]) + before, style)
        if value.kind == "escaped" and style == '"':
            value = Value(_loaded(f'"{value.text}"', value), "text", line=value.line)
        if style in ("|", ">") and after == "\n" and index + 2 == len(parts) and value.text.endswith("\n"):
            after = ""  # A block ends in one line break, and the value has brought its own.
        yield before
        yield from _with_own_parts(value) if value.inner else [value]
        before = after
    yield before


def _indented_in(value: Placed, before: str, style: str | None) -> Value:
    """A block takes its own indentation off each line of the value, and leaves the rest of what `indent` added."""
    line = before[before.rfind("\n") + 1 :]
    block = value.margin - (len(line) - len(line.lstrip(" ")))
    keep = max((value.pad or 0) - block, 0) if style in ("|", ">") else 0
    text = outline.unpadded(value, keep)
    if style == ">" and not keep:
        text = _FOLDED_BREAK.sub(lambda found: found[1] + (found[2] or " "), text)
    return Value(text, value.kind, keep, value.inner, value.line)


def _with_own_parts(value: Value) -> list[Part]:
    """JSON or YAML as text, in which the template's own placeholders still count."""
    parts = [
        part.replace("\n", "\n" + " " * (value.pad or 0))
        if isinstance(part, str)
        else Value(json.dumps(part.text, ensure_ascii=False)[1:-1], "text", line=value.line)
        for part in split(value.inner)
    ]
    return parts if joined(parts) == value.text else [value]


def _checked(text: str, value: Value) -> str:
    if not text.isascii() and STRAY_BYTE.search(text):
        raise _error(value, "this value has bytes that are not UTF-8, which no manifest can hold: encode it as base64")
    return text


def _error(value: Value, cause: str) -> Misprinted:
    return Misprinted(cause, value.line)
