"""`watchbill watch`: requeues a resource in ansible-operator, by changing the annotation `watchbill.dev/wake`.

That runtime loses no event, and retries a run that fails. So a resource whose spec or annotations have changed has a
run on its way, however long the runtime's queue is, and is left alone until status shows that run.
"""

import logging
import time
from datetime import UTC, datetime

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import settled
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import WAKE, asks_for_run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, compact, uid_of
from watchbill.runtime.cache.tracker import INPUT_CHANGED, MOVED_IN, THROTTLED, TIMER, Key, Tracker, period_of
from watchbill.runtime.cache.warnings import StatusContention, warn_of_throttling
from watchbill.runtime.workqueue import Request, WorkQueue

log = logging.getLogger("watchbill")

_LOOK_AGAIN_SECONDS = 60.0
# ansible-operator reconciles for these reasons by itself.
_RUNTIME_SEES = ("new", "edited", "asked", "suspension changed")


class Waker:
    def __init__(self, cluster: Cluster, tracker: Tracker, queue: WorkQueue[Key]) -> None:
        self._cluster = cluster
        self._tracker = tracker
        self._queue = queue
        self._contention = StatusContention(cluster)

    def reconcile(self, key: Key, resource: Obj, request: Request) -> None:
        tracker = self._tracker
        if tracker.has_moved_in(key):
            self._wake(key, resource, MOVED_IN)
        elif asks_for_run(resource, WAKE) or tracker.why_unsettled(key, resource) in _RUNTIME_SEES:
            if not tracker.is_as_followed(key, resource):
                self._queue.add_after(key, Request("waiting"), _LOOK_AGAIN_SECONDS)
            # The run has been, and another writer has taken its answer out of status.
            elif not self._contention.is_contested(key, resource):
                self._wake(key, resource, "status changed")
        elif request.reason in (INPUT_CHANGED, THROTTLED) or (request.reason == TIMER and _needs_timer(key, resource)):
            if request.reason == THROTTLED:
                warn_of_throttling(self._cluster, key, resource)
            self._wake(key, resource, request.reason)
        else:
            tracker.follow(key, resource)

    def _wake(self, key: Key, resource: Obj, why: str) -> None:
        changed = self._tracker.engine.changed_input(key)
        self._tracker.engine.mute(key)
        value = datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
        self._cluster.patch(key.ref, {"metadata": {"uid": uid_of(resource), "annotations": {WAKE: value}}})
        self._tracker.note_woken(key)
        log.info("woke", extra={"fields": key.fields() | compact({"trigger": why, "input": changed or None})})


def _needs_timer(key: Key, resource: Obj) -> bool:
    """False for periodic work that the runtime's own period covers, which costs no write."""
    deadline, own_period = settled.deadline_of(resource), period_of(resource, key.watch.period)
    is_covered = 0 < own_period <= (settled.recheck_period(resource) or 0)
    return not is_covered or (deadline is not None and deadline <= time.time())
