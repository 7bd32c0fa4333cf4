"""What a Bundle reads besides its own objects."""

from __future__ import annotations

from contextlib import suppress

from ..kube.errors import NotServed, ReconcileError
from ..kube.objects import Obj, Ref, Scope
from ..kube.reader import OutOfScope, list_if_allowed
from ..kube.readiness.lookups import RunLookups
from ..kube.stage import Stage
from .checksums import Read
from .entries import Target
from .names import CATALOG_VERSION


class Lookups(RunLookups):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._reader = stage.reader
        self._offers: dict[str, list[Obj]] = {}

    def scoped(self, target: Target) -> Target:
        """Drops a namespace that says nothing: any in a Bundle, and one that a chart gave a cluster-scoped kind."""
        is_ignored = bool(self._stage.run.namespace)
        # The entry meets the same error when it is rendered, and reports it.
        with suppress(ReconcileError):
            if target.namespace and not is_ignored:
                resource = self._reader.resource(target.api_version, target.kind)
                is_ignored = bool(resource and not resource.namespaced)
        return target._replace(namespace="") if is_ignored else target

    def locate(self, target: Target) -> Ref:
        return self._reader.locate(target.api_version, target.kind, target.namespace).named(target.name)

    def reader_beside(self, neighbour: Target) -> Read:
        """Reads what a workload or a binding uses. That may be one of the Bundle's own objects, so it is no source."""
        return lambda target: self._reader.follow(
            self.locate(target._replace(namespace=target.namespace or neighbour.namespace))
        )

    def own(self, target: Target) -> Obj | None:
        """The object that an entry is about to apply. If it cannot have one, preflight explains why."""
        ref = self.place(target)
        try:
            return self._reader.own(ref) if ref else None
        except NotServed:
            return None

    def place(self, target: Target) -> Ref | None:
        try:
            return self.locate(target) if all(target[:3]) else None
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
