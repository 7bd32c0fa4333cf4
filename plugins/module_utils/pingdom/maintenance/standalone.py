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
    for change in changes:
        sync.apply(stage, api, change)
    if changes and not stage.check_mode:
        live = _find(params, api)
        sync.require_applied(plan.changes(wanted, live, time.time()))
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
    """At most a recurring window, and a single one for the rest of an occurrence that was in progress."""
    window_id, description = params["id"], (params["description"] or "").strip()
    if window_id is None and not description:
        raise Terminal("InvalidOption", "one of id and description is required")
    live = plan.not_over(client.list_windows(api), time.time())
    found = [each for each in live if (each.description == description if window_id is None else each.id == window_id)]
    if any(map(_OF_A_RESOURCE.search, [description, *(each.description for each in found)])):
        raise Terminal("NotOwned", "that maintenance window belongs to a Checks resource: edit the resource")
    if len(found) > 1 and not _is_series_and_its_rest(found):
        ids = ", ".join(str(each.id) for each in found)
        raise Terminal("Ambiguous", f"the windows {ids} all have that description: remove all but one, by id")
    return found


def _is_series_and_its_rest(windows: list[Window]) -> bool:
    single, series, *others = sorted(windows, key=lambda each: each.repeats)
    same_checks = (single.checks, single.transactions) == (series.checks, series.transactions)
    has_started = single.start <= time.time() + plan.CLOCK_SKEW
    return not others and series.repeats and not single.repeats and same_checks and has_started
