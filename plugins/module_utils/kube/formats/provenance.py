"""Keeps the text that a template wrote apart from the values that it prints.

A string always holds its real characters, so hashes, comparisons and lengths are as in any engine. A plain `str` is a
value. Only a `Text` has parts that the template wrote, so a function that knows nothing of this returns a value, which
is the safe mistake. An engine writes a token in place of each value, and they are filled in after parsing.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from string import ascii_letters
from typing import Any, Literal, NewType, TypeAlias, TypeVar, get_args

from .byte_strings import ByteString, mended

# text: only ever text, as a member's value is. source: may be read as YAML where it stands alone. yaml: the result of
# `quote`, `toJson` and their like, which is read as YAML unless it is inside a scalar. escaped: text that was escaped
# for the double quotes around it.
Kind: TypeAlias = Literal["text", "source", "yaml", "escaped"]

# No value can hold a token, because none is ever shown to a template or a user. `\q` is no escape in YAML.
TOKEN_START = f"q{''.join(secrets.choice(ascii_letters) for _ in range(10))}"
# Its last letter says whether the value is simple text (x), YAML (z), or anything else (y), such as empty or indented.
_TOKEN = re.compile(TOKEN_START + r"([0-9]++)[xyz]")
# Looking these up is quicker than converting between numbers and digits.
_number = lru_cache(maxsize=4096)(int)
_SIMPLE_TOKENS = [f"{TOKEN_START}{number}x" for number in range(1000)]
BLOCK_HEADERS = {
    style + rest
    for style, chomping, width in product("|>", ("", "-", "+"), ("", *"123456789"))
    for rest in (chomping + width, width + chomping)
}
# Printable, but what they mean depends on where they stand.
_NOT_SIMPLE = BLOCK_HEADERS | {" " * width for width in range(200)}
# What a Bundle or a nested template acts on.
OPENING = re.compile(r"!\{|\{[{%#]")
MAX_CHARACTERS = 8 * 2**20
_SHORT = 16_000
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
# Text with tokens, split as `split` does but for any render, and the numbers of its tokens.
Layout: TypeAlias = tuple[list[str], list[int]]
_T = TypeVar("_T")
# A whole template's text, with tokens. `captured` gives its real text.
Rendered = NewType("Rendered", str)


class Text(ByteString):
    parts: list[Part]


class Source(ByteString):
    """A source's value, in a render that has a member's values too."""


@dataclass
class _Render:
    # The kind of a plain `str`.
    plain: Kind = "text"
    # These two are by token number. Simple text may have only its line in `values`, which is much quicker to store.
    texts: list[str] = field(default_factory=list)
    values: list[Value | int] = field(default_factory=list)
    # Whether a function has changed encoded text, so that the template's own braces in it can no longer be found.
    has_lost_braces: bool = False


_render = _Render()


def start(context: dict[str, Any]) -> dict[str, Any]:
    """Begins a render, and returns its context. In a fleet, only `config` and `environment` count as sources."""
    _render.texts, _render.values, _render.has_lost_braces = [], [], False
    _render.plain = "text" if "item" in context else "source"
    sources = ("config", "environment") if "item" in context else ()
    return context | {name: as_source(context[name]) for name in sources if name in context}


@contextmanager
def without_sources() -> Iterator[None]:
    """For a render that trusts no variable. Ansible may begin one in the middle of another."""
    outer = _render.plain, _render.texts, _render.values, _render.has_lost_braces
    _render.plain, _render.texts, _render.values, _render.has_lost_braces = "text", [], [], False
    try:
        yield
    finally:
        _render.plain, _render.texts, _render.values, _render.has_lost_braces = outer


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
    return [Value(text, "source" if type(text) is Source else _render.plain)]


def has_only_sources() -> bool:
    return _render.plain == "source"


def lose_braces() -> None:
    _render.has_lost_braces = True


def has_lost_braces() -> bool:
    return _render.has_lost_braces


def token(value: Value) -> str:
    _render.texts.append(text := value.text)
    _render.values.append(value)
    if not text or value.pad is not None or type(value) is not Value or value.kind == "escaped":
        end = "y"
    else:
        end = "z" if value.kind == "yaml" else "x" if text.isprintable() and text not in _NOT_SIMPLE else "y"
    return f"{TOKEN_START}{len(_render.texts) - 1}{end}"


def texts() -> list[str]:
    """The text of each of this render's values, by the number of its token."""
    return _render.texts


def value_of(number: int | str) -> Value:
    value, text = _render.values[int(number)], _render.texts[int(number)]
    if isinstance(value, Value):
        return value
    return Value(text, "source" if type(text) is Source else _render.plain, None, "", value)


def writer(parts_of: Callable[[Any], list[Part]]) -> Callable[..., str]:
    """Makes a `written` for an engine that prints more than text. Most of a render's time goes on calling it."""

    def written(text: Any, line: int = 0) -> str:
        """What an engine writes for the text: the template's own parts, and a token for each value."""
        if (type(text) is str or type(text) is Source) and text not in _NOT_SIMPLE and text.isprintable():
            number = len(_render.texts)
            _render.texts.append(text)
            _render.values.append(line)
            return _SIMPLE_TOKENS[number] if number < 1000 else f"{TOKEN_START}{number}x"
        pieces = []
        for part in parts_of(text):
            if isinstance(part, str):
                pieces.append(part)
            else:
                part.line = part.line or line
                pieces.append(token(part))
        return "".join(pieces)

    return written


written = writer(parts_of)


def split(tokens: str, at_tokens: Callable[[str], list[str]] = _TOKEN.split) -> list[Any]:
    """The parts of what `written` gave. Own text, which may be empty, is at each even place and values are between."""
    parts: list[Any] = at_tokens(tokens).copy()
    parts[1::2] = map(value_of, parts[1::2])
    return parts


def layout(tokens: str) -> Layout:
    parts = _TOKEN.split(tokens)
    return parts, list(map(_number, parts[1::2]))


def real_text(layout: Layout) -> str:
    """For a part of what `rendered` has accepted."""
    texts = layout[0].copy()
    texts[1::2] = map(_render.texts.__getitem__, layout[1])
    return mended("".join(texts))


def captured(tokens: str) -> Text:
    """The text of a `define` block or a macro."""
    parts = split(tokens)
    texts = parts.copy()
    texts[1::2] = [value.text for value in parts[1::2]]
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise ValueError(TOO_LONG)
    result = Text(mended("".join(texts)))
    result.parts = parts
    return result


def rendered(tokens: str) -> Rendered:
    """Raises ValueError if the real text is too long. No token is printed twice, so a sum spares working that out."""
    if len(tokens) + sum(map(len, _render.texts)) > MAX_CHARACTERS:
        captured(tokens)
    return Rendered(tokens)


def has_word(tokens: str, words: Sequence[str]) -> bool:
    """Whether the real text has one of these runs of letters. That text is worked out only if it might."""
    apart = "\n".join([tokens, *_render.texts])
    if not (any(word in apart for word in words) or _joins_letters(tokens)):
        return False
    text = real_text(layout(tokens))
    return any(word in text for word in words)


def remembered(function: Callable[[str], _T]) -> Callable[[str], _T]:
    """For work on text with tokens, which is the same from one render to the next, whatever the values are."""
    short, long = lru_cache(maxsize=128)(function), lru_cache(maxsize=1)(function)
    return lambda tokens: short(tokens) if len(tokens) < _SHORT else long(tokens)


_joins_letters = remembered(re.compile(rf"{TOKEN_START}(?:(?<=[A-Za-z]{TOKEN_START})|[0-9]++.[A-Za-z])").search)
