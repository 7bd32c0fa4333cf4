"""Go's text/template, by gotpl, with missing keys as errors and no way to Python's attributes."""

from __future__ import annotations

import difflib
import re
from functools import lru_cache
from typing import Any

import gotpl

from . import go_functions, go_values, limits
from .byte_strings import mended
from .errors import NO_RANDOM_VALUES, TEMPLATE_FIELD, RenderError

_LONGEST_QUOTE = 80
_SANDBOX = gotpl.SandboxPolicy.strict(
    allow_functions=go_functions.FUNCTIONS,
    allow_attributes=go_values.VERSION_FIELDS,
    allow_methods=go_values.VERSION_METHODS,
    max_template_chars=limits.RENDERED_CHARACTERS,
    default_budget=gotpl.ExecutionBudget(
        max_output_chars=limits.RENDERED_CHARACTERS, max_template_depth=limits.NESTED_CALLS
    ),
)
_MISSING_KEY = r"^missing key or attribute '(.*)'$"
# Replaces gotpl's messages where they use Python's terms or suggest no fix.
_REWORDED = (
    (_MISSING_KEY, r'the map has no key "\1": for a key that may be absent, use index or dig'),
    (r"^(?:attribute|method|property) '(.*)' is not allowed$", r'cannot read "\1" of a value that is not a map'),
    (r"^function 'fail' failed: ", "fail: "),
    (r"^output character budget.*", f"the rendered text is longer than {limits.RENDERED_CHARACTERS} characters"),
    (r"^template-depth budget.*", f"templates call each other more than {limits.NESTED_CALLS} deep"),
    (r"\bNoneType\b", "nil"),
    (r"\b(expected|got|type|over) str\b", r"\1 string"),
    (r"\b(expected|got|type|over) dict\b", r"\1 map"),
)


def render(template: str, context: dict[str, Any] | None, field: str = TEMPLATE_FIELD) -> str:
    """With no context, the template is only compiled."""
    try:
        compiled = _compile(template)
        return "" if context is None else mended(compiled.render(go_values.with_floats(context)))
    except gotpl.TemplateSyntaxError as error:
        cause = _with_suggestion(str(error).split(": ", 1)[1])
        raise RenderError(
            f"{field}, line {error.line}, column {error.column}: {cause}", field, error.line or 0
        ) from None
    except gotpl.TemplateExecutionError as error:
        if isinstance(error.__cause__, MemoryError | RecursionError):
            raise error.__cause__ from None
        message = f"{field}{_place(error, template)}: {_reworded(error.message)}"
        missing = re.match(_MISSING_KEY, error.message)
        raise RenderError(message, field, error.line or 0, missing[1] if missing else "") from None
    except (ArithmeticError, ValueError) as error:
        # gotpl lets these through for some malformed literals.
        raise RenderError(f"{field}: {error}", field) from None


@lru_cache(maxsize=128)
def _compile(template: str) -> gotpl.Template:
    return gotpl.Template(template, functions=_prepared().functions, missing_key="error", sandbox=_SANDBOX)


@lru_cache(maxsize=1)
def _prepared() -> gotpl.Template:
    """Caches the functions' signatures. Inspecting them takes longer than compiling a template."""
    return gotpl.Template("", functions=go_functions.FUNCTIONS, sandbox=_SANDBOX)


def _place(error: gotpl.TemplateExecutionError, template: str) -> str:
    if error.position is None:
        return ""
    rest = template.encode()[error.position :].decode(errors="replace")
    action, closed, _ = rest.removeprefix("{{").partition("}}")
    quote = f", at <{' '.join(action.split()).strip('- ')[:_LONGEST_QUOTE]}>" if closed and "{{" not in action else ""
    return f", line {error.line}, column {error.column}{quote}"


def _with_suggestion(message: str) -> str:
    unknown = re.fullmatch(r"function '(\w+)' not defined", message)
    if unknown and re.match(r"rand|uuid|gen[A-Z]", unknown[1]):
        return f"{message}: {NO_RANDOM_VALUES}"
    names = {name.lower(): name for name in go_functions.FUNCTIONS}
    close = difflib.get_close_matches(unknown[1].lower(), names, 1, 0.8) if unknown else []
    return f"{message}: did you mean {names[close[0]]}?" if close else message


def _reworded(message: str) -> str:
    for pattern, wording in _REWORDED:
        message = re.sub(pattern, wording, message)
    return message
