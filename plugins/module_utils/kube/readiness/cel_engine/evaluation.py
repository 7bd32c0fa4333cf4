"""Evaluates an expression with cel-expr-python, and tells a field that is not there yet from a faulty expression."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from cel_expr_python import cel

from . import kubernetes_library

_EXTENSIONS = "bindings encoders lists math optional regex sets strings two-var-comprehensions"
_ENVIRONMENT = cel.NewEnv(
    config=cel.NewEnvConfigFromYaml("extensions:\n" + "".join(f"- name: {name}\n" for name in _EXTENSIONS.split())),
    variables={"self": cel.Type.DYN},
    extensions=[kubernetes_library.EXTENSION],
)
# Fixed in the library.
MAX_DEPTH, MAX_ITERATIONS = 32, 10_000

_FINDING = re.compile(r"ERROR: <input>:(-?\d+):(-?\d+): (.*?)(?: \(in container ''\))?(?: \[[A-Z_]+\])?$", re.MULTILINE)
_UNDECLARED = re.compile(r"undeclared reference to '(\w+)")
_MIXED_COMPARISON = re.compile(r"for '_[<>=!]=?_' applied to '\(((int|uint|double|null_type)(, )?){2}\)'")
_STATUS_CODE = re.compile(r"^[A-Z_]+: | \[[A-Z_]+\]$")
_MISSING_FIELD = re.compile(r"Key not found in map : \"?(.*?)\"?$")
_MISSING_ITEM = re.compile(r"index=(\d+) size=(\d+)")
_NO_OVERLOAD = "No matching overloads found : "
_WRONG_TYPES = {
    "Applying SELECT to non-message type": "it reads a field of a value that is not a map",
    f"{_NO_OVERLOAD}<iter_range>": "it loops over a value that is not a list or a map",
    f"{_NO_OVERLOAD}<ternary_condition>": "one of its conditions is not true or false",
}


class Invalid(Exception):
    """The expression is at fault."""


class NotYet(Exception):
    """A change to the object can give the expression a value."""


class _TooManyIterations(Invalid):
    pass


def evaluate(expression: str, obj: dict[str, Any]) -> bool:
    program = compiled(expression)
    try:
        return _run(program, obj)
    except _TooManyIterations:
        raise
    except Invalid as error:
        failure = error
    # Controllers write null or "" for what they do not know yet. If that is the cause, the error goes with them.
    try:
        _run(program, _without_blanks(obj))
    except Invalid:
        raise failure from None
    except NotYet as reason:
        raise NotYet(str(reason).replace("does not exist", "is absent, null or empty")) from None
    raise NotYet("a field that it reads is null or empty")


@lru_cache(maxsize=256)
def compiled(expression: str) -> cel.Expression:
    """Raises Invalid for a fault that shows without an object."""
    try:
        program = _ENVIRONMENT.compile(expression)
    except RuntimeError as error:
        if "recursion limit exceeded" in str(error):
            raise Invalid(f"it is nested more than {MAX_DEPTH} deep: simplify it") from None
        findings = _FINDING.findall(str(error))
        # Kubernetes compares numbers of different types. So does this library, although its type checker objects.
        faults = [finding for finding in findings if not _MIXED_COMPARISON.search(finding[2])]
        if faults or not findings:
            raise Invalid(_explain_finding(*faults[0]) if faults else _STATUS_CODE.sub("", str(error))) from None
        return _ENVIRONMENT.compile(expression, disable_check=True)
    if (result_type := program.return_type()) not in (cel.Type.BOOL, cel.Type.DYN):
        raise _not_boolean(result_type)
    return program


def _explain_finding(line: str, column: str, text: str) -> str:
    if unknown := _UNDECLARED.match(text):
        return (
            f"{unknown[1]} is not a known name or function, at line {line}, column {column}: "
            "the object is self, as in self.status.phase"
        )
    return f"it is not valid CEL at line {line}, column {column}: {text.removeprefix('Syntax error: ')}"


def _not_boolean(found: cel.Type) -> Invalid:
    return Invalid(f"it must give true or false, and gives a value of type {found.name().partition('<')[0].lower()}")


def _run(program: cel.Expression, obj: dict[str, Any]) -> bool:
    try:
        result = program.eval(data={"self": obj})
    except RuntimeError as error:
        raise _explain_failure(str(error)) from None
    if result.type() == cel.Type.ERROR:
        raise _explain_failure(str(result.value()))
    if result.type() != cel.Type.BOOL:
        raise _not_boolean(result.type())
    return bool(result.value())


def _explain_failure(complaint: str) -> Invalid | NotYet:
    text = _STATUS_CODE.sub("", complaint)
    if missing := _MISSING_FIELD.match(text):
        return NotYet(f"the field {missing[1][:100]} does not exist")
    if missing := _MISSING_ITEM.search(text):
        return NotYet(f"a list has {missing[2]} items, so item {missing[1]} does not exist")
    if text in ("divide by zero", "modulus by zero"):
        return NotYet("it divides by zero")
    if text == kubernetes_library.EMPTY_LIST:
        return NotYet(text)
    if text == "optional.none() dereference":
        return NotYet("an optional value does not exist")
    if text == "Iteration budget exceeded":
        return _TooManyIterations(f"its loops take more than {MAX_ITERATIONS:,} iterations: simplify it")
    if text.startswith(_NO_OVERLOAD) and text not in _WRONG_TYPES:
        call = re.sub(r"^_(\W+)_\((\w+), (\w+)\)$", r"\2 \1 \3", text.removeprefix(_NO_OVERLOAD))
        text = f"the types do not fit in {call.strip('_@')}"
    return Invalid(f"it cannot be evaluated: {_WRONG_TYPES.get(text, text[:200])}")


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_blanks(item) for key, item in value.items() if item not in (None, "")}
    return [_without_blanks(item) for item in value] if isinstance(value, list) else value
