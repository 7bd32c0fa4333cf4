"""Stores what a resource must remember: the ledger, the part of it for backups, and the markers."""

from __future__ import annotations

import time
from contextlib import suppress

from .. import skipping
from ..access import operator_of
from ..cache import read_set
from ..errors import ApiError, ReconcileError
from ..ledger import storage
from ..ledger.model import key_of
from ..names import RESTORE_RECORD
from ..objects import Obj, Ref, annotation, compact, dig, is_deleting, uid_of
from ..plan import GroupState
from ..rules import markers
from ..run import Run
from ..stage import Stage
from . import events, guards, lifecycle
from .status_store import write_status

_RETRY_SECONDS = 5


def store_now(run: Run, fields: Obj) -> None:
    """Sets fields of status at once, ahead of a write that a crash would otherwise leave unrecorded."""
    if (status := compact(run.last_status | fields)) != run.last_status:
        write_status(run, operator_of(run), status)


def store_ledger(run: Run) -> None:
    store_now(run, storage.as_status(run.ledger, run.last_status))
    run.ledger.is_urgent = False


def hand_over(run: Run) -> None:
    """Tells of a run's writes before another takes it over, since that one will find nothing to do."""
    if not run.observe_only and any(output.applied for output in run.outputs):
        events.announce_changes(run)
        if count := run.status.get("repairCount"):
            with suppress(ReconcileError):
                store_now(run, {"repairCount": count})
        events.emit(run)


def store_before_writing(run: Run) -> None:
    if run.ledger.is_urgent:
        # Entering now what later batches will create saves a write of status for each batch.
        for group in run.plan.groups.values():
            for ref in group.expected or ():
                if run.snapshot.has(ref) and run.snapshot.current(ref) is None and not run.ledger.get(ref):
                    run.ledger.enter(ref, group)
        # After a crash the resource must run, even if its inputs have gone back to what status.observed says.
        dig(run.resource, "status", default={}).pop("fingerprint", None)
        store_ledger(run)


def drop_unused_entries(run: Run) -> None:
    """Drops those that were entered ahead of a create that this run did not get to."""
    attempted = {output.ref for output in run.outputs if output.action}
    for ref in (ref for group in run.plan.groups.values() for ref in group.expected or ()):
        entry, is_absent = run.ledger.get(ref), run.snapshot.has(ref) and run.snapshot.current(ref) is None
        if entry and is_absent and ref not in attempted and not (entry.manifest or entry.is_irreplaceable):
            del run.ledger.entries[key_of(ref)]


def close(run: Run) -> str | None:
    """Completes the ledger for status. Returns the resource's new version, if its restore record was written."""
    if run.leftovers is not None:
        skipping.record_groups(run)
        _place_member_markers(run)
    return _store_restore_record(run)


def _store_restore_record(run: Run) -> str | None:
    wanted = storage.restore_record(run.ledger, run.resource)
    if wanted == annotation(run.resource, RESTORE_RECORD):
        return None
    try:
        metadata = {"uid": uid_of(run.resource), "annotations": {RESTORE_RECORD: wanted}}
        return str(operator_of(run).patch(run.ref, {"metadata": metadata})["metadata"]["resourceVersion"])
    except ApiError as error:
        message = f"a restore without status would not know of this resource's data and Jobs: {error}"
        if error.code in (403, 413, 422):
            run.add_event("RestoreRecordNotWritten", message, warning=True)
        else:
            run.recheck_by(time.time() + _RETRY_SECONDS)
        return None


def place_own_marker(run: Run) -> None:
    """For a resource with objects that have no owner reference for `--cascade=orphan` to strip."""
    if run.ledger.has_marker or not _place(run.resource, markers.OWN, run):
        return
    # A deletion that began before the marker was there has not stripped it, so it would tell the wrong story.
    current = operator_of(run).get(run.ref)
    run.ledger.has_marker = bool(current and not is_deleting(current))


def _place_member_markers(run: Run) -> None:
    """Deleting a Namespace takes what is in it in any case, so one that has nothing elsewhere needs no marker."""
    due = []
    for key, outputs in run.plan.outputs_by_group().items():
        group = run.plan.groups[key]
        record = run.ledger.groups.get(group.id)
        if group.member and record and group.state == GroupState.RENDERED and not record.has_marker:
            inside = group.member.name if group.member[:2] == ("v1", "Namespace") else None
            if any(output.applied and output.ref and output.ref.namespace != inside for output in outputs):
                named = {"name": group.member.name, "namespace": group.member.namespace, "uid": group.key}
                due.append((group.member.scope.fields() | {"metadata": named}, group.id))
    for (_, group_id), is_placed in zip(due, guards.in_parallel(lambda each: _place(*each, run), due), strict=True):
        run.ledger.groups[group_id].has_marker = is_placed
        run.ledger.groups[group_id].retry |= not is_placed and run.recheck_at is not None


def _place(owner: Obj, group_id: str, run: Run) -> bool:
    try:
        create_marker(markers.manifest(owner, group_id, run), run)
    except ApiError as error:
        # The gate does without a marker that is refused. After any other failure, the next run tries again.
        if error.code not in (403, 404, 409):
            run.recheck_by(time.time() + _RETRY_SECONDS)
        return error.code == 409
    return True


def create_marker(manifest: Obj, run: Run) -> Obj:
    return operator_of(run).create(manifest)


def remove_markers(unused: list[Obj], run: Run) -> None:
    guards.in_parallel(lambda marker: operator_of(run).delete(Ref.of(marker), uid_of(marker)), unused)


def set_finalizer_of_source(source: Obj, finalizer: str, stage: Stage, *, present: bool) -> None:
    """If nothing else has changed, the read set gets the new version, so that this write starts no run."""
    run, stage.changed = stage.run, True
    patched = lifecycle.set_finalizer(operator_of(run), source, finalizer, present=present)
    before = read_set.object_entry(Ref.of(source), source)
    if present and patched and patched.get("data") == source.get("data") and before in run.snapshot.reads.values():
        run.snapshot.reads[read_set.key_of(before)] = read_set.object_entry(Ref.of(source), patched)
