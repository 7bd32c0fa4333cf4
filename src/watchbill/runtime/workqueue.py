"""A work queue that is shared fairly between tenants.

Each key waits in it at most once, and is worked on by at most one thread. Tenants are served in rotation, however many
keys each has waiting. One tenant can use all the regular workers, but never the spare one.
"""

import heapq
import itertools
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)

# Threads that call `take`, beyond the regular workers.
SPARE_WORKERS = 1
# Even behind a flood of urgent work, one key in this many is taken from the background work.
_BACKGROUND_EVERY = 5
# A timer can be centuries away, which is more than a lock can wait.
_LONGEST_WAIT = 3600.0


@dataclass(frozen=True)
class Request:
    reason: str
    # A person is waiting for it.
    urgent: bool = False
    # Run even if the resource looks settled.
    forced: bool = False

    def joined(self, other: "Request | None") -> "Request":
        if other is None:
            return self
        reason = self.reason if self.urgent and not other.urgent else other.reason
        return Request(reason, self.urgent or other.urgent, self.forced or other.forced)


class _Waiting(NamedTuple):
    request: Request
    since: float


class WorkQueue(Generic[Key]):
    def __init__(
        self,
        on_add: Callable[[Key], None] = lambda _: None,
        *,
        workers: int = 1,
        tenant_of: Callable[[Key], str] = lambda _: "",
    ) -> None:
        self._on_add = on_add
        self._workers = workers
        self._tenant_of = tenant_of
        self._lock = threading.Condition()
        # The urgent keys and the background keys, by tenant. Dicts keep their order, so each level is first in, first
        # out. A tenant that has been served goes to the back.
        self._lines: dict[bool, dict[str, dict[Key, _Waiting]]] = {True: {}, False: {}}
        # The keys being worked on, with what has been asked of each since it was taken.
        self._active: dict[Key, Request | None] = {}
        # The keys whose last reconcile was slow, and the tenants whose latest was, with its key.
        self._slow_keys: set[Key] = set()
        self._slow_tenants: dict[str, Key] = {}
        self._timers: dict[Key, dict[str, tuple[float, Request]]] = {}
        self._deadlines: list[tuple[float, int, Key, str]] = []
        self._sequence = itertools.count()
        self._taken = 0
        self._closed = False

    def add(self, key: Key, request: Request) -> None:
        with self._lock:
            if key in self._active:
                self._active[key] = request.joined(self._active[key])
                return
            tenant = self._tenant_of(key)
            earlier = self._lines[True].get(tenant, {}).get(key) or self._lines[False].get(tenant, {}).get(key)
            request = request.joined(earlier.request if earlier else None)
            if request.urgent:
                self._remove(key, urgent=False)
            waiting = _Waiting(request, earlier.since if earlier else time.monotonic())
            self._lines[request.urgent].setdefault(tenant, {})[key] = waiting
            if earlier is None:
                self._on_add(key)
            self._lock.notify()

    def add_after(self, key: Key, request: Request, seconds: float) -> None:
        """Replaces the key's timer for the same reason. Taking the key cancels all its timers."""
        if seconds <= 0:
            self.add(key, request)
            return
        with self._lock:
            deadline = time.monotonic() + seconds
            self._timers.setdefault(key, {})[request.reason] = (deadline, request)
            heapq.heappush(self._deadlines, (deadline, next(self._sequence), key, request.reason))
            # Cancelled timers stay in the heap until their time, which can be hours away.
            if len(self._deadlines) > 100 + 8 * len(self._timers):
                self._deadlines = [entry for entry in self._deadlines if self._is_set(entry)]
                heapq.heapify(self._deadlines)
            self._lock.notify()

    def take(self, *, block: bool = True) -> tuple[Key, Request, float] | None:
        """A key that may be worked on now, with its request and the seconds that it waited.

        None once the queue is closed, or if there is no such key and `block` is false.
        """
        with self._lock:
            while not self._closed:
                until_next = self._fire_timers()
                if chosen := self._choose():
                    return self._start(*chosen)
                if not block:
                    break
                self._lock.wait(until_next)
            return None

    def done(self, key: Key) -> None:
        """A request that came meanwhile joins the back of the queue, so a busy key starves no other."""
        with self._lock:
            if again := self._active.pop(key):
                self.add(key, again)
            self._lock.notify()

    def note_speed(self, key: Key, *, slow: bool) -> None:
        """Work that is known to be slow does not get the spare worker, which has to stay free for other tenants."""
        with self._lock:
            if slow:
                self._slow_keys.add(key)
                self._slow_tenants[self._tenant_of(key)] = key
            else:
                self._slow_keys.discard(key)
                self._slow_tenants.pop(self._tenant_of(key), None)

    def forget(self, key: Key) -> None:
        with self._lock:
            self._timers.pop(key, None)
            self._slow_keys.discard(key)
            if self._slow_tenants.get(self._tenant_of(key)) == key:
                del self._slow_tenants[self._tenant_of(key)]
            for urgent in (True, False):
                self._remove(key, urgent=urgent)

    def waiting(self) -> list[Key]:
        with self._lock:
            return [key for line in self._lines.values() for keys in line.values() for key in keys]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._lock.notify_all()

    def _choose(self) -> tuple[Key, bool] | None:
        """The next key, and whether it is urgent: the first in line of the tenants that use the fewest workers."""
        if len(self._active) >= self._workers + SPARE_WORKERS:
            return None
        in_use = Counter(map(self._tenant_of, self._active))
        only_spare_is_free = len(self._active) >= self._workers
        urgent_first = self._taken % _BACKGROUND_EVERY != _BACKGROUND_EVERY - 1
        best, fewest = None, self._workers
        for urgent in (urgent_first, not urgent_first):
            for tenant, keys in self._lines[urgent].items():
                key = next(iter(keys))
                if only_spare_is_free and (in_use[tenant] or tenant in self._slow_tenants or key in self._slow_keys):
                    continue
                if not in_use[tenant]:
                    return key, urgent
                if in_use[tenant] < fewest:
                    best, fewest = (key, urgent), in_use[tenant]
        return best

    def _start(self, key: Key, urgent: bool) -> tuple[Key, Request, float]:
        line, tenant = self._lines[urgent], self._tenant_of(key)
        keys = line.pop(tenant)
        request, since = keys.pop(key)
        if keys:
            line[tenant] = keys
        self._taken += 1
        self._active[key] = None
        self._timers.pop(key, None)
        # Another thread has to wait for the timers now.
        self._lock.notify()
        return key, request, time.monotonic() - since

    def _remove(self, key: Key, *, urgent: bool) -> None:
        line, tenant = self._lines[urgent], self._tenant_of(key)
        if line.get(tenant, {}).pop(key, None) and not line[tenant]:
            del line[tenant]

    def _is_set(self, entry: tuple[float, int, Key, str]) -> bool:
        deadline, _, key, reason = entry
        return self._timers.get(key, {}).get(reason, (None,))[0] == deadline

    def _fire_timers(self) -> float | None:
        """Returns the seconds to wait for the next one."""
        while self._deadlines:
            deadline, _, key, reason = entry = self._deadlines[0]
            if self._is_set(entry):
                if (remaining := deadline - time.monotonic()) > 0:
                    return min(remaining, _LONGEST_WAIT)
                self.add(key, self._timers[key].pop(reason)[1])
            heapq.heappop(self._deadlines)
        return None
