"""Makes the YAML that is parsed: the template's own text, with a token for each value.

Nothing in it that YAML acts on comes from a value, so no value can end a scalar or add a key. A value that stands alone
on its line and looks like a map or a list gets a token of that shape, so that it can have siblings. Only the parser can
tell whether the line is inside a block scalar, where the value is text after all.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import yaml

from ..kube.formats.provenance import BLOCK_HEADERS, TOKEN_START, Value, captured, remembered, split, token

# What is written before and after the token.
SHAPES = {"map": ("", ": 0"), "list": ("- ", ""), "nothing": ("#", ""), "key": ('"', '"')}

_LINE_ENDS = re.compile(r"[ \t]*\r?(\n|\Z)|[ \t]+#")
_SCALAR_STARTS = re.compile(r"(: +|- +|[\[{,] *)\Z")
_SCALAR_ENDS = re.compile(r"[ \t]*([\r\n,\]}]|\Z)|[ \t]+#")
_NEXT_LINE = re.compile(r"(?:[ \t\r]*+(?:#.*)?\n)++( *)(- )?")
_LINE_BREAKS = re.compile(r"(\n *)+")
_JSON_KEY_STARTS = re.compile(r"[{,]\s*\Z")
_DASHES = re.compile(r" *(- +)*")
_DOCUMENT_START = re.compile(r"^---(?=\s|\Z)", re.MULTILINE)
_ANCHOR = re.compile(rf"(?:[:-] +|[\[,] *)[&*][\w-]*{TOKEN_START}[\w-]*", re.ASCII)
_NAME = re.compile(r"[\w-]+", re.ASCII)
_WORDS = re.compile(r"\w[\w ./=-]*", re.ASCII)
# What would make YAML of a value that is alone in brackets.
_ITEMS = re.compile(r""",|:\s|\A\s*["']""")
_OPENED, _CLOSED = re.compile(r"[\[{]\s*\Z"), re.compile(r"\s*[\]}]")
# Any other token stays as it is. This may find too many, which only costs time.
_NEEDS_CARE = re.compile(
    r"""T (?![0-9]++x:) (?=                     # Most are keys, or what follows one, and are passed over quickly.
        [0-9]++ (?: y | x \s*+ [\]}] )          # Not simple, or last in brackets.
        | (?<!:[ ]T) (?:
            [0-9]++z (?!:[ ])                   # YAML, but for a key.
            | (?<![^\sy]T) (?<![^\sy][ ]T) [0-9]++x [ \t]* (?: [\r\n\#] | \Z | T[0-9]++y )  # Alone on its line.
        )
    )([0-9]++).""".replace("T", TOKEN_START),
    re.VERBOSE,
)
_at_those_needing_care = remembered(_NEEDS_CARE.split)


@dataclass(slots=True)
class Placed(Value):
    """A value that is indented, alone on its line or in brackets, or in the place of YAML's own layout."""

    shape: str = "scalar"
    # The spaces at the start of its line.
    margin: int = 0
    is_lines: bool = False


class _Lines(Value):
    """Several values, with the template's own line breaks between them."""


def of(tokens: str) -> str:
    # YAML makes nothing of either, and they would hide where a line starts and ends.
    tokens = tokens.removeprefix("\ufeff").replace("\r\n", "\n")
    if "&" in tokens:
        tokens = _ANCHOR.sub(_with_name, tokens)
    parts = _with_whole_lines(_without_needless_values(split(tokens, _at_those_needing_care)))
    pieces, line = [parts[0]], _last_line(parts[0])
    for index in range(1, len(parts), 2):
        value, after = parts[index], parts[index + 1]
        is_alone = (
            not line.strip(" -")
            and _DASHES.fullmatch(line)
            and _LINE_ENDS.match(after)
            and (after.strip(" \t") or index + 2 == len(parts))
        )
        if is_alone and (value.kind == "yaml" or value.pad is not None or (value.kind == "source" and "-" not in line)):
            pieces.append(_alone(value, line))
        elif value.pad is not None:
            pieces.append(_placed(value, value.text, "scalar", line))
        elif _is_layout(value, line, after if index + 2 == len(parts) else after + "x"):
            pieces.append(_placed(value, value.text, "layout", line))
        elif _is_json_key(value, parts[index - 1], after):
            pieces.append(_placed(value, value.text, "key", line))
        elif _fills_brackets(value, parts[index - 1], after) and _ITEMS.search(value.text):
            pieces.append(_placed(value, value.text, "bracketed", line))
        else:
            pieces.append(token(value))
        pieces.append(after)
        line = _last_line(after) if "\n" in after else f"{line[:200]}x{after}"
    return "".join(pieces)


def _with_name(anchor: re.Match[str]) -> str:
    """The parser must see that an alias and its anchor have one name."""
    names = [value.text for value in split(anchor[0])[1::2]]
    return captured(anchor[0]) if all(map(_NAME.fullmatch, names)) else anchor[0]


def _fills_brackets(value: Value, before: str, after: str) -> bool:
    """Or ends a map in braces, where it could only be a key with no value."""
    if value.kind != "source" or not (closed := _CLOSED.match(after)):
        return False
    return bool((_JSON_KEY_STARTS if closed[0][-1] == "}" else _OPENED).search(before[-200:]))


def _last_line(text: str) -> str:
    return text[text.rfind("\n") + 1 :]


