"""JSON Schema checks. The library is slow to import and few Bundles need it, so it is imported late."""

from __future__ import annotations

from typing import Any

from ..kube.errors import Terminal
from ..kube.objects import Obj

_MOST_NAMED = 5
TEXT = {"type": "string"}
TEXT_MAP = {"type": "object", "additionalProperties": TEXT}
# What both built-in plugins take for the Secret that they make.
OF_SECRET: Obj = {"type": TEXT, "labels": TEXT_MAP, "annotations": TEXT_MAP}


def closed_map(required: str, **properties: Obj) -> Obj:
    return {"type": "object", "required": [required], "additionalProperties": False, "properties": properties}


def fault_in(schema: Any) -> str | None:
    import jsonschema

    if not isinstance(schema, dict):
        return "it must be a map"
    try:
        _validator_for(schema).check_schema(schema)
    except jsonschema.SchemaError as error:
        return f"{error.json_path}: {error.message}"
    return None


def validate(value: Any, schema: Obj, field: str, owner: str) -> None:
    import referencing.exceptions

    if fault := fault_in(schema):
        raise Terminal("InvalidSchema", f"the schema of {owner} is invalid: {fault}")
    # With an empty registry, a $ref to a URL is never fetched.
    validator = _validator_for(schema)(schema, registry=referencing.Registry())
    try:
        faults = sorted((field + error.json_path[1:], error.message) for error in validator.iter_errors(value))
    except referencing.exceptions.Unresolvable as error:
        raise Terminal("InvalidSchema", f"the schema of {owner} refers to {error.ref}, which is not in it") from None
    if parts := [Terminal("InvalidSpec", f"{at}: {text}", field=at).problem for at, text in faults[:_MOST_NAMED]]:
        parts[0].message = f"the schema of {owner} is not met: {parts[0].message}"
        raise Terminal.of_all("InvalidSpec", parts)


def _validator_for(schema: Obj) -> Any:
    import jsonschema

    return jsonschema.validators.validator_for(schema, default=jsonschema.Draft7Validator)
