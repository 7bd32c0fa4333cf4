"""A Bundle's status, in Smith's shape."""

from __future__ import annotations

from ..kube.conditions import Condition, condition, conditions_of, listed, shortened, stamped
from ..kube.errors import Outcome
from ..kube.objects import Obj, Ref, group_of
from ..kube.report.masking import scrubber_for
from ..kube.report.status import clean
from ..kube.run import Mode, Run
from .planning import MAX_ENTRIES
from .progress import Ledger, State, Verdict
from .shapes import maps_at, quoted

_REASONS = {State.RETRIABLE: "RetriableError", State.TERMINAL: "TerminalError"}
_ENTRY_CONDITIONS = ("Blocked", "InProgress", "Ready", "Error")
# The server stores at most 1.5 MiB, spec included, so the entries' messages share this many characters.
_ALL_MESSAGES = 150_000
_LONGEST_MESSAGE = 2048
_MOST_NAMED = 3
_UNSEEN = Verdict(State.IN_PROGRESS, "it has not been looked at yet")


def entry_conditions(verdict: Verdict | None) -> list[Condition]:
    if verdict is None:
        return [condition(name, None) for name in _ENTRY_CONDITIONS]
    state, message = verdict.state, verdict.message or None
    by_state: dict[State, dict[str, tuple[str | None, str | None]]] = {
        State.BLOCKED: {"Blocked": ("DependenciesNotReady", message)},
        State.IN_PROGRESS: {"InProgress": (None, message)},
        State.READY: {"Ready": (None, None)},
        State.RETRIABLE: {"InProgress": (None, None), "Error": (_REASONS[State.RETRIABLE], message)},
        State.TERMINAL: {"Error": (_REASONS[State.TERMINAL], message)},
    }
    holding = by_state[state]
    return [condition(name, name in holding, *holding.get(name, ())) for name in _ENTRY_CONDITIONS]


def resource_statuses(run: Run, ledger: Ledger, now: float) -> list[Obj]:
    if len(ledger.entries) > MAX_ENTRIES:
        return []
    verdicts = [(entry.name, ledger.verdict(entry.name)) for entry in ledger.entries]
    room = min(_LONGEST_MESSAGE, _ALL_MESSAGES // max(1, sum(bool(v and v.message) for _, v in verdicts)))
    previous, scrubber = previous_conditions(run), scrubber_for(run)
    statuses = []
    for name, verdict in verdicts:
        if verdict and verdict.message:
            verdict = verdict._replace(message=shortened(clean(verdict.message, scrubber), room))
        statuses.append({"name": name, "conditions": stamped(entry_conditions(verdict), previous.get(name, []), now)})
    return statuses


def previous_conditions(run: Run) -> dict[str, list[Condition]]:
    return {entry["name"]: conditions_of({"status": entry}) for entry in maps_at(run.last_status, "resourceStatuses")}


def bundle_conditions(run: Run, ledger: Ledger) -> list[Condition]:
    """Smith leaves Ready bare when it is False. Here it says why, for `kubectl get`."""
    verdicts = {entry.name: ledger.verdict(entry.name) or _UNSEEN for entry in ledger.entries}
    failures = {name: verdict for name, verdict in verdicts.items() if verdict.state in _REASONS}
    errors = [problem for problem in run.problems if problem.outcome != Outcome.WAITING]
    if errors:
        retriable = any(problem.outcome == Outcome.RETRY for problem in errors)
        summary = detail = _some([problem.message for problem in errors])
    elif failures:
        retriable = any(verdict.state == State.RETRIABLE for verdict in failures.values())
        summary, detail = f"error processing resource(s): {quoted(failures)}", _by_entry(failures)
    else:
        ready = _readiness(run, verdicts)
        return [condition("InProgress", ready["status"] == "False"), ready, condition("Error", False)]
    reason = _REASONS[State.RETRIABLE if retriable else State.TERMINAL]
    return [
        condition("InProgress", retriable),
        condition("Ready", False, reason, detail),
        condition("Error", True, reason, summary),
    ]


def _readiness(run: Run, verdicts: dict[str, Verdict]) -> Condition:
    if run.mode == Mode.FINALIZE:
        # Objects that only wait their turn are not what holds the deletion up.
        going = sorted({Ref(*fields) for fields in run.data["going"]} & set(run.remaining))
        causes = [*(f"waiting for {ref} to go" for ref in going), *run.data.get("delayed", [])]
        return condition("Ready", False, "Deleting", _some(causes or [problem.message for problem in run.problems]))
    unready = {name: verdict for name, verdict in verdicts.items() if verdict.state != State.READY}
    at_work = {name: verdict for name, verdict in unready.items() if verdict.state == State.IN_PROGRESS}
    return (
        condition("Ready", False, "Progressing", _by_entry(at_work or unready)) if unready else condition("Ready", True)
    )


def _by_entry(verdicts: dict[str, Verdict]) -> str:
    return _some([f"{name}: {verdict.message}" for name, verdict in verdicts.items()])


def _some(messages: list[str]) -> str:
    return listed(messages, _MOST_NAMED)


def objects_to_delete(run: Run) -> list[Obj]:
    """Those that pruning has just seen the end of are left out."""
    dropped = {Ref(*fields) for fields in run.data["dropped"]}
    if run.pruned and not run.data.get("withheld"):
        dropped &= set(run.remaining)
    rows = sorted((ref.group, ref.api_version.rpartition("/")[2], ref.kind, ref.name) for ref in dropped)
    return [dict(zip(("group", "version", "kind", "name"), row, strict=True)) for row in rows[:MAX_ENTRIES]]


def plugin_statuses(ledger: Ledger) -> list[Obj]:
    statuses = []
    for name in dict.fromkeys(entry.plugin for entry in ledger.entries[:MAX_ENTRIES] if entry.plugin is not None):
        plugin = ledger.plugin(name)
        api_version, kind = (plugin.api_version, plugin.kind) if plugin else ("", "")
        made = {"group": group_of(api_version), "version": api_version.rpartition("/")[2], "kind": kind}
        statuses.append({"name": name} | made | {"status": "Ok" if plugin else "NoSuchPlugin"})
    return statuses
