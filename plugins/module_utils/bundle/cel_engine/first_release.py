"""Keeps expressions working that release 0.1.0 accepted although they are not standard CEL.

That release used cel-python, which takes `duration('1d')`, `self.ratio * 2`, `list.contains(x)` and much else. So an
expression that the standard evaluator refuses is given to that library. It is slow to import, and seldom needed.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any


def may_accept(expression: str, unknown_names: list[str]) -> bool:
    """Whether it can give a value for some object. The standard type checker did not know those names."""
    from celpy.evaluation import base_functions

    # The macro `reduce` declares two variables.
    declared = re.search(r"\.reduce\s*\(\s*(\w+)\s*,\s*(\w+)", expression)
    known = {*base_functions, *(("reduce", *declared.groups()) if declared else ())}
    return set(unknown_names) <= known and _program(expression) is not None


def evaluate(expression: str, obj: dict[str, Any]) -> bool | None:
    """None if it gives neither true nor false."""
    from celpy.adapter import json_to_cel
    from celpy.celtypes import BoolType

    program = _program(expression)
    try:
        result = program and program.evaluate({"self": json_to_cel(obj)})
    except MemoryError:
        raise
    except Exception:
        return None
    return bool(result) if isinstance(result, bool | BoolType) else None


@lru_cache(maxsize=256)
def _program(expression: str) -> Any:
    import celpy
    from celpy.celparser import CELParseError

    environment = celpy.Environment()
    try:
        return environment.program(environment.compile(expression))
    except CELParseError:
        return None
