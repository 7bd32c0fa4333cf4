"""Escapes printed values for the outputs that read their own text again: Bundles and templates."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from ..objects import dig
from .provenance import TOKEN_START, Misprinted, Part, Text, Value, has_only_sources, has_word, joined, parts_of

_PLACEHOLDER = re.compile(r"(!++\{).+\}", re.DOTALL)
_ESCAPED_LETTER = re.compile(r"\\(x|u00|U000000)[4-7]")
_MARKS = re.compile(r"(?<!!)!++\{")
# These read the same whether they are data or a template's own text.
_HARMLESS = {
    "text": re.compile(r"(?!(?i:y|n|yes|no|on|off|null)\Z)[A-Za-z][\w./-]*|0|[1-9][0-9]{0,17}", re.ASCII),
    "yaml": re.compile(r'[\w./-]+|"[\w./-]*"', re.ASCII),
}
_HARMLESS_IN_ACTION = re.compile(r"[\w./-]*")
_LITERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false")
_QUOTED_WORD = re.compile(r'"[\w./-]*"', re.ASCII)
_FIELD = re.compile(r"\w+(\.\w+)*", re.ASCII)
_NAME_GOES_ON = re.compile(r"[\w.$]")
_KEY_ENDS = re.compile(r"\S*:(\s|\Z)")
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*+`"""
_QUOTES_CLOSED = re.compile(rf"""(?:{_STRING}|[^"'`])*+""", re.DOTALL)
# Matches a template up to the start of an action, a comment or a raw block that has not ended.
_CLOSED = {
    "go": re.compile(
        rf"""(?:\{{\{{-? ?/\*.*?\*/ ?-?\}}\}}|\{{\{{(?:{_STRING}|[^"'`])*?\}}\}}|(?!\{{\{{).)*+""", re.DOTALL
    ),
    "jinja2": re.compile(
        r"(?:\{#.*?#\}|\{%[-+]?\s*raw\b.*?endraw\s*[-+]?%\}"
        rf"""|\{{\{{(?:{_STRING}|[^"'`])*?\}}\}}|\{{%(?![-+]?\s*raw\b)(?:{_STRING}|[^"'`])*?%\}}|(?!\{{[{{%#]).)*+""",
        re.DOTALL,
    ),
}


def may_nest(tokens: str) -> bool:
    has_escaped_letter = "\\" in tokens and _ESCAPED_LETTER.search(tokens)
    return TOKEN_START in tokens and bool(has_escaped_letter or has_word(tokens, ("Bundle", "ObjectTemplate")))


def escaped(node: Any) -> Any:
    """Changes the node in place. The innermost is escaped first, because it is read last."""
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            if not isinstance(child, str):
                escaped(child)
    if isinstance(node, dict) and isinstance(spec := node.get("spec"), dict):
        if node.get("kind") in ("Bundle", "ClusterBundle") and isinstance(spec.get("resources"), list):
            escape = _for_interpolation if spec.get("interpolate") is True else _for_whole_values
            for entry in spec["resources"]:
                _escape(dig(entry, "spec"), "object", escape)
                _escape(dig(entry, "spec", "plugin"), "spec", escape)
        elif node.get("kind") in ("ObjectTemplate", "ClusterObjectTemplate"):
            engine = "jinja2" if spec.get("engine") == "jinja2" else "go"
            for holder, key in ((spec, "template"), (spec.get("forEach"), "statusTemplate")):
                _escape(holder, key, lambda text: _for_template(text, engine))
    return node


def _escape(holder: Any, key: str, escape: Callable[[str], str]) -> None:
    def walk(node: Any) -> Any:
        if isinstance(node, dict):
            return {name: walk(item) for name, item in node.items()}
        if isinstance(node, list):
            return [walk(item) for item in node]
        # The caller leaves its own text a plain string only if it has no brace.
        return escape(node) if type(node) is Text or (isinstance(node, str) and "{" in node) else node

    if isinstance(holder, dict) and key in holder:
        holder[key] = walk(holder[key])


