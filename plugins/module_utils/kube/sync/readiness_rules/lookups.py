"""What a rule may read besides the object itself: its CRD, or a claim's StorageClass."""

from __future__ import annotations

import time
from functools import cached_property
from typing import Protocol

from ...errors import ReconcileError
from ...names import KINDS_WITH_ACCOUNT
from ...objects import Obj, Ref, Scope, dig, group_of
from ...reader import Reader
from ...stage import Stage

DEFINITIONS = Scope("apiextensions.k8s.io/v1", "CustomResourceDefinition")
READY_PATH = "smith.atlassian.com/CrReadyWhenFieldPath"
READY_VALUE = "smith.atlassian.com/CrReadyWhenFieldValue"
_BUILT_IN_GROUPS = frozenset(
    f"{name}.k8s.io"
    for name in (
        *("admissionregistration", "apiextensions", "apiregistration", "certificates", "coordination", "discovery"),
        *("events", "flowcontrol.apiserver", "networking", "node", "rbac.authorization", "resource", "scheduling"),
        "storage",
    )
)


class Lookups(Protocol):
    now: float

    def definition_of(self, obj: Obj) -> Obj | None: ...
    def storage_class(self, name: str) -> Obj | None: ...
    def recheck_by(self, moment: float) -> None: ...


class NoLookups:
    """For a caller that has only the object."""

    def __init__(self) -> None:
        self.now = time.time()

    def definition_of(self, obj: Obj) -> Obj | None:
        return None

    def storage_class(self, name: str) -> Obj | None:
        return None

    def recheck_by(self, moment: float) -> None:
        return


class RunLookups:
    """Reads through the run, so that a change to what was read reconciles the resource again."""

    def __init__(self, stage: Stage) -> None:
        self.now = time.time()
        self._stage = stage

    @cached_property
    def cluster_reader(self) -> Reader:
        """Cluster-scoped objects that describe a kind are read as the operator: a tenant's account could not."""
        stage = self._stage
        return Reader(stage.run, stage.operator) if stage.run.account else stage.reader

    def definition_of(self, obj: Obj) -> Obj | None:
        """The parts of a custom resource's CRD that bear on readiness. Built-in kinds and our own have none."""
        group, kind = group_of(obj["apiVersion"]), obj["kind"]
        if "." not in group or group in _BUILT_IN_GROUPS or (group, kind) in KINDS_WITH_ACCOUNT:
            return None
        resource = self.cluster_reader.resource(obj["apiVersion"], kind)
        if resource is None:
            return None
        ref = DEFINITIONS.named(f"{resource.plural}.{group}")
        read_before = self._stage.run.live_at(ref) is not None
        definition = self._get(ref)
        if definition and not read_before:
            # A schema can be larger than the resource, and every later stage would carry it.
            self.cluster_reader.remember(ref, _without_schemas(definition))
        return definition

    def storage_class(self, name: str) -> Obj | None:
        return self._get(Ref("storage.k8s.io/v1", "StorageClass", "", name))

    def recheck_by(self, moment: float) -> None:
        self._stage.run.recheck_by(moment)

    def _get(self, ref: Ref) -> Obj | None:
        return self.cluster_reader.get(ref)


class OptionalLookups(RunLookups):
    """Goes without what it may not read. A playbook's user often has rights in one namespace only."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._forbidden: set[Ref] = set()

    def _get(self, ref: Ref) -> Obj | None:
        try:
            return None if ref in self._forbidden else super()._get(ref)
        except ReconcileError as error:
            if error.problem.reason != "Forbidden":
                raise
            self._forbidden.add(ref)
            return None


def _without_schemas(definition: Obj) -> Obj:
    annotations = {key: dig(definition, "metadata", "annotations", key) for key in (READY_PATH, READY_VALUE)}
    versions = [version | {"schema": None} for version in dig(definition, "spec", "versions", default=[])]
    return definition | {
        "metadata": definition["metadata"] | {"annotations": annotations, "managedFields": None},
        "spec": definition["spec"] | {"versions": versions},
    }
