"""The state of one run on a Bundle, which each stage hands to the next."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ..kube.errors import Outcome, Problem
from ..kube.objects import Obj, Ref
from ..kube.run import Progress, Readiness, Run
from .entries import Entry, Target, entries_of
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
    results: dict[str, EntryResult] = field(default_factory=dict)
    # The last of the run's batches whose entries have their results.
    judged_batch: int | None = None

    # Objects that the Bundle no longer wants. None until the run has looked for them.
    dropped: list[Ref] | None = None
    # Nothing is pruned until every entry is ready.
    pruning_withheld: bool = False
    # While the Bundle is deleted: the objects that are being deleted now, and not waiting for their dependents.
    deleting: list[Ref] = field(default_factory=list)
    # A message for each object that a deletion delay holds.
    delayed: list[str] = field(default_factory=list)
    # Failures that keep one object each. They are reported after pruning, so that the other objects are pruned.
    deferred_problems: list[Problem] = field(default_factory=list)


class Entries:
    """A Bundle's entries, and how far this run has got with each."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.state = run.state(BundleState)
        self.all = entries_of(run.spec)
        self.by_name = {entry.name: entry for entry in self.all}

    def level(self, index: int) -> list[Entry]:
        return [self.by_name[name] for name in self.state.levels[index]]

    def live(self, name: str) -> Obj:
        """The object of an entry that is ready."""
        if (target := self.state.targets.get(name)) is None:
            return {}
        return self._run.live_at(target.within(self._run.namespace)) or {}

    def is_ready(self, name: str) -> bool:
        result = self.state.results.get(name)
        return result is not None and result.state == EntryState.READY
