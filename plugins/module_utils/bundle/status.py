"""A Bundle's status, in Smith's shape."""

from __future__ import annotations

from ..kube.conditions import Condition, condition, conditions_of, listed, shortened, stamped
from ..kube.errors import Outcome
from ..kube.objects import Obj, group_of
from ..kube.plan import Fate
from ..kube.report.masking import scrubber_for
from ..kube.report.status import clean
from ..kube.run import Mode, Run
from .planning import MAX_ENTRIES
from .shapes import maps_at, quoted
from .state import Entries, EntryResult, EntryState

_REASONS = {EntryState.RETRIABLE: "RetriableError", EntryState.TERMINAL: "TerminalError"}
_ENTRY_CONDITIONS = ("Blocked", "InProgress", "Ready", "Error")
# The server stores at most 1.5 MiB, spec included, so the entries' messages share this many characters.
_ALL_MESSAGES = 150_000
_LONGEST_MESSAGE = 2048
_MOST_NAMED = 3
_UNSEEN = EntryResult(EntryState.IN_PROGRESS, "it has not been processed yet")


def entry_conditions(result: EntryResult | None) -> list[Condition]:
    if result is None:
        return [condition(name, None) for name in _ENTRY_CONDITIONS]
    state, message = result.state, result.message or None
    by_state: dict[EntryState, dict[str, tuple[str | None, str | None]]] = {
        EntryState.BLOCKED: {"Blocked": ("DependenciesNotReady", message)},
        EntryState.IN_PROGRESS: {"InProgress": (None, message)},
        EntryState.READY: {"Ready": (None, None)},
        EntryState.RETRIABLE: {"InProgress": (None, None), "Error": (_REASONS[EntryState.RETRIABLE], message)},
        EntryState.TERMINAL: {"Error": (_REASONS[EntryState.TERMINAL], message)},
    }
    holding = by_state[state]
    return [condition(name, name in holding, *holding.get(name, ())) for name in _ENTRY_CONDITIONS]


def resource_statuses(run: Run, entries: Entries, now: float) -> list[Obj]:
    if len(entries.all) > MAX_ENTRIES:
        return []
    results = [(entry.name, entries.result(entry.name)) for entry in entries.all]
    room = min(_LONGEST_MESSAGE, _ALL_MESSAGES // max(1, sum(bool(v and v.message) for _, v in results)))
    previous, scrubber = previous_conditions(run), scrubber_for(run)
    statuses = []
    for name, result in results:
        if result and result.message:
            result = result._replace(message=shortened(clean(result.message, scrubber), room))
        statuses.append({"name": name, "conditions": stamped(entry_conditions(result), previous.get(name, []), now)})
    return statuses


def previous_conditions(run: Run) -> dict[str, list[Condition]]:
    return {entry["name"]: conditions_of({"status": entry}) for entry in maps_at(run.last_status, "resourceStatuses")}


def bundle_conditions(run: Run, entries: Entries) -> list[Condition]:
    """Smith gives no reason or message when Ready is False. We do, so that `kubectl get` shows the cause."""
    results = {entry.name: entries.result(entry.name) or _UNSEEN for entry in entries.all}
    failures = {name: result for name, result in results.items() if result.state in _REASONS}
    errors = [problem for problem in run.problems if problem.outcome != Outcome.WAITING]
    if errors:
        retriable = any(problem.outcome == Outcome.RETRY for problem in errors)
        summary = detail = _some([problem.message for problem in errors])
    elif failures:
        retriable = any(result.state == EntryState.RETRIABLE for result in failures.values())
        summary, detail = f"error processing resource(s): {quoted(failures)}", _by_entry(failures)
    else:
        ready = _readiness(run, results)
        return [condition("InProgress", ready["status"] == "False"), ready, condition("Error", False)]
    reason = _REASONS[EntryState.RETRIABLE if retriable else EntryState.TERMINAL]
    return [
        condition("InProgress", retriable),
        condition("Ready", False, reason, detail),
        condition("Error", True, reason, summary),
    ]


def _readiness(run: Run, results: dict[str, EntryResult]) -> Condition:
    if run.mode == Mode.FINALIZE:
        return condition("Ready", False, "Deleting", _some([problem.message for problem in run.problems]))
    if run.problems:
        return condition("Ready", False, "Progressing", _some([problem.message for problem in run.problems]))
    if whole := run.spec.get("partOf"):
        return condition("Ready", True, "Part", f"it only holds entries for {whole}")
    unready = {name: result for name, result in results.items() if result.state != EntryState.READY}
    at_work = {name: result for name, result in unready.items() if result.state == EntryState.IN_PROGRESS}
    return (
        condition("Ready", False, "Progressing", _by_entry(at_work or unready)) if unready else condition("Ready", True)
    )


def _by_entry(results: dict[str, EntryResult]) -> str:
    return _some([f"{name}: {result.message}" for name, result in results.items()])


def _some(messages: list[str]) -> str:
    return listed(messages, _MOST_NAMED)


def objects_to_delete(run: Run) -> list[Obj]:
    dropped = [each.ref for each in run.leftovers or () if each.remains and each.fate != Fate.HOLD]
    rows = sorted((ref.group, ref.api_version.rpartition("/")[2], ref.kind, ref.name) for ref in dropped)
    return [dict(zip(("group", "version", "kind", "name"), row, strict=True)) for row in rows[:MAX_ENTRIES]]


def plugin_statuses(entries: Entries) -> list[Obj]:
    statuses = []
    for name in dict.fromkeys(entry.plugin for entry in entries.all[:MAX_ENTRIES] if entry.plugin is not None):
        plugin = entries.state.plugins.get(name)
        api_version, kind = (plugin.api_version, plugin.kind) if plugin else ("", "")
        made = {"group": group_of(api_version), "version": api_version.rpartition("/")[2], "kind": kind}
        statuses.append({"name": name} | made | {"status": "Ok" if plugin else "NoSuchPlugin"})
    return statuses
