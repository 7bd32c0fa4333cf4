"""Decides which entries of a level that has been synced release their dependents."""

from __future__ import annotations

from ..kube.errors import ReconcileError
from ..kube.run import Action
from ..kube.stage import Stage
from ..kube.sync import causes
from . import readiness
from .lookups import Lookups
from .state import Entries, EntryResult


def judge_last_level(stage: Stage) -> None:
    """Notes a result for each entry in the current batch, unless that has been done."""
    run, entries, lookups = stage.run, Entries(stage.run), Lookups(stage)
    if entries.state.judged_batch == run.batch:
        return
    entries.state.judged_batch = run.batch
    for output in run.current_batch():
        # A preview takes what it would write as ready, so that what depends on it is previewed too.
        previewed = stage.check_mode and output.action != Action.NONE
        if output.applied and not previewed and (live := run.live(output)):
            try:
                output.readiness = readiness.judge(live, entries.by_name[output.label], lookups)
                causes.add_cause(output, stage)
            except ReconcileError as error:
                output.readiness, output.problem = None, error.problem
        if output.problem:
            entries.state.results[output.label] = EntryResult.of_problem(output.problem)
        elif output.readiness:
            entries.state.results[output.label] = EntryResult.of_readiness(output.readiness)
