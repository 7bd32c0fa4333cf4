"""Prepares pruning and deletion: finds what is to go, runs the deletion delays, and spares what must wait."""

from __future__ import annotations

import time
from contextlib import suppress

from ..kube.errors import Retry
from ..kube.formats.durations import parse_duration
from ..kube.objects import Obj, Ref, annotation, finalizers_of, format_time, parse_time, uid_of
from ..kube.run import Run
from ..kube.stage import Stage
from ..kube.sync import delays, inventory, keeping, lifecycle, pruning
from . import prune_holds, unlisted_objects
from .entries import Target
from .names import DELETION_DELAY, DELETION_STAMP
from .state import BundleState, Entries


def before_pruning(stage: Stage) -> None:
    run, entries = stage.run, Entries(stage.run)
    targets = entries.state.targets
    delays.cancel(stage, DELETION_STAMP)
    found = _find(stage, list(targets.values()))
    named = {target.identity for target in targets.values()}
    dropped = [obj for obj in found if Target.of(obj).identity not in named]
    # Those of blocked entries, and those that an entry now only reads.
    run.spared += [uid_of(obj) for obj in found if Target.of(obj).identity in named]
    # While an entry's object cannot be told, any of these may be it.
    entries.state.dropped = [Ref.of(obj) for obj in dropped] if len(targets) == len(entries.all) else []
    if all(entries.is_ready(entry.name) for entry in entries.all):
        _hold_delayed(dropped, stage)
        return
    run.pruned = entries.state.pruning_withheld = True
    present = [ref for ref in map(Ref.of, dropped) if stage.reader.get_output(ref)]
    entries.state.dropped = entries.state.dropped and present


def before_deletion(stage: Stage) -> None:
    run, entries = stage.run, Entries(stage.run)
    orphaning = lifecycle.orphans_outputs(run.resource)
    if "foregroundDeletion" in finalizers_of(run.resource) and not orphaning:
        # The garbage collector is at work already, and holds the Bundle until it is done.
        pruning.leave_to_garbage_collector(stage)
        run.pruned = True
        return
    found = _find(stage, list(entries.state.targets.values()))
    if orphaning:
        return
    found = [obj for obj in found if not keeping.is_marked(obj)]
    if not found:
        # After `--cascade=orphan` the collector may have come first. It leaves the references between the objects.
        pruning.release(stage)
        run.pruned = True
    entries.state.dropped = [Ref.of(obj) for obj in found]
    run.spared += sorted(prune_holds.still_needed(found, entries.all, entries.state.targets))
    _hold_delayed(found, stage)
    spared = set(run.spared)
    entries.state.deleting = [Ref.of(obj) for obj in found if uid_of(obj) not in spared]


def keep_delays_without_rights(run: Run) -> None:
    """Without rights the deletion is left to the garbage collector, which knows no delays. So it waits them out."""
    if lifecycle.orphans_outputs(run.resource) or not any(problem.reason == "Forbidden" for problem in run.problems):
        return
    seconds = [0.0]
    for entry in Entries(run).all:
        with suppress(ValueError):
            seconds.append(parse_duration(str(annotation(entry.body, DELETION_DELAY))))
    if (until := parse_time(run.resource["metadata"]["deletionTimestamp"]) + max(seconds)) > time.time() and max(
        seconds
    ):
        run.problems.append(Retry("Deleting", f"a deletion delay lasts until {format_time(until)}", slow=True).problem)


def _find(stage: Stage, targets: list[Target]) -> list[Obj]:
    run = stage.run
    swept = unlisted_objects.sweep(stage, targets)
    found = pruning.leftovers(stage)
    known = inventory.including(inventory.stored(run.last_status), map(Ref.of, found))
    run.status["inventory"] = inventory.as_status(known) or None
    run.status["sweptGeneration"] = run.resource["metadata"]["generation"] if swept else None
    return found


def _hold_delayed(objects: list[Obj], stage: Stage) -> None:
    notes, problems = delays.hold(objects, stage, DELETION_STAMP, prune_holds.delay_of)
    state = stage.run.state(BundleState)
    state.delayed += notes
    state.deferred_problems += problems
