"""Reads `spec.sources` into the map that a template sees as `.config`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..kube.client.cluster import NotServed
from ..kube.errors import Terminal
from ..kube.formats import jsonpath
from ..kube.objects import Obj, Scope, dig, is_controlled_by, uid_of
from ..kube.reader import Reader
from ..kube.sync.preflight import with_cure
from . import limits
from .errors import SOURCE_ERROR

_KEY = re.compile(r"\{\.?([^{}]+)\}|\.?([^{}]+)")


class Config:
    """Values, copied to their destinations. Methods raise ValueError for an item that is at fault."""

    def __init__(self) -> None:
        self.values: Obj = {}
        self._room = limits.CONFIG_BYTES

    def extract(self, key: str, obj: Obj) -> Any:
        """A copy of the one match, or else a list of them."""
        path = _KEY.fullmatch(key)
        if not path:
            raise ValueError("it must be a JSONPath such as .data.name, in one pair of braces at most")
        matches = [self.copy(match) for match in jsonpath.find(f".{path[1] or path[2]}", obj)]
        return matches[0] if len(matches) == 1 else matches

    def extract_item(self, item: Obj, obj: Obj) -> Any:
        """As `extract`, but gives the item's `default`, if it has one, when the field is absent."""
        try:
            return self.extract(item["key"], obj)
        except (jsonpath.FieldNotFound, jsonpath.OutOfRange) as error:
            if "default" not in item:
                raise ValueError(f"{error} (if it may be absent, give the item a default)") from None
            return self.copy(item["default"])

    def put(self, destination: str, value: Any) -> None:
        if not destination.startswith("."):
            raise ValueError("it must start with a dot")
        *parents, last = destination[1:].split(".")
        if len(parents) >= limits.DESTINATION_DEPTH:
            raise ValueError(f"it has more than {limits.DESTINATION_DEPTH} parts")
        place = self.values
        for depth, key in enumerate(parents, 1):
            place = place.setdefault(key, {})
            if not isinstance(place, dict):
                raise ValueError(f"an earlier item put a value that is not a map at .{'.'.join(parents[:depth])}")
        place[last] = value

    def copy(self, value: Any) -> Any:
        text = json.dumps(value)
        self._room -= len(text)
        if self._room < 0:
            raise ValueError(f"the items copy more than {limits.CONFIG_BYTES // limits.MIB} MiB in all: copy less")
        return json.loads(text)


def gather(sources: list[Obj], template: Obj, reader: Reader) -> Obj:
    """Checks every source before it reads any. Raises Terminal for the first that cannot be used."""
    config = Config()
    for index, (source, scope) in enumerate(zip(sources, _locate_all(sources, template, reader), strict=True)):
        with _blaming(source, scope.namespace, reader):
            members = _read(source, scope, template, reader)
            for position, item in enumerate(source["items"]):
                if "name" in source and not members and "default" not in item:
                    continue
                _copy_item(item, f"spec.sources[{index}].items[{position}]", members, config, named="name" in source)
    return config.values


def _locate_all(sources: list[Obj], template: Obj, reader: Reader) -> list[Scope]:
    scopes, violations = [], []
    for source in sources:
        namespace = source.get("namespace") or dig(template, "metadata", "namespace", default="")
        try:
            with _blaming(source, namespace, reader):
                scopes.append(reader.locate(source["apiVersion"], source["kind"], source.get("namespace")))
        except Terminal as violation:
            violations.append(str(violation))
    if violations:
        raise Terminal(SOURCE_ERROR, "; ".join(violations))
    return scopes


def _read(source: Obj, scope: Scope, template: Obj, reader: Reader) -> dict[str, Obj]:
    """The source's objects by name."""
    if "name" in source:
        obj = reader.get(scope.named(source["name"]))
        found, absence = [obj] if obj else [], "it does not exist: create it"
    else:
        # A template that selected its own outputs would feed on them without end.
        selected = reader.select(scope, source["selector"])
        found = [obj for obj in selected if not (uid_of(template) and is_controlled_by(obj, template))]
        absence = "no object matches the selector: label one"
    if not found and not source.get("optional"):
        raise ValueError(f"{absence}, or set optional: true")
    return {obj["metadata"]["name"]: obj for obj in found}


def _copy_item(item: Obj, field: str, members: dict[str, Obj], config: Config, *, named: bool) -> None:
    values = {}
    for name, obj in members.items():
        try:
            values[name] = config.extract_item(item, obj)
        except ValueError as error:
            raise ValueError(f'{field}.key "{item["key"]}"{"" if named else f" in {name}"}: {error}') from None
    try:
        if named and not values:
            values[""] = config.copy(item["default"])
        config.put(item["destination"], next(iter(values.values())) if named else values)
    except ValueError as error:
        raise ValueError(f'{field}.destination "{item["destination"]}": {error}') from None


@contextmanager
def _blaming(source: Obj, namespace: str, reader: Reader) -> Iterator[None]:
    try:
        yield
    except (Terminal, ValueError) as error:
        name = "/".join(filter(None, [namespace, source.get("name", "*")]))
        cause = with_cure(error, reader) if isinstance(error, NotServed) else error
        raise Terminal(SOURCE_ERROR, f"for source {source['kind']} {name}: {cause}") from None
