"""Judges the readiness of the outputs that a run has just synced."""

from __future__ import annotations

import dataclasses

from ..errors import ReconcileError
from ..plan import Action
from ..stage import Stage
from . import causes, expressions
from .cel import CelUsage
from .lookups import RunLookups
from .results import READY, RetriableFailure


def judge_batch(stage: Stage) -> None:
    lookups, usage = RunLookups(stage), stage.run.state(CelUsage)
    for output in stage.run.plan.current_batch():
        if output.readiness or not (output.applied and (live := stage.run.live(output))):
            continue
        # A preview takes what it would write as ready, so that what depends on it is previewed too.
        if stage.check_mode and output.action != Action.NONE:
            output.readiness = READY
            continue
        try:
            output.readiness = expressions.judge(live, output.ready_when, output.failed_when, lookups, usage)
            causes.add_cause(output, stage)
        except RetriableFailure as failure:
            subject = "" if output.label else f"{output.ref} has failed: "
            output.problem = dataclasses.replace(failure.problem, message=f"{subject}{failure}")
        except ReconcileError as error:
            output.problem = error.problem
