"""Pruning for templates: `spec.pruneDelay`, and what may go under `failurePolicy: Continue`."""

from __future__ import annotations

from ..kube.errors import Terminal
from ..kube.formats.durations import parse_duration
from ..kube.objects import Obj, Ref, uid_of
from ..kube.run import Run
from ..kube.stage import Stage
from ..kube.sync import delays, pruning

# When an object was first found to be unwanted. The delay counts from then, so a restart does not reset it.
UNWANTED_SINCE = "watchbill.dev/unwanted-since"


def prune_delay(run: Run) -> float | None:
    try:
        return parse_duration(run.spec.get("pruneDelay", "0")) or None
    except ValueError as error:
        raise Terminal("InvalidDelay", f"spec.pruneDelay: {error}", field="spec.pruneDelay") from None


def prepare(stage: Stage) -> list[str]:
    """For a template without `forEach`, after `sync`. Returns a note for each object that the delay keeps."""
    run = stage.run
    cancel_delays(stage)
    if run.complete:
        # `finish` deletes the rest.
        return delay(pruning.leftovers(stage), stage) if prune_delay(run) else []
    failed = [output.ref for output in run.outputs if not output.applied]
    # An output that failed preflight has no `ref`, so any leftover might be the object that it was to replace.
    if run.problems or not run.independent or not all(failed):
        return []
    held = {ref.identity[:3] for ref in failed if ref}
    found = pruning.leftovers(stage)
    run.spared += [uid_of(obj) for obj in found if Ref.of(obj).identity[:3] in held]
    notes = delay([obj for obj in found if Ref.of(obj).identity[:3] not in held], stage)
    delete(stage)
    run.read_all = True
    return notes


def cancel_delays(stage: Stage) -> None:
    delays.cancel(stage, UNWANTED_SINCE)


def delay(objects: list[Obj], stage: Stage) -> list[str]:
    """Spares those whose delay is not over."""
    seconds = prune_delay(stage.run)
    notes, problems = delays.hold(objects, stage, UNWANTED_SINCE, lambda _: seconds)
    stage.run.problems += problems
    return notes


def delete(stage: Stage) -> None:
    """`finish` prunes nothing after a failure, so a template that carries on past failures prunes here."""
    stage.run.pruned = True
    stage.changed |= bool(pruning.delete_leftovers(stage, "Background"))
