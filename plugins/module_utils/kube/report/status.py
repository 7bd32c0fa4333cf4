"""Composes a resource's status from a run: the Ready condition, the other conditions and the bookkeeping."""

from __future__ import annotations

import math
from typing import Any

from ..cache.read_set import NOT_SERVED
from ..conditions import Condition, condition, conditions_of, find, listed, shortened, stamped
from ..errors import Outcome, Problem
from ..formats.durations import format_duration
from ..ledger import storage
from ..names import (
    ACKNOWLEDGEMENTS,
    HELD_CONDITION,
    OBSERVE_ONLY_CONDITION,
    OUTCOME_OBSERVING,
    OUTCOME_SUSPENDED,
    SUSPEND,
    keeps_all,
)
from ..objects import Obj, annotation, compact, dig, format_time, parse_time
from ..plan import Output, Progress, outcome_of
from ..run import Mode, Run
from . import leftovers, observe_only
from .masking import Scrubber, scrubber_for

SHARED_FIELDS = frozenset(
    {"conditions", "fingerprint", "inventory", "jobs", "ledger", "observed", "observedGeneration", "outcome"}
    | {"recheckAt", "recheckEvery", "recreating", "repairs", *ACKNOWLEDGEMENTS.values()}
)
_SHARED_CONDITIONS = ("Reconciling", "Stalled", "Suspended", "Watched", HELD_CONDITION, OBSERVE_ONLY_CONDITION)
_MOST_NAMED = 5
_SLOW_RETRY = (5.0, 300.0)


def ready_condition(run: Run) -> Condition:
    if run.outcome == Outcome.OK:
        # A controller may have its own message, as Checks does, whose check is not a Kubernetes object.
        own = find({"status": {"conditions": run.conditions}}, "Ready")
        if own and own["status"] == "True" and own.get("message"):
            return own
    return ready_of(run.all_problems, run.outputs, is_waiting=run.is_waiting)


def ready_of(problems: list[Problem], outputs: list[Output], *, is_waiting: bool = False) -> Condition:
    """Ready for a whole run, or for one group."""
    if outcome_of(problems, outputs) == Outcome.OK and not is_waiting:
        count = len(outputs)
        message = f"{outputs[0].ref} is ready" if count == 1 else f"all {count} objects are ready"
        return condition("Ready", True, "Reconciled", message if count else "there is nothing left to do")
    # Report errors first, then failed outputs. If there are neither, report what the resource is waiting for.
    causes = [(p.reason, p.message) for p in problems if p.outcome != Outcome.WAITING]
    causes += _outputs_that_are(Progress.FAILED, "OutputFailed", "has failed", outputs)
    causes = causes or [(problem.reason, problem.message) for problem in problems]
    causes = causes or _outputs_that_are(Progress.IN_PROGRESS, "Progressing", "is not ready", outputs)
    messages = list(dict.fromkeys(message for _, message in causes))
    reason = causes[0][0] if causes else "Progressing"
    return condition("Ready", False, reason, listed(messages, _MOST_NAMED) or "work is in progress")


def _with_way_out(ready: Condition, run: Run) -> Condition:
    """A deletion that has not ended says how to end it."""
    if run.mode != Mode.FINALIZE or not run.last_status.get("inventory") or keeps_all(run.resource):
        return ready
    cure = "to end the deletion now and leave what is left, set spec.deletionPolicy: Orphan"
    return ready | {"message": f"{ready.get('message', 'the deletion has not ended')}; {cure}"}


def _outputs_that_are(progress: Progress, reason: str, verb: str, outputs: list[Output]) -> list[tuple[str, str]]:
    return [
        (reason, f"{output.ref} {verb}: {output.readiness.message}")
        for output in outputs
        if output.readiness and output.readiness.progress == progress
    ]


def only_lost_a_race(run: Run) -> bool:
    retries = [problem for problem in run.all_problems if problem.outcome == Outcome.RETRY]
    return bool(retries) and all(problem.is_conflict for problem in retries)


def compose(run: Run, now: float) -> Obj:
    """The whole of the resource's next status."""
    last = run.last_status
    acknowledged = {field: annotation(run.resource, key) or last.get(field) for key, field in ACKNOWLEDGEMENTS.items()}
    processed = {"observedGeneration": run.resource["metadata"]["generation"], "outcome": run.outcome.value}
    if run.mode == Mode.SUSPENDED:
        fields: Obj = processed | {"outcome": OUTCOME_SUSPENDED, "recheckAt": None}
    else:
        # Observing leaves the rest of status as it is, to whichever controller wrote it.
        observed = {"outcome": run.outcome.value if run.outcome == Outcome.RETRY else OUTCOME_OBSERVING}
        # A host that reports a run which died has loaded no ledger, and must leave the stored one as it is.
        ledger = storage.as_status(run.ledger, last) if run.ledger.owner else {}
        own = _scrubbed(run.status, scrubber_for(run)) | processed
        fields = (observed if run.observe_only else own | ledger) | {
            "recheckAt": _recheck_at(run, now),
            "recheckEvery": None if run.recheck_every is None else format_duration(run.recheck_every),
        }
    fields["observed"] = (last.get("observed") if run.read_set is None else run.read_set) or None
    conditions = stamped(_conditions(run), conditions_of(run.resource), now)
    status = compact(last | fields | acknowledged | {"conditions": conditions})
    # A run from a playbook has no fingerprint. If it changed anything, the operator must reconcile again.
    if run.policy.fingerprint or status != last:
        status = compact(status | {"fingerprint": run.policy.fingerprint or None})
    return status


