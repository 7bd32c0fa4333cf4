"""Turns a CRD's schema into JSON Schema, and validates an object against it as the API server would."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from jsonschema import Draft7Validator, SchemaError, ValidationError

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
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
    "exclusiveMaximum": "must be below {}",
    "exclusiveMinimum": "must be above {}",
    "maxItems": "may have at most {} items",
    "maxLength": "may have at most {} characters",
    "maxProperties": "may have at most {} keys",
    "maximum": "must be at most {}",
    "minItems": "must have at least {} items",
    "minLength": "must have at least {} characters",
    "minimum": "must be at least {}",
    "pattern": "must match {}",
}
MISSING = "is missing"
UNKNOWN = "is not a known field"


def matching(pattern: str, message: str) -> Obj:
    """Editors show the message too."""
    return {"pattern": pattern, "patternErrorMessage": message}


def _with_label_keys(values: Obj, letters: str) -> Obj:
    part = f"[{letters}]([-{letters}]*[{letters}])?"
    rule = "has a key that is not up to 63 letters, digits and inner -._, after an optional domain and /"
    keys = matching(rf"^({part}(\.{part})*/)?{_LABEL_VALUE}$", rule)
    return {"type": "object", "additionalProperties": values, "propertyNames": keys}


_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_LABEL_VALUE = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_TEXT = {"type": "string"}
DNS_LABEL = {"maxLength": 63} | matching(f"^({_LABEL})?$", "may hold only a-z, 0-9 and inner hyphens")
DNS_NAME = {"maxLength": 253} | matching(
    rf"^{_LABEL}(\.{_LABEL})*$", "may hold only a-z, 0-9 and inner hyphens or dots"
)
LABELS = _with_label_keys(
    _TEXT | matching(f"^({_LABEL_VALUE})?$", "may hold only up to 63 letters, digits and inner -._"), "a-z0-9"
)
ANNOTATIONS = _with_label_keys(_TEXT, "A-Za-z0-9")
_OTHER_METADATA = (
    "creationTimestamp deletionGracePeriodSeconds deletionTimestamp finalizers generateName generation managedFields "
    "ownerReferences resourceVersion selfLink uid"
)
_METADATA = {
    "type": "object",
    "required": ["name"],
    "additionalProperties": False,
    "properties": {
        "name": _TEXT | DNS_NAME,
        "namespace": _TEXT | DNS_LABEL,
        "labels": LABELS,
        "annotations": ANNOTATIONS,
        **{name: {} for name in _OTHER_METADATA.split()},
    },
}

# A field, and what is wrong with it. No message quotes a value, which could be a credential.
Violation = tuple[Path, str]


@cache
def json_schema(kind: Kind) -> Obj:
    """A kind whose CRD is missing or malformed gets a schema that checks only metadata."""
    schema = from_crd(kind.schema, checked=not kind.is_packaged) or _of_object({_OPEN: True})
    schema["properties"]["apiVersion"]["enum"] = [kind.api_version]
    schema["properties"]["kind"]["enum"] = [kind.name]
    return {"$schema": DIALECT, "title": kind.name} | schema


def from_crd(open_api: Obj, *, checked: bool = True) -> Obj | None:
    """None if it is empty or malformed. The result refuses an unknown field, which the server may silently drop."""
    try:
        schema = _of_object(open_api)
        if checked:
            Draft7Validator.check_schema(schema)
    except (AttributeError, TypeError, SchemaError):
        return None
    # Kubernetes allows no $ref in a CRD, and jsonschema would download one.
    return schema if open_api and not (checked and '"$ref": "' in json.dumps(schema)) else None


def _of_object(open_api: Obj) -> Obj:
    schema = _converted({"properties": {}} | open_api)
    for name in ("apiVersion", "kind"):
        schema["properties"].setdefault(name, {"type": "string"})
    schema["properties"]["metadata"] = _METADATA
    schema["required"] = list(dict.fromkeys(["apiVersion", "kind", "metadata", *schema.get("required", [])]))
    return schema


def _converted(node: Obj) -> Obj:
    schema = {key: value for key, value in node.items() if key not in ("format", "nullable", _OPEN)}
    if node.get("x-kubernetes-int-or-string"):
        schema.pop("anyOf", None)
        schema["type"] = ["integer", "string"]
    if node.get("nullable") and isinstance(schema.get("type"), str):
        schema["type"] = [schema["type"], "null"]
    if "pattern" in node and not _compiles(node["pattern"]):
        del schema["pattern"]
    # In OpenAPI these are flags on the bound. In JSON Schema they are the bound.
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if schema.pop(flag, False) and bound in schema:
            schema[flag] = schema.pop(bound)
    if "properties" in node:
        schema["properties"] = {name: _converted(each) for name, each in node["properties"].items()}
        if node.get("x-kubernetes-embedded-resource"):
            schema["properties"] = {"apiVersion": {}, "kind": {}} | schema["properties"] | {"metadata": {}}
        if not node.get(_OPEN):
            schema.setdefault("additionalProperties", False)
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            schema[key] = _converted(node[key])
    return schema


def _compiles(pattern: str) -> bool:
    """Go's regular expressions have syntax that Python's lack, such as \\p{L}. Such a pattern is not checked."""
    try:
        return "[:" not in pattern and bool(re.compile(pattern))
    except re.error:
        return False


def defaulted(value: Any, schema: Obj) -> Any:
    """A copy as the server stores it: a null that is not allowed counts as left out, and defaults are filled in."""
    if isinstance(value, list):
        return [defaulted(item, schema.get("items", {})) for item in value]
    if not isinstance(value, dict):
        return value
    properties, others = schema.get("properties", {}), schema.get("additionalProperties")
    stored = {name: defaulted(each["default"], each) for name, each in properties.items() if "default" in each}
    for name, item in value.items():
        own = properties.get(name, others)
        if not isinstance(own, dict):
            stored[name] = item
        elif item is not None or "null" in own.get("type", ()):
            stored[name] = defaulted(item, own)
    return stored


def oversized(value: Any, schema: Obj, path: Path = ()) -> Iterator[Violation]:
    """Lists that are past their limit. Unlike `violations`, this does not look at the items of such a list."""
    if isinstance(value, list) and len(value) > schema.get("maxItems", len(value)):
        yield path, f"{spelling(path)} {_LIMITS['maxItems'].format(schema['maxItems'])}"
    elif isinstance(value, list) and "items" in schema:
        for position, item in enumerate(value):
            yield from oversized(item, schema["items"], (*path, position))
    elif isinstance(value, dict):
        for name, each in schema.get("properties", {}).items():
            yield from oversized(value.get(name), each, (*path, name))


def violations(obj: Obj, schema: Obj) -> list[Violation]:
    """Each field that the server would refuse or drop."""
    found = (each for error in Draft7Validator(schema).iter_errors(obj) for each in _explained(error, schema))
    return [(path, f"{spelling(path)} {text}") for path, text in dict.fromkeys(found)]


def resource_violations(resource: Obj, kind: Kind) -> list[Violation]:
    """For Watchbill's own kinds, this also evaluates the CRD's CEL rules."""
    schema = json_schema(kind)
    return [*violations(resource, schema), *(_broken_rules(resource, schema, ()) if kind.is_packaged else ())]


def is_well_formed(resource: Obj, kind: Kind) -> bool:
    """Whether it has no fault but for fields that the schema does not know."""
    schema = json_schema(kind)
    has_right_types = all(e.validator == "additionalProperties" for e in Draft7Validator(schema).iter_errors(resource))
    return has_right_types and not (kind.is_packaged and any(_broken_rules(resource, schema, ())))


def _explained(error: ValidationError, root: Obj) -> Iterator[Violation]:
    path, keyword = tuple(error.absolute_path), str(error.validator)
    rule: Any = error.validator_value
    schema: Any = error.schema
    given: Any = error.instance
    if keyword == "additionalProperties":
        known = schema.get("properties", {})
        for name in (name for name in given if name not in known):
            yield (*path, name), f"{UNKNOWN}: {_advice(name, known, path, root)}"
    elif keyword == "required":
        yield from (((*path, name), MISSING) for name in rule if name not in given)
    elif keyword == "type" or (keyword == "oneOf" and all(each.keys() == {"type"} for each in rule)):
        choices = [rule] if keyword == "type" else [each["type"] for each in rule]
        wanted = [name for each in choices for name in ([each] if isinstance(each, str) else each) if name != "null"]
        advice = ": put it in quotes" if "string" in wanted and not isinstance(given, dict | list) else ""
        yield path, f"must be {' or '.join(_NOUNS[each] for each in wanted)}{advice}"
    elif keyword == "pattern" and "patternErrorMessage" in schema:
        yield path, schema["patternErrorMessage"]
    elif keyword == "enum":
        yield path, f"must be {'one of ' if len(rule) > 1 else ''}{', '.join(map(str, rule))}"
    else:
        yield path, _LIMITS.get(keyword, f"does not meet the schema's {keyword}").format(rule)


def _advice(name: str, known: Obj, path: Path, root: Obj) -> str:
    """What to do about an unknown field. One that is only at the wrong depth must not be removed."""
    if holders := [key for key, each in known.items() if key != "status" and name in _fields_of(each, root)]:
        return f"indent it under {' or '.join(holders)}"
    if path and name in _fields_of(_schema_at(path[:-1], root), root):
        return f"move it up, beside {path[-1]}"
    if root.get("title") == "SpinnakerService" and path in (("spec",), ("spec", "spinnakerConfig")):
        from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.schema import CONFIG

        if name in CONFIG:
            return f"indent it under {'config' if len(path) == 2 else 'spinnakerConfig.config'}"
    return suggestion(name, known) or "remove it"


def _schema_at(path: Path, root: Obj) -> Obj:
    schema = root
    for part in path:
        schema = dig(schema, "items", default={}) if isinstance(part, int) else _fields_of(schema, root).get(part, {})
    return schema


def _fields_of(schema: Obj, root: Obj) -> Obj:
    """Kubernetes' own schemas refer to each other under $defs."""
    definition = dig(root, "$defs", dig(schema, "$ref", default="").rpartition("/")[2], default=schema)
    return dict(dig(definition, "properties", default={}))


def _broken_rules(value: Any, schema: Obj, path: Path) -> Iterator[Violation]:
    if isinstance(value, dict):
        broken = (rule for rule in schema.get(_RULES, []) if _breaks(rule["rule"], value))
        yield from ((path, f"{spelling(path)} is wrong: {rule['message']}") for rule in broken)
        for name, each in schema.get("properties", {}).items():
            yield from _broken_rules(value.get(name), each, (*path, name))
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _broken_rules(item, schema.get("items", {}), (*path, position))


def _breaks(rule: str, value: Obj) -> bool:
    # Slow to import, and only some kinds have rules.
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness.cel_engine import evaluation

    try:
        return not evaluation.evaluate(rule, value)
    except (evaluation.NotYet, evaluation.Invalid):
        return False  # A field is missing or has the wrong type, which the schema reports.
