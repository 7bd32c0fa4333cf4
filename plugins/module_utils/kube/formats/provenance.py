"""Keeps the text that a template wrote apart from the values that it prints.

A string always holds its real characters, so hashes, comparisons and lengths are as in any engine. A plain `str` is a
value. Only a `Text` has parts that the template wrote, so a function that knows nothing of this returns a value, which
is the safe mistake. An engine writes a token in place of each value, and they are filled in after parsing.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, get_args

from .byte_strings import ByteString, mended

# text: only ever text, as a member's value is. source: may be read as YAML where it stands alone. yaml: the result of
# `quote`, `toJson` and their like, which is read as YAML unless it is inside a scalar. escaped: text that was escaped
# for the double quotes around it.
Kind: TypeAlias = Literal["text", "source", "yaml", "escaped"]

# No value can hold a token, because none is ever shown to a template or a user. `\q` is no escape in YAML.
TOKEN_START = f"q{secrets.token_hex(8)}x"
_TOKEN = re.compile(TOKEN_START + r"(\d+)x")
# Most values are names, addresses or plain words, which mean the same anywhere in YAML. Left out is what could be part
# of a number, a boolean or null. An engine writes them between marks, which are much quicker to remove than tokens.
WORD = re.compile(
    r"(?![xXoO]?[0-9a-fA-F_+-]*\Z)(?!(?i:[truefalsnyoi]{1,5})\Z)(?=.{,200}\Z)"
    r"[A-Za-z][\w./@=+-]*+(?:[ :][\w./@=+-]++)*+",
    re.ASCII,
)
_MARK = "\ud800"
MAX_CHARACTERS = 8 * 2**20
TOO_LONG = f"the rendered text is longer than {MAX_CHARACTERS} characters"


class Misprinted(ValueError):
    """A value cannot keep its meaning where the template prints it, which is on `line`."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(slots=True)
class Value:
    text: str
    kind: Kind
    # The spaces that `indent` has put after each line break in the text. None if it was not indented.
    pad: int | None = None
    # For YAML that holds braces of the template's own: the same YAML, with tokens for the values in it.
    inner: str = ""
    # Where the template prints it.
    line: int = 0

    def with_text(self, text: str) -> Value:
        return Value(text, self.kind, self.pad, "", self.line)


# A `str` is the template's own text.
Part: TypeAlias = str | Value


class Text(ByteString):
    parts: list[Part]


class Rendered(Text):
    """A whole template's text. Its `parts` count printed words as the template's own, and its `tokens` do not."""

    tokens: str


class Source(ByteString):
    """A source's value, in a render that has a member's values too."""


@dataclass
class _Render:
    # The kind of a plain `str`.
    plain: Kind = "text"
    values: list[Value] = field(default_factory=list)


_render = _Render()


def start(context: dict[str, Any]) -> dict[str, Any]:
    """Begins a render, and returns its context. In a fleet, only `config` and `environment` count as sources."""
    _render.values = []
    _render.plain = "text" if "item" in context else "source"
    sources = ("config", "environment") if "item" in context else ()
    return context | {name: as_source(context[name]) for name in sources if name in context}


@contextmanager
def without_sources() -> Iterator[None]:
    """For a render that trusts no variable. Ansible may begin one in the middle of another."""
    outer = _render.plain, _render.values
    _render.plain, _render.values = "text", []
    try:
        yield
    finally:
        _render.plain, _render.values = outer


def as_source(value: Any) -> Any:
    if isinstance(value, str):
        return value if type(value) is Text else Source(value)
    if isinstance(value, dict):
        return {key: as_source(item) for key, item in value.items()}
    return [as_source(item) for item in value] if type(value) is list else value


def own(text: str) -> Text:
    result = Text(text)
    result.parts = [text]
    return result


def single(text: str, kind: Kind, pad: int | None = None, inner: str = "") -> Text:
    result = Text(text)
    result.parts = [Value(text, kind, pad, inner)]
    return result


def data(text: str, kind: Kind = "text", pad: int | None = None) -> Text:
    """The template function by which a value that an outer template printed stays a value in this one."""
    if kind not in get_args(Kind):
        raise ValueError(f"data: the second argument must be one of {', '.join(get_args(Kind))}")
    return single(str(text), kind, pad)


def joined(parts: list[Part]) -> Text:
    result = Text(mended("".join([part if isinstance(part, str) else part.text for part in parts])))
    result.parts = parts
    return result


def parts_of(text: str) -> list[Part]:
    if type(text) is Text:
        return text.parts
    return [Value(text, _kind(text))]


def _kind(text: str) -> Kind:
    return "source" if type(text) is Source else _render.plain


def token(value: Value) -> str:
    values = _render.values
    values.append(value)
    return f"{TOKEN_START}{len(values) - 1}x"


def written(text: str, line: int = 0) -> str:
    """What an engine writes for the text: the template's own parts, and a token for each value."""
    pieces = []
    for part in parts_of(text):
        if isinstance(part, str):
            pieces.append(part)
        else:
            part.line = part.line or line
            pieces.append(token(part))
    return "".join(pieces)


def printed(text: str, line: int) -> str:
    """As `written`, for the engine's output."""
    if type(text) is Text:
        return written(text, line)
    if type(text) is str and WORD.fullmatch(text):
        return f"{_MARK}{line}{_MARK}{text}{_MARK}"
    return token(Value(text, _kind(text), None, "", line))


def split(tokens: str) -> list[Any]:
    """The parts of what `written` gave. Own text, which may be empty, is at each even place and values are between."""
    parts: list[Any] = _TOKEN.split(tokens)
    parts[1::2] = [_render.values[int(number)] for number in parts[1::2]]
    return parts


def captured(tokens: str) -> Text:
    """The text of a `define` block or a macro."""
    if _MARK in tokens:
        pieces = tokens.split(_MARK)
        words = zip(pieces[1::3], pieces[2::3], strict=True)
        pieces[2::3] = [token(Value(word, _render.plain, None, "", int(line))) for line, word in words]
        del pieces[1::3]
        tokens = "".join(pieces)
    parts = split(tokens)
    texts = parts.copy()
    texts[1::2] = [value.text for value in parts[1::2]]
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise ValueError(TOO_LONG)
    result = Text(mended("".join(texts)))
    result.parts = parts
    return result


def rendered(tokens: str) -> Rendered:
    pieces = tokens.split(_MARK)
    del pieces[1::3]
    text = captured("".join(pieces))
    result = Rendered(text)
    result.parts, result.tokens = text.parts, tokens
    return result
