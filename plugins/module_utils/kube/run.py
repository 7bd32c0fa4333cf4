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
from .objects import Obj, Ref, Scope, dig, secret_values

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


class Action(StrEnum):
    NONE = "none"
    CREATE = "create"
    UPDATE = "update"
    RECREATE = "recreate"


class Progress(StrEnum):
    READY = "ready"
    IN_PROGRESS = "in-progress"
    FAILED = "failed"


@dataclass
class Readiness:
    progress: Progress
    message: str = ""


@dataclass
class Output:
    """An object that the resource wants. A controller sets the fields before `batch`, and `sync` the rest."""

    manifest: Obj
    # The controller's own name for it, such as a Bundle's entry.
    label: str = ""
    # Delete the object and create it again when the server refuses to change an immutable field.
    recreate: bool = False
    # In an independent batch, outputs of one group are written only if none of them is refused.
    group: str = ""
    # A service account in the output's namespace to write it as, in place of the run's own identity.
    account: str = ""
    # Leave it out, without a failure, while its namespace is being deleted.
    skip_if_terminating: bool = False

    batch: int = 0
    # Set once preflight has passed.
    ref: Ref | None = None
    action: Action | None = None
    manifest_digest: str | None = None
    # What to send, while a write is due.
    body: Obj | None = None
    # The metadata to patch before that write: field ownership, and how the object names its controller.
    metadata_patch: Obj = field(default_factory=dict)
    # What is odd about the manifest, though it can be applied. Ours and the API server's.
    warnings: list[str] = field(default_factory=list)
    # The live object matches the manifest.
    applied: bool = False
    readiness: Readiness | None = None
    problem: Problem | None = None

    @property
    def ready(self) -> bool:
        return self.readiness is not None and self.readiness.progress == Progress.READY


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
    # Whether an operator started the run, and so will watch what it read.
    hosted: bool = False
    fingerprint: str = ""


@dataclass
class Run:
    resource: Obj
    connection: Obj
    mode: Mode = Mode.RECONCILE
    policy: Policy = field(default_factory=Policy)
    # Every stage runs in check mode, and the report says what they would have changed.
    observe_only: bool = False
    # The service account that the run acts as, by name.
    account: str = ""

    # Any problem here halts the run: later stages pass it on, up to `finish`.
    problems: list[Problem] = field(default_factory=list)
    # Of each InternalError among them, for the log.
    tracebacks: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    # Everything read so far, by Ref.key, so that all stages see the same version. Applies update it.
    objects: dict[str, Obj | None] = field(default_factory=dict)
    # The read set of this run alone, by read_set.key_of.
    reads: dict[str, ReadEntry] = field(default_factory=dict)
    # Jobs that finished and were then removed by their TTL, as status remembers them, by Ref.key.
    removed_jobs: dict[str, Obj] = field(default_factory=dict)
    # Objects that a preview takes as stored, by Ref.key, since they are being applied along with the resource.
    assumed: dict[str, Obj] = field(default_factory=dict)

    outputs: list[Output] = field(default_factory=list)
    batch: int = 0
    # Set by a controller that syncs in several batches: the objects of them all, as far as it knows them.
    planned: list[Ref] = field(default_factory=list)
    # Within the current batch, one output's failure does not hold back the others.
    independent: bool = False
    # Set while the role has only stages that share the run ahead of it. See `handover`.
    stays_in_memory: bool = False
    # Set by a controller that has not rendered all that the resource wants: nothing is pruned.
    partial: bool = False
    # Set by a controller that carried on past failures and read all its inputs: the last read set is not kept.
    read_all: bool = False

    # Where to search for leftovers by controller UID, besides the inventory's names.
    sweep: list[Scope] = field(default_factory=list)
    leftovers: list[Obj] | None = None
    # UIDs of leftovers that must stay for now.
    spared: list[str] = field(default_factory=list)
    pruned: bool = False
    # Leftovers that still exist after pruning.
    remaining: list[Ref] = field(default_factory=list)
    # Leftovers that were kept, and that the resource no longer controls.
    released: list[Ref] = field(default_factory=list)

    # What the controller's stages leave for each other: dataclasses by class name (see `state`), and plain JSON.
    states: dict[str, Any] = field(default_factory=dict)
    data: Obj = field(default_factory=dict)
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
    def user(self) -> str | None:
        return f"system:serviceaccount:{self.namespace}:{self.account}" if self.account else None

    @property
    def all_problems(self) -> list[Problem]:
        return self.problems + [replace(each.problem, subject=each.label) for each in self.outputs if each.problem]

    @property
    def complete(self) -> bool:
        """All that the resource wants was rendered and applied."""
        return not self.problems and not self.partial and all(output.applied for output in self.outputs)

    @property
    def outcome(self) -> Outcome:
        found = {problem.outcome for problem in self.all_problems}
        progress = {output.readiness.progress for output in self.outputs if output.readiness}
        if Outcome.RETRY in found:
            return Outcome.RETRY
        if Outcome.TERMINAL in found or Progress.FAILED in progress:
            return Outcome.TERMINAL
        return Outcome.WAITING if found or self.partial or Progress.IN_PROGRESS in progress else Outcome.OK

    def start_batch(self, outputs: list[Output], *, independent: bool = False) -> None:
        """Hands outputs to the next `sync`. A role that syncs twice starts a batch before each."""
        self.batch += 1
        self.independent = independent
        for output in outputs:
            output.batch = self.batch
            self.keep_secret(*secret_values(output.manifest))
        self.outputs += outputs

    def current_batch(self) -> list[Output]:
        return [output for output in self.outputs if output.batch == self.batch]

    def live(self, output: Output) -> Obj | None:
        """The output's object as last read or applied."""
        return self.live_at(output.ref) if output.ref else None

    def live_at(self, ref: Ref) -> Obj | None:
        return self.removed_jobs.get(ref.key) or self.objects.get(ref.key)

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
            json.dumps([unchecked, self.data, self.recheck_at], allow_nan=False)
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
