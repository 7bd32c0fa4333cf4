"""A CRD's schema as JSON Schema, and a resource held against it as the API server would."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from jsonschema import Draft7Validator, ValidationError

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from watchbill.kinds import Kind, suggestion
from watchbill.validation.fields import Path, spelling

DIALECT = "http://json-schema.org/draft-07/schema#"
_OPEN = "x-kubernetes-preserve-unknown-fields"
_RULES = "x-kubernetes-validations"
_NOUNS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "object": "a map",
    "string": "text",
}
_LIMITS = {
    "maxItems": "may have at most {} items",
    "maxLength": "may have at most {} characters",
    "maxProperties": "may have at most {} keys",
    "maximum": "must be at most {}",
    "minItems": "must have at least {} items",
    "minLength": "must have at least {} characters",
    "minimum": "must be at least {}",
    "pattern": "must match {}",
}
_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_TEXTS = {"type": "object", "additionalProperties": {"type": "string"}}
_OTHER_METADATA = (
    "creationTimestamp deletionGracePeriodSeconds deletionTimestamp finalizers generateName generation managedFields "
    "ownerReferences resourceVersion selfLink uid"
)
_METADATA = {
    "type": "object",
    "required": ["name"],
    "additionalProperties": False,
    "properties": {
        "name": {"type": "string", "maxLength": 253, "pattern": rf"^{_LABEL}(\.{_LABEL})*$"},
        "namespace": {"type": "string", "maxLength": 63, "pattern": f"^({_LABEL})?$"},
        "labels": _TEXTS,
        "annotations": _TEXTS,
        **{name: {} for name in _OTHER_METADATA.split()},
    },
}


@cache
def json_schema(kind: Kind) -> Obj:
    """Unlike the CRD, it refuses an unknown field, where the server may drop it."""
    schema = _converted(kind.schema)
    schema["properties"] |= {"metadata": _METADATA}
    schema["properties"]["apiVersion"]["enum"] = [kind.api_version]
    schema["properties"]["kind"]["enum"] = [kind.name]
    schema["required"] = ["apiVersion", "kind", "metadata", *schema.get("required", [])]
    return {"$schema": DIALECT, "title": kind.name} | schema


def _converted(node: Obj) -> Obj:
    schema = {key: value for key, value in node.items() if key not in ("format", "nullable", _OPEN)}
    if node.get("x-kubernetes-int-or-string"):
        schema.pop("anyOf", None)
        schema["type"] = ["integer", "string"]
    if node.get("nullable") and isinstance(schema.get("type"), str):
        schema["type"] = [schema["type"], "null"]
    if "properties" in node:
        schema["properties"] = {name: _converted(each) for name, each in node["properties"].items()}
        if not node.get(_OPEN):
            schema.setdefault("additionalProperties", False)
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            schema[key] = _converted(node[key])
    return schema


def defaulted(value: Any, schema: Obj) -> Any:
    """A copy as the server stores it: a null that is not allowed counts as left out, and defaults are filled in."""
    if isinstance(value, list):
        return [defaulted(item, schema.get("items", {})) for item in value]
    if not isinstance(value, dict):
        return value
    properties, others = schema.get("properties", {}), schema.get("additionalProperties")
    stored = {name: each["default"] for name, each in properties.items() if "default" in each}
    for name, item in value.items():
        own = properties.get(name, others)
        if not isinstance(own, dict):
            stored[name] = item
        elif item is not None or "null" in own.get("type", ()):
            stored[name] = defaulted(item, own)
    return stored


def faults(resource: Obj, kind: Kind) -> list[tuple[Path, str]]:
    """Each field that the server would refuse or drop, and why. No message quotes a value."""
    schema = json_schema(kind)
    found = [fault for error in Draft7Validator(schema).iter_errors(resource) for fault in _explained(error)]
    found += _broken_rules(resource, schema, ())
    return [(path, f"{spelling(path)} {text}") for path, text in dict.fromkeys(found)]


def _explained(error: ValidationError) -> Iterator[tuple[Path, str]]:
    path, keyword = tuple(error.absolute_path), str(error.validator)
    rule: Any = error.validator_value
    schema: Any = error.schema
    given: Any = error.instance
    if keyword == "additionalProperties":
        known = schema["properties"]
        for name in (name for name in given if name not in known):
            yield (*path, name), f"is not a known field: {suggestion(name, known) or _cure(name, known)}"
    elif keyword == "required":
        yield from (((*path, name), "is missing") for name in rule if name not in given)
    elif keyword == "type":
        wanted = [rule] if isinstance(rule, str) else [each for each in rule if each != "null"]
        cure = ": put it in quotes" if "string" in wanted and not isinstance(given, dict | list) else ""
        yield path, f"must be {' or '.join(_NOUNS[each] for each in wanted)}{cure}"
    elif keyword == "pattern" and path[0] == "metadata":
        yield path, "may hold only a-z, 0-9 and inner hyphens" + (" or dots" if path[-1] == "name" else "")
    elif keyword == "enum":
        yield path, f"must be {'one of ' if len(rule) > 1 else ''}{', '.join(map(str, rule))}"
    else:
        yield path, _LIMITS.get(keyword, f"breaks the schema's {keyword}").format(rule)


def _cure(name: str, known: Obj) -> str:
    parents = [key for key, each in known.items() if key != "status" and name in each.get("properties", {})]
    return f"indent it under {' or '.join(parents)}" if parents else "remove it"


def _broken_rules(value: Any, schema: Obj, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, dict):
        yield from ((path, f"is wrong: {r['message']}") for r in schema.get(_RULES, []) if _breaks(r["rule"], value))
        for name, each in schema.get("properties", {}).items():
            yield from _broken_rules(value.get(name), each, (*path, name))
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _broken_rules(item, schema.get("items", {}), (*path, position))


def _breaks(rule: str, value: Obj) -> bool:
    from celpy.adapter import json_to_cel  # Slow to import, and only some kinds have rules.

    from ansible_collections.watchbill.operator.plugins.module_utils.bundle.cel import compiled

    return not compiled("rule", rule).evaluate({"self": json_to_cel(value)})
