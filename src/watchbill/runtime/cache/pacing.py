"""How long a resource waits before it is requeued."""

import math
import random
from collections import deque

_FIRST_BACKOFF = 0.05
_LONGEST_BACKOFF = 300.0

# A run this long is most likely waiting for a timeout: a webhook's is 10 s by default.
SLOW_RUN_SECONDS = 8.0

_WINDOW_SECONDS = 300.0
FREE_REQUEUES = 60
_LONGEST_PAUSE = 10.0


def backoff(failures: int) -> float:
    return float(min(_LONGEST_BACKOFF, _FIRST_BACKOFF * 2 ** min(failures - 1, 20)) * random.uniform(0.9, 1.1))


def pause_after_failure(run_seconds: float) -> float:
    """The least wait before a retry. A resource whose runs fail slowly holds a worker a third of the time at most."""
    return min(_LONGEST_BACKOFF, 2 * run_seconds) if run_seconds > SLOW_RUN_SECONDS else 0.0


class RequeueLimiter:
    """Lets a burst of requeues through at once, such as a rollout's, and throttles a stream that never ends."""

    __slots__ = ("_recent", "_reported_at")

    def __init__(self) -> None:
        self._recent: deque[float] | None = None
        self._reported_at = -math.inf

    def should_report(self, now: float) -> bool:
        """True at most once in five minutes."""
        if due := now - self._reported_at > _WINDOW_SECONDS:
            self._reported_at = now
        return due

    def pause(self, now: float) -> float:
        recent = self._recent = self._recent or deque()
        recent.append(now)
        while recent[0] < now - _WINDOW_SECONDS:
            recent.popleft()
        excess = len(recent) - FREE_REQUEUES
        return min(_LONGEST_PAUSE, 0.1 * 2 ** min(excess / 2, 20)) if excess > 0 else 0.0
