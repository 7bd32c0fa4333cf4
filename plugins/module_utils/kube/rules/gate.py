"""The one gate that every deletion passes. docs/deleting.md has its rules for users.

It is given only objects that the resource made or adopted, known by their UIDs. When it is unsure, the object stays.
"""

from __future__ import annotations

import time
from dataclasses import dataclass
from functools import cached_property

from ..errors import Problem, ReconcileError, Retry, Terminal
from ..formats.durations import parse_duration
from ..ledger.model import Entry, GroupRecord
from ..names import DELETION_POLICY, MEMBER
from ..objects import Obj, Ref, annotation, controller_of, format_time, is_deleting, owners_of, parse_time, uid_of
from ..plan import MARKED, Fate, GroupState, OnRefusal, Progress
from ..run import Mode, Run
from ..stage import Stage
from . import containers, deletion_order, keeping, markers, pending_adoptions

_GOING = (Fate.DELETE, Fate.DELAY)


@dataclass
class Verdict:
    obj: Obj
    fate: Fate
    cause: str = ""
    # Why its fate could not be decided.
    problem: Problem | None = None


class Gate:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._run = stage, stage.run
        self._is_ending = stage.run.mode == Mode.FINALIZE
        self._groups = {group.id: group for group in stage.run.plan.groups.values()}
        self._refused = {
            key: [o for o in own if not o.applied] for key, own in stage.run.plan.outputs_by_group().items()
        }
        self._is_complete, self._is_waiting = stage.run.complete, stage.run.is_waiting
        # The UIDs of all that may go. In a preview, those of earlier turns are still there.
        self._going: set[str] = set()

    def judge(self, objects: list[Obj]) -> list[Verdict]:
        verdicts = [self._guarded(obj) for obj in objects]
        self._hand_over(verdicts)
        self._hold_members(verdicts)
        self._hold_containers(verdicts)
        going = [verdict for verdict in verdicts if verdict.fate in _GOING]
        staying = [verdict.obj for verdict in verdicts if verdict.fate not in _GOING]
        staying += filter(None, map(self._run.live, self._run.outputs))
        needed = deletion_order.still_needed([verdict.obj for verdict in going], staying, self._run)
        for verdict in going:
            if verdict.fate == Fate.DELETE and uid_of(verdict.obj) in needed and not is_deleting(verdict.obj):
                verdict.fate = Fate.ORDER
        return verdicts

    def may_forget(self, entry: Entry, ref: Ref | None) -> bool:
        """For an unwanted entry that has no object. One that may be wanted again keeps what it knows, such as a Job."""
        return self._is_ending or not (entry.is_irreplaceable and self._must_wait(entry, ref))

    @cached_property
    def markers(self) -> dict[str, Obj] | None:
        return markers.by_group(self._stage)

    @cached_property
    def is_orphaning(self) -> bool:
        """Whether the resource is being deleted, and its objects are to stay."""
        if not self._is_ending or keeping.orphans_outputs(self._run.resource):
            return self._is_ending
        return self._run.ledger.has_marker and markers.is_stripped((self.markers or {}).get(markers.OWN))

    def _guarded(self, obj: Obj) -> Verdict:
        try:
            return Verdict(obj, *self._fate_of(obj))
        except ReconcileError as error:
            return Verdict(obj, Fate.WAIT, problem=error.problem)

    def _fate_of(self, obj: Obj) -> tuple[Fate, str]:
        run, ref = self._run, Ref.of(obj)
        entry = run.ledger.enter(ref)
        if self.is_orphaning or controller_of(obj) is None:
            return Fate.RELEASE, f"the {run.ref.kind} was deleted, and orphans its objects"
        if is_deleting(obj):
            return Fate.DELETE, ""
        if not self._is_ending and (uid_of(obj) in run.spared or self._must_wait(entry, ref)):
            return (Fate.HOLD, "it is no longer rendered") if entry.fate == Fate.HOLD else (Fate.WAIT, "")
        if keeping.is_kept(obj, run.resource) if self._is_ending else keeping.is_marked(obj):
            return Fate.RELEASE, MARKED
        if not self._is_ending and uid_of(obj) in run.snapshot.sources:
            return Fate.HOLD, f"this {run.ref.kind} reads it"
        fate, cause = self._by_cause(obj, entry)
        return self._after_delay(obj, cause) if fate == Fate.DELETE else (fate, cause)

    def _must_wait(self, entry: Entry, ref: Ref | None) -> bool:
        """Whether a part of the plan that has not succeeded may still want the object, or be meant to replace it."""
        group, record = self._groups.get(entry.group), self._run.ledger.groups.get(entry.group)
        if self._is_waiting:
            return True
        if group is None:
            has_failure = any(each.progress == Progress.FAILED for each in self._skipped_records)
            return not (record and record.member) and (has_failure or not self._is_complete)
        if group.state == GroupState.UNCHANGED:
            return not record or record.has_unapplied
        refused = [output.ref for output in self._refused[group.key]]
        if refused and group.on_refusal == OnRefusal.WRITE_AND_PRUNE:
            return not ref or any(not each or each.identity[:3] == ref.identity[:3] for each in refused)
        return group.state != GroupState.RENDERED or bool(refused)

    @cached_property
    def _skipped_records(self) -> list[GroupRecord]:
        skipped = (key for key, group in self._groups.items() if group.state == GroupState.UNCHANGED)
        return [record for key in skipped if (record := self._run.ledger.groups.get(key))]

    def _by_cause(self, obj: Obj, entry: Entry) -> tuple[Fate, str]:
        """Data goes only if someone has deleted what it was made for."""
        run, is_data = self._run, keeping.is_data(obj)
        member, has_gone = self._member_of(obj, entry) if is_data or not self._is_ending else (None, False)
        record = run.ledger.groups.get(entry.group)
        can_tell = has_gone and record and record.has_marker and self.markers is not None
        if can_tell and markers.is_stripped((self.markers or {}).get(entry.group)):
            return Fate.RELEASE, f"its member, {member}, was deleted with --cascade=orphan"
        if has_gone and is_data and not can_tell:
            cause = f"whether its member, {member}, was deleted with --cascade=orphan cannot be told"
            return Fate.RELEASE if self._is_ending else Fate.HOLD, cause
        if not self._is_ending:
            cause = "its member was deleted" if has_gone else "it is no longer rendered"
            return Fate.HOLD if is_data and not has_gone else Fate.DELETE, cause
        # The garbage collector strips an owner reference to orphan an object. For the others, only a marker tells.
        if not any(o.get("controller") for o in owners_of(obj)) and not (
            run.ledger.has_marker and self.markers is not None
        ):
            return Fate.RELEASE, "whether the deletion was to orphan it cannot be told"
        if is_data and not member and annotation(obj, MEMBER):
            return Fate.RELEASE, "whether its member still exists cannot be told"
        if member and not has_gone:
            return Fate.HOLD, f"its member, {member}, still exists"
        return Fate.DELETE, f"the {run.ref.kind} was deleted"

    def _member_of(self, obj: Obj, entry: Entry) -> tuple[Ref | None, bool]:
        """The member that the object was made for, and whether it has gone. Unknown if its kind was edited."""
        member, record = _named_member(obj, self._run), self._run.ledger.groups.get(entry.group)
        if not member or (record and not record.is_for(member)):
            return None, False
        may_have_gone = entry.group not in self._groups and self._stage.reader.resource(*member[:2]) is not None
        return member, may_have_gone and not _exists(member, self._stage)

    def _after_delay(self, obj: Obj, cause: str) -> tuple[Fate, str]:
        pruning = self._run.plan.pruning
        if (self._is_ending and not pruning.is_ordered) or not (delay := self._delay_of(obj)):
            return Fate.DELETE, cause
        stamp = annotation(obj, pruning.stamp)
        try:
            until = (int(time.time()) if stamp is None else parse_time(stamp)) + delay
        except ValueError:
            raise _unreadable(obj, pruning.stamp, f"{stamp!r} is not a time such as 2030-01-31T12:00:00Z") from None
        if stamp is not None and until <= time.time():
            return Fate.DELETE, cause
        self._run.recheck_by(until)
        return Fate.DELAY, f"{Ref.of(obj)} is kept until {format_time(until)}"

    def _delay_of(self, obj: Obj) -> float:
        pruning = self._run.plan.pruning
        own = annotation(obj, pruning.delay_annotation)
        try:
            return pruning.delay if own is None else parse_duration(own)
        except ValueError as error:
            raise _unreadable(obj, pruning.delay_annotation, str(error)) from None

    def _hand_over(self, verdicts: list[Verdict]) -> None:
        """What would not be lost anyway goes to a resource that waits to adopt it."""
        fates = (Fate.HOLD, Fate.DELETE) if keeping.keeps_all(self._run.resource) else (Fate.HOLD,)
        offered = [each for each in verdicts if each.fate in fates and not is_deleting(each.obj)]
        if offered and not self._is_waiting:
            awaited = pending_adoptions.awaited_by_others([Ref.of(each.obj) for each in offered], self._stage)
            for verdict in (each for each in offered if Ref.of(each.obj) in awaited):
                verdict.fate, verdict.cause = Fate.RELEASE, "another resource waits to adopt it"

    def _hold_members(self, verdicts: list[Verdict]) -> None:
        """Pruning a fleet's member would take its data along, although nobody has deleted anything."""
        pruned = [each for each in verdicts if each.fate == Fate.DELETE and not is_deleting(each.obj)]
        if pruned and not self._is_ending:
            causes = markers.members_with_data([each.obj for each in pruned], self._stage)
            for verdict in (each for each in pruned if uid_of(each.obj) in causes):
                verdict.fate, verdict.cause = Fate.HOLD, causes[uid_of(verdict.obj)]

    def _hold_containers(self, verdicts: list[Verdict]) -> None:
        """One is judged once what goes from it has gone, so that a nested resource has decided about its own."""
        going = [verdict.obj for verdict in verdicts if verdict.fate in _GOING]
        self._going |= set(map(uid_of, going))
        for verdict in (each for each in verdicts if keeping.is_container(each.obj) and not is_deleting(each.obj)):
            # A CRD that is kept still tells which controller its custom resources need.
            is_definition = verdict.fate == Fate.RELEASE and verdict.obj["kind"] == "CustomResourceDefinition"
            if (verdict.fate == Fate.DELETE or is_definition) and any(containers.holds(verdict.obj, o) for o in going):
                verdict.fate = Fate.ORDER
            elif verdict.fate == Fate.DELETE and (
                cause := containers.why_not_deletable(verdict.obj, self._going, self._stage)
            ):
                verdict.fate, verdict.cause = Fate.RELEASE if self._is_ending else Fate.HOLD, cause


