"""`watchbill watch`: requeues a resource in ansible-operator, by changing the annotation `watchbill.dev/wake`.

A run in progress cannot be seen from here, so the annotation is not changed again until `status.lastHandledWake`
repeats its value, or a timeout passes.
"""

import logging
import time
from datetime import UTC, datetime

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import ACKNOWLEDGEMENTS, WAKE
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, annotation, dig, uid_of
from watchbill.runtime.cache.tracker import INPUT_CHANGED, THROTTLED, TIMER, Key, Tracker
from watchbill.runtime.cache.warnings import warn_of_throttling
from watchbill.runtime.workqueue import Request, WorkQueue

log = logging.getLogger("watchbill")

_FIRST_TIMEOUT, _LONGEST_TIMEOUT = 30.0, 600.0
# ansible-operator reconciles for these reasons by itself. It misses only one that has just come to match its selector.
_RUNTIME_SEES = ("new", "edited", "asked", "suspension changed")


class Waker:
    def __init__(self, cluster: Cluster, tracker: Tracker, queue: WorkQueue[Key]) -> None:
        self._cluster = cluster
        self._tracker = tracker
        self._queue = queue
        # For each resource with a run on its way: when to stop waiting for it, and how long that wait was.
        self._expected: dict[Key, tuple[float, float]] = {}

    def reconcile(self, key: Key, resource: Obj, request: Request) -> None:
        now = time.monotonic()
        unanswered = annotation(resource, WAKE) not in (None, dig(resource, "status", ACKNOWLEDGEMENTS[WAKE]))
        if unanswered or self._tracker.why_unsettled(key, resource) in _RUNTIME_SEES:
            deadline, timeout = self._expected.setdefault(key, (now + _FIRST_TIMEOUT, _FIRST_TIMEOUT))
            if now >= deadline:
                self._wake(key, resource, "unanswered", min(_LONGEST_TIMEOUT, timeout * 2))
            else:
                self._queue.add_after(key, Request("unanswered"), deadline - now)
        elif request.reason in (INPUT_CHANGED, THROTTLED, TIMER):
            if request.reason == THROTTLED:
                warn_of_throttling(self._cluster, key, resource)
            self._wake(key, resource, request.reason, _FIRST_TIMEOUT)
        else:
            self._expected.pop(key, None)
            self._tracker.follow(key, resource)

    def forget(self, key: Key) -> None:
        self._expected.pop(key, None)

    def _wake(self, key: Key, resource: Obj, why: str, timeout: float) -> None:
        self._tracker.engine.mute(key)
        value = datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
        self._cluster.patch(key.ref, {"metadata": {"uid": uid_of(resource), "annotations": {WAKE: value}}})
        self._expected[key] = (time.monotonic() + timeout, timeout)
        self._queue.add_after(key, Request("unanswered"), timeout)
        log.info("woke", extra={"fields": key.fields() | {"trigger": why}})
