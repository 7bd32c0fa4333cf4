"""A maintenance window that a playbook's task describes. Its description identifies it."""

from __future__ import annotations

import re
import time
from dataclasses import replace

from ...kube.errors import Terminal
from ...kube.objects import Obj, format_time
from ...kube.stage import Stage
from .. import tags
from ..api.transport import Transport
from . import client, plan, sync, window
from .window import Window

_OF_A_RESOURCE = re.compile(rf" \[{tags.PREFIX}[^ ]*\]$")


def ensure(stage: Stage, api: Transport) -> Obj:
    params = stage.params
    wanted = _wanted(params) if params["state"] == "present" else None
    live = _find(params, api)
    changes = plan.changes(wanted, live, time.time())
    for _ in range(sync.ROUNDS):
        for change in changes:
            sync.apply(stage, api, change)
        if not changes or stage.check_mode:
            break
        live = _find(params, api)
        changes = plan.changes(wanted, live, time.time())
    else:
        sync.require_applied(changes)
    return {"windows": [{"id": each.id} | each.shown() for each in live]}


def _wanted(params: Obj) -> Window:
    if params["id"] is not None:
        raise Terminal("InvalidOption", "id is only for state=absent: a window is otherwise found by its description")
    if not (params["description"] and params["to"] and (params["check_ids"] or params["transaction_ids"])):
        raise Terminal("InvalidOption", "description, to, and one of check_ids and transaction_ids are required")
    if params["recurrence"] and not params["from"]:
        raise Terminal("InvalidOption", "from is required with recurrence")
    try:
        start = params["from"] or format_time(0)
        parsed = window.parse(params["description"].strip(), start, params["to"], params["recurrence"])
    except ValueError as error:
        raise Terminal("InvalidOption", str(error)) from None
    return replace(parsed, checks=sorted(set(params["check_ids"])), transactions=sorted(set(params["transaction_ids"])))


def _find(params: Obj, api: Transport) -> list[Window]:
    """The windows that one task made."""
    window_id, description = params["id"], (params["description"] or "").strip()
    if window_id is None and not description:
        raise Terminal("InvalidOption", "one of id and description is required")
    listed = client.list_windows if params["state"] == "present" else client.list_windows_if_any
    live = plan.not_over(listed(api), time.time())
    found = [each for each in live if (each.description == description if window_id is None else each.id == window_id)]
    if any(map(_OF_A_RESOURCE.search, [description, *(each.description for each in found)])):
        raise Terminal("NotOwned", "that maintenance window belongs to a Checks resource: edit the resource")
    if len(found) > 1 and not _belong_together(found):
        ids = ", ".join(str(each.id) for each in found)
        raise Terminal("Ambiguous", f"the windows {ids} all have that description: remove all but one, by id")
    client.note_strays(api, found)
    return found


def _belong_together(windows: list[Window]) -> bool:
    """A series, or a monthly one's single occurrences, and at most one window for the rest of one in progress."""
    started = [each for each in windows if not each.repeats and each.start <= time.time() + plan.CLOCK_SKEW]
    others = [each for each in windows if each not in started[:1]]
    same_checks = all(
        (each.checks, each.transactions) == (windows[0].checks, windows[0].transactions) for each in windows
    )
    are_monthly = len({window.place_in_month(each.start) for each in others}) == 1
    are_distinct = len({each.repeats or each.start for each in others}) == len(others)
    return same_checks and len(started) <= 1 and are_monthly and are_distinct
