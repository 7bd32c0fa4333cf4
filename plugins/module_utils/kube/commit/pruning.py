"""Deletes, releases and holds the objects that a resource no longer wants, as the gate decides."""

from __future__ import annotations

import time

from .. import survey
from ..access import cluster_of
from ..errors import NothingRendered, Outcome, Problem, ReconcileError, Waiting
from ..ledger import origin
from ..ledger.model import content_version, key_of
from ..names import MEMBER, ORIGIN
from ..objects import (
    CONTROLLER,
    Obj,
    Ref,
    annotation,
    controller_of,
    finalizers_of,
    format_time,
    is_deleting,
    owners_of,
    parse_time,
    uid_of,
)
from ..plan import Fate, Leftover
from ..report import leftovers as reporting
from ..report.masking import masked_pair
from ..rules import keeping, markers, restoring
from ..rules.gate import Gate, Verdict
from ..run import Mode, Run
from ..stage import Stage
from . import guards, records

# How long the garbage collector gets to finish the foreground deletion of a custom resource.
FOREGROUND_PATIENCE = 20
_STILL_THERE = (Fate.HOLD, Fate.DELAY, Fate.ORDER, Fate.WAIT)


def prune(stage: Stage) -> None:
    """Sets `run.leftovers`. One object's failure does not stop the others."""
    run, problems = stage.run, list[Problem]()
    _refuse_empty_plan(run)
    _cancel_delays(stage)
    gate = Gate(stage)
    found = survey.leftovers(stage, problems)
    # In the foreground, the garbage collector also strips an object that it is going to delete with another owner.
    if gate.is_orphaning or (run.mode == Mode.FINALIZE and "foregroundDeletion" not in finalizers_of(run.resource)):
        found += _stripped(stage)
    if run.mode == Mode.FINALIZE and not run.plan.pruning.is_ordered and not gate.is_orphaning:
        # The garbage collector needs none of the account's rights, and finds no reference on what must stay.
        problems = [problem for problem in problems if problem.reason != "Forbidden"]
    run.leftovers = _carry_out(found, gate, stage, problems)
    reporting.announce(run)
    _update_ledger(gate, stage)
    run.problems += problems
    if run.mode == Mode.RECONCILE:
        reporting.name_old_outputs_in_the_way(run)
    elif not run.problems and (awaited := reporting.awaited_at_deletion(run)):
        run.problems.append(Waiting("Deleting", awaited).problem)


def _refuse_empty_plan(run: Run) -> None:
    is_empty = run.complete and not (run.outputs or run.plan.may_be_empty or run.plan.groups.keys() - {""})
    made = sum(bool(entry.uid) and not entry.fate for entry in run.ledger.entries.values())
    if run.mode == Mode.RECONCILE and is_empty and made:
        raise NothingRendered("nothing was rendered")


def _cancel_delays(stage: Stage) -> None:
    """Ends the delay of each output that is wanted again.

    The reply stays out of the read set, so that another run follows: its status may be newer than the one judged.
    """
    run = stage.run
    for live in filter(None, (run.live(output) for output in run.outputs if output.applied)):
        if annotation(live, run.plan.pruning.stamp) is not None and (patched := _stamp(live, None, stage)):
            run.ledger.enter(Ref.of(live)).version = content_version(patched)


def _stripped(stage: Stage) -> list[Obj]:
    """The objects whose controller reference the garbage collector, or an earlier attempt, has removed already."""
    ledger = stage.run.ledger
    found = (obj for obj in stage.run.snapshot.surveyed.values() if obj and controller_of(obj) is None)
    return [obj for obj in found if (entry := ledger.get(Ref.of(obj))) and (entry.is_for(obj) or not entry.uid)]