def _is_data(text: str) -> list[bool]:
    """For each character."""
    flags: list[bool] = []
    for part in parts_of(text):
        flags += [False] * len(part) if isinstance(part, str) else [True] * len(part.text)
    return flags


def _for_whole_values(text: str) -> str:
    found = _PLACEHOLDER.fullmatch(text)
    if not found or not any(_is_data(text)[: found.end(1)]):
        return text
    return joined([Value("!{=", "text"), *parts_of(text), Value("}", "text")])


def _for_interpolation(text: str) -> str:
    """Doubles each `!` before a brace, but for those of a placeholder that the template wrote."""
    if "!{" not in text:
        return text
    is_data, doubled = _is_data(text), set()
    for marks in _MARKS.finditer(text):
        is_literal = is_data[marks.end() - 1] or is_data[marks.end() - 2]
        doubled |= {at for at in range(marks.start(), marks.end() - 1) if is_literal or is_data[at]}
    parts: list[Part] = []
    start = 0
    for part in parts_of(text):
        piece = part if isinstance(part, str) else part.text
        new = "".join(character * (1 + (at in doubled)) for at, character in enumerate(piece, start))
        parts.append(new if isinstance(part, str) else part.with_text(new))
        start += len(piece)
    return joined(parts)


def _for_template(text: str, engine: str) -> str:
    """Each value becomes a call of `data`, so the inner template prints it as the outer one would have."""
    # A value that is the whole template is meant as its manifests, and without an action there is nothing to run.
    pieces = [part for part in parts_of(text) if not isinstance(part, str) or part.strip()]
    if len(pieces) == 1 and not re.search(r"\{[{%#]", text):
        return text
    parts: list[Part] = []
    unclosed = ""
    for part, after in pairwise([*parts_of(text), ""]):
        if isinstance(part, str):
            parts.append(part)
            unclosed += part
            continue
        closed = _CLOSED[engine].match(unclosed)
        action = unclosed[closed.end() :] if closed else unclosed
        new = _in_action(part, action, engine) if action else _in_text(part, unclosed.endswith("{"), after, engine)
        parts.append(Value(new, "text", line=part.line))
        unclosed = action and action + "x"
    return joined(parts)


def _in_text(value: Value, after_brace: bool, after: Part, engine: str) -> str:
    # The inner template must know that a member chose a key, or the key could replace one of its own.
    is_key = value.kind != "source" and isinstance(after, str) and _KEY_ENDS.match(after)
    if value.text and not is_key and _HARMLESS["yaml" if value.kind == "yaml" else "text"].fullmatch(value.text):
        return value.text
    return f"{' {{-' if after_brace else '{{'} {_call(value, engine)} }}}}"


def _in_action(value: Value, action: str, engine: str) -> str:
    is_code = _QUOTES_CLOSED.fullmatch(action) and not re.match(r"\{#|\{%[-+]?\s*raw\b|\{\{-? ?/\*", action)
    if not is_code:
        if _HARMLESS_IN_ACTION.fullmatch(value.text):
            return value.text
    elif _NAME_GOES_ON.match(action[-1]) and not (value.kind == "yaml" and value.text.startswith('"')):
        # Here the value would choose a field, which only a source may do. A printed number does not say whose it is.
        if (value.kind == "source" or has_only_sources()) and _FIELD.fullmatch(value.text):
            return value.text
    elif _LITERAL.fullmatch(value.text) or (value.kind == "yaml" and _QUOTED_WORD.fullmatch(value.text)):
        return value.text
    elif value.kind == "yaml":
        return f"({_call(value, engine)} | {'from_yaml' if engine == 'jinja2' else 'fromYAML'})"
    raise Misprinted(
        "this value would be run as part of the inner template's action: pass it "
        "through toJson (in Jinja2, to_json), with no quotation marks around it. "
        "To choose a field by it, use index (in Jinja2, square brackets)",
        value.line,
    )


def _call(value: Value, engine: str) -> str:
    arguments = [value.text, value.kind] + ([] if value.pad is None else [value.pad])
    spelled = [json.dumps(argument, ensure_ascii=False) for argument in arguments]
    return f"data({', '.join(spelled)})" if engine == "jinja2" else f"data {' '.join(spelled)}"
