"""What a Bundle reads besides its own objects."""

from __future__ import annotations

import time

from ..kube.client.cluster import NotServed
from ..kube.names import KINDS_WITH_ACCOUNT
from ..kube.objects import Obj, Ref, Scope, dig
from ..kube.reader import OutOfScope, Reader
from ..kube.stage import Stage
from .entries import Target
from .names import CATALOG_VERSION, READY_PATH, READY_VALUE
from .shapes import kind_of, maps_at

DEFINITIONS = Scope("apiextensions.k8s.io/v1", "CustomResourceDefinition")
_BUILT_IN_GROUPS = ("coordination", "discovery", "events", "networking", "rbac.authorization", "resource", "storage")


class Lookups:
    def __init__(self, stage: Stage) -> None:
        self.now = time.time()
        self._run = stage.run
        self._reader = stage.reader
        # Cluster-scoped objects that describe a kind are read as the operator: a tenant's account could not.
        self.cluster_reader = Reader(stage.run, stage.operator) if stage.run.account else stage.reader
        self._offers: dict[str, list[Obj]] = {}

    def read(self, target: Target) -> Obj | None:
        return self._reader.get(self._reader.locate(target.api_version, target.kind).named(target.name))

    def own(self, target: Target) -> Obj | None:
        """The object that an entry is about to apply. If it cannot have one, preflight explains why."""
        ref = self.place(target)
        try:
            return self._reader.peek(ref) if ref else None
        except NotServed:
            return None

    def place(self, target: Target) -> Ref | None:
        try:
            return self._reader.locate(target.api_version, target.kind).named(target.name) if all(target) else None
        except (NotServed, OutOfScope):
            return None

    def definition_of(self, obj: Obj) -> Obj | None:
        """The parts of a custom resource's CRD that bear on readiness. Built-in kinds and our own have none."""
        group, kind = kind_of(obj)
        if "." not in group or group.removesuffix(".k8s.io") in _BUILT_IN_GROUPS or (group, kind) in KINDS_WITH_ACCOUNT:
            return None
        resource = self._reader.resource(obj["apiVersion"], kind)
        if resource is None:
            return None
        ref = DEFINITIONS.named(f"{resource.plural}.{group}")
        definition = self.cluster_reader.get(ref)
        # A schema can be larger than the Bundle, and every later stage would carry it.
        self._reader.remember(ref, definition and _without_schemas(definition))
        return definition

    def storage_class(self, name: str) -> Obj | None:
        return self.cluster_reader.get(Ref("storage.k8s.io/v1", "StorageClass", "", name))

    def offers(self, kind: str) -> list[Obj]:
        if kind not in self._offers:
            self._offers[kind] = self.cluster_reader.select(Scope(CATALOG_VERSION, kind))
        return self._offers[kind]

    def recheck_by(self, moment: float) -> None:
        self._run.recheck_by(moment)


def _without_schemas(definition: Obj) -> Obj:
    annotations = {key: dig(definition, "metadata", "annotations", key) for key in (READY_PATH, READY_VALUE)}
    versions = [version | {"schema": None} for version in maps_at(definition, "spec", "versions")]
    return definition | {
        "metadata": definition["metadata"] | {"annotations": annotations, "managedFields": None},
        "spec": definition["spec"] | {"versions": versions},
    }
