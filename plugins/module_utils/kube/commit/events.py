"""Kubernetes Events about a resource."""

from __future__ import annotations

import time
from contextlib import suppress

from ..access import operator_of
from ..conditions import find_or_empty, shortened
from ..errors import Outcome, ReconcileError
from ..names import OBSERVE_ONLY_CONDITION
from ..objects import Obj, Ref, compact, dig, format_time, uid_of
from ..report.masking import scrubber_for
from ..report.status import clean
from ..run import Event, Mode, Run

_MAX_MESSAGE = 1024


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
    involved = subject.scope.fields() | {"name": subject.name} | (identity or {})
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
