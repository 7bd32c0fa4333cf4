"""Reads `spec.sources` into the map that a template sees as `.config`.

Objects are read one at a time, and only the copied values are kept, so memory does not grow with their size.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..kube.errors import Missing, NotServed, Terminal
from ..kube.formats import jsonpath
from ..kube.objects import Obj, Ref
from ..kube.reader import Reader
from ..kube.rules.preflight import with_cure
from ..kube.run import Run
from . import limits
from .errors import SOURCE_ERROR
from .selection import Selection

_KEY = re.compile(r"\{\.?([^{}]+)\}|\.?([^{}]+)")


def _expression(key: str) -> str:
    if not (path := _KEY.fullmatch(key)):
        raise ValueError("it must be a JSONPath such as .data.name, in one pair of braces at most")
    return f".{path[1] or path[2]}"


def _fields_used(items: list[Obj]) -> list[list[str]] | None:
    """None if a key is malformed, which copying it reports."""
    try:
        return [jsonpath.leading_keys(_expression(item["key"])) for item in items]
    except ValueError:
        return None


class Config:
    """Values, copied to their destinations. Methods raise ValueError for an item that is at fault."""

    def __init__(self) -> None:
        self.values: Obj = {}
        self._room = limits.CONFIG_BYTES

    def extract(self, key: str, obj: Obj) -> Any:
        """A copy of the key's match if there is exactly one, and otherwise a list of the matches."""
        matches = [self.copy(match) for match in jsonpath.find(_expression(key), obj)]
        return matches[0] if len(matches) == 1 else matches

    def extract_item(self, item: Obj, obj: Obj) -> Any:
        """As `extract`, but gives the item's `default`, if it has one, when the field is absent."""
        try:
            return self.extract(item["key"], obj)
        except (jsonpath.FieldNotFound, jsonpath.OutOfRange) as error:
            if "default" not in item:
                raise type(error)(f"{error} (if it may be absent, give the item a default)") from None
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


def gather(sources: list[Obj], run: Run, reader: Reader) -> Obj:
    """Checks every source before it reads any. Raises Terminal for the first that cannot be used."""
    config = Config()
    for index, (source, selection) in enumerate(zip(sources, _locate_all(sources, run, reader), strict=True)):
        field = f"spec.sources[{index}]"
        with naming(_title(source, selection.scope.namespace), field, reader):
            _copy_items(source, field, selection, config, reader)
    return config.values


def _locate_all(sources: list[Obj], run: Run, reader: Reader) -> list[Selection]:
    selections, violations = [], []
    for index, source in enumerate(sources):
        try:
            with naming(_title(source, source.get("namespace") or run.namespace), f"spec.sources[{index}]", reader):
                selections.append(Selection(source, run.resource, reader))
        except Terminal as violation:
            violations.append(violation.problem)
    if violations:
        raise Terminal.of_all(SOURCE_ERROR, violations)
    return selections


def _copy_items(source: Obj, field: str, selection: Selection, config: Config, reader: Reader) -> None:
    items, is_single = source["items"], "name" in source and not selection.spans_namespaces
    copied: dict[str, list[Any]] = {}
    for obj in selection.objects(used=_fields_used(items)):
        name = Ref.of(obj).full_name if selection.spans_namespaces else obj["metadata"]["name"]
        try:
            copied[name] = list(_extracted(items, obj, field, "" if is_single else f" in {name}", config))
        except Terminal:
            if "name" not in source:
                reader.watch(Ref.of(obj), obj)
            raise
        reader.keep_secrets_in(copied[name], obj)
    if not copied and not source.get("optional"):
        absence = "it does not exist: create it" if "name" in source else "no object matches the selector: label one"
        missing = Missing(source["kind"], source.get("name", ""))
        raise Terminal(SOURCE_ERROR, f"{absence}, or set optional: true", missing=missing)
    for position, item in enumerate(items):
        values = {name: copied[name][position] for name in sorted(copied)}
        with _in_item(f"{field}.items[{position}].destination", f'"{item["destination"]}"'):
            if not is_single:
                config.put(item["destination"], values)
            elif values or "default" in item:
                config.put(item["destination"], values[source["name"]] if values else config.copy(item["default"]))


def _extracted(items: list[Obj], obj: Obj, field: str, place: str, config: Config) -> Iterator[Any]:
    for position, item in enumerate(items):
        wanted = Missing(obj["kind"], obj["metadata"]["name"], path_of(item["key"]))
        with _in_item(f"{field}.items[{position}].key", f'"{item["key"]}"{place}', wanted):
            value = config.extract_item(item, obj)
        yield value


def path_of(key: str) -> str:
    """An item's key, without its braces and its first dot."""
    return key.strip("{}").removeprefix(".")


@contextmanager
def _in_item(field: str, value: str, wanted: Missing | None = None) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        missing = wanted if isinstance(error, jsonpath.FieldNotFound | jsonpath.OutOfRange) else None
        raise Terminal(SOURCE_ERROR, f"{field} {value}: {error}", field=field, missing=missing) from None


def _title(source: Obj, namespace: str) -> str:
    return f"for source {source['kind']} {'/'.join(filter(None, [namespace, source.get('name', '*')]))}"


@contextmanager
def naming(title: str, field: str, reader: Reader) -> Iterator[None]:
    """Turns an error into a SourceError about that field, whose message starts with `title`."""
    try:
        yield
    except ValueError as error:
        raise Terminal(SOURCE_ERROR, f"{title}: {error}", field=field) from None
    except Terminal as error:
        cause, found = with_cure(error, reader) if isinstance(error, NotServed) else error, error.problem
        raise Terminal(
            SOURCE_ERROR,
            f"{title}: {cause}",
            field=found.field or field,
            missing=found.missing,
            unplaced_kind=found.unplaced_kind,
        ) from None
