"""What a Bundle reads besides its own objects."""

from __future__ import annotations

from ..kube.client.cluster import NotServed
from ..kube.objects import Obj, Ref, Scope
from ..kube.reader import OutOfScope
from ..kube.stage import Stage
from ..kube.sync.readiness_rules.lookups import RunLookups
from .cel import CelUsage
from .entries import Target
from .names import CATALOG_VERSION


class Lookups(RunLookups):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.cel_usage = stage.run.state(CelUsage)
        self._reader = stage.reader
        self._offers: dict[str, list[Obj]] = {}

    def read(self, target: Target) -> Obj | None:
        return self._reader.get(self._reader.locate(target.api_version, target.kind).named(target.name))

    def own(self, target: Target) -> Obj | None:
        """The object that an entry is about to apply. If it cannot have one, preflight explains why."""
        ref = self.place(target)
        try:
            return self._reader.get_output(ref) if ref else None
        except NotServed:
            return None

    def place(self, target: Target) -> Ref | None:
        try:
            return self._reader.locate(target.api_version, target.kind).named(target.name) if all(target) else None
        except (NotServed, OutOfScope):
            return None

    def offers(self, kind: str) -> list[Obj]:
        if kind not in self._offers:
            self._offers[kind] = self.cluster_reader.select(Scope(CATALOG_VERSION, kind))
        return self._offers[kind]
