"""Every write names the version that was checked, so an object that changed in between gives a conflict."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from time import time
from typing import TypeVar

from ..client.cluster import Cluster
from ..errors import ApiError, Outcome, Problem
from ..names import KEEP_MARKS
from ..objects import Obj, Ref, annotation, controller_of, dig, is_deleting, owners_of, uid_of
from ..run import Run

Item = TypeVar("Item")
Reply = TypeVar("Reply")

# No stored object has this version, so an apply that names it can only create.
CREATE_ONLY = "1"
_ATTEMPTS = 4
_PARALLEL_REQUESTS = 4


def guard_for(live: Obj) -> Obj:
    return {"uid": uid_of(live), "resourceVersion": live["metadata"]["resourceVersion"]}


def retrying(write: Callable[[Obj], Reply], live: Obj, cluster: Cluster) -> Reply:
    """Calls `write` with the object, and again with a newer version if that differs in nothing that was decided by."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return write(live)
        except ApiError as error:
            newer = cluster.get(Ref.of(live)) if error.problem.is_conflict else None
            if not newer or _decisive(newer, live) != _decisive(live, live):
                raise
            live = newer
    return write(live)


def _decisive(obj: Obj, checked: Obj) -> list[object]:
    """Status, labels and annotations are left out: other controllers keep changing them."""
    content = [obj.get(key) for key in sorted(checked.keys() - {"metadata", "status"})]
    marks = [annotation(obj, key) for key in KEEP_MARKS]
    has_finished = dig(obj, "status", "conditions") if obj["kind"] == "Job" else None
    return [uid_of(obj), controller_of(obj), owners_of(obj), is_deleting(obj), marks, content, has_finished]


def contained(problem: Problem, run: Run) -> Problem:
    """A conflict normally retries the run unreported. One member must not back off or silence all the others."""
    if not (problem.is_conflict and run.plan.member_kind):
        return problem
    run.recheck_by(time() + 1)
    return replace(problem, outcome=Outcome.WAITING)


def in_parallel(request: Callable[[Item], Reply], items: list[Item]) -> list[Reply]:
    """Makes a request for each item, a few at a time. The replies are in the items' order."""
    if len(items) <= _PARALLEL_REQUESTS:
        return list(map(request, items))
    with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
        return list(pool.map(request, items))
