"""Reads rendered text as YAML, and then puts each printed value in its place.

What is parsed holds no value, so it is parsed once for all the renders that take the same path through a template.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from ..kube.formats import go_text, nesting, provenance, yaml_dialect
from ..kube.formats.byte_strings import STRAY_BYTE
from ..kube.formats.provenance import (
    TOKEN_START,
    Layout,
    Misprinted,
    Part,
    Rendered,
    Text,
    Value,
    joined,
    own,
    split,
    written,
)
from ..kube.formats.yaml_dialect import MERGED, Unread, YamlError
from . import outline
from .errors import TEMPLATE_FIELD, RenderError
from .outline import Placed

_TO_STRUCTURE = "to use text as YAML, pass it through fromYAML and toYAML (in Jinja2, from_yaml and to_yaml)"
_CONTINUED = "the next line is indented as if it were part of this value: print the whole map or list as one value"
_REPEATED = (
    "this printed key {} key of the same map: leave it out, "
    "or join the maps with merge (in Jinja2, combine) to say which is to win"
)
_LAYOUT = (
    "a value cannot be indentation or a block's header: write those in the template, with if or indent to vary them, "
    "or put quotation marks around text"
)
_BRACES_LOST = (
    "a function has changed this after toJson, toYAML or quote, so the template's own placeholders and actions in it "
    "cannot be told from values: make the change first, and encode last"
)
_UNCLEAR = "this value could be text or YAML: put quotation marks around it, or {}"
_TO_ITEMS = (
    'drop the brackets and pass it through splitList "," and toJson (in Jinja2, split(",")); '
    "for a map, keep braces in the value"
)
# `{name}` is a map to YAML, but no one means it as one.
_FLOW = re.compile(r"\s*(\[|\{(\s*\}|[^:]*:))")
# Text that does not match is text in any field.
_MAY_BE_MORE = re.compile(r"[\s\[{]|(?:[-0-9.o]+|(?i:true|false))\n?\Z").match
_SIMPLY_QUOTED = re.compile(r'"[ !#-\[\]-~]*"').fullmatch
_ONE_TOKEN = re.compile(TOKEN_START + r"(\d+)[xyz]").fullmatch
_NOT_SIMPLE = re.compile(TOKEN_START + r"\d+[yz]").search
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,18})(\.[0-9]*[1-9])?")
_BUILT_IN_API = re.compile(r"([a-z]+/|[a-z.]+\.k8s\.io/)?v[0-9]\w*")
_OCTAL = re.compile(r"0o?[0-7]{1,4}")
_BOOLEANS = {spelling: word == "true" for word in ("true", "false") for spelling in (word, word.title(), word.upper())}
_FOLDED_BREAK = re.compile(r"^(\S.*)\n(\n*)(?=\S)", re.MULTILINE)


class _Scalar(Unread):
    """A scalar with tokens. Later renders use it too, so it holds no value."""

    __slots__ = ("is_simple", "layout", "only", "style", "tag")

    # Its quote or block indicator, if it has one.
    style: str | None
    tag: str | None
    # The number of its token, if it is plain and is that alone. Otherwise -1.
    only: int
    # Whether that one token is of simple text.
    is_simple: bool
    # None unless it is own text and simple values, which need only be joined.
    layout: Layout | None


class _Field(Enum):
    """What Kubernetes wants in a field, where that decides what `3` or `0644` means."""

    ANY = auto()
    # A field of one of Kubernetes' own kinds. There null means "not set", which is what an empty value is meant as.
    BUILT_IN = auto()
    TEXT = auto()
    TEXTS = auto()
    VARIABLES = auto()
    FILE_MODE = auto()


# Looking up a member of an Enum is slow.
_ANY, _BUILT_IN, _TEXT, _TEXTS = _Field.ANY, _Field.BUILT_IN, _Field.TEXT, _Field.TEXTS
_FIELDS = (
    dict.fromkeys(("name", "namespace"), _Field.TEXT)
    | dict.fromkeys(("labels", "annotations", "matchLabels", "nodeSelector", "args", "command"), _Field.TEXTS)
    | dict.fromkeys(("mode", "defaultMode"), _Field.FILE_MODE)
    | {"env": _Field.VARIABLES}
)
_DATA_FIELDS = _FIELDS | dict.fromkeys(("data", "stringData", "binaryData"), _Field.TEXTS)
_VARIABLE_FIELDS = _FIELDS | {"value": _Field.TEXT}


def manifests(text: Rendered, field: str = TEMPLATE_FIELD) -> list[dict[str, Any]]:
    """The documents of what an engine rendered from the template in `field`."""
    try:
        return _manifests(text)
    except Misprinted as error:
        raise RenderError(
            f"{field}{f', line {error.line}' if error.line else ''}: {error}", field, error.line
        ) from None


def _manifests(text: Rendered) -> list[dict[str, Any]]:
    may_nest = nesting.may_nest(text)
    if may_nest and provenance.has_lost_braces():
        for value in split(text)[1::2]:
            if not value.inner and provenance.OPENING.search(value.text):
                raise _error(value, _BRACES_LOST)
    found = []
    for line, node in _parsed(outline.of(text)):
        document = _Filler(keeps_parts=may_nest).filled(node, _ANY)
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
        return [_Filler().filled(node, _ANY) for _, node in _parsed(outline.of(written(text)))]
    with suppress(ValueError):
        return [from_json(text)]
    return [value for _, value in yaml_dialect.documents(text)]


@provenance.remembered
def _parsed(text: str) -> list[tuple[int, Any]]:
    try:
        return list(yaml_dialect.documents(text, _unread_if_token if TOKEN_START in text else None))
    except YamlError as error:
        lines = text.split("\n")[: error.line]
        if misplaced := [value for value in split("\n".join(lines))[1::2] if _is_layout(value)]:
            raise _error(misplaced[-1], _LAYOUT) from None
        # The parser notices a stray scalar only at the next thing that it reads.
        for line in reversed([line for line in lines if line.strip()][-2:]):
            before, *values = split(line)
            if values and not before.strip() and not values[1].strip():
                raise _error(values[0], f"this value is text, and YAML allows none here: {_TO_STRUCTURE}") from None
            if values and isinstance(values[0], Placed) and values[0].shape in ("map", "list"):
                cure = "print the whole map or list as one value, and indent it as far as its siblings"
                raise _error(values[0], f"this value's YAML does not fit the lines around it: {cure}") from None
        raise RenderError(f"the rendered text is not valid YAML: {error}") from None


def _is_layout(value: Value) -> bool:
    return type(value) is Placed and value.shape == "layout"


def _unread_if_token(event: Any) -> Any:
    text = event.value
    if TOKEN_START not in text:
        return yaml_dialect.scalar(event)
    read = _short_scalar if len(text) < 64 else _with_tokens
    # The cache is much quicker with text as its only key.
    return read(text, event.style, event.tag) if event.style or event.tag else read(text)


def _with_tokens(text: str, style: str | None = None, tag: str | None = None) -> _Scalar:
    scalar = _Scalar(text)
    scalar.style, scalar.tag, scalar.only, scalar.layout = style, tag, -1, None
    if not (style or tag) and (only := _ONE_TOKEN(text)):
        scalar.only = int(only[1])
    elif not (tag or _NOT_SIMPLE(text)):
        scalar.layout = provenance.layout(text)
    scalar.is_simple = scalar.only >= 0 and text[-1] == "x"
    return scalar


# Each render numbers its tokens from 0, so templates have most such scalars in common.
_short_scalar = lru_cache(maxsize=4096)(_with_tokens)


def _is_from_source(node: Any) -> bool:
    """A source's whole manifest is what its author wrote, placeholders and all."""
    only = next(iter(node)) if isinstance(node, dict) and len(node) == 1 else node
    if not isinstance(only, Unread):
        return False
    value = split(only)[1]
    return isinstance(value, Placed) and value.kind == "source"


