"""Checks free-form data against a table of shapes, as leniently as Halyard read it.

A shape is `str`, `bool`, `int`, ANY, `[shape]` for a list, a dict of a map's known fields, or a class of this file.
"""

from __future__ import annotations

import difflib
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from ...kube.objects import Obj
from .findings import Findings

ANY = object()
# From an unknown key and the map that holds it, to the end of the warning about it.
Cure = Callable[[str, Obj], str]
_NOUNS = {str: "text", bool: "true or false", int: "a whole number"}


@dataclass(frozen=True)
class Open:
    """A map that may have other fields than these."""

    fields: Obj


@dataclass(frozen=True)
class MapOf:
    value: Any
    # The keys that mean something, if not all do.
    keys: Collection[str] | None = None


@dataclass(frozen=True)
class Choice:
    """One of these words, in any letter case."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Either:
    """The first shape for a map, and the second for anything else."""

    as_map: Any
    otherwise: Any


def fields(names: str) -> Obj:
    """Known fields whose values are Spinnaker's to judge."""
    return dict.fromkeys(names.split(), ANY)


def conform(value: Any, shape: Any, path: str, findings: Findings, cure: Cure | None = None) -> Any:
    """A copy that has the shape. Nulls are left out, and so is what is reported as a fault."""
    if value is None:
        return None
    if isinstance(shape, Either):
        shape = shape.as_map if isinstance(value, dict) else shape.otherwise
    if shape is ANY:
        if not isinstance(value, dict | list):
            return value
        shape = MapOf(ANY) if isinstance(value, dict) else [ANY]
    if isinstance(shape, list) and isinstance(value, list):
        items = (conform(item, shape[0], f"{path}[{index}]", findings, cure) for index, item in enumerate(value))
        return [item for item in items if item is not None]
    if isinstance(shape, dict | Open | MapOf) and isinstance(value, dict):
        return _conform_map(value, shape, path, findings, cure)
    if isinstance(shape, list | dict | Open | MapOf):
        findings.reject(path, "must be a list" if isinstance(shape, list) else "must be a map")
        return None
    scalar = _scalar(value, shape)
    if scalar is None and value != "":
        noun = f"one of {', '.join(shape.words)}" if isinstance(shape, Choice) else _NOUNS[shape]
        findings.reject(path, f"must be {noun}")
    return scalar


def _conform_map(value: Obj, shape: Obj | Open | MapOf, path: str, findings: Findings, cure: Cure | None) -> Obj:
    result = {}
    for key, item in value.items():
        known: Collection[str] | None
        if isinstance(shape, MapOf):
            inner, known = shape.value, shape.keys
        elif isinstance(shape, Open):
            inner, known = shape.fields.get(key, ANY), None
        else:
            inner, known = shape.get(key, ANY), shape
        if known is not None and key not in known and item not in (None, {}, []):
            findings.warn(
                f"{path}.{key}", f"is not known{suggestion(key, known) or (cure(key, value) if cure else '')}"
            )
        if (conformed := conform(item, inner, f"{path}.{key}", findings, cure)) is not None:
            result[key] = conformed
    return result


def places_of(key: str, value: Any, shape: Any, path: str = "") -> list[str]:
    """The paths of the maps that have a field of this name, with a declared shape that fits the value."""
    if isinstance(shape, list):
        return places_of(key, value, shape[0], f"{path}[]")
    known = shape.fields if isinstance(shape, Open) else shape if isinstance(shape, dict) else {}
    own = known.get(key, ANY)
    fits = own is not ANY and isinstance(own, dict | Open | MapOf) == isinstance(value, dict)
    below = (places_of(key, value, inner, f"{path}.{name}".lstrip(".")) for name, inner in known.items())
    return [path] * fits + [place for places in below for place in places]


def suggestion(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1, cutoff=0.75)
    return f": did you mean {close[0]}?" if close else ""


def _scalar(value: Any, shape: Any) -> Any:
    if isinstance(value, dict | list):
        return None
    text = value if isinstance(value, str) else json.dumps(value)
    if isinstance(shape, Choice):
        return next((word for word in shape.words if word.lower() == text.lower()), None)
    if shape is bool:
        return {"true": True, "false": False}.get(text.lower())
    if shape is int:
        return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None
    return text
