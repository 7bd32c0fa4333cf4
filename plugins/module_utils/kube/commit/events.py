"""Kubernetes Events about a resource."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress

from ..access import operator_of
from ..conditions import find_or_empty, listed, shortened
from ..errors import Outcome, ReconcileError
from ..names import OBSERVE_ONLY_CONDITION
from ..objects import Obj, Ref, compact, dig, format_time, uid_of
from ..plan import Action, Output
from ..report.masking import Scrubber, scrubber_for
from ..report.status import clean
from ..rules import authorship
from ..run import Event, Mode, Run

_MAX_MESSAGE = 1024
# A run can change thousands of objects. Those that changed alike share an Event, and so do all past this many Events.
_MOST_CHANGES, _MOST_NAMED = 10, 5
_REPAIRED, _UPDATED = "DriftUndone", "Updated"
# The last two are about Pingdom checks.
_REPAIRS = (_REPAIRED, "DriftCorrected", "Recreated")


def announce_changes(run: Run) -> None:
    """Adds Events for the outputs that were repaired or updated, and counts the repairs in status."""
    written = [output for output in run.outputs if output.applied and (output.is_repair or output.changed_fields)]
    scrubber, alike = scrubber_for(run) if written else Scrubber(()), dict[str, dict[str, list[str]]]()
    repairs = sum(event["reason"] in _REPAIRS for event in run.events)
    for reason, how, ref in (told for output in written for told in _change_of(output, scrubber)):
        kinds = alike.setdefault(reason, {})
        kinds.setdefault(how if how in kinds or len(kinds) < _MOST_CHANGES else " too", []).append(ref)
        repairs += reason == _REPAIRED
    earlier, run.events = run.events, []
    for reason, kinds in alike.items():
        for how, refs in kinds.items():
            verb = "restored" if reason == _REPAIRED else "updated"
            run.add_event(reason, f"{verb} {listed(refs, _MOST_NAMED)}{how}")
    # The writes came before pruning, and before the other stages' verdicts.
    run.events += earlier
    if repairs:
        before = run.last_status.get("repairCount")
        run.status["repairCount"] = repairs + (before if type(before) is int else 0)


def changes_told(run: Run) -> list[str]:
    """For the log, which outlasts Events."""
    told = [event["message"] for event in run.events if event["reason"] in (_UPDATED, *_REPAIRS)]
    scrubber = scrubber_for(run) if told else Scrubber(())
    return [shortened(clean(message, scrubber), _MAX_MESSAGE) for message in told]


def _change_of(output: Output, scrubber: Scrubber) -> Iterator[tuple[str, str, str]]:
    """An Event's reason, what its message says of the object, and the object."""
    ref, fields = str(output.ref), output.changed_fields
    others = authorship.other_writers(fields, output.manifest, scrubber)
    if output.action == Action.CREATE:
        yield _REPAIRED, ", which had been deleted", ref
    elif output.is_repair and others:
        yield _REPAIRED, f", which had been rewritten by {others}", ref
        if own := fields.get(authorship.OWN):
            yield _UPDATED, f": {authorship.named(own, output.manifest, scrubber)}", ref
    elif fields:
        every = authorship.named(sorted(path for paths in fields.values() for path in paths), output.manifest, scrubber)
        yield _UPDATED, f": {every}" + (f", overwriting {others}" if others else ""), ref


def announce_ready(run: Run, before: Obj, after: Obj) -> None:
    """Adds an Event when Ready's status or reason changes. For a failure, a changed message counts too."""
    old, new = (find_or_empty({"status": status}, "Ready") for status in (before, after))
    warning = run.outcome in (Outcome.RETRY, Outcome.TERMINAL)
    compared = ("status", "reason", "message") if warning else ("status", "reason")
    if new and any(old.get(key) != new.get(key) for key in compared) and run.mode != Mode.SUSPENDED:
        run.add_event(new.get("reason", "Reconciled"), new.get("message", ""), warning=warning)


def announce_findings(run: Run, before: Obj, after: Obj) -> None:
    """In observe-only mode, replaces the stages' Events, which describe writes that were not made."""
    old, new = (find_or_empty({"status": status}, OBSERVE_ONLY_CONDITION) for status in (before, after))
    run.events = []
    if new and old.get("message") != new["message"]:
        run.add_event(new["reason"], new["message"], warning=new["reason"] == "WouldFail")


def emit(run: Run) -> None:
    identity = {"uid": uid_of(run.resource), "resourceVersion": dig(run.resource, "metadata", "resourceVersion")}
    if run.events:
        post(run, run.events, run.ref, identity)


def post(run: Run, events: list[Event], subject: Ref, identity: Obj | None = None) -> None:
    """Creates Events until one is refused. Those of a cluster-scoped subject go to `default`."""
    scrubber = scrubber_for(run)
    involved = subject.fields() | (identity or {})
    # A failed Event is ignored: status or the log has the same text, and a terminating namespace refuses Events.
    with suppress(ReconcileError):
        for event in events:
            message = shortened(clean(event["message"], scrubber), _MAX_MESSAGE)
            operator_of(run).create(_event(run, event, involved, message))


def _event(run: Run, event: Event, involved: Obj, message: str) -> Obj:
    now = format_time(time.time())
    metadata = {
        "name": f"{involved['name'][:200].rstrip('.-')}.{time.time_ns():x}",
        "namespace": involved.get("namespace") or "default",
        "annotations": event["annotations"],
    }
    return {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": compact(metadata),
        "involvedObject": involved,
        "type": event["type"],
        "reason": event["reason"],
        "message": message,
        "source": {"component": run.policy.component},
        "reportingComponent": run.policy.component,
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
