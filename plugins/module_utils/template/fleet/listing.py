"""Lists a fleet's members and outputs. Whole objects are read only for the members that will be rendered."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...kube.cache import read_set
from ...kube.errors import ReconcileError
from ...kube.formats.selectors import Selector
from ...kube.objects import Obj, Ref, Scope, dig, is_controlled_by, is_deleting
from ...kube.run import Output
from ...kube.stage import Stage
from ...kube.sync import inventory, pruning
from .. import limits
from ..selection import Selection, key_of
from ..sources import naming
from . import marks
from .state import Fleet, object_key

# Reading objects one by one is cheaper than listing them all, up to this many or up to this share of them.
_FEW, _SMALL_SHARE = 20, 0.2


class ListedMember(NamedTuple):
    ref: Ref
    version: str
    created: str
    is_terminating: bool


class Members:
    """Raises Terminal if `spec.forEach` is at fault or matches too many objects, and ApiError if a list fails."""

    def __init__(self, stage: Stage, fleet: Fleet) -> None:
        self._stage, self._fields = stage, stage.run.spec["forEach"]
        with naming("spec.forEach", "spec.forEach", stage.reader):
            self._selection = Selection(self._fields, stage.run.resource, stage.reader)
            self.by_key = self._list(fleet)

    def read(self, keys: Collection[str], *, in_order: bool = False) -> Iterator[Obj]:
        """The whole objects. One that has just gone is left out: that change starts another run."""
        stage = self._stage
        if in_order or not _is_worth_a_list(len(keys), len(self.by_key)):
            refs = (self.by_key[key].ref for key in keys)
            yield from filter(None, (stage.run.assumed.get(ref.key) or stage.cluster.get(ref) for ref in refs))
        else:
            wanted = set(keys)
            yield from (obj for obj in self._selection.objects() if key_of(Ref.of(obj)) in wanted)

    def _list(self, fleet: Fleet) -> dict[str, ListedMember]:
        scope, found, count = self._selection.scope, {}, 0
        entry = read_set.selection_entry(scope, self._fields.get("selector"), [])
        is_also_a_source = read_set.key_of(entry) in self._stage.run.reads
        for obj in self._selection.objects(metadata_only=True):
            # The rest is still counted, so that the read set is complete and the template runs when enough have gone.
            if (count := count + 1) <= limits.MEMBERS:
                ref, created = Ref.of(obj), obj["metadata"].get("creationTimestamp") or ""
                found[key_of(ref)] = ListedMember(ref, read_set.version_of(obj), created, is_deleting(obj))
        if count > limits.MEMBERS:
            raise ValueError(
                f"{count} {scope.kind} objects match, and the limit is {limits.MEMBERS} members: "
                "divide them between several templates with selector or namespaceSelector"
            )
        if self._fields.get("reportStatus"):
            fleet.member_scope = scope
            fleet.member_versions = {} if is_also_a_source else self._selection.versions_seen
        return found


def list_outputs(stage: Stage, fleet: Fleet) -> dict[str, Obj]:
    """Fills in the fleet's record of its outputs. Returns the metadata of those that it controls, by object key."""
    run, controlled = stage.run, {}
    # Outputs from before the template had `forEach` lack the label.
    all_labelled = "members" in run.last_status and not dig(run.last_status, "members", "unassignedOutputs")
    selector = str(Selector(marks.output_selector(run.resource))) if all_labelled else ""
    for recorded in _kinds_in_inventory(stage):
        try:
            scope = pruning.as_served(recorded, stage)
            if scope is None or not inventory.is_in_reach(scope, run.resource, stage.cluster):
                continue
            found = list(_metadata_and_versions(scope, selector, stage))
        except ReconcileError as error:
            # One kind that cannot be listed must not stop the members that do not use it.
            fleet.unlisted.append((recorded, error.problem.message))
            continue
        fleet.output_scopes.append(scope)
        for obj, version in found:
            key = object_key(Ref.of(obj))
            if all_labelled or marks.has_label(obj, run.resource):
                fleet.output_versions[key] = version
            if is_controlled_by(obj, run.resource):
                controlled[key], fleet.output_members[key] = obj, marks.member_key(obj)
    return controlled


def preload_outputs(outputs: list[Output], stage: Stage, fleet: Fleet) -> None:
    """Reads many live outputs by one list for each kind, where `sync` would make a request for each namespace."""
    wanted: dict[Scope, set[Ref]] = {}
    for ref in (Ref.of(output.manifest) for output in outputs if not output.problem):
        if object_key(ref) in fleet.output_versions:
            wanted.setdefault(ref.scope._replace(namespace=stage.run.namespace), set()).add(ref)
    selector = str(Selector(marks.output_selector(stage.run.resource)))
    for scope, refs in wanted.items():
        if _is_worth_a_list(len(refs), len(fleet.output_versions) // len(fleet.output_scopes)):
            for obj in (obj for page, _ in stage.cluster.pages(scope, selector=selector) for obj in page):
                if Ref.of(obj) in refs and Ref.of(obj).key not in stage.run.assumed:
                    stage.reader.remember(Ref.of(obj), obj)


def _kinds_in_inventory(stage: Stage) -> list[Scope]:
    scopes = (scope._replace(namespace=stage.run.namespace) for scope in inventory.stored(stage.run.last_status))
    return list({(scope.group, scope.kind): scope for scope in scopes}.values())


def _metadata_and_versions(scope: Scope, selector: str, stage: Stage) -> Iterator[tuple[Obj, str]]:
    metadata_only, template = not read_set.needs_whole_objects(scope), stage.run.resource
    for page, _ in stage.cluster.pages(scope, selector=selector, metadata_only=metadata_only):
        for obj in page:
            if selector or marks.has_label(obj, template) or is_controlled_by(obj, template):
                metadata = obj["metadata"] | {"managedFields": None}
                yield (
                    {"apiVersion": scope.api_version, "kind": scope.kind, "metadata": metadata},
                    read_set.version_of(obj),
                )


def _is_worth_a_list(wanted: int, total: int) -> bool:
    return wanted > max(_FEW, total * _SMALL_SHARE)
