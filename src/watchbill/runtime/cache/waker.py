"""`watchbill watch`: has another runtime run a resource, by changing an annotation that it watches.

A run in progress cannot be seen from here, so one wake is kept outstanding until status echoes it.
"""

import logging
import time
from datetime import UTC, datetime

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import ACKNOWLEDGEMENTS, WAKE
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, annotation, dig, uid_of
from watchbill.runtime.cache.tracker import INPUT_CHANGED, SLOWED, TIMER, Key, Tracker
from watchbill.runtime.cache.warnings import warn_of_slowing
from watchbill.runtime.workqueue import Request, WorkQueue

log = logging.getLogger("watchbill")

_FIRST_PATIENCE, _LONGEST_PATIENCE = 30.0, 600.0
# The runtime runs a resource for these by itself. It misses only one that has just come to match its selector.
_RUNTIME_SEES = ("new", "edited", "asked", "suspension changed")


class Waker:
    def __init__(self, cluster: Cluster, tracker: Tracker, queue: WorkQueue[Key]) -> None:
        self._cluster = cluster
        self._tracker = tracker
        self._queue = queue
        # For each resource with a run on its way: when to stop waiting for it, and how long that wait was.
        self._expected: dict[Key, tuple[float, float]] = {}

    def take_turn(self, key: Key, resource: Obj, request: Request) -> None:
        now = time.monotonic()
        unanswered = annotation(resource, WAKE) not in (None, dig(resource, "status", ACKNOWLEDGEMENTS[WAKE]))
        if unanswered or self._tracker.why_unsettled(key, resource) in _RUNTIME_SEES:
            deadline, patience = self._expected.setdefault(key, (now + _FIRST_PATIENCE, _FIRST_PATIENCE))
            if now >= deadline:
                self._wake(key, resource, "unanswered", min(_LONGEST_PATIENCE, patience * 2))
            else:
                self._queue.add_after(key, Request("unanswered"), deadline - now)
        elif request.reason in (INPUT_CHANGED, SLOWED, TIMER):
            if request.reason == SLOWED:
                warn_of_slowing(self._cluster, key, resource)
            self._wake(key, resource, request.reason, _FIRST_PATIENCE)
        else:
            self._expected.pop(key, None)
            self._tracker.follow(key, resource)

    def forget(self, key: Key) -> None:
        self._expected.pop(key, None)

    def _wake(self, key: Key, resource: Obj, why: str, patience: float) -> None:
        self._tracker.engine.mute(key)
        value = datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
        self._cluster.patch(key.ref, {"metadata": {"uid": uid_of(resource), "annotations": {WAKE: value}}})
        self._expected[key] = (time.monotonic() + patience, patience)
        self._queue.add_after(key, Request("unanswered"), patience)
        log.info("woke", extra={"fields": key.fields() | {"trigger": why}})
