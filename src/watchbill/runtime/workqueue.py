"""A queue in which each key waits at most once and is worked on by at most one thread."""

import heapq
import itertools
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)

# Even behind a flood of urgent work, background work gets one turn in this many.
_BACKGROUND_TURN = 5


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


class WorkQueue(Generic[Key]):
    def __init__(self, on_add: Callable[[Key], None] = lambda _: None) -> None:
        self._on_add = on_add
        self._lock = threading.Condition()
        # Dicts keep their order, so each of these two is a line: the urgent one, and the background one.
        self._lines: dict[bool, dict[Key, tuple[Request, float]]] = {True: {}, False: {}}
        # What has been asked of a key since a thread took it.
        self._active: dict[Key, Request | None] = {}
        self._timers: dict[Key, dict[str, tuple[float, Request]]] = {}
        self._deadlines: list[tuple[float, int, Key, str]] = []
        self._sequence = itertools.count()
        self._turns = itertools.cycle(range(_BACKGROUND_TURN))
        self._closed = False

    def add(self, key: Key, request: Request) -> None:
        with self._lock:
            if key in self._active:
                self._active[key] = request.joined(self._active[key])
                return
            earlier, since = self._lines[True].get(key) or self._lines[False].get(key) or (None, time.monotonic())
            request = request.joined(earlier)
            if request.urgent:
                self._lines[False].pop(key, None)
            self._lines[request.urgent][key] = (request, since)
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

    def take(self) -> tuple[Key, Request, float] | None:
        """Waits for a key, with its request and the seconds that it waited. None once the queue is closed."""
        with self._lock:
            while not self._closed:
                until_next = self._fire_timers()
                if not (self._lines[True] or self._lines[False]):
                    self._lock.wait(until_next)
                    continue
                background_turn = next(self._turns) == _BACKGROUND_TURN - 1
                line = self._lines[not background_turn] or self._lines[background_turn]
                key = next(iter(line))
                request, since = line.pop(key)
                self._active[key] = None
                self._timers.pop(key, None)
                # Another thread has to mind the timers now.
                self._lock.notify()
                return key, request, time.monotonic() - since
            return None

    def done(self, key: Key) -> None:
        """What was asked in the meantime goes to the back of the line, so a busy key starves no other."""
        with self._lock:
            if again := self._active.pop(key):
                self.add(key, again)

    def forget(self, key: Key) -> None:
        with self._lock:
            self._timers.pop(key, None)
            for line in self._lines.values():
                line.pop(key, None)

    def waiting(self) -> list[Key]:
        with self._lock:
            return [*self._lines[True], *self._lines[False]]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._lock.notify_all()

    def _is_set(self, entry: tuple[float, int, Key, str]) -> bool:
        deadline, _, key, reason = entry
        return self._timers.get(key, {}).get(reason, (None,))[0] == deadline

    def _fire_timers(self) -> float | None:
        """Returns the seconds until the next."""
        while self._deadlines:
            deadline, _, key, reason = entry = self._deadlines[0]
            if self._is_set(entry):
                if (remaining := deadline - time.monotonic()) > 0:
                    return remaining
                self.add(key, self._timers[key].pop(reason)[1])
            heapq.heappop(self._deadlines)
        return None
