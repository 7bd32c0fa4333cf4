"""Gets a run from one stage to the next without the cost of its size, where both are in one process.

Encoding and decoding take time for everything in the run, so a Bundle's levels would each pay for all the others.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable

from .run import Run

_IN_MEMORY = "watchbill-run-in-memory:"
# The text that the last stage returned, and the run that it stands for.
_last: deque[tuple[str, Run]] = deque(maxlen=1)


def give(run: Run, *, shared: bool, process_lasts: bool) -> str:
    """The text for the next stage. It is only a name if the role allows that, and the next task will find the run."""
    if not shared:
        return run.encode()
    text = _IN_MEMORY + os.urandom(16).hex() if run.stays_in_memory and process_lasts else run.encode()
    _last.append((text, run))
    return text


def follow(text: str) -> Callable[[], Run]:
    """Gives the run that a stage has just returned, even once the next stage has taken it."""
    held = next((run for given, run in _last if given == text), None)
    return lambda: held or Run.decode(text)


def take(text: str, *, shared: bool) -> Run:
    """Raises ValueError. A run in memory is used only once, since the stage goes on to change it."""
    last_text, run = _last.pop() if _last else ("", None)
    if run is None or text != last_text:
        run = Run.decode(text)
    elif not shared:
        run = Run.decode(run.encode() if text.startswith(_IN_MEMORY) else text)
    run.stays_in_memory &= shared
    return run
