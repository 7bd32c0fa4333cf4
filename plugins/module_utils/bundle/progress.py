"""How far a run has got with a Bundle: what each of its stages leaves for the next, in `run.data`."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from ..kube.errors import Outcome, Problem
from ..kube.objects import Obj
from ..kube.run import Progress, Readiness, Run
from .entries import Entry, Target, entries_of
from .plugins import Plugin


class State(StrEnum):
    BLOCKED = "blocked"
    IN_PROGRESS = "in-progress"
    READY = "ready"
    RETRIABLE = "retriable"
    TERMINAL = "terminal"


class Verdict(NamedTuple):
    state: State
    message: str = ""

    @classmethod
    def of_problem(cls, problem: Problem) -> Verdict:
        if problem.outcome == Outcome.WAITING or problem.is_conflict:
            return cls(State.IN_PROGRESS, problem.message)
        return cls(State.RETRIABLE if problem.outcome == Outcome.RETRY else State.TERMINAL, problem.message)

    @classmethod
    def of_readiness(cls, readiness: Readiness) -> Verdict:
        states = {Progress.READY: State.READY, Progress.IN_PROGRESS: State.IN_PROGRESS, Progress.FAILED: State.TERMINAL}
        return cls(states[readiness.progress], readiness.message)


class Ledger:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.entries = entries_of(run.spec)
        self.by_name = {entry.name: entry for entry in self.entries}

    def keep_plugins(self, plugins: dict[str, Plugin]) -> None:
        self._run.data["plugins"] = plugins

    def keep_targets(self, targets: dict[str, Target]) -> None:
        self._run.data["targets"] = targets

    def keep_levels(self, levels: list[list[str]]) -> None:
        self._run.data["levels"] = levels

    def level(self, index: int) -> list[Entry]:
        return [self.by_name[name] for name in self._run.data["levels"][index]]

    def plugin(self, name: str) -> Plugin | None:
        fields = self._run.data.get("plugins", {}).get(name)
        return Plugin(*fields) if fields else None

    def target(self, name: str) -> Target | None:
        fields = self._run.data.get("targets", {}).get(name)
        return Target(*fields) if fields else None

    def targets(self) -> dict[str, Target]:
        return {name: Target(*fields) for name, fields in self._run.data.get("targets", {}).items()}

    def live(self, name: str) -> Obj:
        """The object of an entry that is ready."""
        target = self.target(name)
        return (self._run.objects[target.within(self._run.namespace).key] if target else None) or {}

    def note(self, name: str, verdict: Verdict) -> None:
        self._run.data.setdefault("verdicts", {})[name] = verdict

    def verdict(self, name: str) -> Verdict | None:
        noted = self._run.data.get("verdicts", {}).get(name)
        return Verdict(State(noted[0]), noted[1]) if noted else None

    def is_ready(self, name: str) -> bool:
        verdict = self.verdict(name)
        return verdict is not None and verdict.state == State.READY
