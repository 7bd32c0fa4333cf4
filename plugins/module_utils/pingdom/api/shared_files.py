"""Small files through which runs, which are separate processes, share what they know about one token.

Their names are digests, and they hold no secret. Callers treat an OSError as "nothing is known".
"""

from __future__ import annotations

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ...kube.objects import digest


def path_for(base_url: str, token: str, suffix: str = "") -> Path:
    directory = Path(tempfile.gettempdir()) / f"watchbill-pingdom-{os.getuid()}"
    directory.mkdir(0o700, exist_ok=True)
    if directory.lstat().st_uid != os.getuid():
        raise PermissionError(directory)
    return directory / (digest([base_url, token]) + suffix)


def write(path: Path, content: bytes) -> None:
    """Replaces the file in one step, so that a reader needs no lock."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(path)


class Pause:
    """A pause in the requests with one token."""

    def __init__(self, base_url: str, token: str, suffix: str = "") -> None:
        self.path = partial(path_for, base_url, token, suffix)

    def read(self) -> tuple[float, float] | None:
        """When it ends, and its length."""
        try:
            until, seconds = map(float, self.path().read_text().split())
        except (OSError, ValueError):
            return None
        return until, seconds

    def start(self, now: float, seconds: float) -> None:
        write(self.path(), f"{now + seconds} {seconds}".encode())


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Without `wait`, raises BlockingIOError if another process has the lock."""
    with path.with_name(f"{path.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
