"""Reads the values of an entry's references from its dependencies."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..kube.errors import Missing, Terminal, Waiting
from ..kube.formats import jsonpath
from ..kube.objects import Obj
from . import catalog
from .checksums import Read, content_of
from .entries import Reference, Target
from .names import BINDING
from .shapes import kind_of


def examples(references: list[Reference]) -> dict[str, Any] | None:
    """The `example` of each named reference, or None if one of them has no example."""
    found = {reference.name: reference.example for reference in references if reference.name}
    return None if any(example is None for example in found.values()) else found


def resolve(references: list[Reference], dependencies: Mapping[str, Obj], read: Read) -> dict[str, Any]:
    """Raises Waiting if a reference with `wait` has no value yet. An error in another reference comes first."""
    values, waiting = {}, []
    for reference in references:
        if reference.name:
            try:
                values[reference.name] = _value(reference, dependencies[reference.resource], read)
            except Waiting as wait:
                waiting.append(wait)
    if waiting:
        raise waiting[0]
    return values


def _value(reference: Reference, dependency: Obj, read: Read) -> Any:
    if not reference.path:
        raise _invalid(reference, "it has a name, so it needs a path, such as metadata.name")
    source = _modified(reference, dependency, read)
    expression = f"$.{reference.path}"
    try:
        matches = jsonpath.find(expression, source, allow_missing=reference.wait)
    except jsonpath.OutOfRange as error:
        if not reference.wait:
            raise _missing(reference, source, f" ({error})") from None
        matches = []
    except jsonpath.FieldNotFound as error:
        raise _missing(reference, source, f" ({error})") from None
    except jsonpath.JsonPathError as error:
        raise _invalid(reference, f"cannot follow the path {reference.path}: {error}") from None
    if matches and matches[0] is not None:
        return _decoded(matches[0], reference)
    if reference.wait:
        raise Waiting("FieldMissing", f'Not ready: ["{reference.resource}"]: it has no {reference.path} yet')
    raise _missing(reference, source, "")


def _modified(reference: Reference, dependency: Obj, read: Read) -> Obj:
    if not reference.modifier:
        return dependency
    if reference.modifier != "bindsecret":
        raise _invalid(reference, f'the modifier "{reference.modifier}" is unknown: the only one is bindsecret')
    if kind_of(dependency) != BINDING:
        raise _invalid(reference, f"bindsecret needs a ServiceBinding, and this is {Target.of(dependency)}")
    secret = catalog.secret_of(dependency, read)
    content = content_of(secret)
    return secret | {"data": content, "Data": content}


def _decoded(value: Any, reference: Reference) -> Any:
    if isinstance(value, dict):
        return {key: _decoded(item, reference) for key, item in value.items()}
    try:
        return value.decode() if isinstance(value, bytes) else value
    except UnicodeDecodeError:
        raise _invalid(reference, f"{reference.path} is not UTF-8 text") from None


def _missing(reference: Reference, source: Obj, detail: str) -> Terminal:
    cure = "correct the path, or set wait: true if the field comes later"
    target = Target.of(source)
    missing = Missing(target.kind, target.name, reference.path)
    return _invalid(reference, f"{target} has no {reference.path}{detail}: {cure}", missing)


def _invalid(reference: Reference, message: str, missing: Missing | None = None) -> Terminal:
    message = f'reference "{reference.name}" to "{reference.resource}": {message}'
    return Terminal("InvalidReference", message, missing=missing)