class _Filler:
    """Copies what was parsed, with the values put in."""

    def __init__(self, *, keeps_parts: bool = True, is_exact: bool = False) -> None:
        self._texts = provenance.texts()
        # Whether a string must still tell the template's own text from values.
        self._keeps_parts = keeps_parts
        # Whether each value is text wherever it stands.
        self._is_exact = is_exact

    def filled(self, node: Any, field: _Field) -> Any:
        if type(node) is _Scalar:
            return self._scalar(node, field)
        if type(node) is str:
            return own(node) if "{" in node else node
        if type(node) is dict:
            return self._map(node, field)
        return self._list(node, field) if type(node) is list else node

    def _list(self, node: list[Any], field: _Field) -> Any:
        items: list[Any] = []
        inner = _TEXT if field is _TEXTS else field
        for item in node:
            if type(item) is not _Scalar:
                items.append(self.filled(item, inner))
            elif item.layout is None and not item.is_simple and (value := _stand_in(item, "list")):
                entries = _collection(value, field, is_only=len(node) == 1)
                if isinstance(entries, str):
                    return entries
                items += entries
            else:
                items.append(self._scalar(item, inner))
        return items

    def _map(self, node: dict[Any, Any], field: _Field) -> Any:
        is_data = self.filled(_text_at(node, "kind"), _TEXT) in ("ConfigMap", "Secret")
        fields = _VARIABLE_FIELDS if field is _Field.VARIABLES else _DATA_FIELDS if is_data else _FIELDS
        version = self.filled(_text_at(node, "apiVersion"), _TEXT)
        is_built_in = _BUILT_IN_API.fullmatch(version) if isinstance(version, str) else field is _BUILT_IN
        other = _BUILT_IN if is_built_in else _ANY
        result: dict[str, Any] = {}
        printed: dict[str, _Scalar] = {}
        for key, item in node.items():
            name: str = key
            if type(key) is _Scalar and item is MERGED:
                _update(result, _to_merge(self._scalar(key, other), key), printed)
                continue
            if type(key) is _Scalar and key.is_simple:
                name = str(self._texts[key.only])
                # In braces, a key needs no colon of its own.
                if item is None and ": " in name and (whole := provenance.value_of(key.only)).kind == "source":
                    raise _error(whole, _UNCLEAR.format(_TO_ITEMS))
            elif type(key) is _Scalar:
                if value := _stand_in(key, "map"):
                    if item != 0:
                        raise _error(value, _CONTINUED)
                    entries = _collection(value, field, is_only=len(node) == 1)
                    if isinstance(entries, str):
                        return entries
                    _update(result, entries, printed)
                    continue
                name = _key(self._scalar(key, _TEXT), key)
            inner = _TEXT if field is _TEXTS else fields.get(name, other)
            filled = self._scalar(item, inner) if type(item) is _Scalar else self.filled(item, inner)
            if type(key) is _Scalar:
                if name in result and result[name] != filled:
                    raise _error(split(key)[1], _REPEATED.format("would replace an earlier"))
                result[name], printed[name] = filled, key
            elif key in printed:
                _update(result, {key: filled}, printed)
            else:
                result[key] = filled
        return result

    def _scalar(self, scalar: _Scalar, field: _Field) -> Any:
        if scalar.only >= 0 and not self._is_exact:
            text = self._texts[scalar.only]
            if not scalar.is_simple:
                return _whole(provenance.value_of(scalar.only), field)
            if field is _TEXT or not _MAY_BE_MORE(text):
                return text
            return _whole(provenance.value_of(scalar.only), field) if _FLOW.match(text) else _typed(text, field)
        is_plain = not (scalar.style or scalar.tag or self._is_exact)
        if scalar.layout is None or self._keeps_parts:
            return _composed(scalar, field, is_plain)
        text = provenance.real_text(scalar.layout)
        return _typed(text, field) if is_plain and _MAY_BE_MORE(text) else text


