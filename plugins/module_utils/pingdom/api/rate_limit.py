"""Pingdom's rate limits, honoured by everything on this machine that uses one token.

Runs are separate processes, so a pause is kept in a file. The file's name is a digest, and it holds two numbers.
"""

from __future__ import annotations

import os
import re
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ...kube.objects import digest

_HEADER = re.compile(r"Remaining:\s*(-?\d{1,12})\s+Time until reset:\s*(\d{1,12})", re.IGNORECASE)
_BACKOFF = (5.0, 300.0)
_LONGEST_RESET = 32 * 86400.0


def pause_after(status: int, headers: Mapping[str, str], last_pause: float) -> float:
    """The seconds for which a reply asks us to send nothing. Header names are looked up in lower case."""
    limits = filter(None, (_HEADER.search(headers.get(f"req-limit-{span}", "")) for span in ("short", "long")))
    resets = [float(limit[2]) for limit in limits if int(limit[1]) <= 0]
    if status == 429 and re.fullmatch("[0-9]+", headers.get("retry-after", "")):
        resets.append(float(headers["retry-after"]))
    if resets:
        return min(max(*resets, 1.0), _LONGEST_RESET)
    return min(max(2 * last_pause, _BACKOFF[0]), _BACKOFF[1]) if status == 429 else 0.0


class Gate:
    """Without a directory of its own to write in, it forgets, and each caller meets the limit for itself."""

    def __init__(self, base_url: str, token: str) -> None:
        self._name = digest([base_url, token])

    def closed_until(self) -> float:
        return self._read()[0]

    def note(self, status: int, headers: Mapping[str, str]) -> float:
        """Takes account of a reply, and returns the Unix time from which requests may go on."""
        until, last_pause = self._read()
        now, pause = time.time(), pause_after(status, headers, last_pause)
        with suppress(OSError):
            if pause and now + pause > until:
                with tempfile.NamedTemporaryFile("w", dir=self._path().parent, delete=False) as draft:
                    draft.write(f"{now + pause} {pause}")
                Path(draft.name).replace(self._path())
            elif last_pause and until <= now:
                self._path().unlink()
        return max(until, now + pause)

    def _read(self) -> tuple[float, float]:
        try:
            until, pause = map(float, self._path().read_text().split())
        except (OSError, ValueError):
            return 0.0, 0.0
        return until, pause

    def _path(self) -> Path:
        directory = Path(tempfile.gettempdir()) / f"watchbill-pingdom-{os.getuid()}"
        directory.mkdir(0o700, exist_ok=True)
        if directory.lstat().st_uid != os.getuid():
            raise PermissionError(directory)
        return directory / self._name