def _conditions(run: Run) -> list[Condition]:
    generation = Condition(observedGeneration=run.resource["metadata"]["generation"])
    previous = [entry for entry in conditions_of(run.resource) if entry.get("type") not in _SHARED_CONDITIONS]
    held = [entry | generation for entry in leftovers.held_condition(run)]
    if run.mode == Mode.SUSPENDED:
        cause = "spec.suspend" if run.spec.get("suspend") else f"the annotation {SUSPEND}"
        suspended = condition("Suspended", True, "Suspended", f"nothing is changed while {cause} is true") | generation
        # Flux waits for a Ready that is False or Unknown, and passes with none. One of an earlier spec would mislead.
        applied = (Condition(status="True") | generation).items()
        kept = [entry for entry in previous if entry.get("type") != "Ready" or applied <= entry.items()]
        return [*kept, *held, suspended]

    if run.observe_only:
        return [*previous, *held, _scrubbed(observe_only.findings(run), scrubber_for(run)) | generation]

    ready = ready_condition(run) | generation
    if run.conditions is None:
        wanted = [ready if entry["type"] == "Ready" else entry for entry in previous]
    else:
        wanted = [entry | generation for entry in run.conditions]
    if all(entry["type"] != "Ready" for entry in wanted):
        wanted.insert(0, ready)
    wanted = [_with_way_out(entry, run) if entry["type"] == "Ready" else entry for entry in wanted]
    wanted = [entry for entry in wanted if entry["type"] not in _SHARED_CONDITIONS]
    wanted += _progress_conditions(next(entry for entry in wanted if entry["type"] == "Ready"), run) + held
    if run.unwatchable:
        wanted.append(condition("Watched", False, "MissingPermission", "; ".join(run.unwatchable)) | generation)
    scrubbed: list[Condition] = _scrubbed(wanted, scrubber_for(run))
    return scrubbed


def _progress_conditions(ready: Condition, run: Run) -> list[Condition]:
    """Stalled or Reconciling tells Flux, and other users of kstatus, whether waiting for Ready can help."""
    if ready["status"] == "True":
        return []
    return [ready | {"type": "Stalled" if _is_stalled(run) else "Reconciling", "status": "True"}]


def _is_stalled(run: Run) -> bool:
    """Flux gives up at once on Stalled, also on one from before the commit that mends a source or brings it."""
    if run.outcome != Outcome.TERMINAL:
        return False
    faults = [fault for each in run.all_problems if each.outcome == Outcome.TERMINAL for fault in each.faults]
    if any(fault.is_in_spec for fault in faults):
        return True
    # An optional source that is absent has not been read, but it may come.
    if run.snapshot.sources or run.spec.get("sources"):
        return False
    unserved = [entry["kind"] for entry in run.snapshot.reads.values() if entry["version"] == NOT_SERVED]
    if any(dig(each.manifest, "kind") in unserved for each in run.outputs):
        return False
    failed = [run.live(each) for each in run.outputs if each.readiness and each.readiness.progress == Progress.FAILED]
    # A nested resource may be waiting for a source of its own.
    has_given_up = any(dig(find(obj, "Reconciling"), "status") != "True" for obj in failed)
    return has_given_up or not all(map(_awaits_an_object, faults))


def _awaits_an_object(fault: Problem) -> bool:
    """One that is absent may come, and one that is in the way may be pruned or released."""
    return fault.reason in ("NotOwned", "KindNotServed") or bool(fault.missing and fault.missing.kind)


def _scrubbed(value: Any, scrubber: Scrubber) -> Any:
    """Cleans each `message` at any depth. Other fields hold names, which masking would only break."""
    if isinstance(value, list):
        return [_scrubbed(item, scrubber) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: clean(item, scrubber) if key == "message" and isinstance(item, str) else _scrubbed(item, scrubber)
        for key, item in value.items()
    }


def clean(message: str, scrubber: Scrubber) -> str:
    return shortened(scrubber.text(message)).encode(errors="replace").decode()


def _recheck_at(run: Run, now: float) -> str | None:
    """After a failure, a time here replaces the host's own backoff."""
    moment = None if run.observe_only else run.recheck_at
    retries = [problem for problem in run.all_problems if problem.outcome == Outcome.RETRY]
    if retries:
        if not all(problem.slow or problem.after is not None for problem in retries):
            return None
        delay = min(_slow_delay(run, now) if problem.after is None else problem.after for problem in retries)
        moment = min(now + delay, moment or math.inf)
    return None if moment is None else format_time(math.ceil(moment))


def _slow_delay(run: Run, now: float) -> float:
    """The delay before a slow retry: half the time that the resource has been unready, within bounds."""
    ready = find(run.resource, "Ready")
    since = dig(ready, "lastTransitionTime") if dig(ready, "status") == "False" else None
    shortest, longest = _SLOW_RETRY
    try:
        return min(longest, max(shortest, (now - parse_time(since)) / 2 if since else 0))
    except ValueError:
        return longest  # Status can be edited, and the CRD accepts times that Python does not, such as the year 0.
