"""Says how a Bundle's objects go: once every entry is ready, after their own delays, and dependents first."""

from __future__ import annotations

import time
from contextlib import suppress

from ..kube.errors import Retry
from ..kube.formats.durations import parse_duration
from ..kube.objects import annotation, format_time, parse_time
from ..kube.plan import Pruning
from ..kube.rules.keeping import orphans_outputs
from ..kube.run import Mode, Run
from ..kube.stage import Stage
from . import unlisted_objects
from .names import DELETION_DELAY, DELETION_STAMP
from .state import Entries


def set_rules(stage: Stage) -> None:
    run, entries = stage.run, Entries(stage.run)
    targets = entries.state.targets
    # The garbage collector takes up to 30 s to learn of a new CRD, and a ClusterBundle's objects own no other entries'.
    propagation = "Foreground" if run.namespace else "Background"
    run.plan.pruning = Pruning(propagation, delay_annotation=DELETION_DELAY, stamp=DELETION_STAMP, is_ordered=True)
    if run.mode == Mode.FINALIZE:
        refs = {name: target.within(run.namespace) for name, target in targets.items()}
        edges = ((entry.name, name) for entry in entries.all for name in entry.dependencies)
        run.plan.pruning.needs = [(refs[one], refs[other]) for one, other in edges if one in refs and other in refs]
    else:
        run.partial = not all(entries.is_ready(entry.name) for entry in entries.all)
        run.plan.may_be_empty = "resources" in run.spec
        # A Bundle that is made a part by mistake must not lose its objects.
        run.partial |= bool(run.spec.get("partOf") and run.ledger.entries)
    # Smith had no ClusterBundle, so one has no objects that its ledger lacks.
    is_swept = run.namespace and unlisted_objects.sweep(stage, list(targets.values()))
    run.status["sweptGeneration"] = run.resource["metadata"]["generation"] if is_swept else None


def keep_delays_without_rights(run: Run) -> None:
    """Without rights the deletion is left to the garbage collector, which knows no delays. So it waits them out."""
    if orphans_outputs(run.resource) or not any(problem.reason == "Forbidden" for problem in run.problems):
        return
    longest = 0.0
    for entry in Entries(run).all:
        with suppress(ValueError):
            longest = max(longest, parse_duration(str(annotation(entry.body, DELETION_DELAY))))
    if longest and (until := parse_time(run.resource["metadata"]["deletionTimestamp"]) + longest) > time.time():
        run.problems.append(Retry("Deleting", f"a deletion delay lasts until {format_time(until)}", slow=True).problem)
