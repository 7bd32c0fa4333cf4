"""Reads and writes maintenance windows in Pingdom."""

from __future__ import annotations

import time

from ...kube.objects import Obj, dig
from ..api.errors import Refused
from ..api.transport import Transport
from .plan import CLOCK_SKEW, MARGIN
from .window import ONCE, Window

PAGE = 1000
_PATH = "/maintenance"
# How the API spells the current time.
_NOW = 1


def list_windows(api: Transport) -> list[Window]:
    """The whole account's: the list has no filter."""
    return api.all_pages(_PATH, "list maintenance windows", "maintenance", read, PAGE)


def create(api: Transport, window: Window) -> int:
    body = {name: value for name, value in parameters(window).items() if value != []}
    if not window.repeats:
        body = {name: body[name] for name in body if name not in ("recurrencetype", "repeatevery", "effectiveto")}
    if window.start <= time.time() + MARGIN and not window.repeats:
        body["from"] = _NOW
    doing = "create a maintenance window"
    return api.request("POST", _PATH, doing, lambda reply: int(reply["maintenance"]["id"]), body=body)


def update(api: Transport, before: Window, after: Window) -> None:
    """Sends only what differs, since a start that has passed would be refused."""
    old = parameters(before)
    body = {name: value for name, value in parameters(after).items() if value != old[name]}
    api.request("PUT", f"{_PATH}/{before.id:d}", f"update maintenance window {before.id}", dict, body=body)


def remove(api: Transport, window: Window) -> None:
    """Deletes a window that has not started, and ends one that has."""
    path, now = f"{_PATH}/{window.id:d}", time.time()
    if window.start > now:
        try:
            api.request("DELETE", path, f"delete maintenance window {window.id}", dict)
            return
        except Refused as refusal:
            if refusal.gone:
                return
            # By Pingdom's clock it may have started.
            if window.start > now + CLOCK_SKEW:
                raise
    # Moving `to` after the first occurrence has ended would stretch that one over all the time since.
    body = {"effectiveto": _NOW} | ({"to": _NOW} if window.end > now else {})
    api.request("PUT", path, f"end maintenance window {window.id}", dict, body=body)


def read(reply: Obj) -> Window:
    start, end, recurrence = int(reply["from"]), int(reply["to"]), str(reply.get("recurrencetype") or ONCE)
    repeats = recurrence != ONCE
    return Window(
        description=str(reply.get("description") or ""),
        start=start,
        end=end,
        until=max(end, int(reply.get("effectiveto") or 0)) if repeats else end,
        recurrence=recurrence,
        every=int(reply.get("repeatevery") or 1) if repeats else 0,
        checks=sorted(map(int, dig(reply, "checks", "uptime", default=[]))),
        transactions=sorted(map(int, dig(reply, "checks", "tms", default=[]))),
        id=int(reply["id"]),
    )


def parameters(window: Window) -> Obj:
    return {
        "description": window.description,
        "from": window.start,
        "to": window.end,
        "recurrencetype": window.recurrence,
        "repeatevery": window.every,
        "effectiveto": window.until,
        "uptimeids": window.checks,
        "tmsids": window.transactions,
    }