def _carry_out(objects: list[Obj], gate: Gate, stage: Stage, problems: list[Problem]) -> list[Leftover]:
    """What had to wait for another object gets its turn in the same run, if that one has gone at once."""
    run, added, results = stage.run, keeping.added_owners(stage.run), dict[Ref, Leftover]()
    while True:
        verdicts = gate.judge(objects)
        _leave_to_garbage_collector(verdicts, stage)
        for verdict in verdicts:
            leftover = _settle(verdict, added, stage)
            # An object that an earlier turn deleted is terminating now, and its cause is the first one.
            if leftover.cause or leftover.ref not in results or results[leftover.ref].fate != Fate.DELETE:
                results[leftover.ref] = leftover
            results[leftover.ref].remains = leftover.remains
        objects = [obj for each in verdicts if (obj := run.snapshot.surveyed[key_of(Ref.of(each.obj))])]
        if len(objects) == len(verdicts) or all(each.fate != Fate.ORDER for each in verdicts):
            problems += [verdict.problem for verdict in verdicts if verdict.problem]
            return list(results.values())


def _leave_to_garbage_collector(verdicts: list[Verdict], stage: Stage) -> None:
    """When a resource is deleted and no object has to wait, those with an owner reference need no request of ours."""
    run = stage.run
    is_at_work = "foregroundDeletion" in finalizers_of(run.resource)
    can_end = not run.plan.pruning.is_ordered and all(each.fate not in _STILL_THERE for each in verdicts)
    for each in verdicts if run.mode == Mode.FINALIZE and (is_at_work or can_end) else ():
        if each.fate in (Fate.DELETE, Fate.DELAY, Fate.ORDER) and controller_of(each.obj) in owners_of(each.obj):
            each.fate, each.cause = Fate.COLLECT, f"the {run.ref.kind} was deleted"


def _settle(verdict: Verdict, added: set[str], stage: Stage) -> Leftover:
    run, ref, current = stage.run, Ref.of(verdict.obj), verdict.obj
    leftover = Leftover(ref, verdict.fate, verdict.cause, annotation(current, MEMBER) or "")
    leftover.is_news = run.ledger.enter(ref).fate != verdict.fate
    try:
        after = _act(verdict, added, stage)
    except ReconcileError as error:
        problem = guards.contained(error.problem, run)
        after, leftover.fate, verdict.problem = (
            current,
            Fate.WAIT,
            problem if problem.outcome != Outcome.WAITING else None,
        )
    run.snapshot.surveyed[key_of(ref)] = after
    leftover.remains, leftover.finalizers = after is not None, finalizers_of(after or {})
    if after:
        # Its deletion, or a change to it, is worth another run.
        stage.reader.watch_output(ref, after)
    elif not stage.check_mode:
        stage.reader.forget_output(ref)
    return leftover


def _act(verdict: Verdict, added: set[str], stage: Stage) -> Obj | None:
    """Returns the object as it is afterwards, if the resource still controls it."""
    obj, stamp = verdict.obj, stage.run.plan.pruning.stamp
    if verdict.fate == Fate.RELEASE:
        _release(obj, added, stage)
        return None
    if verdict.fate == Fate.DELETE:
        return _end_stuck_foreground_deletion(obj, stage) if is_deleting(obj) else _delete(obj, stage)
    if verdict.fate == Fate.DELAY and annotation(obj, stamp) is None:
        return survey.abridged(_stamp(obj, format_time(time.time()), stage)) or obj
    return obj


def _delete(obj: Obj, stage: Stage) -> Obj | None:
    ref, cluster, stage.changed = Ref.of(obj), cluster_of(stage.run), True
    stage.add_diff(str(ref), *masked_pair({key: obj[key] for key in ("apiVersion", "kind", "metadata")}, None))
    if stage.check_mode:
        return None
    # In the foreground the garbage collector deletes a child resource's outputs, before its controller can apply
    # their order and their delays.
    resource = cluster.resource(ref.api_version, ref.kind)
    propagation = "Background" if resource and resource.is_watchbill else stage.run.plan.pruning.propagation

    def delete(checked: Obj) -> bool:
        version = checked["metadata"]["resourceVersion"]
        return cluster.delete(ref, uid_of(checked), propagation=propagation, version=version)

    guards.retrying(delete, obj, cluster)
    after = cluster.get(ref)
    return (
        _end_stuck_foreground_deletion(survey.abridged(after) or obj, stage)
        if uid_of(after or {}) == uid_of(obj)
        else None
    )


