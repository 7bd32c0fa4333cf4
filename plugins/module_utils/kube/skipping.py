"""Skips the groups whose inputs and objects are as the last run left them.

Whoever edits the ledger can only make the resource skip its own work, until an input changes.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from . import survey
from .cache import read_set
from .errors import Outcome, ReconcileError
from .ledger.model import GroupRecord, content_version, key_of, member_digest
from .names import MEMBER
from .objects import Obj, Ref, annotation, digest, short
from .plan import Action, Group, GroupState, Output, Progress, Readiness, problems_of, progress_of
from .readiness.lookups import RulesUsed, RunLookups
from .run import Run
from .stage import Stage

_HAVE_NO_STATUS = ("ConfigMap", "Secret")


def list_outputs(stage: Stage) -> list[Obj]:
    """Call this first. Returns the objects that have a member's name and no group, as an earlier release left them."""
    return [obj for obj in survey.list_labelled(stage) if annotation(obj, MEMBER)]


def assign_by_name(objects: list[Obj], groups: Iterable[Group], run: Run) -> None:
    """Gives each of those its member's group. A member that is no longer in the plan has only its name to go by."""
    if not (objects and (kind := run.plan.member_kind)):
        return
    by_label = {group.label: group for group in groups}
    for obj in objects:
        label = annotation(obj, MEMBER) or ""
        group, member = by_label.get(label) or Group(label), kind.at(label)
        run.ledger.enter(Ref.of(obj), group)
        run.ledger.groups.setdefault(group.id, GroupRecord(member=member_digest(member), has_unapplied=True))


@dataclass
class Comparison:
    """Compares groups with their records."""

    stage: Stage
    _keys: dict[str, list[str]] = field(init=False)
    _rules: str = field(init=False)

    def __post_init__(self) -> None:
        run, lookups = self.stage.run, RunLookups(self.stage)
        for ref in run.ledger.rules if run.ledger.groups else ():
            # Without it the digest differs, and the groups meet the same error when they are judged.
            with suppress(ReconcileError):
                lookups.rule_at(ref)
        self._keys, self._rules = run.ledger.keys_by_group(), _rules_digest(run)

    def unchanged_record(self, group: Group) -> GroupRecord | None:
        """The group's record, if neither its inputs nor any of its objects have changed in any way."""
        record = self._with_same_inputs(group)
        seen = record and _seen(self._keys.get(group.id, []), self._rules, self.stage.run)
        return record if record and record.seen == seen else None

    def intact_outputs(self, group: Group) -> list[Output] | None:
        """The outputs as `sync` would leave them, if at most their status has changed. They are yet to be judged."""
        run, record = self.stage.run, self._with_same_inputs(group)
        entries = {key: run.ledger.entries[key] for key in self._keys.get(group.id, [])}
        wanted = {key: entry for key, entry in entries.items() if not entry.fate}
        versions = {key: found.content for key in wanted if (found := run.snapshot.labelled.get(key))}
        if not record or record.has_unapplied or versions != {key: entry.version for key, entry in wanted.items()}:
            return None
        refs = sorted(run.ledger.names[key] for key in wanted)
        survey.preload(self.stage, [ref for ref in refs if ref.kind not in _HAVE_NO_STATUS])
        outputs = []
        for ref in refs:
            named = {"apiVersion": ref.api_version, "kind": ref.kind, "metadata": {"name": ref.name}}
            outputs.append(output := Output(named, group=group.key, ref=ref, action=Action.NONE, applied=True))
            if ref.kind in _HAVE_NO_STATUS:
                output.readiness = Readiness(Progress.READY)
            elif not (live := self.stage.reader.own(ref)) or content_version(live) != versions[key_of(ref)]:
                return None
        return outputs

    def _with_same_inputs(self, group: Group) -> GroupRecord | None:
        # A preview shows every group.
        record = None if self.stage.check_mode else self.stage.run.ledger.groups.get(group.id)
        return record if record and group.inputs and record.inputs == short(group.inputs, 10) else None


def record_groups(run: Run) -> None:
    """For a run that has pruned. A group that has left the plan keeps its record for as long as it has objects."""
    ledger, by_group = run.ledger, run.plan.outputs_by_group()
    keys, rules, planned = ledger.keys_by_group(), _rules_digest(run), {g.id: g for g in run.plan.groups.values()}
    ledger.groups = {key: record for key, record in ledger.groups.items() if key in planned or key in keys}
    for key, group in planned.items():
        if not (group.inputs or group.member) or group.state in (GroupState.UNCHANGED, GroupState.BLOCKED):
            continue
        outputs, record = by_group[group.key], ledger.groups.setdefault(key, GroupRecord())
        record.progress, record.inputs = progress_of(group, outputs), short(group.inputs, 10)
        record.seen = _seen(keys.get(key, []), rules, run)
        record.member = member_digest(group.member) if group.member else ""
        record.has_unapplied = run.partial or group.state == GroupState.FAILED or not all(o.applied for o in outputs)
        # The readiness of an output that is not ready can depend on its Pods, and on the clock.
        may_pass = any(problem.outcome != Outcome.TERMINAL for problem in problems_of(group, outputs))
        record.retry = group.retry or may_pass or not all(output.ready for output in outputs)
    ledger.rules = sorted(run.state(RulesUsed).refs) if ledger.groups else []
    ledger.labels = run.plan.labels


def _seen(keys: list[str], rules: str, run: Run) -> str:
    found = (run.snapshot.labelled.get(key) for key in keys)
    return short(" ".join([rules, *sorted(versions.watched for versions in found if versions)]))


def _rules_digest(run: Run) -> str:
    return digest([read_set.version_of(run.snapshot.current(ref)) for ref in sorted(run.state(RulesUsed).refs)])
