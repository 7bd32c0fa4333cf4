"""Validates requests and replies against Pingdom's OpenAPI description, if PINGDOM_OPENAPI names that file."""

import copy
import functools
import json
import os
from pathlib import Path

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.transport import USER_AGENT

DESCRIPTION = os.environ.get("PINGDOM_OPENAPI")
_HOST, _ROOT = "https://api.pingdom.com", "/api/3.1"
_BODIES = "CreateCheck ModifyCheckSettings CheckWithoutID CheckWithoutIDPUT maintenance_post maintenance_id_put"
_MOST_HEADERS = 10


def _properties(schemas, schema):
    if "$ref" in schema:
        return _properties(schemas, schemas[schema["$ref"].rpartition("/")[2]])
    parts = [_properties(schemas, part) for part in schema.get("allOf", [])]
    return {name: each for part in [*parts, schema.get("properties", {})] for name, each in part.items()}


def _any_type_of_check_is_written(schemas):
    """`oneOf` over the types of check accepts nothing, since every body fits several of them."""
    for name in ("CreateCheck", "ModifyCheckSettings"):
        for branch in schemas[name].pop("oneOf"):
            schemas[name]["properties"] |= _properties(schemas, branch)


def _any_type_of_check_is_read(schemas):
    """The same in replies, where each branch describes only its own key of `type`."""
    schemas["DetailedCheck"]["allOf"] = schemas["DetailedCheck"].pop("oneOf")


def _headers_are_numbered(schemas):
    """Only the prose has `requestheaders1` and so on."""
    header = {"type": "array", "items": {"type": "string"}}
    for name in ("CreateCheck", "ModifyCheckSettings"):
        schemas[name]["properties"] |= {f"requestheaders{number}": header for number in range(1, _MOST_HEADERS)}


def _headers_are_read_as_a_map(schemas):
    """It says an array. Recorded replies have a map of name to value."""
    properties = _properties(schemas, schemas["HttpAttributesGet"])
    properties["requestheaders"] = {"type": "object", "additionalProperties": {"type": "string"}}
    schemas["HttpAttributesGet"] = {"type": "object", "properties": properties}


def _the_threshold_is_a_number(schemas):
    """It says a boolean, with the example 30000."""
    schemas["DetailedCheckAttributes"]["properties"]["responsetime_threshold"] = {"type": "integer"}


def _a_tags_count_may_be_text(schemas):
    """It says an integer. Other clients have met both."""
    schemas["Tag"]["properties"]["count"] = {"anyOf": [{"type": "integer"}, {"type": "string", "pattern": r"^\d+$"}]}


def _a_ping_check_can_be_read(schemas):
    """It has no reply for this type. Other clients take its `type` as a plain string."""
    ping = {"properties": {"type": {"type": "string", "enum": ["ping"]}}, "required": ["type"]}
    check = {"allOf": [ping, {"$ref": "#/components/schemas/DetailedCheckAttributes"}]}
    schemas["DetailedCheck"] = {"anyOf": [schemas["DetailedCheck"], {"properties": {"check": check}}]}


# Where the description is itself wrong. test_openapi.py sees that each of these is still needed.
CORRECTIONS = (
    _any_type_of_check_is_written,
    _any_type_of_check_is_read,
    _headers_are_numbered,
    _headers_are_read_as_a_map,
    _the_threshold_is_a_number,
    _a_tags_count_may_be_text,
    _a_ping_check_can_be_read,
)


@functools.cache
def _description():
    return yaml.load(Path(DESCRIPTION).read_bytes(), yaml.CSafeLoader)


@functools.cache
def _api(corrections):
    from openapi_core import Config, OpenAPI

    description = copy.deepcopy(_description())
    schemas = description["components"]["schemas"]
    for correct in corrections:
        correct(schemas)
    # Stricter than the description, so that a misspelt parameter is found.
    for name in _BODIES.split():
        schemas[name]["additionalProperties"] = False
    return OpenAPI.from_dict(description, config=Config(spec_validator_cls=None))


def faults(exchange, corrections=CORRECTIONS):
    """What the description finds wrong with a request of our client, and with a successful reply to anyone's.

    It describes no reply to an error. Tests send bad requests of their own on purpose.
    """
    from openapi_core.testing import MockRequest, MockResponse

    method, path, api = exchange["method"], exchange["path"], _api(corrections)
    body = json.dumps(exchange["body"]).encode() if exchange["body"] else None
    headers = {"Authorization": "Bearer token"}
    request = MockRequest(_HOST, method.lower(), _ROOT + path, args=exchange["query"], headers=headers, data=body)
    errors = []
    if exchange["user_agent"] == USER_AGENT:
        errors += api.request_validator.iter_errors(request)
    if exchange["status"] == 200:
        errors += api.response_validator.iter_errors(request, MockResponse(json.dumps(exchange["reply"]).encode()))
    return [f"{method} {path}: {error}: {error.__cause__}" for error in errors]


def validated(account):
    """For a fixture: yields the account, and afterwards checks all that it was sent and has answered."""
    account.configure(record_exchanges=bool(DESCRIPTION))
    yield account
    found = [fault for exchange in account.exchanges() for fault in faults(exchange)]
    assert not found, "\n".join(found[:5])
