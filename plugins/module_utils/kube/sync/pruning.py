"""Finds, deletes and releases the objects that a resource controls and no longer wants."""

from __future__ import annotations

from ..cache import read_set
from ..errors import ReconcileError
from ..objects import Obj, Ref, Scope, controller_of, is_controlled_by, is_deleting, owners_of, uid_of
from ..report.masking import masked_pair
from ..stage import Stage
from . import inventory
from .preflight import MOVED_GROUPS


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
        scope = _as_served(recorded, stage) if unwanted != [] else None
        if scope is None:
            continue
        if unwanted is None:
            found += stage.cluster.list(scope, metadata_only=True)
        else:
            stage.reader.prefetch(map(scope.named, unwanted))
            found += [stage.reader.peek(scope.named(name)) for name in unwanted]
    return [
        {
            "apiVersion": obj["apiVersion"],
            "kind": obj["kind"],
            "metadata": obj["metadata"] | {"managedFields": None},
        }
        for obj in found
        if obj and Ref.of(obj).identity not in wanted
    ]


def _as_served(scope: Scope, stage: Stage) -> Scope | None:
    """The scope under an apiVersion that is served today. None when the kind, and so its objects, have gone."""
    if stage.cluster.resource(scope.api_version, scope.kind, fresh="." in scope.group):
        return scope
    served = stage.cluster.served_version(MOVED_GROUPS.get((scope.group, scope.kind), scope.group), scope.kind)
    return scope._replace(api_version=served) if served else None


def delete_leftovers(stage: Stage, propagation: str) -> list[Ref]:
    """Deletes those that are not spared. One failure does not stop the others."""
    run, deleted, remaining = stage.run, [], []
    for obj in leftovers(stage):
        ref = Ref.of(obj)
        try:
            due = uid_of(obj) not in run.spared and not is_deleting(obj)
            if due:
                stage.add_diff(str(ref), *masked_pair(obj, None))
                # The version guards against a change of owner since the object was read.
                version = obj["metadata"]["resourceVersion"]
                if stage.check_mode or stage.cluster.delete(ref, uid_of(obj), propagation=propagation, version=version):
                    deleted.append(ref)
            current = None if stage.check_mode else stage.cluster.get(ref) if due else stage.reader.peek(ref)
            if current is None or uid_of(current) != uid_of(obj):
                continue
            # Its going, or a change to it, is worth another run.
            stage.reader.record(read_set.output_entry(ref, current, None))
        except ReconcileError as error:
            run.problems.append(error.problem)
        remaining.append(ref)
    outputs = [output.ref for output in run.outputs if output.ref]
    run.status["inventory"] = inventory.as_status(inventory.including({}, [*outputs, *remaining])) or None
    run.remaining = remaining
    return deleted


def release(stage: Stage) -> list[Ref]:
    """Removes every owner reference that Watchbill added, so that the objects outlive the resource.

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
    family = {uid_of(run.resource), *map(uid_of, ours)}
    released = []
    for obj in ours:
        kept = [owner for owner in owners_of(obj) if owner["uid"] not in family]
        if kept != owners_of(obj):
            stage.add_diff(str(Ref.of(obj)), {"ownerReferences": owners_of(obj)}, {"ownerReferences": kept})
            if not stage.check_mode:
                stage.cluster.patch_metadata(obj, {"ownerReferences": kept})
            released.append(Ref.of(obj))
    return released
