"""How provenance passes through a template's functions. Each engine says which of its functions does which."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from ..kube.formats.provenance import (
    OPENING,
    Part,
    Source,
    Text,
    Value,
    as_source,
    captured,
    joined,
    lose_braces,
    own,
    parts_of,
    single,
    split,
    written,
)
from . import documents

_MEMBER, _SOURCE, _OWN = range(3)


def _trust(arguments: Iterable[Any]) -> int:
    least = _OWN
    for each in arguments:
        if type(each) is str:
            return _MEMBER
        if type(each) is Text:
            kinds = {part.kind for part in each.parts if isinstance(part, Value)}
            trust = _OWN if not kinds else _SOURCE if kinds == {"source"} else _MEMBER
        elif type(each) is Source:
            trust = _SOURCE
        elif isinstance(each, list | tuple):
            trust = _trust(each)
        else:
            trust = _OWN if each is None or isinstance(each, int | float) else _MEMBER
        if trust == _MEMBER:
            return _MEMBER
        least = min(least, trust)
    return least


def is_own(text: object) -> bool:
    return type(text) is Text and all(isinstance(part, str) for part in text.parts)


def inherited(result: Any, arguments: Sequence[Any]) -> Any:
    """For any function: new text is trusted as far as the least trusted argument is."""
    if not isinstance(result, str) or type(result) in (Text, Source):
        return result
    if "{" in result and _count_with_braces(arguments):
        lose_braces()
    trust = _trust(arguments)
    if trust == _MEMBER and result.startswith(('"', "[", "{")) and _is_still_json(result, arguments):
        return single(result, "yaml")
    return own(result) if trust == _OWN else Source(result) if trust == _SOURCE else result


def _count_with_braces(texts: Sequence[Any]) -> int:
    return sum(bool(getattr(part, "inner", "")) for text in texts if type(text) is Text for part in text.parts)


def _is_still_json(result: str, arguments: Sequence[Any]) -> bool:
    """Whether the template has only edited what `quote` or `toJson` made, as with a regular expression."""
    values = [each for each in arguments if _trust([each]) != _OWN]
    if len(values) != 1 or type(text := values[0]) is not Text or text[:1] != result[0]:
        return False
    with suppress(ValueError):
        json.loads(result)
        return [getattr(part, "kind", "") for part in text.parts if part] == ["yaml"]
    return False


def decoded(result: Any, text: object) -> Any:
    """For `b64dec`, `fromJson` and their like. What they decode is never the template's own text."""
    is_source = type(text) is Source or (type(text) is Text and len(text.parts) == 1 and _trust([text]) == _SOURCE)
    return as_source(result) if is_source else result


