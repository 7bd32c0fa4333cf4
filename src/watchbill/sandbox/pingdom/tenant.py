"""Routes one account's requests, and holds its tokens, rate limits, faults and log of requests."""

import copy
import math
import re
import time
from dataclasses import dataclass, field
from typing import Any

from watchbill.sandbox.pingdom import parameters
from watchbill.sandbox.pingdom.account import Account
from watchbill.sandbox.pingdom.maintenance import Windows
from watchbill.sandbox.pingdom.parameters import Json, Refusal
from watchbill.sandbox.pingdom.transactions import Transactions

BAD_TOKEN = "Please provide a valid API token"
_LOGGED_REQUESTS = 20_000


@dataclass
class Request:
    method: str
    # Below the API's root.
    path: str
    query: dict[str, str]
    body: Json
    token: str
    user_agent: str = ""


@dataclass
class Fault:
    """What goes wrong with the next requests that match."""

    method: str = ".*"
    path: str = ".*"
    # None is until the faults are cleared.
    times: int | None = 1
    # Whether the request takes effect all the same.
    applied: bool = False
    delay: float = 0
    # 0 closes the connection without a reply.
    status: int = 0
    # Text is sent as HTML, and None as the API's own error.
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Allowance:
    requests: int
    seconds: int
    used: int = 0
    since: float = field(default_factory=time.monotonic)

    def remaining(self) -> int:
        if time.monotonic() >= self.since + self.seconds:
            self.used, self.since = 0, time.monotonic()
        return self.requests - self.used

    def header(self) -> str:
        remaining = self.remaining()
        return f"Remaining: {remaining} Time until reset: {math.ceil(self.since + self.seconds - time.monotonic())}"


class Tenant:
    def __init__(self) -> None:
        self.account = Account()
        self.transactions = Transactions(self.account)
        self.windows = Windows(self.account.checks, self.transactions.checks)
        # Each request with its reply, once that has been asked for.
        self.exchanges: list[Json] | None = None
        self.limits = {"short": Allowance(34_000, 3600), "long": Allowance(6_100_000, 30 * 86400)}
        self.revoked: list[str] = []
        self.read_only: list[str] = []
        self.faults: list[Fault] = []
        self.log: list[Json] = []

    def receive(self, request: Request) -> Fault | None:
        """Logs the request, and says what is to go wrong with it."""
        del self.log[:-_LOGGED_REQUESTS]
        self.log.append({name: getattr(request, name) for name in ("method", "path", "query", "body")})
        for fault in self.faults:
            matches = re.fullmatch(fault.method, request.method) and re.fullmatch(fault.path, request.path)
            if matches and fault.times != 0:
                fault.times = fault.times and fault.times - 1
                return fault
        return None

    def answer(self, request: Request) -> Json:
        if request.token in self.revoked:
            raise Refusal(401, BAD_TOKEN)
        if any(limit.remaining() <= 0 for limit in self.limits.values()):
            raise Refusal(429, "Request limit exceeded, try again later")
        for limit in self.limits.values():
            limit.used += 1
        if request.method != "GET" and request.token in self.read_only:
            raise Refusal(403, "This token has read access only")
        return self._route(request)

    def replied(self, request: Request, status: int, reply: Json) -> None:
        if self.exchanges is not None:
            sent = {name: value for name, value in vars(request).items() if name != "token"}
            self.exchanges.append(copy.deepcopy(sent | {"status": status, "reply": reply}))

    def limit_headers(self) -> dict[str, str]:
        return {f"req-limit-{name}": limit.header() for name, limit in self.limits.items()}

    def _route(self, request: Request) -> Json:
        account, creating = self.account, request.method == "POST"
        for root, part in (("/tms/check", self.transactions), ("/maintenance", self.windows)):
            if found := re.fullmatch(rf"{root}(?:/(\d+))?", request.path):
                return _route_within(part, request, int(found[1]) if found[1] else None)
        given = {} if request.method == "GET" else parameters.from_form(request.query, creating=creating) | request.body
        match request.method, request.path.strip("/").split("/"):
            case "GET", ["checks"]:
                return account.page(request.query)
            case "POST", ["checks"]:
                return account.create(given)
            case "PUT", ["checks"]:
                return account.update_many(given)
            case "DELETE", ["checks"]:
                return account.delete_many(given)
            case "GET", ["checks", number] if number.isdecimal():
                return account.detail(int(number), request.query)
            case "PUT", ["checks", number] if number.isdecimal():
                return account.update(int(number), given)
            case "DELETE", ["checks", number] if number.isdecimal():
                return account.delete(int(number))
            case "GET", ["maintenance.occurrences"]:
                return self.windows.occurrences(request.query)
            case "GET", ["credits"]:
                return account.credits()
            case "GET", ["alerting", "contacts" | "teams" as group]:
                return {group: [{"id": int(key), "name": name} for key, name in getattr(account, group).items()]}
        raise Refusal(404, "No such resource")

    def control(self, request: Request) -> Json:
        """What no real account offers. It is not logged, limited or disturbed."""
        match request.method, request.path.strip("/").split("/"):
            case "GET", ["requests"]:
                return {"requests": list(self.log)}
            case "GET", ["checks"]:
                return {"checks": list(self.account.checks.values())}
            case "POST", ["checks"]:
                return self.account.create(request.body)
            case "PUT", ["checks", number]:
                self.account.stored(int(number)).update(request.body)
            case "DELETE", ["checks", number]:
                self.account.delete(int(number))
            case "GET", ["exchanges"]:
                return {"exchanges": list(self.exchanges or [])}
            case method, ["transactions" | "maintenance" as name, *number]:
                part = self.transactions if name == "transactions" else self.windows
                return _control_within(part, method, int(number[0]) if number else None, request.body)
            case "PUT", ["faults"]:
                self.faults = [Fault(**fault) for fault in request.body["faults"]]
            case "PUT", ["account"]:
                self._configure(request.body)
            case _:
                raise Refusal(404, "No such control")
        return {}

    def _configure(self, settings: Json) -> None:
        for name, value in settings.items():
            if name in self.limits:
                self.limits[name] = Allowance(**value)
            elif name in ("revoked", "read_only"):
                setattr(self, name, value)
            elif name in ("check_limit", "contacts", "teams", "header_updates", "several_regions"):
                setattr(self.account, name, value)
            elif name in ("start_changes", "monthly_repeats"):
                setattr(self.windows, name, value)
            elif name == "wrapped_transactions":
                self.transactions.wrapped = value
            elif name == "record_exchanges":
                self.exchanges = [] if value else None
            else:
                raise parameters.invalid(name)


def _route_within(part: Transactions | Windows, request: Request, number: int | None) -> Json:
    match request.method, number:
        case "GET", None:
            return part.page(request.query)
        case "POST", None:
            return part.create(request.body)
        case "GET", int(number):
            return part.detail(number)
        case "PUT", int(number):
            return part.update(number, request.body)
        case "DELETE", int(number):
            return part.delete(number)
    raise Refusal(404, "No such resource")


def _control_within(part: Transactions | Windows, method: str, number: int | None, body: Json) -> Json:
    stored = part.checks if isinstance(part, Transactions) else part.windows
    match method, number:
        case "GET", None:
            return {"items": list(stored.values())}
        case "POST", None:
            return part.create(body)
        case "PUT", int(number):
            stored[number].update(body)
        case "DELETE", int(number):
            del stored[number]
        case _:
            raise Refusal(404, "No such control")
    return {}
