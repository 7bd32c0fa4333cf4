"""Keeps expressions working that release 0.1.0 accepted although they are not standard CEL.

That release used cel-python, which takes `duration('1d')`, `self.ratio * 2`, `list.contains(x)` and much else. So an
expression that the standard evaluator refuses is given to that library. It is slow to import, and seldom needed.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Any

from ...kube.limited import child


def may_accept(expression: str, unknown_names: list[str]) -> bool:
    """Whether it can give a value for some object. The standard type checker did not know those names."""
    # The macro `reduce` declares two variables.
    declared = re.search(r"\.reduce\s*\(\s*(\w+)\s*,\s*(\w+)", expression)
    known = {*_library().evaluation.base_functions, *(("reduce", *declared.groups()) if declared else ())}
    return set(unknown_names) <= known and _program(expression) is not None


def evaluate(expression: str, obj: dict[str, Any]) -> bool | None:
    """None if it gives neither true nor false."""
    celpy, program = _library(), _program(expression)
    try:
        result = program and program.evaluate({"self": celpy.json_to_cel(obj)})
    except MemoryError:
        raise
    except Exception:
        return None
    return bool(result) if isinstance(result, bool | celpy.celtypes.BoolType) else None


@lru_cache(maxsize=256)
def _program(expression: str) -> Any:
    celpy = _library()
    environment = celpy.Environment()
    try:
        return environment.program(environment.compile(expression))
    except celpy.CELParseError:
        return None


@cache
def _library() -> Any:
    # Loading it and building its parser take about a second, which is not the expression's cost.
    with child.uncounted():
        import celpy

        celpy.Environment()
    return celpy