def _end_stuck_foreground_deletion(obj: Obj, stage: Stage) -> Obj:
    """The garbage collector never finishes with an object that it first saw in a version that is no longer served."""
    ref = Ref.of(obj)
    if "." in ref.group and "foregroundDeletion" in finalizers_of(obj) and not stage.check_mode:
        deadline = parse_time(obj["metadata"]["deletionTimestamp"]) + FOREGROUND_PATIENCE
        if time.time() < deadline:
            stage.run.recheck_by(deadline)
        else:
            # This drops only the garbage collector's finalizer. It still deletes the dependents, in the background.
            cluster_of(stage.run).delete(ref, uid_of(obj), propagation="Background")
    return obj


def _release(obj: Obj, added: set[str], stage: Stage) -> None:
    """Removes the owner references that Watchbill added, and the annotations that tie the object to the resource."""
    owners = [owner for owner in owners_of(obj) if owner["uid"] not in added]
    if owners == owners_of(obj) and not (annotation(obj, CONTROLLER) or origin.mark_on(obj)):
        return
    stage.changed, cluster = True, cluster_of(stage.run)
    stage.add_diff(
        str(Ref.of(obj)),
        {"controller": controller_of(obj), "ownerReferences": owners_of(obj)},
        {"ownerReferences": owners},
    )
    if not stage.check_mode:
        patch = {"ownerReferences": owners, "annotations": {CONTROLLER: None, ORIGIN: None}, "labels": {ORIGIN: None}}
        guards.retrying(lambda checked: cluster.patch_metadata(checked, patch), obj, cluster)


def _stamp(obj: Obj, value: str | None, stage: Stage) -> Obj | None:
    """Starts or ends a delay. Returns the object afterwards, unless this is a dry run."""
    stamp, stage.changed = stage.run.plan.pruning.stamp, True
    stage.add_diff(str(Ref.of(obj)), {stamp: annotation(obj, stamp)}, {stamp: value})
    cluster, patch = cluster_of(stage.run), {"annotations": {stamp: value}}
    return None if stage.check_mode else guards.retrying(lambda each: cluster.patch_metadata(each, patch), obj, cluster)


def _update_ledger(gate: Gate, stage: Stage) -> None:
    """An entry goes once its object is known to be absent, released or someone else's."""
    run, ledger = stage.run, stage.run.ledger
    fates = {key_of(each.ref): each for each in run.leftovers or ()}
    is_restoring = restoring.is_awaited(run)
    for key in survey.unwanted_keys(run):
        entry, leftover = ledger.entries[key], fates.get(key)
        if leftover and leftover.remains and leftover.fate != Fate.COLLECT:
            entry.fate = leftover.fate
        elif key not in run.snapshot.surveyed or (entry.is_restored and is_restoring):
            continue
        elif leftover or gate.may_forget(entry, ledger.names.get(key)):
            del ledger.entries[key]
    if not is_restoring:
        for entry in ledger.entries.values():
            entry.is_restored = False
    records.drop_unused_entries(run)
    had_markers = {key for key, record in ledger.groups.items() if record.has_marker}
    kept = ledger.keys_by_group().keys() | {group.id for group in run.plan.groups.values()}
    if (
        had_markers - kept or (gate.is_orphaning and ledger.has_marker and not ledger.entries)
    ) and not stage.check_mode:
        in_use = kept | ({markers.OWN} if ledger.entries or run.mode == Mode.RECONCILE else set())
        records.remove_markers([marker for key, marker in (gate.markers or {}).items() if key not in in_use], run)
