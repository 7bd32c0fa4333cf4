"""What a Bundle reads besides its own objects."""

from __future__ import annotations

from ..kube.errors import NotServed
from ..kube.objects import Obj, Ref, Scope
from ..kube.reader import OutOfScope, list_if_allowed
from ..kube.readiness.lookups import RunLookups
from ..kube.stage import Stage
from .entries import Target
from .names import CATALOG_VERSION


class Lookups(RunLookups):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._reader = stage.reader
        self._offers: dict[str, list[Obj]] = {}

    def read(self, target: Target) -> Obj | None:
        """What a workload or a binding uses. That may be one of the Bundle's own objects, so it is no source."""
        return self._reader.follow(self._reader.locate(target.api_version, target.kind).named(target.name))

    def own(self, target: Target) -> Obj | None:
        """The object that an entry is about to apply. If it cannot have one, preflight explains why."""
        ref = self.place(target)
        try:
            return self._reader.own(ref) if ref else None
        except NotServed:
            return None

    def place(self, target: Target) -> Ref | None:
        try:
            return self._reader.locate(target.api_version, target.kind).named(target.name) if all(target) else None
        except (NotServed, OutOfScope):
            return None

    def autoscalers_of(self, deployment: Obj) -> list[Obj]:
        """Its HorizontalPodAutoscalers, as far as the Bundle may list them."""
        source, ref = self._reader.unwatched("it is asked again at each change of the count"), Ref.of(deployment)
        found = list_if_allowed(source, Scope("autoscaling/v2", "HorizontalPodAutoscaler", ref.namespace))
        target = {"kind": ref.kind, "name": ref.name}
        return [each for each in found if target.items() <= each["spec"]["scaleTargetRef"].items()]

    def offers(self, kind: str) -> list[Obj]:
        if kind not in self._offers:
            self._offers[kind] = self.cluster_reader.select(Scope(CATALOG_VERSION, kind))
        return self._offers[kind]
