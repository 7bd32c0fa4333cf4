"""Reads and writes checks. Only a clear "no such check" from Pingdom counts as absence.

Uptime checks and transaction checks have separate endpoints and separate ids, so each has its own client.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from ...kube.objects import Obj
from .. import fields
from . import transaction_wire, wire
from .errors import Refused
from .transport import Transport, array
from .wire import Check

PAGE = 250


class Client(Transport):
    """For uptime checks."""

    path: ClassVar[str] = "/checks"
    noun: ClassVar[str] = "check"
    # For reading a whole account in few requests.
    large_page: ClassVar[int] = 5000

    def for_type(self, kind: str) -> Client:
        return (TransactionClient if fields.is_transaction(kind) else Client)(**vars(self))

    def get(self, check_id: int) -> Check | None:
        try:
            return self._get(check_id)
        except Refused as refusal:
            if self._is_gone(refusal, check_id):
                return None
            raise

    def search(self, tags: Sequence[str] = (), page: int = PAGE) -> list[Check]:
        """The checks that have any of the tags, or all checks, oldest first. Only their `summary` is filled in."""
        found = self._list(",".join(tags) or None, page)
        # What is returned here may get changed or deleted, so the server's filter is checked again.
        asked = {tag.lower() for tag in tags}
        kept = [check for check in found if not (asked and check.tags) or asked & set(map(str.lower, check.tags))]
        return sorted(kept, key=lambda check: (check.created, check.id))

    def whole_account(self, on_forbidden: Callable[[Refused], None] = lambda _: None) -> list[Check]:
        """Uptime checks, then transaction checks. Not every plan has the latter, so their list may be forbidden."""
        uptime, transactions = self.for_type("http"), self.for_type(fields.TRANSACTION)
        found = uptime.search(page=uptime.large_page)
        try:
            found += transactions.search(page=transactions.large_page)
        except Refused as refusal:
            if refusal.status != 403:
                raise
            on_forbidden(refusal)
        return found

    def create(self, kind: str, settings: Obj) -> int:
        body = wire.for_create(kind, settings)
        return self.request("POST", self.path, "create the check", lambda reply: int(reply["check"]["id"]), body=body)

    def update(self, check_id: int, settings: Obj) -> None:
        doing = f"update {self.noun} {check_id}"
        self.request("PUT", f"{self.path}/{check_id:d}", doing, dict, body=self._parameters(settings))

    def delete(self, check_id: int) -> None:
        try:
            self.request("DELETE", f"{self.path}/{check_id:d}", f"delete {self.noun} {check_id}", dict)
        except Refused as refusal:
            if not self._is_gone(refusal, check_id):
                raise

    def recipients(self, group: str) -> list[tuple[str, int]]:
        """The name and id of each of the account's `contacts` or `teams`."""

        def parse(reply: Obj) -> list[tuple[str, int]]:
            return [(str(entry.get("name")), int(entry["id"])) for entry in array(reply[group])]

        return self.request("GET", f"/alerting/{group}", f"list {group}", parse)

    def _get(self, check_id: int) -> Check:
        def parse(reply: Obj) -> Check:
            return wire.read({"id": check_id} | reply["check"])

        query = {"include_teams": "true"}
        return self.request("GET", f"{self.path}/{check_id:d}", f"read check {check_id}", parse, query)

    def _list(self, tags: str | None, page: int) -> list[Check]:
        query = {"include_tags": "true", "tags": tags}
        return self.all_pages(self.path, "list checks", "checks", wire.read, page, query)

    def _parameters(self, settings: Obj) -> Obj:
        return wire.parameters(settings)

    def _is_gone(self, refusal: Refused, check_id: int) -> bool:
        return refusal.gone


class TransactionClient(Client):
    path = "/tms/check"
    noun = "transaction check"
    large_page = 1000

    def create(self, kind: str, settings: Obj) -> int:
        def parse(reply: Obj) -> int:
            return int(transaction_wire.unwrapped(reply)["id"])

        body = transaction_wire.for_create(settings)
        return self.request("POST", self.path, f"create the {self.noun}", parse, body=body)

    def _get(self, check_id: int) -> Check:
        def parse(reply: Obj) -> Check:
            check = transaction_wire.unwrapped(reply)
            # With no envelope to look for, any JSON object would otherwise pass for a check that has no settings.
            return transaction_wire.read(check | {"id": check_id, "name": check["name"]})

        return self.request("GET", f"{self.path}/{check_id:d}", f"read {self.noun} {check_id}", parse)

    def _list(self, tags: str | None, page: int) -> list[Check]:
        return self.all_pages(self.path, f"list {self.noun}s", "checks", transaction_wire.read, page, {"tags": tags})

    def _parameters(self, settings: Obj) -> Obj:
        return transaction_wire.parameters(settings)

    def _is_gone(self, refusal: Refused, check_id: int) -> bool:
        """The reply for a missing transaction check is not documented, so the list settles an unclear refusal."""
        if refusal.gone or refusal.status not in (400, 403):
            return refusal.gone
        return all(check.id != check_id for check in self.search(page=self.large_page))
