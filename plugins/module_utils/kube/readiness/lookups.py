"""What a rule may read besides the object itself: its CRD, or a claim's StorageClass."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from functools import cached_property

from ..client import built_in_kinds
from ..errors import ReconcileError
from ..names import KINDS_WITH_ACCOUNT
from ..objects import Obj, Ref, Scope, dig, kind_of
from ..reader import Reader
from ..report.diffs import LAST_APPLIED
from ..stage import Stage

DEFINITIONS = Scope("apiextensions.k8s.io/v1", "CustomResourceDefinition")
_STORAGE_CLASSES = Scope("storage.k8s.io/v1", "StorageClass")
READY_PATH = "smith.atlassian.com/CrReadyWhenFieldPath"
READY_VALUE = "smith.atlassian.com/CrReadyWhenFieldValue"


def is_custom_group(group: str) -> bool:
    return "." in group and group not in built_in_kinds.GROUPS


class Lookups:
    """Finds nothing, for a caller that has only the object."""

    def __init__(self) -> None:
        self.now = time.time()

    def definition_of(self, obj: Obj) -> Obj | None:
        return None

    def storage_class(self, name: str) -> Obj | None:
        return None

    def has_secret(self, namespace: str, name: str) -> bool:
        return True

    def recheck_by(self, moment: float) -> None:
        return


@dataclass
class RulesUsed:
    """The CRDs and StorageClasses that this run has judged by. A group is skipped only while they stay the same."""

    refs: set[Ref] = field(default_factory=set)


class RunLookups(Lookups):
    """Reads through the run, so that a change to what was read reconciles the resource again.

    It goes without a rule that it may not read, since a playbook's user often has rights in one namespace only.
    """

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._stage = stage
        self._forbidden: set[Ref] = set()

    @cached_property
    def cluster_reader(self) -> Reader:
        """Cluster-scoped objects that describe a kind are read as the operator: a tenant's account could not."""
        stage = self._stage
        return stage.reader.acting_as(None) if stage.run.account else stage.reader

    def definition_of(self, obj: Obj) -> Obj | None:
        """The parts of a custom resource's CRD that bear on readiness. Built-in kinds and our own have none."""
        group, kind = kind_of(obj)
        if not is_custom_group(group) or (group, kind) in KINDS_WITH_ACCOUNT:
            return None
        resource = self.cluster_reader.resource(obj["apiVersion"], kind)
        return self.rule_at(DEFINITIONS.named(f"{resource.plural}.{group}")) if resource else None

    def storage_class(self, name: str) -> Obj | None:
        return self.rule_at(_STORAGE_CLASSES.named(name))

    def has_secret(self, namespace: str, name: str) -> bool:
        return self._stage.reader.follow(Ref("v1", "Secret", namespace, name)) is not None

    def recheck_by(self, moment: float) -> None:
        self._stage.run.recheck_by(moment)

    def rule_at(self, ref: Ref) -> Obj | None:
        if ref in self._forbidden or ref.scope not in (DEFINITIONS, _STORAGE_CLASSES):
            return None
        try:
            # A schema can be larger than the resource, and every later stage would carry it.
            found = self.cluster_reader.follow(ref, _without_schemas if ref.scope == DEFINITIONS else None)
        except ReconcileError as error:
            if error.problem.reason != "Forbidden":
                raise
            self._forbidden.add(ref)
            return None
        self._stage.run.state(RulesUsed).refs.add(ref)
        return found


def _without_schemas(definition: Obj) -> Obj:
    annotations = {k: v for k, v in definition["metadata"].get("annotations", {}).items() if k != LAST_APPLIED}
    versions = [version | {"schema": None} for version in dig(definition, "spec", "versions", default=[])]
    return definition | {
        "metadata": definition["metadata"] | {"annotations": annotations},
        "spec": definition["spec"] | {"versions": versions},
    }
