"""Keeps a resource's maintenance windows: those of `spec.maintenance`, and the one that a pause asks for.

A window has no tags, so its description ends in the resource's owner tag. That alone makes it the resource's: the
ids in status are for people, and are never read back.
"""

from __future__ import annotations

import time
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from typing import NotRequired, TypedDict

from ...kube.errors import Outcome, ReconcileError, Terminal
from ...kube.objects import annotation, format_time
from ...kube.run import Run
from ...kube.stage import Stage
from .. import fields
from ..api.client import Client
from ..api.errors import Refused
from ..maintenance import client, plan, sync
from ..maintenance.plan import Change
from ..maintenance.window import Window, read_time
from ..spec import PAUSE, PAUSED_UNTIL
from . import pending
from .list_cache import ListCache
from .state import CheckState

SCHEDULED, ACTIVE, ENDED = "Scheduled", "Active", "Ended"
WindowStatus = TypedDict(
    "WindowStatus",
    {"name": str, "state": str, "from": NotRequired[str], "to": NotRequired[str], "IDs": NotRequired[list[int]]},
)
# Windows by the name of their entry.
Wanted = dict[str, Window]
Live = dict[str, list[Window]]


def converge(stage: Stage, state: CheckState) -> None:
    """It goes on after a problem that a retry would not cure, so that a check with a bad spec can be paused."""
    run, check = stage.run, state.check
    is_own = stage.check_mode or (check is not None and state.owner_tag in check.tags)
    if not (state.searched and is_own) or run.outcome == Outcome.RETRY:
        return
    wanted, last = _wanted(run, state), _last_status(run)
    # Without a rendered spec, its windows are left as they are.
    untouched = [entry for entry in last if state.render_failed and entry["name"] != PAUSE]
    now = time.time()
    live: Live = {}
    if state.found_by_tag or _may_have_windows(run) or any(window.until > now for window in wanted.values()):
        live = _cached(state, wanted, last) or _synced(stage, state, wanted)
    run.status |= {"maintenance": [*untouched, *_described(wanted, live)] or None, pending.WINDOW: None}
    for window in wanted.values():
        current, upcoming = window.around(now)
        if moment := (current and current.end) or (upcoming and upcoming.start):
            run.recheck_by(moment)


def finalize(stage: Stage, state: CheckState) -> None:
    """An orphaned check keeps its windows."""
    run = stage.run
    asks_for_some = run.spec.get("maintenance") or annotation(run.resource, PAUSED_UNTIL)
    if run.problems or state.orphaning or not (asks_for_some or state.found_by_tag or _may_have_windows(run)):
        return
    api = state.connected()
    pending.wait_for_late_effect(run, pending.WINDOW, api.timeout)
    for name, change in _changes({}, _own(client.list_windows_if_any(api), state)):
        try:
            run.add_event("MaintenanceRemoved", f"{name}: {sync.apply(stage, api, change)}")
        except ReconcileError as error:
            if not (isinstance(error, Refused) and error.is_final):
                raise
            # Its check has gone, so it silences nothing and need not hold up the deletion.
            run.add_event("MaintenanceLeftBehind", f"{name}: {error}", warning=True)


def active(run: Run) -> WindowStatus | None:
    """The window that the check is in now. Of several, the one that ends last."""
    entries: list[WindowStatus] = run.status.get("maintenance", _last_status(run)) or []
    now = format_time(time.time())
    running = [entry for entry in entries if entry["state"] == ACTIVE and entry.get("to", "") > now]
    return max(running, key=lambda entry: entry["to"], default=None)


def _wanted(run: Run, state: CheckState) -> Wanted:
    # The pause comes first, so that a window which Pingdom refuses does not hold it up.
    windows = [*_pause(run), *(state.wanted.maintenance if state.wanted else [])]
    ids = [state.check.id] if state.check else []
    is_transaction = state.check is not None and fields.is_transaction(state.check.type)
    checks, transactions = ([], ids) if is_transaction else (ids, [])
    return {
        window.description: replace(
            window, description=window.description + _suffix(state), checks=checks, transactions=transactions
        )
        for window in windows
    }


