"""A Checks resource's status, and when a deletion stops waiting for Pingdom."""

from __future__ import annotations

import time
from dataclasses import replace

from ...kube.commit import events
from ...kube.conditions import condition, find
from ...kube.errors import ReconcileError
from ...kube.objects import Ref, format_time, is_deleting, parse_time
from ...kube.run import Run
from ...kube.stage import Stage
from . import lookup, pending, up
from .state import CheckState

# With these, no request can be made until a person acts.
_NO_ACCESS = ("BaseURLNotAllowed", "CheckNotFound", "InvalidSecret", "SecretMissing", "TokenMissing", "TokenRejected")
_ORPHAN = "to leave the check in Pingdom, set spec.deletionPolicy to Orphan"
_MOST_DUPLICATES = 20


def describe(run: Run, state: CheckState, drift_period: float) -> None:
    # Without an account there is nothing to read periodically. The Secret that would give one is watched.
    run.recheck_every = drift_period if state.client and drift_period > 0 else None
    check = state.check
    run.conditions = up.report(run, state)
    if not state.searched:
        run.conditions += filter(None, [find(run.resource, "Duplicated")])
        return
    run.status |= {"state": None, "hostname": None}
    if check:
        run.status |= {"state": check.state, "hostname": check.settings.get("hostname")}
        if state.from_list:
            run.status["signature"] = lookup.signature(run, state, check)
        if not run.problems:
            run.conditions.insert(0, condition("Ready", True, "Reconciled", f"check {check.id} matches the spec"))
    ids = [duplicate.id for duplicate in state.duplicates[:_MOST_DUPLICATES]]
    run.status["duplicateIDs"] = ids or None
    if ids:
        message = f"other checks have this resource's owner tag: delete {', '.join(map(str, ids))} in Pingdom"
        run.conditions.append(condition("Duplicated", True, "DuplicateChecks", message))
        if ids != run.last_status.get("duplicateIDs"):
            run.add_event("DuplicateChecks", message, warning=True)


def judge_deletion(stage: Stage, state: CheckState, grace: float) -> None:
    """Where a retry cannot help, clears the run's problems, so that the finalizer is removed."""
    run, status = stage.run, stage.run.last_status
    if not run.problems:
        return
    problem = run.problems[0]
    may_exist = status.get("ID") or status.get(pending.CHECK)
    subject = f"check {status['ID']}" if status.get("ID") else "any check that it made"
    if state.orphaning:
        if may_exist:
            run.add_event(
                "Orphaned", f"{subject} is kept, and still has its owner tag: {problem.message}", warning=True
            )
        run.problems.clear()
    elif problem.reason == "PingdomForbidden" and not (may_exist or state.searched):
        # As for a transaction check in an account whose plan has none.
        run.problems.clear()
    elif problem.reason not in _NO_ACCESS:
        return
    elif not may_exist:
        run.problems.clear()
    elif (deadline := _deadline(stage, grace)) is None:
        run.problems[0] = replace(problem, message=f"{problem.message}; or, {_ORPHAN}")
    elif time.time() < deadline:
        message = f"{problem.message}; {subject} will be left in Pingdom at {format_time(deadline)}"
        run.problems[0] = replace(problem, message=message)
        run.recheck_by(deadline)
    else:
        _abandon(stage, f"{subject} is left in Pingdom, and has to be deleted there: {problem.message}")


def _deadline(stage: Stage, grace: float) -> float | None:
    """When to give up on a token that went with the namespace. None while the namespace lives."""
    run = stage.run
    try:
        namespace = (
            stage.reader.acting_as(None)
            .unwatched("a deletion that fails is retried")
            .get(Ref("v1", "Namespace", "", run.namespace))
        )
    except ReconcileError as error:
        run.problems.append(error.problem)
        return None
    if namespace and not is_deleting(namespace):
        return None
    return parse_time((namespace or run.resource)["metadata"]["deletionTimestamp"]) + grace


def _abandon(stage: Stage, message: str) -> None:
    """The namespace takes no more Events, so this one is about the namespace itself, and goes to `default`."""
    run = stage.run
    run.problems.clear()
    run.add_event("CheckLeftBehind", message, warning=True)
    event = run.events[-1] | {"message": f"{run.ref}: {message}"}
    if not stage.check_mode:
        # An operator that is confined to one namespace may not, and has only its log.
        events.post(run, [event], Ref("v1", "Namespace", "", run.namespace))
