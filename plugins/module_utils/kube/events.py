"""Kubernetes Events about a resource."""

from __future__ import annotations

import time

from . import observing
from .conditions import find, shortened
from .errors import Outcome, ReconcileError
from .objects import Obj, Ref, compact, dig, format_time, uid_of
from .run import Mode, Run
from .stage import Stage
from .status import clean

_MAX_MESSAGE = 1024


def announce_ready(run: Run, before: Obj, after: Obj) -> None:
    """Adds an Event when Ready has something new to say. A rollout's changing counts are not news."""
    old, new = (find({"status": status}, "Ready") or {} for status in (before, after))
    warning = run.outcome in (Outcome.RETRY, Outcome.TERMINAL)
    telling = ("status", "reason", "message") if warning else ("status", "reason")
    if new and any(old.get(key) != new.get(key) for key in telling) and run.mode != Mode.SUSPENDED:
        run.add_event(new.get("reason", "Reconciled"), new.get("message", ""), warning=warning)


def announce_findings(run: Run, before: Obj, after: Obj) -> None:
    """Replaces the stages' Events, which speak of writes that observing did not make."""
    old, new = (find({"status": status}, observing.CONDITION) or {} for status in (before, after))
    run.events = []
    if new and old.get("message") != new["message"]:
        run.add_event(new["reason"], new["message"], warning=new["reason"] == "WouldFail")


def emit(stage: Stage) -> None:
    run = stage.run
    identity = {"uid": uid_of(run.resource), "resourceVersion": dig(run.resource, "metadata", "resourceVersion")}
    for event in run.events:
        try:
            post(stage, event, run.ref, identity)
        except ReconcileError:
            return  # Status has said it already, and a namespace that is being deleted takes no Events.


def post(stage: Stage, event: Obj, subject: Ref, identity: Obj | None = None) -> None:
    """Creates one of the run's Events. That of a cluster-scoped subject goes to `default`."""
    run, now = stage.run, format_time(time.time())
    metadata = {
        "name": f"{subject.name[:200].rstrip('.-')}.{time.time_ns():x}",
        "namespace": subject.namespace or "default",
        "annotations": event.get("annotations"),
    }
    stage.operator.create(
        {
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": compact(metadata),
            "involvedObject": subject.scope.fields() | {"name": subject.name} | (identity or {}),
            "type": event["type"],
            "reason": event["reason"],
            "message": shortened(clean(event["message"], run.scrubber()), _MAX_MESSAGE),
            "source": {"component": run.policy.component},
            "reportingComponent": run.policy.component,
            "firstTimestamp": now,
            "lastTimestamp": now,
            "count": 1,
        }
    )
