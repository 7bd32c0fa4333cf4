"""Which role converges which kind, as watches.yaml has it."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..kube.errors import Terminal
from ..kube.objects import Ref, Scope, dig
from ..kube.settings import entries_in_force

_PACKAGED = Path(__file__).parents[3] / "watches.yaml"
_UNSUPPORTED = ("playbook", "selector", "vars")


class Kind(NamedTuple):
    api_version: str
    kind: str
    role: str
    finalizer: str | None
    finalizer_role: str


class Kinds:
    def __init__(self, path: str | None) -> None:
        source = Path(path or _PACKAGED)
        try:
            entries = yaml.safe_load(source.read_bytes())
        except (OSError, yaml.YAMLError) as error:
            raise Terminal("InvalidWatches", f"cannot read {source}: {error}") from error
        if not isinstance(entries, list):
            raise Terminal("InvalidWatches", f"{source} must be a list of watches")
        entries = entries_in_force(entries)
        self.all = [_kind(entry, f"{source}: watch {position}") for position, entry in enumerate(entries, 1)]
        self._by_name = {(Scope(kind.api_version, kind.kind).group, kind.kind): kind for kind in self.all}

    def __contains__(self, place: Ref | Scope) -> bool:
        return (place.group, place.kind) in self._by_name

    def __getitem__(self, place: Ref | Scope) -> Kind:
        return self._by_name[place.group, place.kind]


def _kind(entry: Any, place: str) -> Kind:
    for key in _UNSUPPORTED:
        if dig(entry, key) or dig(entry, "finalizer", key):
            raise Terminal("InvalidWatches", f"{place} sets {key}, which converge does not support")
    for key in ("version", "kind", "role"):
        if not isinstance(dig(entry, key), str):
            raise Terminal("InvalidWatches", f"{place} needs a {key}")
    api_version = "/".join(filter(None, (entry.get("group"), entry["version"])))
    finalizer_role = dig(entry, "finalizer", "role", default=entry["role"])
    return Kind(api_version, entry["kind"], entry["role"], dig(entry, "finalizer", "name"), finalizer_role)
