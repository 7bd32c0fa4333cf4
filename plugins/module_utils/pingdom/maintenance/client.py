"""Reads and writes maintenance windows in Pingdom."""

from __future__ import annotations

import time
from collections.abc import Iterable

from ...kube.objects import Obj, dig
from ..api.errors import Refused
from ..api.transport import Transport, array
from .plan import CLOCK_SKEW, MARGIN
from .window import MONTH, ONCE, Occurrence, Window, place_in_month

PAGE = 1000
_PATH = "/maintenance"
# How the API spells the current time.
_NOW = 1


def list_windows(api: Transport) -> list[Window]:
    """The whole account's: the list has no filter."""
    return api.all_pages(_PATH, "list maintenance windows", "maintenance", read, PAGE)


def list_windows_if_any(api: Transport) -> list[Window]:
    """Not every plan has windows, and how such a plan refuses the list is not known."""
    try:
        return list_windows(api)
    except Refused as refusal:
        if not refusal.is_final:
            raise
        return []


def occurrences(api: Transport, window: Window) -> list[Occurrence] | None:
    """When Pingdom itself means to repeat the window, from the occurrence in progress on. None if it does not say."""

    def parse(reply: Obj) -> list[Occurrence]:
        return [Occurrence(int(each["from"]), int(each["to"])) for each in array(reply["occurrences"])]

    query = {"maintenanceid": window.id, "from": int(time.time()) - (window.end - window.start) - CLOCK_SKEW}
    try:
        return api.request("GET", f"{_PATH}.occurrences", f"list the repeats of window {window.id}", parse, query)
    except Refused as refusal:
        if not refusal.is_final:
            raise
        return None


def note_strays(api: Transport, windows: Iterable[Window]) -> None:
    """To Pingdom, monthly may mean the second Tuesday and not the 9th."""
    for window in (window for window in windows if window.recurrence == MONTH):
        found = occurrences(api, window)
        window.strays = found is None or any(
            place_in_month(each.start) != place_in_month(window.start) for each in found
        )


def create(api: Transport, window: Window) -> int:
    body = {name: value for name, value in parameters(window).items() if value != []}
    if not window.repeats:
        body = {name: body[name] for name in body if name not in ("recurrencetype", "repeatevery", "effectiveto")}
    if window.start <= time.time() + MARGIN and not window.repeats:
        body["from"] = _NOW
    doing = "create a maintenance window"
    return api.request("POST", _PATH, doing, lambda reply: int(reply["maintenance"]["id"]), body=body)


def update(api: Transport, before: Window, after: Window) -> None:
    """Sends only what differs, since a start that has passed would be refused.

    Pingdom may refuse a new start, or ignore it. The window is then replaced.
    """
    old, path = parameters(before), f"{_PATH}/{before.id:d}"
    body = {name: value for name, value in parameters(after).items() if value != old[name]}
    try:
        api.request("PUT", path, f"update maintenance window {before.id}", dict, body=body)
    except Refused as refusal:
        if not (refusal.bad_value and "from" in body):
            raise
    else:
        doing = f"read maintenance window {before.id}"
        if (
            "from" not in body
            or api.request("GET", path, doing, lambda r: read(r["maintenance"])).start != before.start
        ):
            return
    create(api, after)
    remove(api, before)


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
