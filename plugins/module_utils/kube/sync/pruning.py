"""Finds, deletes and releases the objects that a resource controls and no longer wants."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress

from ..cache import read_set
from ..errors import ReconcileError
from ..objects import (
    CONTROLLER,
    Obj,
    Ref,
    Scope,
    annotation,
    controller_of,
    finalizers_of,
    is_controlled_by,
    is_deleting,
    owners_of,
    parse_time,
    uid_of,
)
from ..report.masking import masked_pair
from ..run import Run
from ..stage import Stage
from . import handover, inventory, keeping
from .preflight import MOVED_GROUPS

# How long the garbage collector gets to finish the foreground deletion of a custom resource.
FOREGROUND_PATIENCE = 20


def leftovers(stage: Stage) -> list[Obj]:
    """Controlled objects that are no output of this run, terminating ones included. Metadata only.

    Call it after the last `sync`. It looks at the inventory's names, and at all of each scope in `run.sweep`.
    """
    run = stage.run
    if run.leftovers is None:
        wanted = {output.ref.identity for output in run.outputs if output.ref}
        # Matching by UID keeps an object that the manifest now names under another group.
        kept = {uid_of(run.live(output) or {}) for output in run.outputs}
        found = {uid_of(obj): obj for obj in _candidates(stage, wanted) if is_controlled_by(obj, run.resource)}
        run.leftovers = sorted((obj for uid, obj in found.items() if uid not in kept), key=Ref.of)
    return run.leftovers


def _candidates(stage: Stage, wanted: set[tuple[str, str, str, str]]) -> list[Obj]:
    found: list[Obj | None] = []
    places = inventory.stored(stage.run.last_status) | dict.fromkeys(stage.run.sweep)
    for recorded, names in places.items():
        unwanted = None if names is None else sorted(n for n in names if recorded.named(n).identity not in wanted)
        scope = as_served(recorded, stage) if unwanted != [] else None
        if scope is None or not inventory.is_in_reach(scope, stage.run.resource, stage.cluster):
            continue
        if unwanted is None:
            found += stage.cluster.list(scope, metadata_only=True)
        else:
            stage.reader.prefetch(map(scope.named, unwanted))
            found += [stage.reader.peek(scope.named(name)) for name in unwanted]
    return [_metadata_of(obj) for obj in found if obj and Ref.of(obj).identity not in wanted]


def _metadata_of(obj: Obj) -> Obj:
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": obj["metadata"] | {"managedFields": None}}


def as_served(scope: Scope, stage: Stage) -> Scope | None:
    """The scope under an apiVersion that is served today. None when the kind, and so its objects, have gone."""
    if stage.cluster.resource(scope.api_version, scope.kind, fresh="." in scope.group):
        return scope
    served = stage.cluster.served_version(MOVED_GROUPS.get((scope.group, scope.kind), scope.group), scope.kind)
    return scope._replace(api_version=served) if served else None


def delete_leftovers(stage: Stage, propagation: str) -> list[Ref]:
    """Deletes those that are not spared, and releases those that are to be kept. One failure does not stop others."""
    run, deleted, remaining = stage.run, [], []
    found, spared = leftovers(stage), set(run.spared)
    added = keeping.added_owners(run)
    awaited = handover.awaited_by_others(stage) if found and keeping.keeps_all(run.resource) else set()
    for obj in found:
        ref = Ref.of(obj)
        try:
            due = uid_of(obj) not in spared and not is_deleting(obj)
            if due and (keeping.is_marked(obj) or ref.identity in awaited):
                _release(obj, added, stage)
                run.add_event("Kept", f"{ref} is no longer an output, and is kept")
                continue
            if due and _delete(obj, propagation, stage):
                deleted.append(ref)
            current = None if stage.check_mode else stage.cluster.get(ref) if due else stage.reader.peek(ref)
            if current is None or uid_of(current) != uid_of(obj):
                continue
            # Its deletion, or a change to it, is worth another run.
            stage.reader.record(read_set.output_entry(ref, current, None))
            stage.reader.remember(ref, current)
            _end_stuck_foreground_deletion(current, stage)
        except ReconcileError as error:
            run.problems.append(error.problem)
        remaining.append(ref)
    outputs = [output.ref for output in run.outputs if output.ref]
    run.status["inventory"] = inventory.as_status(inventory.including({}, [*outputs, *remaining])) or None
    run.remaining = remaining
    return deleted


def _delete(obj: Obj, propagation: str, stage: Stage) -> bool:
    ref = Ref.of(obj)
    stage.add_diff(str(ref), *masked_pair(obj, None))
    if stage.check_mode:
        return True
    # In the foreground the garbage collector deletes a child resource's outputs, before its controller can apply
    # their order and their delays.
    if (resource := stage.cluster.resource(ref.api_version, ref.kind)) and resource.is_watchbill:
        propagation = "Background"
    # The version guards against a change of owner since the object was read.
    return stage.cluster.delete(ref, uid_of(obj), propagation=propagation, version=obj["metadata"]["resourceVersion"])


def _end_stuck_foreground_deletion(obj: Obj, stage: Stage) -> None:
    """The garbage collector never finishes with an object that it first saw in a version that is no longer served."""
    ref = Ref.of(obj)
    if "." not in ref.group or not is_deleting(obj) or "foregroundDeletion" not in finalizers_of(obj):
        return
    deadline = parse_time(obj["metadata"]["deletionTimestamp"]) + FOREGROUND_PATIENCE
    if time.time() < deadline:
        stage.run.recheck_by(deadline)
    else:
        # This drops only the garbage collector's finalizer. It still deletes the dependents, in the background.
        stage.cluster.delete(ref, uid_of(obj), propagation="Background")


def describe_wait(deleting: list[Ref], run: Run) -> str:
    """What a resource's deletion waits for, and how to end it."""
    holders = ", ".join(finalizers_of(run.live_at(deleting[0]) or {}))
    more = f" and {len(deleting) - 1} more" if len(deleting) > 1 else ""
    return f"waiting for {deleting[0]}{more} to go" + (f" (it has the finalizers {holders})" if holders else "")


