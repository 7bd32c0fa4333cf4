"""The state of one run on a Bundle, which each stage hands to the next."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ..kube.errors import Outcome, Problem
from ..kube.objects import Obj
from ..kube.plan import GroupState, Progress, Readiness
from ..kube.run import Run
from .entries import Entry, Reference, Target, entries_of
from .plugins import Plugin


class EntryState(StrEnum):
    BLOCKED = "blocked"
    IN_PROGRESS = "in-progress"
    READY = "ready"
    RETRIABLE = "retriable"
    TERMINAL = "terminal"


class EntryResult(NamedTuple):
    state: EntryState
    message: str = ""

    @classmethod
    def of_problem(cls, problem: Problem) -> EntryResult:
        if problem.outcome == Outcome.WAITING or problem.is_conflict:
            return cls(EntryState.IN_PROGRESS, problem.message)
        return cls(EntryState.RETRIABLE if problem.outcome == Outcome.RETRY else EntryState.TERMINAL, problem.message)

    @classmethod
    def of_readiness(cls, readiness: Readiness) -> EntryResult:
        states = {
            Progress.READY: EntryState.READY,
            Progress.IN_PROGRESS: EntryState.IN_PROGRESS,
            Progress.FAILED: EntryState.TERMINAL,
        }
        return cls(states[readiness.progress], readiness.message)


@dataclass
class BundleState:
    """What a Bundle's stages leave for each other. Maps are keyed by the name of a plugin or of an entry."""

    plugins: dict[str, Plugin] = field(default_factory=dict)
    targets: dict[str, Target] = field(default_factory=dict)
    # The entries' names, in the order of their dependencies. Those of one level are applied together.
    levels: list[list[str]] = field(default_factory=list)


class Entries:
    """A Bundle's entries, and how far this run has got with each."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.state = run.state(BundleState)
        self.all = entries_of(run.spec)
        self.by_name = {entry.name: entry for entry in self.all}
        self._outputs = {output.group: output for output in run.outputs}

    def level(self, index: int) -> list[Entry]:
        return [self.by_name[name] for name in self.state.levels[index]]

    def live(self, name: str) -> Obj:
        """The object of an entry that has been applied, or is ready."""
        if (output := self._outputs.get(name)) and output.ref:
            return self._run.live(output) or {}
        if (target := self.state.targets.get(name)) is None:
            return {}
        return self._run.live_at(target.within(self._run.namespace)) or {}

    def result(self, name: str) -> EntryResult | None:
        """None until the entry has had its turn."""
        group, output = self._run.plan.groups.get(name), self._outputs.get(name)
        if group is None or group.state == GroupState.BLOCKED:
            return EntryResult(EntryState.BLOCKED, group.problem.message) if group and group.problem else None
        if problem := group.problem or (output.problem if output else None):
            return EntryResult.of_problem(problem)
        if output is None:
            return EntryResult(EntryState.READY)
        return EntryResult.of_readiness(output.readiness) if output.readiness else None

    def meets(self, reference: Reference) -> bool:
        output = self._outputs.get(reference.resource)
        return self.is_ready(reference.resource) or bool(not reference.ready and output and output.applied)

    def is_ready(self, name: str) -> bool:
        return self.result(name) == EntryResult(EntryState.READY)
