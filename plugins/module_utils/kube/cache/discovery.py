"""One loop that waits for all the kinds that the cluster does not serve yet."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable

from ..client.cluster import Cluster
from ..errors import ReconcileError
from ..objects import Scope

log = logging.getLogger("watchbill.watch")

DISCOVERY_SECONDS = 1.0
# A round makes one request for the list of API versions, and asks about this many of those that exist.
_VERSIONS_PER_ROUND = 5


class Discovery:
    """Its cost does not grow with the number of kinds. It has a thread only while something waits."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._lock = threading.Condition()
        # By API version, the one that was asked about longest ago first: each waiter's callback, and its kind.
        self._waiting: dict[str, dict[Callable[[], None], str]] = {}
        self._is_running = False

    def wait_for(self, scope: Scope, on_served: Callable[[], None]) -> None:
        """Calls back once, on the loop's thread, when the kind is served."""
        with self._lock:
            self._waiting.setdefault(scope.api_version, {})[on_served] = scope.kind
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._loop, name="discovery", daemon=True).start()

    def cancel(self, scope: Scope, on_served: Callable[[], None]) -> None:
        with self._lock:
            waiters = self._waiting.get(scope.api_version, {})
            waiters.pop(on_served, None)
            if not waiters:
                self._waiting.pop(scope.api_version, None)

    def _loop(self) -> None:
        while True:
            with self._lock:
                self._lock.wait(DISCOVERY_SECONDS)
                if not self._waiting:
                    self._is_running = False
                    return
            try:
                self._ask()
            except Exception as error:
                bug = None if isinstance(error, ReconcileError) else error
                log.debug("cannot list the API groups", extra={"fields": {"error": str(error)}}, exc_info=bug)

    def _ask(self) -> None:
        groups = self._cluster.transport.request("GET", "/apis", "list the API groups").get("groups") or []
        existing = {"v1", *(version["groupVersion"] for group in groups for version in group["versions"])}
        with self._lock:
            due = [api_version for api_version in self._waiting if api_version in existing][:_VERSIONS_PER_ROUND]
            for api_version in due:
                self._waiting[api_version] = self._waiting.pop(api_version)
            asked = {api_version: dict(self._waiting[api_version]) for api_version in due}
        for api_version, waiters in asked.items():
            served = self._served_among(api_version, set(waiters.values()))
            for on_served, kind in waiters.items():
                if kind in served:
                    self.cancel(Scope(api_version, kind), on_served)
                    on_served()

    def _served_among(self, api_version: str, kinds: set[str]) -> set[str]:
        path = f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
        try:
            described = self._cluster.transport.request("GET", path, f"discover {api_version}", timeout=5.0)
        except ReconcileError as error:
            log.debug("cannot discover", extra={"fields": {"error": str(error)}})
            return set()
        return kinds & {entry["kind"] for entry in described.get("resources") or [] if "/" not in entry["name"]}
