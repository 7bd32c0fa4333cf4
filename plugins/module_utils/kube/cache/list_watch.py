"""Lists one kind and then watches it until stopped. The Kubernetes client's own informer loses events."""

from __future__ import annotations

import logging
import random
import threading
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Protocol

from ..client.cluster import Cluster, Stream
from ..errors import ApiError, NotServed, ReconcileError
from ..objects import Obj, Scope
from .discovery import Discovery

log = logging.getLogger("watchbill.watch")

# A stalled connection is noticed when a request outlasts this.
WATCH_SECONDS = 45
POLL_SECONDS = 10.0
_LONGEST_BACKOFF = 10.0


class State(StrEnum):
    STARTING = "starting"
    WATCHING = "watching"
    NOT_SERVED = "not-served"
    FORBIDDEN = "forbidden"
    FAILING = "failing"
    # The host has as many watches as it allows.
    OVER_LIMIT = "over-limit"


class Listener(Protocol):
    """Called on the watch's own thread, once that has started."""

    def listed(self, objects: Iterator[Obj]) -> None:
        """Every object that exists. The iterator raises if a later page cannot be read."""

    def changed(self, obj: Obj, *, deleted: bool) -> None: ...

    def unavailable(self, state: State) -> None:
        """The kind is not served, or cannot be watched. While it is forbidden this is repeated, to allow polling."""


class ListWatch:
    """It has a thread only while its kind is served. Give many of them one `discovery`, to wait in one loop."""

    def __init__(
        self,
        cluster: Cluster,
        scope: Scope,
        listener: Listener,
        *,
        metadata_only: bool,
        selector: str = "",
        discovery: Discovery | None = None,
    ) -> None:
        self.scope = scope
        self.state = State.STARTING
        # Called when a kind that was not served appears.
        self.on_served: Callable[[], None] = self.start
        self._cluster = cluster
        self._listener = listener
        self._needs_only_metadata = self._metadata_only = metadata_only
        self._selector = selector
        self._discovery = discovery or Discovery(cluster)
        self._version: str | None = None
        self._stream: Stream | None = None
        self._stopping = threading.Event()

    def start(self) -> None:
        self.state = State.STARTING
        threading.Thread(target=self._follow, name=f"watch {self.scope}", daemon=True).start()

    def start_once_served(self) -> None:
        """For a kind that is known not to be served."""
        self._version = None
        self._enter(State.NOT_SERVED)
        self._listener.unavailable(self.state)
        self._discovery.wait_for(self.scope, self.on_served)
        if self._stopping.is_set():
            self._discovery.cancel(self.scope, self.on_served)

    def hold_back(self) -> None:
        """For a kind that the caller has to poll, until it calls `start`."""
        self._enter(State.OVER_LIMIT)
        self._listener.unavailable(self.state)

    def stop(self) -> None:
        self._stopping.set()
        self._discovery.cancel(self.scope, self.on_served)
        if stream := self._stream:
            stream.stop()

    def _follow(self) -> None:
        backoff = 0.0
        while not self._stopping.is_set():
            try:
                if self._version is None:
                    self._list()
                # A server that ends every watch at once must not be asked in a tight loop.
                pause, backoff = (0.0 if self._watch() else 0.2), 0.0
            except NotServed:
                self.start_once_served()
                return
            except Exception as error:
                if self._stopping.is_set():
                    return
                backoff = min(_LONGEST_BACKOFF, backoff * 2 or 0.1)
                pause = self._recover(error) or backoff * random.uniform(0.5, 1)
            self._stopping.wait(pause)

    def _list(self) -> None:
        resource = self._cluster.resource(self.scope.api_version, self.scope.kind, fresh=True)
        if resource is None:
            raise NotServed(self.scope)
        # Only its status shows whether one of our own resources has changed in more than its bookkeeping.
        self._metadata_only = self._needs_only_metadata and not resource.is_watchbill
        versions = []

        def objects() -> Iterator[Obj]:
            for items, version in self._cluster.pages(
                self.scope, selector=self._selector, metadata_only=self._metadata_only
            ):
                versions.append(version)
                yield from items

        self._listener.listed(objects())
        self._version = versions[-1]

    def _watch(self) -> bool:
        """Whether anything arrived."""
        before = self._version
        self._stream = self._cluster.watch(
            self.scope,
            before or "",
            seconds=WATCH_SECONDS,
            selector=self._selector,
            metadata_only=self._metadata_only,
        )
        if self._stopping.is_set():
            self._stream.stop()
        self._enter(State.WATCHING)
        for event, obj in self._stream:
            if event != "BOOKMARK":
                kind = {"apiVersion": self.scope.api_version, "kind": self.scope.kind}
                self._listener.changed(obj | kind, deleted=event == "DELETED")
            self._version = obj["metadata"]["resourceVersion"]
        return self._version != before

    def _recover(self, error: Exception) -> float | None:
        """How long to pause, or None to back off."""
        code = error.code if isinstance(error, ApiError) else None
        if code not in (0, 429):
            self._version = None
        if code in (403, 405):
            self._enter(State.FORBIDDEN, error)
            self._listener.unavailable(self.state)
            return POLL_SECONDS
        # 410 means that the watch's version, or a list's continue token, has expired. The list starts again.
        if code not in (404, 410):
            self._enter(State.FAILING, error)
        return None

    def _enter(self, state: State, error: Exception | None = None) -> None:
        if state == self.state:
            return
        self.state = state
        fields = self.scope.fields() | {"state": state.value} | ({"error": str(error)} if error else {})
        bug = error if error and not isinstance(error, ReconcileError) else None
        log.log(logging.WARNING if error else logging.INFO, "watch", extra={"fields": fields}, exc_info=bug)
