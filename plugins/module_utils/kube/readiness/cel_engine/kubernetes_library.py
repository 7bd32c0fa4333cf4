"""The functions for lists and quantities that Kubernetes adds to CEL.

A function reports bad input by raising ValueError, which becomes a CEL error with that text.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from cel_expr_python import cel

EMPTY_LIST = "min() or max() has an empty list"
_QUANTITY = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))(?:[eE]([-+]?\d{1,3})|([KMGTPE]i|[numkMGTPE]?))")
_FACTORS = {suffix: Fraction(1000) ** power for power, suffix in enumerate([*"num", "", *"kMGTPE"], -3)} | {
    f"{prefix}i": Fraction(1024) ** power for power, prefix in enumerate("KMGTPE", 1)
}

# The library has no custom types. A quantity is a map that holds its exact value, so that `==` compares values.
Quantity = dict[str, str]


def _parse(text: str | int) -> Fraction:
    if not (found := _QUANTITY.fullmatch(str(text))):
        raise ValueError("quantity() needs text such as 500m, 2 or 1.5Gi")
    number, exponent, suffix = found.groups()
    return Fraction(number) * (Fraction(10) ** int(exponent) if exponent else _FACTORS[suffix])


def _wrap(value: Fraction) -> Quantity:
    return {"quantity": str(value)}


def _amount(value: Quantity | int) -> Fraction:
    if isinstance(value, dict) and value.keys() == {"quantity"}:
        return Fraction(value["quantity"])
    if type(value) is not int:
        raise ValueError("a quantity is needed: make one with quantity()")
    return Fraction(value)


def _sign(value: Fraction) -> int:
    return (value > 0) - (value < 0)


def _is_integer(quantity: Quantity) -> bool:
    value = _amount(quantity)
    return value.denominator == 1 and -(2**63) <= value < 2**63


def _as_integer(quantity: Quantity) -> int:
    if not _is_integer(quantity):
        raise ValueError("the quantity is not a 64-bit integer: use asApproximateFloat()")
    return int(_amount(quantity))


def _sum(items: list[Any]) -> Any:
    if any(type(item) not in (int, float) for item in items):
        raise ValueError("sum() needs a list of numbers")
    return sum(items)


def _extreme(choose: Callable[[list[Any]], Any]) -> Callable[[list[Any]], Any]:
    def of(items: list[Any]) -> Any:
        if not items:
            raise ValueError(EMPTY_LIST)
        if not ({type(item) for item in items} <= {int, float} or all(isinstance(item, str) for item in items)):
            raise ValueError("min() and max() need a list of numbers or of strings")
        return choose(items)

    return of


def _positions(items: list[Any], wanted: Any) -> list[int]:
    # In Python, True equals 1.
    same = (item == wanted and isinstance(item, bool) == isinstance(wanted, bool) for item in items)
    return [index for index, matches in enumerate(same) if matches] or [-1]


def _function(name: str, result: cel.Type, parameter: cel.Type, impl: Callable[..., Any]) -> cel.FunctionDecl:
    return cel.FunctionDecl(name, [cel.Overload(f"k8s_{name}", result, [parameter], impl=impl)])


def _method(name: str, result: cel.Type, parameters: list[cel.Type], impl: Callable[..., Any]) -> cel.FunctionDecl:
    return cel.FunctionDecl(name, [cel.Overload(f"k8s_{name}", result, parameters, is_member=True, impl=impl)])


_ANY, _BOOL, _INT = cel.Type.DYN, cel.Type.BOOL, cel.Type.INT
_LIST, _MAP = cel.Type.List(_ANY), cel.Type.Map(cel.Type.STRING, cel.Type.STRING)

EXTENSION = cel.CelExtension(
    "kubernetes",
    [
        _method("isSorted", _BOOL, [_LIST], lambda items: items == sorted(items)),
        _method("sum", _ANY, [_LIST], _sum),
        _method("min", _ANY, [_LIST], _extreme(min)),
        _method("max", _ANY, [_LIST], _extreme(max)),
        _method("indexOf", _INT, [_LIST, _ANY], lambda items, wanted: _positions(items, wanted)[0]),
        _method("lastIndexOf", _INT, [_LIST, _ANY], lambda items, wanted: _positions(items, wanted)[-1]),
        # A custom resource can hold a quantity as a plain number.
        _function("quantity", _MAP, _ANY, lambda text: _wrap(_parse(text))),
        _function("isQuantity", _BOOL, _ANY, lambda text: bool(_QUANTITY.fullmatch(str(text)))),
        _method("isInteger", _BOOL, [_MAP], _is_integer),
        _method("asInteger", _INT, [_MAP], _as_integer),
        _method("asApproximateFloat", cel.Type.DOUBLE, [_MAP], lambda own: float(_amount(own))),
        _method("sign", _INT, [_MAP], lambda own: _sign(_amount(own))),
        _method("add", _MAP, [_MAP, _ANY], lambda own, other: _wrap(_amount(own) + _amount(other))),
        _method("sub", _MAP, [_MAP, _ANY], lambda own, other: _wrap(_amount(own) - _amount(other))),
        _method("compareTo", _INT, [_MAP, _MAP], lambda own, other: _sign(_amount(own) - _amount(other))),
        _method("isGreaterThan", _BOOL, [_MAP, _MAP], lambda own, other: _amount(own) > _amount(other)),
        _method("isLessThan", _BOOL, [_MAP, _MAP], lambda own, other: _amount(own) < _amount(other)),
    ],
)
