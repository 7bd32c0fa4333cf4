"""Waits on a condition."""

import time
from collections.abc import Callable
from typing import TypeVar

from watchbill.errors import UserError

T = TypeVar("T")


def wait_for(probe: Callable[[], T | None], what: str, timeout: float, interval: float = 0.1) -> T:
    """Calls `probe` until its result is true, and returns that. Raises UserError at the timeout."""
    deadline = time.monotonic() + timeout
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise UserError(f"gave up after {timeout:g} s waiting for {what}")
        time.sleep(interval)
    return result