def release(stage: Stage) -> None:
    """Releases everything, so that the objects outlive the resource.

    The garbage collector or an earlier attempt may have removed the controller reference already, so an object that
    the inventory names and nothing controls counts too.
    """
    run = stage.run
    named = {scope.named(n).identity for scope, names in inventory.stored(run.last_status).items() for n in names or ()}
    ours = [
        obj
        for obj in _candidates(stage, set())
        if is_controlled_by(obj, run.resource) or (controller_of(obj) is None and Ref.of(obj).identity in named)
    ]
    added = {uid_of(run.resource), *map(uid_of, ours)}
    for obj in ours:
        _release(obj, added, stage)


def leave_to_garbage_collector(stage: Stage) -> None:
    """Releases the kept objects of a resource that is being deleted, and deletes what the collector cannot find."""
    found = leftovers(stage)
    added = keeping.added_owners(stage.run)
    for obj in found:
        if keeping.is_marked(obj):
            _release(obj, added, stage)
        elif not any(owner.get("controller") for owner in owners_of(obj)):
            # The policy was Orphan until just now.
            stage.changed |= _delete(obj, "Background", stage)


def detach_kept(stage: Stage) -> None:
    """Protects kept objects that this run could not apply, such as those of a template that no longer renders."""
    run = stage.run
    applied = {output.ref.identity for output in run.outputs if output.ref and output.applied}
    found: Iterable[Obj | None] = list(run.objects.values())
    # This run has a problem of its own to report, and the next one tries again.
    with suppress(ReconcileError):
        if keeping.keeps_all(run.resource):
            found = _candidates(stage, applied)
        ours = [obj for obj in found if obj and is_controlled_by(obj, run.resource)]
        added = keeping.added_owners(run) | set(map(uid_of, ours))
        for obj in ours:
            is_exposed = keeping.is_kept(obj, run.resource) and Ref.of(obj).identity not in applied
            if is_exposed and (patch := keeping.detach_patch(obj, run.resource, added)):
                stage.changed = True
                if not stage.check_mode:
                    stage.reader.remember(Ref.of(obj), stage.cluster.patch_metadata(obj, patch))


def _release(obj: Obj, added: set[str], stage: Stage) -> None:
    """Removes the owner references that Watchbill added, and the annotation that stands for one."""
    owners, controller = [owner for owner in owners_of(obj) if owner["uid"] not in added], annotation(obj, CONTROLLER)
    if owners == owners_of(obj) and controller is None:
        return
    before = {"ownerReferences": owners_of(obj)} | ({CONTROLLER: controller} if controller else {})
    stage.add_diff(str(Ref.of(obj)), before, {"ownerReferences": owners})
    if not stage.check_mode:
        stage.cluster.patch_metadata(obj, {"ownerReferences": owners, "annotations": {CONTROLLER: None}})
    stage.changed = True
    stage.run.released.append(Ref.of(obj))
