"""The adapter: everything that Watchbill asks of Pingdom. Only a clear "no such check" ever counts as absence."""

from __future__ import annotations

import json
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests

from ...kube.errors import Outcome, Problem, ReconcileError, Retry
from ...kube.objects import Obj, dig, format_time
from . import wire
from .rate_limit import Gate
from .wire import Check

PAGE = 250
# A server that ignores `offset` would otherwise be read for ever.
_MOST_PAGES = 400
_GONE = "Invalid check identifier"
_FULL = "No free uptime checks"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")

T = TypeVar("T")


class Refused(ReconcileError):
    """Pingdom turned a request down, so it had no effect."""

    def __init__(self, status: int, detail: str, doing: str) -> None:
        self.gone = status == 404 or (status == 403 and detail == _GONE)
        message = f"cannot {doing}: Pingdom answered {status}: {detail}"
        if status == 401:
            problem = Problem(Outcome.RETRY, "TokenRejected", f"{message}: give it a valid API 3.1 token", slow=True)
        elif status == 403 and _FULL in detail:
            problem = Problem(Outcome.RETRY, "AccountFull", f"{message}: delete a check, or raise the plan", slow=True)
        elif status == 403:
            cure = "see that the token has read and write access"
            problem = Problem(Outcome.RETRY, "PingdomForbidden", f"{message}: {cure}", slow=True)
        elif status in (400, 422):
            problem = Problem(Outcome.TERMINAL, "PingdomRejected", message)
        else:
            problem = Problem(Outcome.RETRY, "PingdomUnavailable", message, slow=True)
        super().__init__(problem)


class RateLimited(Retry):
    def __init__(self, until: float) -> None:
        wait = max(0.0, until - time.time())
        message = f"the token has reached Pingdom's rate limit: requests wait until {format_time(math.ceil(until))}"
        # Spread out, so that all who share the token do not come back in the same second.
        super().__init__("RateLimited", message, after=wait + random.uniform(0, min(wait / 10, 60)))


class Unanswered(Retry):
    """No usable reply came, so a write may or may not have had its effect."""

    def __init__(self, doing: str, cause: str) -> None:
        super().__init__("PingdomUnavailable", f"cannot {doing}: {cause}")


@dataclass
class Client:
    base_url: str
    token: str
    timeout: float

    def get(self, check_id: int) -> Check | None:
        def parse(reply: Obj) -> Check:
            return wire.read({"id": check_id} | reply["check"])

        try:
            return self._ask("GET", f"/checks/{check_id:d}", f"read check {check_id}", parse, {"include_teams": "true"})
        except Refused as refusal:
            if refusal.gone:
                return None
            raise

    def search(self, tags: Sequence[str] = ()) -> list[Check]:
        """The checks that have any of the tags, or all of them, oldest first. Only `summary` holds for each."""
        found: dict[int, Check] = {}
        for number in range(_MOST_PAGES):
            query = {"limit": PAGE, "offset": number * PAGE, "include_tags": "true", "tags": ",".join(tags) or None}
            page = self._ask(
                "GET", "/checks", "list checks", lambda r: list(map(wire.read, _array(r["checks"]))), query
            )
            found |= {check.id: check for check in page}
            if len(page) < PAGE:
                # Whatever is returned here may get changed or deleted, so the filter is not taken on trust.
                asked = {tag.lower() for tag in tags}
                kept = [c for c in found.values() if not (asked and c.tags) or asked & set(map(str.lower, c.tags))]
                return sorted(kept, key=lambda check: (check.created, check.id))
        raise Unanswered("list checks", f"the list has not ended after {_MOST_PAGES * PAGE} checks")

    def create(self, kind: str, settings: Obj) -> int:
        body = wire.for_create(kind, settings)
        return self._ask("POST", "/checks", "create the check", lambda reply: int(reply["check"]["id"]), body=body)

    def update(self, check_id: int, settings: Obj) -> None:
        self._ask("PUT", f"/checks/{check_id:d}", f"update check {check_id}", dict, body=wire.parameters(settings))

    def delete(self, check_id: int) -> None:
        try:
            self._ask("DELETE", f"/checks/{check_id:d}", f"delete check {check_id}", dict)
        except Refused as refusal:
            if not refusal.gone:
                raise

    def recipients(self, group: str) -> list[tuple[str, int]]:
        """The name and id of each of the account's `contacts` or `teams`."""

        def parse(reply: Obj) -> list[tuple[str, int]]:
            return [(str(entry.get("name")), int(entry["id"])) for entry in _array(reply[group])]

        return self._ask("GET", f"/alerting/{group}", f"list {group}", parse)

    def _ask(
        self, method: str, path: str, doing: str, parse: Callable[[Obj], T], query: Any = None, body: Obj | None = None
    ) -> T:
        gate = Gate(self.base_url, self.token)
        if (until := gate.closed_until()) > time.time():
            raise RateLimited(until)
        response = self._send(method, path, doing, query, body)
        status = response.status_code
        until = gate.note(status, response.headers)
        if status == 429:
            raise RateLimited(until)
        if 300 <= status < 400:
            raise Unanswered(doing, f"{self.base_url} answered {status}, and redirects are not followed")
        try:
            reply = json.loads(response.content)
            if status == 200 and "error" not in reply:
                return parse(reply)
        except (AttributeError, KeyError, StopIteration, TypeError, ValueError):
            # The body is not quoted: it may be a gateway's page, or hold a probe's password.
            raise Unanswered(doing, f"{self.base_url} answered {status}, but not as Pingdom's API does") from None
        detail = dig(reply, "error", "errormessage")
        if 400 <= status < 500 and status != 408 and isinstance(detail, str):
            raise Refused(status, detail, doing)
        raise Unanswered(doing, f"Pingdom answered {status}" + (f": {detail}" if detail else ""))

    def _send(self, method: str, path: str, doing: str, query: Any, body: Obj | None) -> requests.Response:
        try:
            with requests.Session() as session:
                # A proxy's loopback is not ours.
                session.trust_env = urlsplit(self.base_url).hostname not in _LOOPBACK
                return session.request(
                    method,
                    self.base_url + path,
                    params=query,
                    json=body,
                    auth=self._authorize,
                    timeout=self.timeout,
                    allow_redirects=False,
                )
        except requests.Timeout:
            raise Unanswered(doing, f"{self.base_url} did not answer within {self.timeout:g}s") from None
        except requests.RequestException as error:
            raise Unanswered(doing, f"the connection to {self.base_url} failed ({type(error).__name__})") from None

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """As a plain header, the token would be replaced by an entry of ~/.netrc."""
        request.headers["Authorization"] = f"Bearer {self.token}"
        return request


def _array(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError
    return value