def check_member(manifest: Obj, live: Obj, stage: Stage) -> None:
    """Data that passed to another member would be deleted with that one."""
    member = _named_member(live, stage.run)
    if member and member.full_name != annotation(manifest, MEMBER) and keeping.is_data(live) and _exists(member, stage):
        cure = "give each member's objects names of their own, or delete it by hand"
        raise Terminal("ClaimedByOtherMember", f"{Ref.of(live)} is data of {member}, which still exists: {cure}")


def _named_member(obj: Obj, run: Run) -> Ref | None:
    kind, full_name = run.plan.member_kind, annotation(obj, MEMBER)
    member = kind.at(full_name) if kind and full_name else None
    return member if member and run.namespace in ("", member.namespace) else None


def _exists(member: Ref, stage: Stage) -> bool:
    return stage.reader.follow(member, lambda obj: obj | {"data": None, "binaryData": None}) is not None


def why_not_recreate(manifest: Obj, live: Obj, stage: Stage) -> str | None:
    """Recreating an object deletes it too."""
    if mark := keeping.mark_of(manifest) or keeping.mark_of(live):
        return f"the annotation {mark} keeps it from being recreated"
    if keeping.is_data(live) and not keeping.may_be_lost(manifest):
        return f"it is data, so it needs the annotation {DELETION_POLICY}: Delete as well as `recreate` to be recreated"
    cause = containers.why_not_deletable(live, (), stage) if keeping.is_container(live) else None
    cause = cause or markers.members_with_data([live], stage).get(uid_of(live))
    return cause and f"{cause}, so it is not recreated"


def _unreadable(obj: Obj, key: str, detail: str) -> Retry:
    message = f"{Ref.of(obj)} is kept until its annotation {key} is corrected or removed: {detail}"
    return Retry("InvalidDelay", message, slow=True)