def composed(result: Any, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """For a function that puts texts together. Calling it again on tokens shows where each of them went."""
    flat = [item for each in arguments for item in (each if isinstance(each, list | tuple) else [each])]
    if isinstance(result, str) and all(each is None or isinstance(each, str | int | float) for each in flat):
        # A layout that is itself a value has no places for its arguments once it is a token.
        with suppress(TypeError, ValueError, LookupError):
            traced = captured(function(*map(_with_tokens, arguments)))
            if traced == result:
                return traced
    return inherited(result, arguments)


def _with_tokens(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return (tuple if isinstance(value, tuple) else list)(map(_with_tokens, value))
    return written(value) if isinstance(value, str) else value


def encoded(result: str, function: Callable[..., Any], arguments: Sequence[Any]) -> Text:
    """For `quote`, `toJson` and their like."""
    inner = str(function(*map(_with_own_braces, arguments))) if "{" in result and OPENING.search(result) else ""
    return single(str(result), "yaml", inner=inner if OPENING.search(inner) else "")


def _with_own_braces(value: Any) -> Any:
    if isinstance(value, dict):
        return {_with_own_braces(key): _with_own_braces(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_own_braces(item) for item in value]
    return written(value) if isinstance(value, str) and "{" in value else value


def indented(text: str, width: int, indent: Callable[[str], str], *, blank_lines: bool) -> Text:
    """`indent` is the engine's function, and is given only the template's own line breaks."""
    parts: list[Part] = []
    for part in parts_of(text):
        if isinstance(part, str):
            parts.append(part)
            continue
        # Final line breaks stay in the YAML, so that a block keeps or drops them as its header says.
        body = part.text if part.kind == "yaml" else part.text.rstrip("\n")
        padded = re.sub("\n" if blank_lines else "\n(?=[^\n])", "\n" + " " * width, body)
        parts += [Value(padded, part.kind, (part.pad or 0) + width, part.inner, part.line), part.text[len(body) :]]
    return joined(split(indent(written(joined([part for part in parts if _text(part)])))))


def cut(result: Any, text: object) -> Any:
    """For a function that returns a stretch of the text, such as `trim`, or a list of them, such as `splitList`."""
    if type(text) is not Text:
        return decoded(result, text)
    if isinstance(result, str):
        return _stretch(text, result, text.find(result))
    if not isinstance(result, list):
        return result
    pieces, position = [], 0
    for piece in result:
        position = text.find(piece, position)
        pieces.append(_stretch(text, piece, position))
        position += len(piece)
    return pieces


def _stretch(text: Text, result: str, start: int) -> str:
    if len(result) == len(text) or start < 0:
        return text if result == text else result
    parts: list[Part] = []
    for part in text.parts:
        whole = _text(part)
        kept = whole[max(start, 0) : max(start + len(result), 0)]
        start -= len(whole)
        if isinstance(part, str):
            parts.append(kept)
        elif kept == whole:
            parts.append(part)
        elif part.kind == "yaml" and kept.strip() != whole.strip():
            # Without its quotes, it is no longer safe to read as YAML.
            parts += [Value(kept, "escaped", line=part.line)] if whole == f'"{kept}"' else parts_of(kept)
        else:
            parts.append(part.with_text(kept))
    return _checked([part for part in parts if _text(part)] or parts_of(""), result, [text])


def recased(result: Any, text: object, function: Callable[[str], str]) -> Any:
    """For a function that changes each character by itself, such as `upper`."""
    if type(text) is not Text:
        return inherited(result, [text])
    return _checked([_edited(part, function) for part in text.parts], result, [text])


def _edited(part: Part, edit: Callable[[str], str]) -> Part:
    if isinstance(part, str):
        return edit(part)
    value = part.with_text(edit(part.text))
    if part.inner:
        value.inner = written(joined([_edited(each, edit) for each in split(part.inner)]))
        # Values with no brace have no token there, so a new opening could be a value's.
        if len(OPENING.findall(value.inner)) > len(OPENING.findall(part.inner)) or not documents.inner_agrees(value):
            value.inner = ""
    return value


def replaced(result: str, text: str, old: str, new: str) -> str:
    if not old or result == text:
        return text if result == text else inherited(result, [text, new])
    if old == "\n" and is_own(new) and re.fullmatch("\n +", new):
        return indented(text, len(new) - 1, lambda own: own.replace(old, new), blank_lines=True)
    # A template that escapes a value by hand, for the quotes around it, means the escape as YAML.
    is_escape = is_own(new) and len(old) == 1 and (new == old * 2 == "''" or re.fullmatch(r'\\[\\"nrt]', new))
    parts: list[Part] = []
    for part in parts_of(text):
        if isinstance(part, str) or is_escape:
            for index, piece in enumerate(_text(part).split(old)):
                parts += parts_of(new) if index else []
                parts += [piece] if isinstance(part, str) else parts_of(piece)
        elif is_own(new) and not (part.kind == "yaml" and part.text.startswith('"') and old == '"' and new != "'"):
            # Quoted text stays YAML only while it has its quotes.
            parts.append(_edited(part, lambda each: each.replace(old, new)))
        else:
            parts += parts_of(inherited(part.text.replace(old, new), [joined([part]), new]))
    return _checked(parts, result, [text, new])


def _checked(parts: list[Part], result: str, arguments: Sequence[Any]) -> str:
    traced = joined(parts)
    if "{" in result and _count_with_braces([traced]) < _count_with_braces(arguments):
        lose_braces()
    return traced if traced == result else inherited(result, arguments)


def _text(part: Part) -> str:
    return part if isinstance(part, str) else part.text