def _pause(run: Run) -> list[Window]:
    if not (text := annotation(run.resource, PAUSED_UNTIL)):
        return []
    try:
        until = read_time(f"the annotation {PAUSED_UNTIL}", text)
    except ValueError as error:
        run.problems.append(Terminal("InvalidSpec", str(error)).problem)
        return []
    return [Window(PAUSE, 0, until, until)] if until > time.time() else []


def _suffix(state: CheckState) -> str:
    return f" [{state.owner_tag}]"


def _own(windows: list[Window], state: CheckState) -> Live:
    found: Live = defaultdict(list)
    for window in plan.not_over(windows, time.time()):
        name = window.description.removesuffix(_suffix(state))
        if name != window.description and (name == PAUSE or not state.render_failed):
            found[name].append(window)
    return dict(found)


def _changes(wanted: Wanted, live: Live) -> list[tuple[str, Change]]:
    """A renamed entry's new window comes before the removal of its old one."""
    now = time.time()
    names = dict.fromkeys([*wanted, *live])
    return [(name, change) for name in names for change in plan.changes(wanted.get(name), live.get(name, []), now)]


def _cached(state: CheckState, wanted: Wanted, last: list[WindowStatus]) -> Live | None:
    """In a periodic run, the shared list will do if it shows that nothing has changed."""
    if not state.list_age:
        return None
    live = _own(ListCache(state.connected()).windows(state.list_age), state)
    return live if not _changes(wanted, live) and _described(wanted, live) == last else None


def _synced(stage: Stage, state: CheckState, wanted: Wanted) -> Live:
    run, api = stage.run, state.connected()
    live = _listed(run, state, wanted)
    changes = _changes(wanted, live)
    is_missing = any(entry["state"] != ENDED and entry["name"] not in live for entry in _last_status(run))
    if is_missing or any(change.before is None for _, change in changes):
        pending.wait_for_late_effect(run, pending.WINDOW, api.timeout)
    for _ in range(sync.ROUNDS):
        for name, change in changes:
            _apply(stage, api, name, change)
        if not changes or stage.check_mode:
            return live
        live = _listed(run, state, wanted)
        changes = _changes(wanted, live)
    sync.require_applied([change for _, change in changes])
    return live


def _listed(run: Run, state: CheckState, wanted: Wanted) -> Live:
    """That Pingdom refuses the list is a problem only for a resource that wants a window, or has made one."""
    api, now = state.connected(), time.time()
    matters = any(window.until > now for window in wanted.values()) or any("IDs" in e for e in _last_status(run))
    live = _own(client.list_windows(api) if matters else client.list_windows_if_any(api), state)
    client.note_strays(api, chain(*live.values()))
    return live


def _apply(stage: Stage, api: Client, name: str, change: Change) -> None:
    run = stage.run
    # Until status lists the window, this is the only sign that there may be one to remove.
    known = {"maintenance": _with_entry(_last_status(run), name)}
    with nullcontext() if change.before else pending.creating(stage, pending.WINDOW, known):
        done = sync.apply(stage, api, change)
    reason = "MaintenanceRemoved" if not change.after else "MaintenanceUpdated" if change.before else None
    run.add_event(reason or "MaintenanceCreated", f"{name}: {done}")


def _with_entry(entries: list[WindowStatus], name: str) -> list[WindowStatus]:
    if any(entry["name"] == name and entry["state"] != ENDED for entry in entries):
        return entries
    return [*(entry for entry in entries if entry["name"] != name), {"name": name, "state": SCHEDULED}]


def _described(wanted: Wanted, live: Live) -> list[WindowStatus]:
    entries = []
    for name, window in wanted.items():
        current, upcoming = window.around(time.time())
        entry: WindowStatus = {"name": name, "state": ACTIVE if current else SCHEDULED if upcoming else ENDED}
        if occurrence := current or upcoming:
            if name != PAUSE:
                entry["from"] = format_time(occurrence.start)
            entry["to"] = format_time(occurrence.end)
        if name in live:
            entry["IDs"] = [each.id for each in live[name]]
        entries.append(entry)
    return entries


def _last_status(run: Run) -> list[WindowStatus]:
    return list(run.last_status.get("maintenance", []))


def _may_have_windows(run: Run) -> bool:
    return pending.WINDOW in run.last_status or any(entry["state"] != ENDED for entry in _last_status(run))
