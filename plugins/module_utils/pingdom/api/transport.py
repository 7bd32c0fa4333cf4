"""Sends one request to Pingdom, and turns every unusable reply into an error."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar
from urllib.parse import urlsplit

import requests

from ...kube.objects import Obj, dig
from . import circuit_breaker, rate_limit, shared_files
from .errors import RateLimited, Refused, Unanswered

USER_AGENT = "watchbill"
# A server that ignores `offset` would otherwise be read for ever.
_MOST_PAGES = 400
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class _HasId(Protocol):
    id: int


T = TypeVar("T")
Item = TypeVar("Item", bound=_HasId)
Query = Mapping[str, str | int | None]


@dataclass
class Transport:
    base_url: str
    token: str
    timeout: float
    # For an operator's runs. A playbook or a command has no workers to protect, and waits for each request.
    use_circuit_breaker: bool = False
    # Requests a second that the account's limits allow, as of the last reply.
    allowed_rate: float | None = None

    def request(
        self,
        method: str,
        path: str,
        doing: str,
        parse: Callable[[Obj], T],
        query: Query | None = None,
        body: Obj | None = None,
    ) -> T:
        """`doing` completes "cannot ..." in an error's message."""
        pause = shared_files.Pause(self.base_url, self.token)
        if (known := pause.read()) and known[0] > time.time():
            raise RateLimited(known[0])
        breaker = circuit_breaker.request(self.base_url, self.token, self.timeout)
        with breaker if self.use_circuit_breaker else nullcontext():
            response = self._send(method, path, doing, query, body)
        status = response.status_code
        until = rate_limit.note(pause, status, response.headers)
        self.allowed_rate = rate_limit.allowed_rate(response.headers)
        if status == 429:
            raise RateLimited(until)
        if 300 <= status < 400:
            raise Unanswered(doing, f"{self.base_url} answered {status}, and redirects are not followed")
        try:
            reply = json.loads(response.content)
            if 200 <= status < 300 and "error" not in reply:
                return parse(reply)
        except (AttributeError, KeyError, StopIteration, TypeError, ValueError):
            # The body is not quoted: it may be a gateway's page, or hold a probe's password.
            raise Unanswered(doing, f"{self.base_url} answered {status}, but not as Pingdom's API does") from None
        detail = dig(reply, "error", "errormessage")
        if 400 <= status < 500 and status != 408 and isinstance(detail, str):
            raise Refused(status, detail, doing)
        raise Unanswered(doing, f"Pingdom answered {status}" + (f": {detail}" if detail else ""))

    def all_pages(
        self, path: str, doing: str, key: str, parse: Callable[[Obj], Item], size: int, query: Query | None = None
    ) -> list[Item]:
        """Every item of the list that replies have under `key`."""
        found: dict[int, Item] = {}
        for number in range(_MOST_PAGES):
            paged = {"limit": size, "offset": number * size, **(query or {})}
            page = self.request("GET", path, doing, lambda reply: list(map(parse, array(reply[key]))), paged)
            found |= {item.id: item for item in page}
            if len(page) < size:
                return list(found.values())
        raise Unanswered(doing, f"the list has not ended after {_MOST_PAGES * size} items")

    def _send(self, method: str, path: str, doing: str, query: Query | None, body: Obj | None) -> requests.Response:
        try:
            with requests.Session() as session:
                # Through a proxy, a loopback address would reach the proxy's machine.
                session.trust_env = urlsplit(self.base_url).hostname not in _LOOPBACK
                return session.request(
                    method,
                    self.base_url + path,
                    params=query,
                    json=body,
                    headers={"User-Agent": USER_AGENT},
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


def array(value: Any) -> list[Any]:
    """For a `parse` function: anything but a list makes the reply unusable."""
    if not isinstance(value, list):
        raise TypeError
    return value
