"""Takes objects out of the garbage collector's reach, where no apply has done so."""

from __future__ import annotations

from contextlib import suppress

from .. import survey
from ..access import cluster_of
from ..errors import ReconcileError
from ..ledger import origin
from ..ledger.model import key_of
from ..objects import CONTROLLER, Ref, annotation, is_deleting
from ..plan import GroupState
from ..rules import keeping, markers
from ..stage import Stage
from . import records


def protect(stage: Stage) -> None:
    """For the objects of a resource that is suspended or stopped, and those that this run could not apply.

    They join the read set, so that a mark that is put on one later takes effect too.
    """
    run = stage.run
    applied = {key_of(output.ref) for output in run.outputs if output.ref and output.applied}
    skipped = {group.id for group in run.plan.groups.values() if group.state == GroupState.UNCHANGED}
    keys = [
        k for k, entry in run.ledger.entries.items() if k not in applied and (entry.fate or entry.group not in skipped)
    ]
    # This run has a problem of its own to report, and the next one tries again.
    made = [obj for obj in survey.find(stage, keys, []) if origin.is_made(obj, run.resource, run.ledger)]
    added = keeping.added_owners(run)
    has_detached = any(annotation(run.live(output), CONTROLLER) for output in run.outputs if output.applied)
    for obj in made:
        ref = Ref.of(obj)
        if not run.snapshot.has(ref):
            stage.reader.watch_output(ref, obj)
        run.ledger.enter(ref).is_data = keeping.is_data(obj)
        must_detach = keeping.must_detach(obj, run) or keeping.is_stopped(run)
        has_detached |= must_detach
        if must_detach and (patch := keeping.detach_patch(obj, run.resource, added)):
            stage.changed = True
            with suppress(ReconcileError):
                if _may_write(stage):
                    records.place_own_marker(run)
                    obj["metadata"] = cluster_of(run).patch_metadata(obj, patch)["metadata"]
                    stage.reader.watch_output(ref, obj)
    if has_detached and _may_write(stage) and run.policy.finalizer:
        # Someone may have cleaned it away. A foreground deletion takes it too, which tells that it is no orphaning.
        if run.ledger.has_marker and not is_deleting(run.resource) and markers.by_group(stage, markers.OWN) == {}:
            run.ledger.has_marker = False
        records.place_own_marker(run)


def _may_write(stage: Stage) -> bool:
    return not stage.play_checks and (not stage.run.observe_only or keeping.is_stopped(stage.run))
