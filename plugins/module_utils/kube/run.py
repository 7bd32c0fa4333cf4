"""One run's state, handed from each stage to the next."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, TypedDict, TypeVar

import msgspec

from .cache.read_set import ReadEntry
from .conditions import Condition
from .errors import Outcome, Problem
from .ledger.model import Ledger
from .objects import Obj, Ref, dig, secret_values
from .plan import Group, GroupState, Leftover, Plan, outcome_of
from .plan import Output as Output
from .snapshot import Snapshot

# A run crosses Ansible as one string. Ansible would otherwise walk every manifest at every task, drop keys that
# start with _ansible_, and retype text that looks like JSON.
_PREFIX = "watchbill-run:"
_LENIENT_PREFIX = f"{_PREFIX}lenient:"

State = TypeVar("State")


class Mode(StrEnum):
    RECONCILE = "reconcile"
    FINALIZE = "finalize"
    SUSPENDED = "suspended"
    GONE = "gone"


class Event(TypedDict):
    type: str
    reason: str
    message: str
    annotations: dict[str, str] | None


class Counter(TypedDict):
    name: str
    description: str
    labels: dict[str, str]


class Diff(TypedDict):
    """One change, in the form that Ansible's `--diff` shows."""

    before_header: str
    after_header: str
    before: Any
    after: Any


@dataclass
class Policy:
    """What the administrator allows, and what the role says about its kind."""

    finalizer: str = ""
    component: str = "watchbill"
    legacy_managers: list[str] = field(default_factory=list)
    allow_rbac: bool = False
    # The account of a namespaced resource that names none.
    default_account: str = ""
    # The operator's own namespace, if a resource there needs an account.
    guarded_namespace: str = ""
    # For a module on its own: the namespace of an object that names none.
    default_namespace: str = ""
    # Whether an operator started the run, and so will watch what it read.
    hosted: bool = False
    fingerprint: str = ""
    # The resource's labels that decide which operator serves it.
    shard_labels: dict[str, str] = field(default_factory=dict)


