"""The entries of `spec.resources`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..kube.names import MOVED_GROUPS
from ..kube.objects import Obj, Ref, dig, group_of
from .shapes import maps_at, text_at

FORMS = ("object", "plugin", "reference")


class Target(NamedTuple):
    """An entry's object. A Bundle's own namespace, which a ClusterBundle lacks, comes before the one here."""

    api_version: str
    kind: str
    name: str
    namespace: str = ""

    @classmethod
    def of(cls, obj: Obj) -> Target:
        names = (text_at(obj, "metadata", key) for key in ("name", "namespace"))
        return cls(text_at(obj, "apiVersion"), text_at(obj, "kind"), *names)

    @property
    def identity(self) -> tuple[str, str, str, str]:
        """Names the object regardless of its API version, even if its kind has moved to another group."""
        group = group_of(self.api_version)
        return MOVED_GROUPS.get((group, self.kind), group), self.kind, self.name, self.namespace

    def within(self, namespace: str) -> Ref:
        return Ref(self.api_version, self.kind, namespace or self.namespace, self.name)

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


class Reference(NamedTuple):
    resource: str
    name: str = ""
    path: str = ""
    modifier: str = ""
    example: Any = None
    wait: bool = False
    ready: bool = True


@dataclass
class Entry:
    fields: Obj

    @property
    def name(self) -> str:
        return text_at(self.fields, "name")

    @property
    def form(self) -> str | None:
        """One of FORMS, or None unless the entry has exactly one."""
        given = [form for form in FORMS if isinstance(dig(self.fields, "spec", form), dict)]
        return given[0] if len(given) == 1 else None

    @property
    def body(self) -> Obj:
        return self.fields["spec"][self.form] if self.form else {}

    @property
    def plugin(self) -> str | None:
        return text_at(self.body, "name") if self.form == "plugin" else None

    @property
    def recreate(self) -> bool:
        return self.fields.get("recreate") is True

    @property
    def expressions(self) -> tuple[str, str]:
        return text_at(self.fields, "readyWhen"), text_at(self.fields, "failedWhen")

    @cached_property
    def references(self) -> list[Reference]:
        return [
            Reference(
                text_at(given, "resource"),
                text_at(given, "name"),
                text_at(given, "path"),
                text_at(given, "modifier"),
                given.get("example"),
                given.get("wait") is True,
                given.get("ready") is not False,
            )
            for given in maps_at(self.fields, "references")
        ]

    @property
    def dependencies(self) -> list[str]:
        return list(dict.fromkeys(reference.resource for reference in self.references))


def entries_of(spec: Obj) -> list[Entry]:
    return [Entry(fields) for fields in maps_at(spec, "resources")]
