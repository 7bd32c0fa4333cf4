"""Judges objects for a playbook, outside any run, and waits until they are ready."""

from __future__ import annotations

import math
import time

from ..access import cluster_of
from ..cache.waiting import until_stale
from ..errors import NotServed, ReconcileError
from ..objects import Obj, Ref
from ..plan import Progress, Readiness
from ..stage import Stage
from .judging import judge
from .lookups import RunLookups
from .results import READY, in_progress

# Shorter waits would only repeat the reads while a rollout reports pod after pod.
_PAUSE_SECONDS = 0.2

Judged = list[tuple[Ref, Readiness]]


def judge_all(stage: Stage, objects: list[Obj | Ref]) -> Judged:
    """An object that is given only by name is read from the cluster."""
    lookups, has_cluster, judged = RunLookups(stage), True, []
    for given in objects:
        if isinstance(given, Ref):
            live = _read(stage, given)
            judged.append((given, judge(live, lookups) if live else in_progress("it does not exist")))
            continue
        try:
            judged.append((Ref.of(given), judge(given, lookups if has_cluster else None)))
        except ReconcileError:
            # Whole objects can be judged with no cluster at hand.
            has_cluster = False
            judged.append((Ref.of(given), judge(given)))
    return judged


def wait(stage: Stage, refs: list[Ref], timeout: float) -> Judged:
    """Returns when all are ready, when one has failed, or at the timeout."""
    run, deadline = stage.run, time.time() + timeout
    while True:
        run.snapshot.forget()
        run.recheck_at = None
        judged = judge_all(stage, list(refs))
        results = [readiness for _, readiness in judged]
        done = all(each == READY for each in results) or any(each.progress == Progress.FAILED for each in results)
        if done or time.time() >= deadline:
            return judged
        until_stale(cluster_of(run), list(run.snapshot.reads.values()), min(deadline, run.recheck_at or math.inf))
        time.sleep(_PAUSE_SECONDS)


def _read(stage: Stage, ref: Ref) -> Obj | None:
    try:
        return stage.reader.get(stage.reader.locate(ref.api_version, ref.kind, ref.namespace).named(ref.name))
    except NotServed:
        # In check mode, the CRD may not have been created.
        if stage.check_mode:
            return None
        raise