# With slots, setting a field that does not exist is an error, and not a wish that is silently ignored.
@dataclass(slots=True)
class Run:
    resource: Obj
    connection: Obj
    mode: Mode = Mode.RECONCILE
    policy: Policy = field(default_factory=Policy)
    # Every stage runs in check mode, and the report says what they would have changed.
    observe_only: bool = False
    # The service account that the run acts as, by name.
    account: str = ""
    # In a preview: the files that are being previewed give the account its rights, so the user's own stand in.
    lacks_rights_yet: bool = False

    # Any problem here halts the run: later stages pass it on, up to `finish`.
    problems: list[Problem] = field(default_factory=list)
    # Of each InternalError among them, for the log.
    tracebacks: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)

    snapshot: Snapshot = field(default_factory=Snapshot)
    plan: Plan = field(default_factory=Plan)
    ledger: Ledger = field(default_factory=Ledger)
    # A controller's two ways to prevent pruning: of everything, as it has more to render or to wait for, and by UID.
    partial: bool = False
    spared: list[str] = field(default_factory=list)
    # What became of the objects that are no longer wanted. None if the run has not got as far as pruning.
    leftovers: list[Leftover] | None = None

    # What the controller's stages leave for each other: dataclasses by class name. See `state`.
    states: dict[str, Any] = field(default_factory=dict)
    # Set while the role has only stages that share the run ahead of it. See `run_transfer`.
    stays_in_memory: bool = False
    # Fields to set in status. None removes one, and those not named are kept.
    status: Obj = field(default_factory=dict)
    # Replaces the resource's conditions. Ready is added unless it is here. None keeps them.
    conditions: list[Condition] | None = None
    events: list[Event] = field(default_factory=list)
    # Whether a change of Ready is announced by an Event. Off for kinds with their own vocabulary.
    announce: bool = True
    counters: list[Counter] = field(default_factory=list)
    recheck_at: float | None = None
    recheck_every: float | None = None

    # The next status.observed, which dynamic_watch leaves for the report.
    read_set: list[ReadEntry] | None = None
    unwatchable: list[str] = field(default_factory=list)
    diffs: list[Diff] = field(default_factory=list)

    @property
    def ref(self) -> Ref:
        return Ref.of(self.resource)

    @property
    def namespace(self) -> str:
        return str(dig(self.resource, "metadata", "namespace", default=""))

    @property
    def spec(self) -> Obj:
        return dict(dig(self.resource, "spec", default={}))

    @property
    def last_status(self) -> Obj:
        return dict(dig(self.resource, "status", default={}))

    @property
    def account_namespace(self) -> str:
        return self.namespace or str(dig(self.resource, "spec", "serviceAccount", "namespace", default=""))

    @property
    def user(self) -> str | None:
        acts_as_account = self.account and not self.lacks_rights_yet
        return f"system:serviceaccount:{self.account_namespace}:{self.account}" if acts_as_account else None

    @property
    def outputs(self) -> list[Output]:
        return self.plan.outputs

    @property
    def all_problems(self) -> list[Problem]:
        """A blocked group only waits for another, which has the problem."""
        groups = [group for group in self.plan.groups.values() if group.problem and group.state != GroupState.BLOCKED]
        parts: list[Group | Output] = [*groups, *self.outputs]
        return self.problems + [replace(each.problem, subject=each.label) for each in parts if each.problem]

    @property
    def is_waiting(self) -> bool:
        """Some of what the resource wants has yet to be rendered."""
        return self.partial or self.plan.has(GroupState.BLOCKED)

    @property
    def complete(self) -> bool:
        """All that the resource wants was rendered and applied."""
        has_gaps = self.problems or self.is_waiting or self.plan.has(GroupState.FAILED)
        return not has_gaps and all(output.applied for output in self.outputs)

    @property
    def outcome(self) -> Outcome:
        outcome = outcome_of(self.all_problems, self.outputs)
        return Outcome.WAITING if outcome == Outcome.OK and self.is_waiting else outcome

    def start_batch(self, outputs: list[Output]) -> None:
        """Hands outputs to the next `sync`. A role that syncs twice starts a batch before each."""
        plan = self.plan
        plan.batch += 1
        for output in outputs:
            output.batch = plan.batch
            plan.groups.setdefault(output.group, Group(output.group))
            self.keep_secret(*secret_values(output.manifest))
        plan.outputs += outputs

    def live(self, output: Output) -> Obj | None:
        """The output's object as last read or applied."""
        return self.live_at(output.ref) if output.ref else None

    def live_at(self, ref: Ref) -> Obj | None:
        return self.snapshot.removed_jobs.get(ref.key) or self.snapshot.current(ref)

    def keep_secret(self, *values: str) -> None:
        self.secrets += [value for value in dict.fromkeys(values) if value and value not in self.secrets]

    def state(self, state_type: type[State]) -> State:
        """The controller's own state: a dataclass whose fields all have defaults. Changes reach the later stages."""
        name = state_type.__name__
        if not isinstance(self.states.get(name), state_type):
            self.states[name] = msgspec.convert(self.states.get(name, {}), state_type)
        found: State = self.states[name]
        return found

    def recheck_by(self, moment: float) -> None:
        """Asks for a run at this Unix time, unless an earlier one has been asked for."""
        self.recheck_at = moment if self.recheck_at is None else min(moment, self.recheck_at)

    def add_event(self, reason: str, message: str, *, warning: bool = False, annotations: Obj | None = None) -> None:
        kind = "Warning" if warning else "Normal"
        self.events.append({"type": kind, "reason": reason, "message": message, "annotations": annotations})

    def count(self, name: str, description: str, /, **labels: str) -> None:
        """Raises a Prometheus counter of the host by one. Its series goes when the resource does."""
        self.counters.append({"name": name, "description": description, "labels": labels})

    def encode(self) -> str:
        unchecked = [output.manifest for output in self.outputs if not (output.ref or output.problem)]
        try:
            # msgspec would turn NaN into null, and preflight could no longer refuse it.
            json.dumps([unchecked, self.recheck_at], allow_nan=False)
            return _PREFIX + msgspec.json.encode(self).decode()
        except (TypeError, ValueError):
            # Ten times slower, but it also takes the lone surrogates that stand for the bytes of a binary Secret.
            return _LENIENT_PREFIX + json.dumps(msgspec.to_builtins(self), separators=(",", ":"), check_circular=False)

    @classmethod
    def decode(cls, text: str) -> Run:
        """Raises ValueError for any text that `encode` did not return."""
        complaint = "run must be the value that an earlier stage returned"
        if not text.startswith(_PREFIX):
            raise ValueError(complaint)
        try:
            if text.startswith(_LENIENT_PREFIX):
                return msgspec.convert(json.loads(text.removeprefix(_LENIENT_PREFIX)), cls)
            # As bytes, since msgspec takes no subclass of str, such as Ansible's.
            return msgspec.json.decode(text.removeprefix(_PREFIX).encode(), type=cls)
        except (json.JSONDecodeError, msgspec.DecodeError) as error:
            raise ValueError(f"{complaint}: {error}") from error
