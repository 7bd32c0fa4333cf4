"""Kubernetes objects as plain data, and names for them."""

from __future__ import annotations

import base64
import binascii
import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

Obj: TypeAlias = dict[str, Any]

# On an output that must outlive its resource, this annotation holds the controller reference as JSON.
CONTROLLER = "watchbill.dev/controller"


class Scope(NamedTuple):
    """One kind in one namespace. An empty namespace means cluster-scoped, or all namespaces."""

    api_version: str
    kind: str
    namespace: str = ""

    @property
    def group(self) -> str:
        return group_of(self.api_version)

    def named(self, name: str) -> Ref:
        return Ref(*self, name)

    def at(self, full_name: str) -> Ref:
        """The object of this kind that has this `Ref.full_name`."""
        namespace, _, name = full_name.rpartition("/")
        return Ref(self.api_version, self.kind, namespace, name)

    def fields(self) -> Obj:
        """The scope as the fields of an entry in status."""
        return compact({"apiVersion": self.api_version, "kind": self.kind, "namespace": self.namespace or None})

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Scope:
        return cls(fields["apiVersion"], fields["kind"], fields.get("namespace") or "")

    def __str__(self) -> str:
        return f"{self.kind} objects" + (f" in {self.namespace}" if self.namespace else "")


class Ref(NamedTuple):
    api_version: str
    kind: str
    namespace: str
    name: str

    @classmethod
    def of(cls, obj: Obj) -> Ref:
        meta = obj["metadata"]
        return cls(obj["apiVersion"], obj["kind"], meta.get("namespace") or "", meta["name"])

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Ref:
        """An entry that is about a group of objects gives an empty name."""
        return Scope.from_fields(fields).named(fields.get("name", ""))

    def fields(self) -> Obj:
        return self.scope.fields() | {"name": self.name}

    @property
    def scope(self) -> Scope:
        return Scope(self.api_version, self.kind, self.namespace)

    @property
    def group(self) -> str:
        return group_of(self.api_version)

    @property
    def key(self) -> str:
        return "|".join(self)

    @property
    def identity(self) -> tuple[str, str, str, str]:
        """Names the object regardless of its API version."""
        return (self.group, self.kind, self.namespace, self.name)

    @property
    def full_name(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    def __str__(self) -> str:
        return f"{self.kind} {self.full_name}"


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def kind_of(obj: Obj) -> tuple[str, str]:
    return group_of(obj["apiVersion"]), obj["kind"]


def dig(value: Any, *path: str, default: Any = None) -> Any:
    """The value at a path of map keys. Null, and anything that is not a map on the way, count as absent."""
    for key in path:
        if not isinstance(value, dict):
            return default
        value = value.get(key)
    return default if value is None else value


def compact(fields: Obj) -> Obj:
    return {key: value for key, value in fields.items() if value is not None}


def uid_of(obj: Obj) -> str:
    return str(dig(obj, "metadata", "uid", default=""))


def annotation(obj: Obj | None, key: str) -> str | None:
    value: str | None = dig(obj, "metadata", "annotations", key)
    return value


def finalizers_of(obj: Obj) -> list[str]:
    return list(dig(obj, "metadata", "finalizers", default=[]))


def is_deleting(obj: Obj) -> bool:
    return dig(obj, "metadata", "deletionTimestamp") is not None


def is_secret(obj: Obj) -> bool:
    return obj.get("kind") == "Secret" and obj.get("apiVersion") == "v1"


def secret_values(obj: Obj) -> list[str]:
    """A Secret's values, both as stored and decoded. Any other object has none."""
    if not is_secret(obj):
        return []
    found = []
    for section in ("data", "stringData"):
        content = dig(obj, section, default={})
        for value in content.values() if isinstance(content, dict) else [content]:
            if value is not None:
                found += [str(value), _decoded(str(value))] if section == "data" else [str(value)]
    return [value for value in found if value]


def _decoded(value: str) -> str:
    try:
        return base64.b64decode(value, validate=True).decode(errors="replace")
    except (binascii.Error, ValueError):
        return ""


def owners_of(obj: Obj) -> list[Obj]:
    return list(dig(obj, "metadata", "ownerReferences", default=[]))


def controller_of(obj: Obj) -> Obj | None:
    return next((owner for owner in owners_of(obj) if owner.get("controller")), None) or _annotated_controller(obj)


def _annotated_controller(obj: Obj) -> Obj | None:
    if not isinstance(text := annotation(obj, CONTROLLER), str):
        return None
    try:
        named = json.loads(text)
    except (ValueError, RecursionError):
        return None
    reference = {key: dig(named, key) for key in ("apiVersion", "kind", "name", "uid")}
    return (
        reference | {"controller": True}
        if all(value and isinstance(value, str) for value in reference.values())
        else None
    )


def is_controlled_by(obj: Obj, owner: Obj) -> bool:
    return bool(dig(controller_of(obj), "uid") == uid_of(owner))


def owner_reference(owner: Obj, *, controller: bool) -> Obj:
    return compact(
        {
            "apiVersion": owner["apiVersion"],
            "kind": owner["kind"],
            "name": owner["metadata"]["name"],
            "uid": uid_of(owner),
            "controller": controller or None,
            "blockOwnerDeletion": True,
        }
    )


def digest(value: Any) -> str:
    """A short hash of a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()[:20]


def short(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def format_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def parse_time(text: str) -> float:
    """Unix seconds of an RFC 3339 time. Raises ValueError."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        raise ValueError(f"{text!r} has no time zone")
    return moment.timestamp()
