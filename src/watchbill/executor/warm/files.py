"""Keeps the YAML that Ansible has read, for as long as its file stays the same."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ansible.parsing.dataloader import DataLoader

Stamp = tuple[int, int, int] | None


def stamp_of(path: str) -> Stamp:
    try:
        found = os.stat(path)  # noqa: PTH116 (this runs for each file at each run, and Path is slow)
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns


class FreshLoader(DataLoader):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._stamps: dict[str, Stamp] = {}
        self._noted: dict[str, Stamp] | None = None

    def load_from_file(self, file_name: str, *arguments: Any, **options: Any) -> Any:
        path = self.path_dwim(file_name)
        stamp = stamp_of(path)
        if self._stamps.get(path) != stamp:
            self._FILE_CACHE.pop(path, None)
        self._stamps[path] = stamp
        if self._noted is not None:
            self._noted[path] = stamp
        return super().load_from_file(file_name, *arguments, **options)

    @contextmanager
    def noting_files(self) -> Iterator[dict[str, Stamp]]:
        self._noted = {}
        try:
            yield self._noted
        finally:
            self._noted = None

    def forget(self, directory: str) -> None:
        """For a run's own files, which hold its resource and are not read again."""
        for path in [path for path in self._stamps if path.startswith(directory + os.sep)]:
            del self._stamps[path]
            self._FILE_CACHE.pop(path, None)
