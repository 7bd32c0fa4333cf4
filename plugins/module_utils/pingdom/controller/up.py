"""The condition Up: whether Pingdom finds the site up. Ready only says whether the check matches the spec."""

from __future__ import annotations

import time

from ...kube.conditions import Condition, condition, find
from ...kube.errors import Outcome
from ...kube.objects import parse_time
from ...kube.run import Run
from ..api.wire import Check
from ..spec import PAUSE
from . import windows
from .state import CheckState

UP = "Up"
# For how many seconds the last known state stands while Pingdom cannot be read, so that an alert outlasts a blip.
LAST_STATE_STANDS = 600
# By the check's state: the condition's status, its reason, and its message after "check N".
_VERDICTS: dict[str, tuple[bool | None, str, str]] = {
    "up": (True, "Up", "is up"),
    "down": (False, "Down", "is down"),
    "unconfirmed_down": (None, "UnconfirmedDown", "has failed once, and Pingdom is confirming that"),
    "paused": (None, "Paused", "is paused"),
}
_NO_RESULT = (None, "NoResult", "has no result yet")
_EVENT_REASONS = {"True": "Up", "False": "Down", "Unknown": "UpUnknown"}


def report(run: Run, state: CheckState) -> list[Condition]:
    """The condition, unless the resource has never had a check. Adds an Event if it has changed."""
    last = find(run.resource, UP)
    if state.check:
        new = _of_check(run, state.check)
    elif last is None:
        return []
    elif not state.searched and _last_state_stands(run):
        return [last]
    else:
        new = condition(UP, None, "NotRead", "the check cannot be read, so its state is unknown")
    # A first result is news only if it is bad.
    if (last.get("reason") != new["reason"]) if last else new["status"] == "False":
        run.add_event(_EVENT_REASONS[new["status"]], new["message"], warning=new["status"] == "False")
    return [new]


def _of_check(run: Run, check: Check) -> Condition:
    holds, reason, verdict = _VERDICTS.get(check.state, _NO_RESULT)
    if window := windows.active(run):
        holds, reason = None, "Paused" if window["name"] == PAUSE else "Maintenance"
        cause = "is paused" if window["name"] == PAUSE else f"is in the maintenance window {window['name']}"
        verdict = f"{cause} until {window['to']}"
    subject = check.settings.get("hostname") or check.settings["name"]
    return condition(UP, holds, reason, f"check {check.id} ({subject}) {verdict}")


def _last_state_stands(run: Run) -> bool:
    if run.outcome != Outcome.RETRY:
        return False
    ready, since = find(run.resource, "Ready") or {}, time.time()
    if ready.get("status") == "False" and "lastTransitionTime" in ready:
        since = min(since, parse_time(ready["lastTransitionTime"].upper()))
    next_attempt = time.time() + max(problem.after or 0 for problem in run.all_problems)
    return next_attempt < since + LAST_STATE_STANDS
