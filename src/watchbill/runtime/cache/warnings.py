"""Problems that only a host can see, because they span several runs. Each is a log line and an Event."""

import logging
import threading
import time
from collections import deque

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.commit import events
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import BOOKKEEPER, RECONCILE_AT
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig, uid_of
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.contention import (
    CONTESTED_SECONDS,
    MOST_REPAIRS,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from watchbill.runtime.cache.tracker import Key

log = logging.getLogger("watchbill")


def _warn(cluster: Cluster, key: Key, resource: Obj, reason: str, message: str) -> None:
    log.warning(message, extra={"fields": key.fields() | {"reason": reason}})
    run = Run(resource, cluster.options)
    run.add_event(reason, message, warning=True)
    events.emit(run)


def warn_of_throttling(cluster: Cluster, key: Key, resource: Obj) -> None:
    message = (
        "what this resource reads keeps changing, so its runs are being spaced out: "
        "look in status.observed for something that it writes itself, directly or through another resource"
    )
    _warn(cluster, key, resource, "Throttled", message)


class StatusContention:
    """Notices another controller that keeps undoing a resource's status, so as not to fight it."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._lock = threading.Lock()
        self._rewrites: deque[tuple[float, str]] = deque()

    def is_contested(self, key: Key, resource: Obj) -> bool:
        """Counts one rewrite of status by someone else. True when there have been too many to go on undoing them."""
        now, uid = time.monotonic(), uid_of(resource)
        with self._lock:
            while self._rewrites and self._rewrites[0][0] < now - CONTESTED_SECONDS:
                self._rewrites.popleft()
            count = sum(rewritten == uid for _, rewritten in self._rewrites)
            if count <= MOST_REPAIRS:
                self._rewrites.append((now, uid))
        if count == MOST_REPAIRS:
            entries = dig(resource, "metadata", "managedFields", default=[])
            managers = {entry["manager"] for entry in entries if entry.get("subresource") == "status"} - {BOOKKEEPER}
            message = (
                f"status keeps being rewritten by {', '.join(sorted(managers)) or 'another controller'}, so this "
                f"resource is left alone: stop that controller, then set the annotation {RECONCILE_AT}"
            )
            _warn(self._cluster, key, resource, "Contested", message)
        return count >= MOST_REPAIRS
