"""Judges the readiness of the outputs that a run has just synced."""

from __future__ import annotations

import dataclasses

from ..errors import ReconcileError
from ..run import Action
from ..stage import Stage
from . import causes, readiness
from .readiness import READY
from .readiness_rules.lookups import OptionalLookups
from .readiness_rules.results import RetriableFailure


def judge_batch(stage: Stage) -> None:
    lookups = OptionalLookups(stage)
    for output in stage.run.current_batch():
        if not (output.applied and (live := stage.run.live(output))):
            continue
        # A preview takes what it would write as ready, so that what depends on it is previewed too.
        previewed = stage.check_mode and output.action != Action.NONE
        try:
            output.readiness = READY if previewed else readiness.judge_or_raise(live, lookups)
            causes.add_cause(output, stage)
        except RetriableFailure as failure:
            output.problem = dataclasses.replace(failure.problem, message=f"{output.ref} has failed: {failure}")
        except ReconcileError as error:
            output.problem = error.problem