def _is_layout(value: Value, line: str, after: str) -> bool:
    """Whether it stands as indentation or a block's header does. In quotes or in a block, it is text after all."""
    if value.text.rstrip() in BLOCK_HEADERS:
        after = after.lstrip("-+123456789")
        return bool(_SCALAR_STARTS.search(line) and _LINE_ENDS.match(after)) and not _is_whole_scalar(line, after)
    is_margin = value.text and not value.text.strip(" ") and _DASHES.fullmatch(line)
    return bool(is_margin) and not (_SCALAR_ENDS.match(after) or after.lstrip(" ").startswith(":"))


def _is_json_key(value: Value, before: str, after: str) -> bool:
    """Only a key in quotes needs no space after its colon."""
    is_quoted = value.kind == "yaml" and value.text[0] == '"'
    return is_quoted and after[:1] == ":" and not after[1:2].isspace() and bool(_JSON_KEY_STARTS.search(before[-200:]))


def _without_needless_values(parts: list[Any]) -> list[Any]:
    """An empty value needs a token only where it is a whole scalar."""
    kept: list[Any] = []
    own = [parts[0]]
    for index in range(1, len(parts), 2):
        value, after = parts[index], parts[index + 1]
        is_needed = value.text or (
            value.kind != "yaml"
            and not _fills_brackets(value, parts[index - 1], after)
            and (after.strip(" \t") or index + 2 == len(parts))
            and (after.startswith(": ") or _is_whole_scalar("".join(own[-200:])[-200:], after))
        )
        if is_needed:
            kept += ("".join(own), value)
            own = [after]
        else:
            own.append(after)
    return [*kept, "".join(own)]


def _with_whole_lines(parts: list[Any]) -> list[Any]:
    """YAML that a loop prints line by line becomes one value, as if it had gone through `indent`."""
    if all(map(str.strip, parts[2:-1:2])):
        return parts
    kept, start = [parts[0]], 1
    while start < len(parts):
        value, end = parts[start], start
        while (
            end + 2 < len(parts)
            and _LINE_BREAKS.fullmatch(parts[end + 1])
            and all(_is_line(each) and each.line == value.line for each in (parts[end], parts[end + 2]))
            and _LINE_ENDS.match(parts[end + 3])
        ):
            end += 2
        run = parts[start : end + 1]
        if end > start and not (line := _last_line(kept[-1])).strip(" "):
            text = "".join(each if isinstance(each, str) else each.text for each in run)
            is_source = all(each.kind == "source" for each in run[::2])
            whole = _Lines(text, "source" if is_source else "text", len(line) or None, line=value.line)
            is_even = text.count("\n") == text.count("\n" + line)
            run = [whole] if is_even and _shape(whole, text, line) in ("map", "list") else run
        kept += (*run, parts[end + 1])
        start = end + 2
    return kept


def _is_line(value: Value) -> bool:
    return value.kind in ("source", "text") and value.pad is None and "\n" not in value.text


def _is_whole_scalar(before: str, after: str) -> bool:
    if not (_SCALAR_ENDS.match(after) and _SCALAR_STARTS.search(before)):
        return False
    line, below = _last_line(before), _NEXT_LINE.match(after)
    column = len(line) - len(line.lstrip(" -"))
    # The key's value may be on the lines below.
    return not below or len(below[1]) + bool(below[2]) + line.endswith("- ") <= column


def _alone(value: Value, line: str) -> str:
    if value.pad is None and _WORDS.fullmatch(value.text):
        return token(value)
    if value.kind != "source" or line:
        # `to_yaml` can write the start of its own document.
        start = "---\n" if value.kind == "yaml" and not line and _DOCUMENT_START.match(value.text) else ""
        return start + _placed(value, value.text, _shape(value, value.text, line), line)
    # Text at the margin may hold several documents, and may bring its own indentation.
    documents = []
    for text in _DOCUMENT_START.split(value.text):
        shape = _shape(value, text, line)
        first = re.search(r"^( *)[^\s#]", text, re.MULTILINE) if shape in ("map", "list") else None
        spaces = first[1] if first else ""
        flush = re.sub(f"(?m)^{spaces}", "", text)
        documents.append(spaces + _placed(Value(flush, "source", line=value.line), flush, shape, spaces))
    return "\n---\n".join(documents)


def _placed(value: Value, text: str, shape: str, line: str) -> str:
    margin = len(line) - len(line.lstrip(" "))
    before, after = SHAPES.get(shape, ("", ""))
    placed = Placed(text, value.kind, value.pad, value.inner, value.line, shape, margin, type(value) is _Lines)
    return before + token(placed) + after


def unpadded(value: Value, keep: int = 0) -> str:
    """Its text without what `indent` added, but for `keep` spaces on each line."""
    extra = (value.pad or 0) - keep
    return value.text.replace("\n" + " " * extra, "\n") if extra > 0 else value.text


def _shape(value: Value, text: str, line: str) -> str:
    """Reads only as far as the first node."""
    if value.kind == "yaml" and text[0] in "[{":
        return "scalar"
    try:
        start = (unpadded(value) if value.pad else text).encode(errors="replace")
        for event in yaml.parse(start, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                return "flow" if event.flow_style else "map" if isinstance(event, yaml.MappingStartEvent) else "list"
            if isinstance(event, yaml.NodeEvent):
                return "scalar"
    except yaml.YAMLError:
        return "scalar"
    return "nothing" if value.pad is not None or not line else "scalar"
