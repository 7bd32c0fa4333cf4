"""Decides which resources run next, and waits while none can."""

from __future__ import annotations

import time

from ..kube.cache import read_set, settled
from ..kube.cache.read_set import ReadEntry
from ..kube.cache.waiting import until_stale
from ..kube.client.cluster import Cluster
from ..kube.errors import Outcome, ReconcileError
from ..kube.objects import Obj, is_deleting
from . import members
from .kinds import Kinds
from .progress import Progress, Standing, asked_of, due_at, standing_of, verdict

# A failure that needs a person ends the play early. This long first, since the garbage collector cures some.
_LAST_CHANCE = 2.0
_OUTAGE_PAUSE = 1.0


def advance(progress: Progress, cluster: Cluster, kinds: Kinds, timeout: float) -> None:
    """Returns once there is a queue or a verdict."""
    deadline = progress.advanced_at + timeout
    while not (progress.queue or progress.verdict):
        try:
            live = members.refresh(progress, cluster, kinds)
        except ReconcileError as error:
            if error.problem.outcome != Outcome.RETRY or error.problem.slow or time.time() > deadline:
                raise
            time.sleep(_OUTAGE_PAUSE)
            continue
        _decide(progress, live, cluster, kinds, timeout)


def preview(progress: Progress) -> None:
    """The verdict of check mode, where each member has had one run and nothing can be waited for."""
    for member in progress.members.values():
        if member.outcome in (Outcome.RETRY, Outcome.TERMINAL):
            member.standing = Standing.FAILED
        else:
            member.standing = Standing.PREVIEWED
    progress.verdict = verdict(list(progress.members.values()), "")


def _decide(progress: Progress, live: dict[str, Obj], cluster: Cluster, kinds: Kinds, timeout: float) -> None:
    now, deadline = time.time(), progress.advanced_at + timeout
    record: list[ReadEntry] = []
    moments = [deadline]
    for key, resource in live.items():
        member = progress.members[key]
        member.standing = standing_of(member, resource, kinds[member.ref].finalizer)
        if member.standing == Standing.FINALIZED or (
            member.standing == Standing.READY and progress.is_restless(member)
        ):
            continue
        record.append(read_set.object_entry(member.ref, resource))
        if progress.is_abandoned(resource) and not is_deleting(resource):
            member.standing, member.message = Standing.PENDING, "its owner has gone, but it has not been collected"
            continue
        moment, entries = due_at(member, resource, now), settled.record_of(resource)
        timely = now < deadline or member.asked is None
        if timely and ((moment is not None and moment <= now) or _is_stale(entries, cluster)):
            progress.queue.append(key)
            member.asked = asked_of(resource)
        record += entries
        moments += [] if moment is None else [moment]
    if progress.queue:
        return

    standings = {member.standing for member in progress.members.values()}
    if now < deadline and Standing.PENDING in standings:
        until_stale(cluster, record, min(moments))
    elif now >= deadline or Standing.FAILED not in standings or not until_stale(cluster, record, now + _LAST_CHANCE):
        progress.verdict = verdict(list(progress.members.values()), f" after {timeout:g} s")


def _is_stale(record: list[ReadEntry], cluster: Cluster) -> bool:
    for entry in record:
        try:
            if read_set.look_again(entry, cluster) != entry["version"]:
                return True
        except ReconcileError:
            continue  # The wait that follows keeps asking.
    return False
