"""Lists a fleet's members, each as a group of the plan. Only those that will be rendered are read whole."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ...kube.cache import read_set
from ...kube.objects import Obj, Ref, is_deleting, uid_of
from ...kube.plan import Group, GroupState, id_of_group
from ...kube.stage import Stage
from .. import limits
from ..selection import Selection
from ..sources import naming
from .state import Fleet

# Reading objects one by one is cheaper than listing them all, up to this many or up to this share of them.
_FEW, _SMALL_SHARE = 20, 0.2


def inputs_of(member: Obj, fleet: Fleet) -> str:
    return f"{fleet.shared_inputs} {read_set.version_of(member)}"


class Members:
    """Raises Terminal if `spec.forEach` is at fault or matches too many objects, and ApiError if a list fails."""

    def __init__(self, stage: Stage, fleet: Fleet) -> None:
        self._stage, self._fields = stage, stage.run.spec["forEach"]
        # By UID, the oldest first. Each starts as blocked, and is so if this run has no room for it.
        self.groups: dict[str, Group] = {}
        with naming("spec.forEach", "spec.forEach", stage.reader):
            self._selection = Selection(self._fields, stage.run.resource, stage.reader)
            self._list(fleet)

    def read(self, groups: Collection[Group], *, in_order: bool = False) -> Iterator[tuple[Group, Obj]]:
        """The whole objects. One that has just gone is left out: that change starts another run."""
        run, wanted = self._stage.run, {group.key: group for group in groups}
        found: Iterator[Obj | None]
        if in_order or len(wanted) <= max(_FEW, len(self.groups) * _SMALL_SHARE):
            source = self._stage.reader.unwatched("the list of members has this version, or an earlier one")
            refs = filter(None, (group.member for group in groups))
            found = (run.snapshot.assumed.get(ref.key) or source.get(ref) for ref in refs)
        else:
            found = self._selection.objects(is_known=lambda obj: uid_of(obj) in self.groups)
        return ((wanted[uid_of(obj)], obj) for obj in found if obj and uid_of(obj) in wanted)

    def _list(self, fleet: Fleet) -> None:
        run, scope, found, count = self._stage.run, self._selection.scope, [], 0
        entry = self._selection.entry
        is_also_a_source = read_set.key_of(entry) in run.snapshot.reads
        for obj in self._selection.objects(metadata_only=True, is_known=self._has_record):
            # The rest is still counted, so that the read set is complete and the template runs when enough have gone.
            if (count := count + 1) <= limits.MEMBERS:
                ref = Ref.of(obj)
                # One that is being deleted is neither rendered nor counted, and keeps its outputs until it has gone.
                state = GroupState.UNCHANGED if is_deleting(obj) else GroupState.BLOCKED
                group = Group(uid_of(obj), ref.full_name, state, inputs=inputs_of(obj, fleet), member=ref)
                found.append((obj["metadata"].get("creationTimestamp") or "", group.label, group))
        if count > limits.MEMBERS:
            raise ValueError(
                f"{count} {scope.kind} objects match, and the limit is {limits.MEMBERS} members: "
                "divide them between several templates with selector or namespaceSelector"
            )
        self.groups = {group.key: group for *_, group in sorted(found, key=lambda each: each[:2])}
        if self._fields.get("reportStatus"):
            fleet.selection, fleet.versions = entry, {} if is_also_a_source else self._selection.versions_seen

    def _has_record(self, member: Obj) -> bool:
        return id_of_group(uid_of(member)) in self._stage.run.ledger.groups
