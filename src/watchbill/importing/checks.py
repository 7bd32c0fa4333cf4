"""Reads a Pingdom account for `watchbill import checks`. It sends no write."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, format_time
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom import sync, tags
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client import Client
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.errors import (
    RateLimited,
    Refused,
    Unanswered,
)
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.wire import Check
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.maintenance import silence
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.maintenance.client import list_windows_if_any
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.maintenance.window import Window
from watchbill.importing.checks_manifests import Destination, NotImportable, Recipients, manifests, resource_names

# The pauses between attempts at a request that gets no usable reply.
_RETRY_SECONDS = (0.5, 2, 5)
T = TypeVar("T")


@dataclass
class Candidate:
    listed: Check
    resource_name: str

    @property
    def is_managed(self) -> bool:
        return bool(tags.claims(self.listed.tags))


class Importer:
    def __init__(self, client: Client, longest_wait: float, tell: Callable[[str], None]) -> None:
        """`longest_wait` is for the rate limit to be reset. `tell` gets notes for the user."""
        self._client, self._longest_wait, self._tell = client, longest_wait, tell

    def candidates(self, wanted_tags: Sequence[str]) -> list[Candidate]:
        """Names are chosen over the whole account, so that imports of different tags do not clash."""
        listed = self._patiently(partial(self._client.whole_account, self._note_forbidden))
        asked = {tag.lower() for tag in wanted_tags}
        return [
            Candidate(check, name)
            for check, name in zip(listed, resource_names(listed), strict=True)
            if not asked or asked & {tag.lower() for tag in check.tags}
        ]

    def manifests(self, candidate: Candidate, destination: Destination) -> list[Obj]:
        """Raises NotImportable."""
        client = self._client.for_type(candidate.listed.type)
        if (check := self._patiently(partial(client.get, candidate.listed.id))) is None:
            raise NotImportable("it has just been deleted")
        if self._patiently(partial(silence.hidden_until, client, check, lambda: self._windows)):
            self._tell(f"Check {check.id} reads as paused inside a maintenance window, so `paused` is left out")
            check.settings["paused"] = False
        return manifests(check, candidate.resource_name, self._recipients, destination)

    @cached_property
    def _recipients(self) -> Recipients:
        return {group: self._patiently(partial(self._client.recipients, group)) for group in sync.RECIPIENTS}

    @cached_property
    def _windows(self) -> list[Window]:
        return list_windows_if_any(self._client)

    def _note_forbidden(self, refusal: Refused) -> None:
        self._tell(f"Transaction checks are left out, since Pingdom does not list them: {refusal.detail}")

    def _patiently(self, read: Callable[[], T]) -> T:
        pauses = list(_RETRY_SECONDS)
        while True:
            try:
                return read()
            except RateLimited as limit:
                if (wait := limit.until - time.time()) > self._longest_wait:
                    raise
                self._tell(f"Waiting until {format_time(limit.until)} for Pingdom's rate limit to be reset")
                time.sleep(max(0, wait))
            except Unanswered:
                if not pauses:
                    raise
                time.sleep(pauses.pop(0))
