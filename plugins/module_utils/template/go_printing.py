"""`printf`, and what an action writes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from gotpl._compat.gofmt.types import GoFormatSpec
from gotpl.runtime.gofmt import sprintf
from gotpl.runtime.sync_vm import format_value
from gotpl.runtime.values import UNTYPED_NIL

from ..kube.formats import provenance
from . import derivation, go_values
from .go_values import Whole

_EXACT_FLOATS = 2**53
_WIDTH = re.compile(r"%[^a-zA-Z%]*\*")


def printed(line: Any, value: Any = None) -> str:
    """The last command of every action that prints."""
    if not isinstance(value, str):
        text = format_value(go_values.whole(value) if type(value) is float else value)
        if isinstance(value, int | float):
            value = provenance.single(text, "yaml")
        elif isinstance(value, list) and len(value) == 1 and isinstance(value[0], str):
            # `[a]` is a list to YAML too, and its one item is known to be text.
            item = value[0] if type(value[0]) is provenance.Text else provenance.single(value[0], "text")
            value = provenance.joined(["[", *item.parts, "]"])
        else:
            value = derivation.inherited(text, [value]) if value == [] else text
    return provenance.written(value, line)


def printf(layout: str, *values: Any) -> str:
    """Go writes its complaints, such as `%!d(string=a)`, into the result. Here they are errors."""
    is_own = derivation.is_own(layout)
    has_width = "*" in layout and _WIDTH.search(layout)  # A width must be a plain integer.
    text = sprintf(layout, *[each if has_width and _is_integer(each) else _Argument(each, is_own) for each in values])
    if "%!" in text:
        # The values may hold those characters themselves.
        blanks = [each if has_width and _is_integer(each) else _Blank() for each in values]
        if "%!" in sprintf(layout.replace("%%", ""), *blanks):
            raise ValueError("the format does not fit the values: give each value one verb, and write % itself as %%")
    return provenance.captured(text) if is_own else derivation.inherited(text, [layout, *values])


def _is_integer(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


class _Blank:
    def __go_format__(self, spec: GoFormatSpec) -> str:
        return ""


@dataclass(slots=True)
class _Argument:
    value: Any
    as_token: bool

    def __go_format__(self, spec: GoFormatSpec) -> str:
        width = "" if spec.width is None else spec.width
        directive = f"%{spec.flags}{width}{'' if spec.precision is None else f'.{spec.precision}'}{spec.verb}"
        text = self.value if directive in ("%s", "%v") and isinstance(self.value, str) else None
        if text is None:
            text = _formatted(directive, self.value)
            if spec.verb == "q" and isinstance(self.value, str):
                text = derivation.encoded(text, lambda value: sprintf(directive, value), [self.value])
            else:
                text = derivation.inherited(text, [self.value])
        return provenance.written(text) if self.as_token else text


def _formatted(directive: str, value: Any) -> str:
    """Go applies a verb to each member of a list or a map."""
    verb = directive[-1]
    if verb == "T":
        return go_values.type_of(value)
    if isinstance(value, list) and "#" not in directive:
        return f"[{' '.join(_member(directive, item) for item in value)}]"
    if isinstance(value, dict) and "#" not in directive:
        pairs = (f"{_member(directive, key)}:{_member(directive, value[key])}" for key in sorted(value))
        return f"map[{' '.join(pairs)}]"
    if type(value) is Whole and directive == "%.0f" and abs(value) > _EXACT_FLOATS:
        return str(value)
    if verb == "s" and isinstance(value, int | float):
        return sprintf(directive, format_value(value))
    text = sprintf(directive, float(value) if type(value) is Whole and verb not in "vdboxXc" else value)
    if text.lstrip().startswith("%!") and not (isinstance(value, str) and verb in "sv"):
        given = "nil" if value is None or value is UNTYPED_NIL else f"a value of type {go_values.type_of(value)}"
        raise ValueError(f"%{verb} cannot print {given}: use %v, or first pass it through int, float64 or default")
    return text


def _member(directive: str, value: Any) -> str:
    return "<nil>" if value is None else _formatted(directive, value)
