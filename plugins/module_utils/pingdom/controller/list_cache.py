"""An account's lists of checks and of maintenance windows, fetched once for all the runs that use its token."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from .. import tags
from ..api import shared_files
from ..api.client import Client
from ..api.wire import Check
from ..maintenance import client as maintenance
from ..maintenance.window import Window


@dataclass
class CheckList:
    fetched_at: float = 0
    # Only those with an owner tag, of any cluster.
    checks: dict[int, Check] = field(default_factory=dict)
    # When each was last read in full.
    read_at: dict[int, float] = field(default_factory=dict)


@dataclass
class Lists:
    # By endpoint.
    checks: dict[str, CheckList] = field(default_factory=dict)
    allowed_rate: float | None = None
    windows: list[Window] = field(default_factory=list)
    windows_fetched_at: float = 0


class ListCache:
    """If the temporary directory cannot be written, each run fetches the lists for itself."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._file = (client.base_url, client.token, ".lists")

    def with_checks(self, max_age: float) -> Lists:
        """The lists, of which that of the client's endpoint is no older than `max_age`."""
        client, lists, now = self._client, self._read(), time.time()
        if 0 <= now - lists.checks.get(client.path, CheckList()).fetched_at <= max_age:
            return lists
        owned = {check.id: check.brief() for check in client.search(page=client.large_page) if tags.claims(check.tags)}

        def store(lists: Lists) -> None:
            read_at = lists.checks.get(client.path, CheckList()).read_at
            lists.checks[client.path] = CheckList(now, owned, {key: read_at[key] for key in read_at if key in owned})
            lists.allowed_rate = client.allowed_rate

        return self._update(store)

    def windows(self, max_age: float) -> list[Window]:
        lists, now = self._read(), time.time()
        if 0 <= now - lists.windows_fetched_at <= max_age:
            return lists.windows
        windows = [window for window in maintenance.list_windows_if_any(self._client) if window.until > now]

        def store(lists: Lists) -> None:
            lists.windows, lists.windows_fetched_at = windows, now

        return self._update(store).windows

    def note_read(self, check: Check) -> None:
        """Without this, an older list could take the check's state back to what it was."""

        def store(lists: Lists) -> None:
            listed = lists.checks.setdefault(self._client.path, CheckList())
            listed.checks[check.id], listed.read_at[check.id] = check.brief(), time.time()

        with suppress(OSError):
            if shared_files.path_for(*self._file).exists():
                self._update(store)

    def _read(self) -> Lists:
        try:
            return msgspec.json.decode(shared_files.path_for(*self._file).read_bytes(), type=Lists)
        except (OSError, msgspec.DecodeError):
            return Lists()

    def _update(self, change: Callable[[Lists], None]) -> Lists:
        try:
            path = shared_files.path_for(*self._file)
            with shared_files.locked(path):
                change(lists := self._read())
                shared_files.write(path, msgspec.json.encode(lists))
        except OSError:
            change(lists := Lists())
        return lists