def _text_at(node: dict[str, Any], key: str) -> str | None:
    return value if isinstance(value := node.get(key), str) else None


def _update(result: dict[str, Any], entries: dict[str, Any], printed: dict[str, _Scalar]) -> None:
    for name, entry in entries.items():
        if name in printed and result[name] != entry:
            raise _error(split(printed[name])[1], _REPEATED.format("would be replaced by a later"))
    result |= entries


def _to_merge(value: Any, scalar: _Scalar) -> dict[str, Any]:
    maps = value if isinstance(value, list) else [value]
    if not all(isinstance(each, dict) for each in maps):
        raise _error(split(scalar)[1], f"<< needs a map or a list of maps: {_TO_STRUCTURE}")
    return {name: entry for each in reversed(maps) for name, entry in each.items()}


def _key(name: Any, key: _Scalar) -> str:
    if name is None or isinstance(name, dict | list):
        raise _error(split(key)[1], "a key cannot be null, a map or a list")
    return str(name) if isinstance(name, str) else json.dumps(name)


def _stand_in(scalar: _Scalar, shape: str) -> Placed | None:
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
    if field is _TEXT and is_only:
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


def _composed(scalar: _Scalar, field: _Field, is_plain: bool) -> Any:
    parts = split(scalar)
    first: Value = parts[1]
    if is_plain and not parts[0] and _is_layout(first):
        raise _error(first, _LAYOUT)
    if type(first) is Placed and first.shape == "key" and scalar.style == '"' and parts[::2] == ["", ""]:
        return _decoded(first)
    if scalar.tag and not scalar.style and first.kind == "yaml" and parts[::2] == ["", ""]:
        if isinstance(decoded := _decoded(first), dict | list) or (
            isinstance(decoded, str) and scalar.tag[-4:] == ":str"
        ):
            return decoded
        parts[1] = Value(decoded, "text", line=first.line) if isinstance(decoded, str) else first
    if is_plain and not parts[0] and first.kind == "yaml" and first.text.startswith(('"', "[", "{")):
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
    shape = value.shape if type(value) is Placed else "scalar"
    if shape == "bracketed":
        raise _error(value, _UNCLEAR.format(_TO_ITEMS))
    if value.kind != "source" or field is _TEXT or not _FLOW.match(text):
        return _typed(text, field)
    with suppress(ValueError):
        return from_json(text)
    try:
        collection = yaml_dialect.load(text)
    except YamlError:
        return text
    if shape != "flow" and not text.rstrip().endswith(("]", "}")):
        raise _error(value, _UNCLEAR.format("pass it through fromYAML and toJson (in Jinja2, from_yaml)"))
    return collection


