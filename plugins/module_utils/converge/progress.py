"""How far a play has got with each resource, and what that resource needs next. Nothing here does I/O."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from enum import StrEnum

import msgspec

from ..kube.cache import settled
from ..kube.conditions import find
from ..kube.errors import Outcome
from ..kube.names import ACKNOWLEDGEMENTS, is_suspended
from ..kube.objects import Obj, Ref, annotation, dig, digest, finalizers_of, is_deleting, owners_of, parse_time, uid_of

# Progress crosses Ansible as one string, which Ansible would parse if it looked like JSON.
_PREFIX = "watchbill-converge:"
_BACKOFF = (0.25, 15.0)


class State(StrEnum):
    READY = "ready"
    SUSPENDED = "suspended"
    FINALIZED = "finalized"
    PREVIEWED = "previewed"
    # Time, or a change to what it read, can still make it Ready.
    PENDING = "pending"
    FAILED = "failed"


@dataclass
class TrackedResource:
    """A resource that the play converges, and the result of its last run."""

    ref: Ref
    uid: str
    state: State = State.PENDING
    deleting: bool = False
    # The `request_digest` that its last run was started for. None before the first run.
    last_request: str | None = None
    outcome: str = ""
    message: str = "it has not been run"
    retries: int = 0
    retry_at: float | None = None
    ready_runs: int = 0
    has_succeeded: bool = False


@dataclass
class Progress:
    resources: dict[str, TrackedResource] = field(default_factory=dict)
    # The UIDs of tracked resources that have been deleted.
    deleted_uids: list[str] = field(default_factory=list)
    # The keys of the resources to run next, and of the one that is running.
    queue: list[str] = field(default_factory=list)
    running: str | None = None
    # When any resource last had its first run or its first success. The timeout counts from here.
    advanced_at: float = 0.0
    steps: int = 0
    steps_included: int = 1
    verdict: Obj | None = None
    # In check mode, the objects that the files change, as they would be.
    assumed: list[Obj] = field(default_factory=list)

    def note(self, result: Obj, now: float) -> None:
        """Stores the `reconcile_result` of the run that has just ended."""
        if self.running is None:
            return
        tracked, self.running = self.resources[self.running], None
        succeeded = result.get("outcome") == Outcome.OK
        if not tracked.outcome or (succeeded and not tracked.has_succeeded):
            self.advanced_at = now
        tracked.has_succeeded |= succeeded
        tracked.outcome = str(result.get("outcome") or Outcome.TERMINAL)
        message = str(result.get("msg") or "its role did not end with the finish step").removeprefix(f"{tracked.ref}: ")
        tracked.message = f"{result['reason']}: {message}" if result.get("reason") else message
        tracked.ready_runs = tracked.ready_runs + 1 if succeeded else 0
        tracked.retries = tracked.retries + 1 if tracked.outcome == Outcome.RETRY else 0
        first, longest = _BACKOFF
        tracked.retry_at = now + min(longest, first * 2 ** min(tracked.retries - 1, 10)) if tracked.retries else None

    def more_steps(self) -> int:
        """How many further steps the role is to include, once those that it has are used up.

        Ansible's only unbounded loop is a file that includes itself, and each level of nesting slows every task.
        Including more steps at once as the play goes on keeps the nesting shallow.
        """
        self.steps += 1
        if self.verdict or self.steps < self.steps_included:
            return 0
        more = max(len(self.queue) + 1, self.steps // 3)
        self.steps_included += more
        return more

    def is_flapping(self, tracked: TrackedResource) -> bool:
        """Whether it was Ready more often than any chain of resources explains: an input changes all the time."""
        return tracked.ready_runs > len(self.resources) + 4

    def awaits_garbage_collection(self, resource: Obj) -> bool:
        """All its owners are deleted, so the garbage collector is about to delete it."""
        owners = owners_of(resource)
        return bool(owners) and all(owner["uid"] in self.deleted_uids for owner in owners)

    def encode(self) -> str:
        return _PREFIX + json.dumps(msgspec.to_builtins(self))

    @classmethod
    def decode(cls, text: str) -> Progress:
        return msgspec.convert(json.loads(text.removeprefix(_PREFIX)), cls)


def request_digest(resource: Obj) -> str:
    """Changes with each edit, deletion, suspension or request for a run."""
    requests = [annotation(resource, key) for key in ACKNOWLEDGEMENTS]
    generation = dig(resource, "metadata", "generation")
    return digest([uid_of(resource), generation, is_deleting(resource), is_suspended(resource), requests])


def state_of(tracked: TrackedResource, resource: Obj, finalizer: str | None) -> State:
    if is_deleting(resource) and finalizer not in finalizers_of(resource):
        return State.FINALIZED
    if tracked.last_request != request_digest(resource) or tracked.outcome == Outcome.RETRY:
        return State.PENDING
    if not is_deleting(resource):
        if is_suspended(resource):
            return State.SUSPENDED
        if dig(find(resource, "Ready"), "status") == "True" and not settled.why_unsettled(resource, finalizer, None):
            return State.READY
    return State.FAILED if tracked.outcome == Outcome.TERMINAL else State.PENDING


def due_at(tracked: TrackedResource, resource: Obj, now: float) -> float | None:
    """When it next needs a run even if nothing that it read changes."""
    if tracked.last_request != request_digest(resource):
        return now
    at = dig(resource, "status", "recheckAt")
    if tracked.retry_at is not None:
        return max(tracked.retry_at, parse_time(at) if at else 0.0)
    return settled.next_recheck(resource, now)


def verdict(resources: list[TrackedResource], why: str) -> Obj:
    """The play's result. `why` is added to the line of each resource that is still pending."""
    unfinished = [tracked for tracked in resources if tracked.state in (State.PENDING, State.FAILED)]
    counts = {state: sum(tracked.state == state for tracked in resources) for state in State}
    lines = [
        f"{tracked.ref} {'is still being deleted' if tracked.deleting else 'is not Ready'}"
        f"{why if tracked.state == State.PENDING else ''}: {tracked.message}"
        for tracked in unfinished
    ]
    summary = ", ".join(f"{count} {state}" for state, count in counts.items() if count)
    return {
        "converged": not unfinished,
        "summary": [*lines, f"Resources: {summary}" if resources else "There is no resource to converge"],
        "resources": [
            tracked.ref.scope.fields()
            | {"name": tracked.ref.name, "standing": tracked.state.value, "message": tracked.message}
            for tracked in resources
        ],
    }
