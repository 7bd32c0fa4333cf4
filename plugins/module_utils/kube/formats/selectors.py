"""Label selectors in the form that manifests use: matchLabels and matchExpressions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..objects import Obj

_NAME = r"[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_KEY = re.compile(rf"(?:[a-z0-9](?:[-a-z0-9.]{{0,251}}[a-z0-9])?/)?{_NAME}")
_VALUE = re.compile(rf"(?:{_NAME})?")
_FORMS = {
    "In": "{key} in ({values})",
    "NotIn": "{key} notin ({values})",
    "Exists": "{key}",
    "DoesNotExist": "!{key}",
}
_TERM = re.compile(
    r"(?P<absent>!?)\s*(?P<key>[^\s!=(),]+)"
    r"(?:\s*(?P<sign>==|=|!=)\s*(?P<value>\S*)|\s+(?P<word>in|notin)\s*\((?P<values>[^()]*)\))?"
)
_OPERATORS = {"=": "In", "==": "In", "in": "In", "!=": "NotIn", "notin": "NotIn", "": "Exists", "!": "DoesNotExist"}


class _Requirement(NamedTuple):
    key: str
    operator: str
    values: tuple[str, ...]

    def holds(self, labels: Mapping[str, str]) -> bool:
        found = labels.get(self.key) in self.values if self.values else self.key in labels
        return found == (self.operator in ("In", "Exists"))


class Selector:
    """Raises ValueError for a selector that the API server would refuse. An empty one matches everything."""

    def __init__(self, fields: Obj | None) -> None:
        fields = fields or {}
        _check_shape(fields)
        self._requirements = [
            _Requirement(key, "In", (value,)) for key, value in sorted((fields.get("matchLabels") or {}).items())
        ] + [
            _Requirement(term.get("key"), term.get("operator"), tuple(term.get("values") or ()))
            for term in fields.get("matchExpressions") or []
        ]
        for requirement in self._requirements:
            _check(requirement)

    def matches(self, labels: Mapping[str, str] | None) -> bool:
        return all(requirement.holds(labels or {}) for requirement in self._requirements)

    def __str__(self) -> str:
        return ",".join(
            _FORMS[operator].format(key=key, values=",".join(values)) for key, operator, values in self._requirements
        )


def parse_selector(text: str) -> Obj:
    """The manifest form of a selector as kubectl's -l takes it. Raises ValueError."""
    expressions: list[Obj] = []
    for term in re.split(r",(?![^(]*\))", text) if text.strip() else []:
        found = _TERM.fullmatch(term.strip())
        if not found or (found["absent"] and (found["sign"] or found["word"])):
            raise ValueError(f"{term.strip()!r} is not a selector such as a=b, a!=b, a in (b,c), a or !a")
        operator = _OPERATORS[found["sign"] or found["word"] or found["absent"]]
        values = [found["value"]] if found["sign"] else [each.strip() for each in (found["values"] or "").split(",")]
        expressions.append(
            {"key": found["key"], "operator": operator} | ({"values": values} if "In" in operator else {})
        )
    fields = {"matchExpressions": expressions}
    Selector(fields)
    return fields


def _check_shape(fields: object) -> None:
    if not isinstance(fields, dict):
        raise ValueError("a selector is a map of matchLabels and matchExpressions")
    if unknown := set(fields) - {"matchLabels", "matchExpressions"}:
        raise ValueError(f"a selector has matchLabels and matchExpressions, not {min(unknown)}")
    if not isinstance(fields.get("matchLabels") or {}, dict):
        raise ValueError("matchLabels must be a map")
    terms = fields.get("matchExpressions") or []
    if not isinstance(terms, list) or not all(isinstance(term, dict) for term in terms):
        raise ValueError("matchExpressions must be a list of maps")
    if not all(isinstance(term.get("values") or [], list) for term in terms):
        raise ValueError("an expression's values must be a list")


def _check(requirement: _Requirement) -> None:
    key, operator, values = requirement
    if not isinstance(key, str) or not _KEY.fullmatch(key):
        raise ValueError(f"{key!r} is not a valid label key")
    if operator not in _FORMS:
        raise ValueError(f"the operator for {key} must be one of {', '.join(_FORMS)}")
    if bool(values) != (operator in ("In", "NotIn")):
        raise ValueError(f"the operator {operator} for {key} {'takes no' if values else 'needs'} values")
    for value in values:
        if not isinstance(value, str) or not _VALUE.fullmatch(value):
            raise ValueError(f"{value!r} is not a valid value for the label {key}")