def _typed(text: str, field: _Field) -> Any:
    """Text becomes a number or a boolean only if that loses nothing: `3` does, but not `007`, `1.10` or `no`."""
    if field is _TEXT or len(text) > 40:
        return text
    if not text and field is _BUILT_IN:
        return None
    word = text.removesuffix("\n").removesuffix("\r")  # As a value that was made from a file has.
    if found := _NUMBER.fullmatch(word):
        number = float(word) if found[2] else int(word)
        if str(number) == word and abs(number) < 2**63:
            return number
    if field is _Field.FILE_MODE and _OCTAL.fullmatch(word):
        return int(word, 8)
    return _BOOLEANS.get(word, text)


def _decoded(value: Value) -> Any:
    if not value.inner and _SIMPLY_QUOTED(value.text):
        return value.text[1:-1]
    text = _checked(outline.unpadded(value), value)
    if value.inner:
        return _Filler(is_exact=True).filled(_loaded(value.inner, value), _ANY)
    decoded = _loaded(text, value)
    if "\\udc" in text:
        _checked(json.dumps(decoded, ensure_ascii=False), value)
    return decoded


def inner_agrees(value: Value) -> bool:
    """Whether its YAML with tokens still means what its text does."""
    with suppress(Misprinted):
        return bool(_decoded(value) == _decoded(value.with_text(value.text)))
    return False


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
                if style in ("|", ">") and not after and index + 2 == len(parts):
                    value.text = value.text.rstrip("\r\n")  # The header has dropped half of a Windows line end.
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
    if (style == ">" or (value.is_lines and style != "|")) and not keep:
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
