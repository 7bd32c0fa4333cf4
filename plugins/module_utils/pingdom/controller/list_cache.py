"""An account's lists of checks and of maintenance windows, fetched once for all the runs that use its token."""

from __future__ import annotations

import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec

from ...kube.objects import short
from .. import tags
from ..api import shared_files
from ..api.client import Client
from ..api.wire import Check
from ..maintenance import client as maintenance
from ..maintenance.window import Window

# The checks are spread over files by their owner tags, so that a run does not decode those of the whole account.
_PARTS = 256
_SUMMARY = ".lists"
_Content = TypeVar("_Content", "Summary", "_Part")


@dataclass
class Listed:
    check: Check
    # Its place among the account's checks.
    rank: int
    # When it was last read in full.
    read_at: float | None = None


@dataclass
class _Part:
    checks: dict[int, Listed] = field(default_factory=dict)


@dataclass
class Summary:
    # By endpoint. Only checks with an owner tag count, of any cluster.
    fetched_at: dict[str, float] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    allowed_rate: float | None = None
    windows: list[Window] = field(default_factory=list)
    windows_fetched_at: float = 0


def _part_of(tag: str) -> int:
    return zlib.crc32(tag.encode()) % _PARTS


class ListCache:
    """If the temporary directory cannot be written, each run fetches the lists for itself."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def checks_with(self, tag: str, max_age: float) -> tuple[Summary, list[Listed]]:
        """Those of the client's endpoint that have an owner tag, from a list that is no older than `max_age`."""
        summary = self._read(_SUMMARY, Summary)
        if 0 <= time.time() - summary.fetched_at.get(self._client.path, 0) <= max_age:
            listed = self._read(self._name(_part_of(tag)), _Part).checks
        else:
            summary, listed = self._fetch_checks(_part_of(tag))
        return summary, [each for each in listed.values() if tag in each.check.tags]

    def windows(self, max_age: float) -> list[Window]:
        summary, now = self._read(_SUMMARY, Summary), time.time()
        if 0 <= now - summary.windows_fetched_at <= max_age:
            return summary.windows
        windows = [window for window in maintenance.list_windows_if_any(self._client) if window.until > now]
        with self._editing(_SUMMARY, Summary) as summary:
            summary.windows, summary.windows_fetched_at = windows, now
        return windows

    def note_read(self, check: Check) -> None:
        """Without this, an older list could take the check's state back to what it was."""
        for tag in tags.claims(check.tags) if self._read(_SUMMARY, Summary).fetched_at else ():
            with self._editing(self._name(_part_of(tag)), _Part) as part:
                rank = part.checks[check.id].rank if check.id in part.checks else check.id
                part.checks[check.id] = Listed(check.brief(), rank, time.time())

    def _fetch_checks(self, wanted_part: int) -> tuple[Summary, dict[int, Listed]]:
        client, now = self._client, time.time()
        owned = {check.id: check.brief() for check in client.search(page=client.large_page) if tags.claims(check.tags)}
        parts: list[dict[int, Listed]] = [{} for _ in range(_PARTS)]
        for rank, (_, check) in enumerate(sorted(owned.items())):
            for tag in tags.claims(check.tags):
                parts[_part_of(tag)][check.id] = Listed(check, rank)
        for number, checks in enumerate(parts):
            if checks or self._read(self._name(number), _Part).checks:
                with self._editing(self._name(number), _Part) as part:
                    for key in checks.keys() & part.checks.keys():
                        checks[key].read_at = part.checks[key].read_at
                    part.checks = checks
        with self._editing(_SUMMARY, Summary) as summary:
            summary.fetched_at[client.path], summary.counts[client.path] = now, len(owned)
            summary.allowed_rate = client.allowed_rate
        return summary, parts[wanted_part]

    def _name(self, part: int) -> str:
        return f".{short(self._client.path)}-{part}"

    def _path(self, name: str) -> Path:
        return shared_files.path_for(self._client.base_url, self._client.token, name)

    def _read(self, name: str, content_type: type[_Content]) -> _Content:
        try:
            return msgspec.json.decode(self._path(name).read_bytes(), type=content_type)
        except (OSError, msgspec.DecodeError):
            return content_type()

    @contextmanager
    def _editing(self, name: str, content_type: type[_Content]) -> Iterator[_Content]:
        with ExitStack() as held:
            with suppress(OSError):
                held.enter_context(shared_files.locked(self._path(_SUMMARY)))
            yield (content := self._read(name, content_type))
            with suppress(OSError):
                shared_files.write(self._path(name), msgspec.json.encode(content))
