"""Decides which resources run next, and waits while none can."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

from ..kube.cache import read_set, settled
from ..kube.cache.read_set import ReadEntry
from ..kube.cache.waiting import until_stale
from ..kube.client.cluster import Cluster
from ..kube.errors import Outcome, ReconcileError
from ..kube.objects import Obj, Ref, is_deleting
from . import tracking
from .kinds import Kinds
from .progress import Progress, State, due_at, request_digest, state_of, verdict

# A failure that needs a person ends the play early. Wait this long first: garbage collection resolves some.
_FAILURE_GRACE_SECONDS = 2.0
_OUTAGE_PAUSE_SECONDS = 1.0
Reply = TypeVar("Reply")


def advance(progress: Progress, cluster: Cluster, kinds: Kinds, timeout: float) -> None:
    """Returns once there is a queue or a verdict."""
    deadline = progress.advanced_at + timeout
    while not (progress.queue or progress.verdict):
        live = _despite_outage(lambda: tracking.refresh(progress, cluster, kinds), deadline)
        _decide(progress, live, cluster, kinds, timeout)


def read(ref: Ref, cluster: Cluster, deadline: float) -> Obj:
    """The resource that is about to run. If it has just been deleted, only its name is left."""
    deleted = {"metadata": {"name": ref.name, "namespace": ref.namespace}}
    return _despite_outage(lambda: cluster.get(ref), deadline) or deleted


def _despite_outage(request: Callable[[], Reply], deadline: float) -> Reply:
    while True:
        try:
            return request()
        except ReconcileError as error:
            if error.problem.outcome != Outcome.RETRY or error.problem.slow or time.time() > deadline:
                raise
            time.sleep(_OUTAGE_PAUSE_SECONDS)


def preview(progress: Progress) -> None:
    """The verdict of check mode, where each resource has had one run and nothing can be waited for."""
    for tracked in progress.resources.values():
        tracked.state = State.FAILED if tracked.outcome in (Outcome.RETRY, Outcome.TERMINAL) else State.PREVIEWED
    progress.verdict = verdict(list(progress.resources.values()), "")


def _decide(progress: Progress, live: dict[str, Obj], cluster: Cluster, kinds: Kinds, timeout: float) -> None:
    now, deadline = time.time(), progress.advanced_at + timeout
    watched: list[ReadEntry] = []
    moments = [deadline]
    for key, resource in live.items():
        tracked = progress.resources[key]
        tracked.state = state_of(tracked, resource, kinds[tracked.ref].finalizer)
        if tracked.state == State.FINALIZED or (tracked.state == State.READY and progress.is_flapping(tracked)):
            continue
        watched.append(read_set.object_entry(tracked.ref, resource))
        if progress.awaits_garbage_collection(resource) and not is_deleting(resource):
            tracked.state, tracked.message = State.PENDING, "its owner has gone, but it has not been collected"
            continue
        moment, entries = due_at(tracked, resource, now), settled.watched_read_set(resource)
        timely = now < deadline or tracked.last_request is None
        if timely and ((moment is not None and moment <= now) or _is_stale(entries, cluster)):
            progress.queue.append(key)
            tracked.last_request = request_digest(resource)
        watched += entries
        moments += [] if moment is None else [moment]
    if progress.queue:
        return

    states = {tracked.state for tracked in progress.resources.values()}
    if now < deadline and State.PENDING in states:
        until_stale(cluster, watched, min(moments))
    elif (
        now >= deadline or State.FAILED not in states or not until_stale(cluster, watched, now + _FAILURE_GRACE_SECONDS)
    ):
        progress.verdict = verdict(list(progress.resources.values()), f" after {timeout:g} s")


def _is_stale(watched: list[ReadEntry], cluster: Cluster) -> bool:
    for entry in watched:
        try:
            if read_set.current_version(entry, cluster) != entry["version"]:
                return True
        except ReconcileError:
            continue  # The wait that follows reads it again.
    return False
