"""How far a play has got with each resource, and what that resource needs next. Nothing here does I/O."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from enum import StrEnum

from ..kube.cache import settled
from ..kube.conditions import find
from ..kube.errors import Outcome
from ..kube.names import ACKNOWLEDGEMENTS, is_suspended
from ..kube.objects import Obj, Ref, annotation, dig, digest, finalizers_of, is_deleting, owners_of, parse_time, uid_of

# Progress crosses Ansible as one string, which Ansible would parse if it looked like JSON.
_PREFIX = "watchbill-converge:"
_BACKOFF = (0.25, 15.0)


class Standing(StrEnum):
    READY = "ready"
    SUSPENDED = "suspended"
    FINALIZED = "finalized"
    PREVIEWED = "previewed"
    # Time, or a change to what it read, can still make it Ready.
    PENDING = "pending"
    FAILED = "failed"


@dataclass
class Member:
    """A resource that the play converges, and what its last run said."""

    ref: Ref
    uid: str
    standing: Standing = Standing.PENDING
    deleting: bool = False
    # What was asked of its last run. None before the first.
    asked: str | None = None
    outcome: str = ""
    message: str = "it has not been run"
    retries: int = 0
    retry_at: float | None = None
    ready_runs: int = 0
    has_succeeded: bool = False


@dataclass
class Progress:
    members: dict[str, Member] = field(default_factory=dict)
    # The UIDs of members that have gone.
    departed: list[str] = field(default_factory=list)
    # The keys of the members to run next, and of the one that is running.
    queue: list[str] = field(default_factory=list)
    running: str | None = None
    # When a member last had its first run or its first success. The timeout counts from here.
    advanced_at: float = 0.0
    steps: int = 0
    steps_included: int = 1
    verdict: Obj | None = None
    # In check mode, the objects that the files change, as they would be.
    assumed: list[Obj] = field(default_factory=list)

    def note(self, result: Obj, now: float) -> None:
        """Takes what `finish` said of the run that has just ended."""
        if self.running is None:
            return
        member, self.running = self.members[self.running], None
        succeeded = result.get("outcome") == Outcome.OK
        if not member.outcome or (succeeded and not member.has_succeeded):
            self.advanced_at = now
        member.has_succeeded |= succeeded
        member.outcome = str(result.get("outcome") or Outcome.TERMINAL)
        told = str(result.get("msg") or "its role did not end with the finish step").removeprefix(f"{member.ref}: ")
        member.message = f"{result['reason']}: {told}" if result.get("reason") else told
        member.ready_runs = member.ready_runs + 1 if succeeded else 0
        member.retries = member.retries + 1 if member.outcome == Outcome.RETRY else 0
        first, longest = _BACKOFF
        member.retry_at = now + min(longest, first * 2 ** min(member.retries - 1, 10)) if member.retries else None

    def more_steps(self) -> int:
        """How many further steps the role is to include, once those that it has are used up.

        Ansible has no open loop but a file that includes itself, and each level of that slows every task. Including
        more steps at once as the play goes on keeps it shallow.
        """
        self.steps += 1
        if self.verdict or self.steps < self.steps_included:
            return 0
        more = max(len(self.queue) + 1, self.steps // 3)
        self.steps_included += more
        return more

    def is_restless(self, member: Member) -> bool:
        """Ready run after run, and always stale again. No chain of members is that long: its input never rests."""
        return member.ready_runs > len(self.members) + 4

    def is_abandoned(self, resource: Obj) -> bool:
        """All its owners have gone, so the garbage collector is about to delete it."""
        owners = owners_of(resource)
        return bool(owners) and all(owner["uid"] in self.departed for owner in owners)

    def encode(self) -> str:
        return _PREFIX + json.dumps(self, default=vars)

    @classmethod
    def decode(cls, text: str) -> Progress:
        fields = json.loads(text.removeprefix(_PREFIX))
        members = {
            key: Member(**stored | {"ref": Ref(*stored["ref"]), "standing": Standing(stored["standing"])})
            for key, stored in fields.pop("members").items()
        }
        return cls(members, **fields)


def asked_of(resource: Obj) -> str:
    """Differs whenever someone has asked for something new."""
    requests = [annotation(resource, key) for key in ACKNOWLEDGEMENTS]
    generation = dig(resource, "metadata", "generation")
    return digest([uid_of(resource), generation, is_deleting(resource), is_suspended(resource), requests])


def standing_of(member: Member, resource: Obj, finalizer: str | None) -> Standing:
    if is_deleting(resource) and finalizer not in finalizers_of(resource):
        return Standing.FINALIZED
    if member.asked != asked_of(resource) or member.outcome == Outcome.RETRY:
        return Standing.PENDING
    if not is_deleting(resource):
        if is_suspended(resource):
            return Standing.SUSPENDED
        if dig(find(resource, "Ready"), "status") == "True" and not settled.why_unsettled(resource, finalizer, None):
            return Standing.READY
    return Standing.FAILED if member.outcome == Outcome.TERMINAL else Standing.PENDING


def due_at(member: Member, resource: Obj, now: float) -> float | None:
    """When it next needs a run even if nothing that it read changes."""
    if member.asked != asked_of(resource):
        return now
    at = dig(resource, "status", "recheckAt")
    if member.retry_at is not None:
        return max(member.retry_at, parse_time(at) if at else 0.0)
    return settled.next_recheck(resource, now)


def verdict(members: list[Member], why: str) -> Obj:
    """The play's result. `why` says why those that are not done were given up on."""
    unfinished = [member for member in members if member.standing in (Standing.PENDING, Standing.FAILED)]
    counts = {standing: sum(member.standing == standing for member in members) for standing in Standing}
    lines = [
        f"{member.ref} {'is still being deleted' if member.deleting else 'is not Ready'}"
        f"{why if member.standing == Standing.PENDING else ''}: {member.message}"
        for member in unfinished
    ]
    summary = ", ".join(f"{count} {standing}" for standing, count in counts.items() if count)
    return {
        "converged": not unfinished,
        "summary": [*lines, f"Resources: {summary}" if members else "There is no resource to converge"],
        "resources": [
            member.ref.scope.fields()
            | {"name": member.ref.name, "standing": member.standing.value, "message": member.message}
            for member in members
        ],
    }
