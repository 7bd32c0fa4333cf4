"""Puts the values of references in place of `!{name}`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from ..kube.errors import Terminal
from ..kube.formats import nesting
from ..kube.formats.provenance import Misprinted, Part, Value, as_source, joined, own
from ..kube.task import plain

# The API server takes no larger request, and a few placeholders could otherwise fill the memory.
MAX_INSERTED = 3 * 1024 * 1024

_SMITH = re.compile(r"!++\{(.+)\}", re.DOTALL)
# Without `interpolate` there is no other way to write text that looks like a placeholder. No name starts with `=`.
_LITERAL = re.compile(r"!\{=(.*)\}", re.DOTALL)
_WHOLE = re.compile(r"!\{([^{}]+)\}")
_MARKS = re.compile(r"(?<!!)(!++)\{")


def substitute(value: Any, values: Mapping[str, Any], *, interpolate: bool = False, field: str = "spec") -> Any:
    """A copy of `value`, named `field` in errors, with placeholders replaced. Keys are skipped.

    Inserted text is never read again: not here, and not by a Bundle or a template inside `value`.
    """
    # A CRD has many thousands of values, and seldom a placeholder.
    if "!{" not in (text := json.dumps(value)):
        return json.loads(text)
    try:
        return plain(nesting.escaped(_Substitution(values, interpolate).walk(value, field)))
    except Misprinted:
        cure = "print it outside the action, or let the template read it from a source"
        raise _invalid(field, f"a reference's text would be run as part of a template's action: {cure}") from None


def as_literal(value: Any) -> Any:
    """What `substitute` turns into this very value, without `interpolate`."""
    if isinstance(value, dict):
        return {key: as_literal(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_literal(item) for item in value]
    return f"!{{={value}}}" if isinstance(value, str) and _SMITH.fullmatch(value) else value


class _Substitution:
    def __init__(self, values: Mapping[str, Any], interpolate: bool) -> None:
        self._values = values
        self._interpolate = interpolate
        self._inserted = 0

    def walk(self, value: Any, field: str) -> Any:
        if isinstance(value, dict):
            return {key: self.walk(item, f"{field}.{key}") for key, item in value.items()}
        if isinstance(value, list):
            return [self.walk(item, f"{field}[{index}]") for index, item in enumerate(value)]
        if not isinstance(value, str) or "{" not in value:
            return value
        if not self._interpolate and (literal := _LITERAL.fullmatch(value)):
            return own(literal[1])
        if whole := (_WHOLE if self._interpolate else _SMITH).fullmatch(value):
            return as_source(self._look_up(whole[1], field))
        return self._within(value, field) if self._interpolate else own(value)

    def _within(self, text: str, field: str) -> str:
        """Before a brace, each `!!` is one literal `!`, and a `!` left over starts a placeholder."""
        pieces: list[Part] = []
        position = 0
        while marks := _MARKS.search(text, position):
            literal, opens = divmod(len(marks[1]), 2)
            pieces.append(text[position : marks.start()] + "!" * literal + ("" if opens else "{"))
            position = marks.end()
            if opens:
                end = text.find("}", position)
                if end < 0:
                    raise _invalid(field, "a !{ is never closed: add the }, or write !!{ for the text itself")
                found = self._look_up(text[position:end], field)
                pieces.append(Value(_as_text(found), "source" if isinstance(found, str) else "yaml"))
                position = end + 1
        return joined([*pieces, text[position:]])

    def _look_up(self, name: str, field: str) -> Any:
        if name not in self._values:
            cure = "declare it under references"
            if self._interpolate:
                cure += ", or write !!{ for the text itself"
            elif "!{" in name:
                cure = "set spec.interpolate to use several placeholders in one string"
            raise _invalid(field, f"the entry has no reference named {json.dumps(name[:253])}: {cure}")
        self._inserted += len(_as_text(self._values[name]))
        if self._inserted > MAX_INSERTED:
            raise _invalid(field, f"references insert more than {MAX_INSERTED // 2**20} MiB, which no object can hold")
        return self._values[name]


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def _invalid(field: str, message: str) -> Terminal:
    return Terminal("InvalidReference", f"{field}: {message}", field=field)
