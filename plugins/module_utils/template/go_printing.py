"""`printf`, and what an action writes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from gotpl._compat.gofmt.types import GoFormatSpec
from gotpl.runtime.gofmt import sprintf
from gotpl.runtime.sync_vm import format_value

from ..kube.formats import provenance
from . import derivation, go_values
from .go_values import Whole

_EXACT_FLOATS = 2**53


def printed(line: Any, value: Any = None) -> str:
    """The last command of every action that prints."""
    if not isinstance(value, str):
        text = format_value(go_values.whole(value) if type(value) is float else value)
        if isinstance(value, int | float):
            value = provenance.single(text, "yaml")
        elif isinstance(value, list) and len(value) == 1 and isinstance(value[0], str):
            value = provenance.joined(["[", *provenance.parts_of(value[0]), "]"])  # `[a]` is a list to YAML too.
        else:
            value = derivation.inherited(text, [value]) if value == [] else text
    return provenance.printed(value, line)


def printf(layout: str, *values: Any) -> str:
    if "*" in layout:  # A width must be a plain integer.
        return derivation.inherited(sprintf(layout, *values), [layout, *values])  # type: ignore[no-any-return]
    is_own = derivation.is_own(layout)
    text = sprintf(layout, *[_Argument(value, is_own) for value in values])
    if "%!(EXTRA" in text:
        return sprintf(layout, *values)
    return provenance.captured(text) if is_own else derivation.inherited(text, [layout, *values])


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
    return sprintf(directive, float(value) if type(value) is Whole and verb not in "vdboxXc" else value)


def _member(directive: str, value: Any) -> str:
    return "<nil>" if value is None else _formatted(directive, value)
