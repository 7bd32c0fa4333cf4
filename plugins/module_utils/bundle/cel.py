"""CEL tests of an object, which the expression calls `self`. Slow to import: do so only when one is used."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import celpy
from celpy.adapter import json_to_cel
from celpy.celparser import CELParseError
from celpy.evaluation import CELEvalError, Evaluator

from ..kube.errors import Terminal
from ..kube.objects import Obj

MAX_LENGTH = 2048
# A step is a node of the syntax tree, or a hundred items or characters of a value that is built.
MAX_STEPS = 100_000


class Undecided(Exception):
    """The object does not have what the expression reads, at least not yet."""


class _TooCostly(BaseException):
    """Not an Exception, which the library would take for a value and carry on."""


class _Metered(Evaluator):
    def __init__(self, ast: Any, activation: Any, spent: list[int]) -> None:
        super().__init__(ast, activation)
        self._spent = spent

    def sub_evaluator(self, ast: Any) -> Evaluator:
        return _Metered(ast, self.activation, self._spent)

    def visit_children(self, tree: Any) -> list[Any]:
        self._spend(1)
        values = super().visit_children(tree)
        if tree.data in ("addition", "exprlist", "mapinits", "relation") and (
            len(values) > 1 or tree.data == "exprlist"
        ):
            self._spend(sum(_sizes(values)) // 100)
        return values

    def _spend(self, steps: int) -> None:
        self._spent[0] += steps
        if self._spent[0] > MAX_STEPS:
            raise _TooCostly


def _sizes(value: Any) -> Iterator[int]:
    yield len(value) if isinstance(value, str | bytes) else 100
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _sizes(item)


@lru_cache(maxsize=256)
def compiled(field: str, expression: str) -> Any:
    if len(expression) > MAX_LENGTH:
        raise _invalid(field, f"it is longer than {MAX_LENGTH} characters")
    environment = celpy.Environment()
    try:
        return environment.program(environment.compile(expression))
    except CELParseError as error:
        where = f" at line {error.line}, column {error.column}" if error.line else ""
        raise _invalid(field, f"it is not valid CEL{where}") from None


def holds(field: str, expression: str, obj: Obj) -> bool:
    program = compiled(field, expression)
    subject = obj | {"metadata": {key: value for key, value in obj["metadata"].items() if key != "managedFields"}}
    try:
        result = _Metered(program.ast, program.new_activation(), [0]).evaluate({"self": json_to_cel(subject)})
    except (_TooCostly, RecursionError):
        raise _invalid(field, f"it takes more than {MAX_STEPS} steps, or is nested too deeply: simplify it") from None
    except CELEvalError as error:
        raise _explained(field, str(error.args[0])) from None
    except Exception as error:
        raise _invalid(field, f"it cannot be evaluated ({type(error).__name__})") from None
    if not isinstance(result, bool | celpy.celtypes.BoolType):
        raise _invalid(field, "it must give true or false")
    return bool(result)


def _explained(field: str, complaint: str) -> Exception:
    """The library's own text can quote the whole object, so only its known parts are passed on."""
    if unknown := re.match(r"undeclared reference to '(\w+)'", complaint):
        return _invalid(field, f"{unknown[1]} is not defined: the object is self, as in self.status.phase")
    if missing := re.match(r"no such member in mapping: '(\w+)'", complaint):
        return Undecided(f"the field {missing[1]} does not exist")
    return Undecided("a field that it reads does not exist, or has another type")


def _invalid(field: str, message: str) -> Terminal:
    return Terminal("InvalidExpression", f"{field}: {message}")
