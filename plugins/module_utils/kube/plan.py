"""What a controller asks for: groups of outputs, and how the objects that it no longer wants are to go."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from .errors import Outcome, Problem
from .names import UNWANTED_SINCE
from .objects import Obj, Ref, Scope, short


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
    # If the message ends with a `pod_faults.Fault`: its severity, and what an Event adds to it.
    severity: int = 0
    detail: str = ""


@dataclass
class Output:
    """An object that the resource wants. A controller sets the fields before `batch`, and `sync` the rest."""

    manifest: Obj
    # The controller's own name for it, such as a Bundle's entry.
    label: str = ""
    # Delete the object and create it again when the server refuses to change an immutable field.
    recreate: bool = False
    # The controller has generated its values. Any other Secret that says so is a copy, and no data.
    is_generated: bool = False
    # The key of its group.
    group: str = ""
    # A service account in the output's namespace to write it as, in place of the run's own identity.
    account: str = ""
    # Leave it out, without a failure, while its namespace is being deleted.
    skip_if_terminating: bool = False
    # CEL expressions that replace the built-in rules of readiness.
    ready_when: str = ""
    failed_when: str = ""

    batch: int = 0
    # Set once preflight has passed.
    ref: Ref | None = None
    action: Action | None = None
    manifest_digest: str = ""
    # What to send, while a write is due.
    body: Obj | None = None
    # The metadata to patch before that write: field ownership, and how the object names its controller.
    metadata_patch: Obj = field(default_factory=dict)
    # Set if the body has been given live values, for fields that are shared or that admission changed.
    before_yielding: Obj | None = None
    # The `fieldsV1` of what is ours, from the dry run. The k8s task's reply has no managedFields.
    fields_written: Obj = field(default_factory=dict)
    # Digests of the fields that admission changed in the dry run of a create.
    admitted: list[str] = field(default_factory=list)
    # The manifest is as it was last applied, and the object is not.
    is_repair: bool = False
    # The fields that an update changes, by who had written them. See `rules.authorship`.
    changed_fields: dict[str, list[tuple[str, ...]]] = field(default_factory=dict)
    # What is odd about the manifest, though it can be applied. Ours and the API server's.
    warnings: list[str] = field(default_factory=list)
    # The live object matches the manifest.
    applied: bool = False
    readiness: Readiness | None = None
    problem: Problem | None = None

    @property
    def ready(self) -> bool:
        return self.readiness is not None and self.readiness.progress == Progress.READY


class GroupState(StrEnum):
    RENDERED = "rendered"
    # In the other states the group has no outputs in this run, and its objects stay as they are.
    UNCHANGED = "unchanged"
    FAILED = "failed"
    BLOCKED = "blocked"


class OnRefusal(StrEnum):
    """What becomes of the rest of a group when one of its outputs is refused."""

    STOP = "stop"
    WRITE = "write"
    # Objects of the refused output's kind and namespace still stay, in case it was their replacement.
    WRITE_AND_PRUNE = "write-and-prune"


def id_of_group(key: str) -> str:
    """A group's key as the ledger has it."""
    return key and short(key, 12)


@dataclass
class Group:
    """Outputs that succeed, fail, are skipped and are pruned together: a Bundle's entry, a member, an install."""

    key: str = ""
    label: str = ""
    state: GroupState = GroupState.RENDERED
    # Why it has failed or is blocked.
    problem: Problem | None = None
    on_refusal: OnRefusal = OnRefusal.STOP
    # Of all that the outputs are made from. Without one, the group is never skipped.
    inputs: str = ""
    # The result depends on more than `inputs` and the group's objects, such as a quota or another group.
    retry: bool = False
    # The object that the group is rendered for, whose UID is the group's key.
    member: Ref | None = None
    # The objects that it wants, if that is known before it is rendered.
    expected: list[Ref] | None = None
    # Stored, since a run asks for it many times for each of thousands of members.
    id: str = ""

    def __post_init__(self) -> None:
        self.id = self.id or id_of_group(self.key)

    def fail(self, problem: Problem) -> None:
        self.state, self.problem = GroupState.FAILED, problem

    def block(self, problem: Problem | None = None) -> None:
        self.state, self.problem = GroupState.BLOCKED, problem


@dataclass
class Pruning:
    propagation: str = "Background"
    # Seconds for which an unwanted object stays, or else the annotation that gives each object's own delay.
    delay: float = 0
    delay_annotation: str = ""
    # The annotation in which the start of a delay is stored, so that a restart does not reset it.
    stamp: str = UNWANTED_SINCE
    # When the resource is deleted, keep to the delays and to `needs`, and wait until every object has gone.
    is_ordered: bool = False
    # Pairs of an object and one that it depends on.
    needs: list[tuple[Ref, Ref]] = field(default_factory=list)


@dataclass
class Plan:
    groups: dict[str, Group] = field(default_factory=dict)
    outputs: list[Output] = field(default_factory=list)
    batch: int = 0
    pruning: Pruning = field(default_factory=Pruning)
    # Labels that every output has, so that one list of each kind finds them.
    labels: dict[str, str] = field(default_factory=dict)
    # The kind of the groups' members.
    member_kind: Scope | None = None
    # Having no outputs is meant, and not the result of a mistake in a template.
    may_be_empty: bool = False

    def add(self, group: Group) -> Group:
        self.groups[group.key] = group
        return group

    def current_batch(self) -> list[Output]:
        return [output for output in self.outputs if output.batch == self.batch]

    def outputs_by_group(self) -> dict[str, list[Output]]:
        found: dict[str, list[Output]] = {key: [] for key in self.groups}
        for output in self.outputs:
            found[output.group].append(output)
        return found

    def has(self, state: GroupState) -> bool:
        return any(group.state == state for group in self.groups.values())


def outcome_of(problems: Iterable[Problem], outputs: Iterable[Output]) -> Outcome:
    found = {problem.outcome for problem in problems}
    progress = {output.readiness.progress for output in outputs if output.readiness}
    if Outcome.RETRY in found:
        return Outcome.RETRY
    if Outcome.TERMINAL in found or Progress.FAILED in progress:
        return Outcome.TERMINAL
    return Outcome.WAITING if found or Progress.IN_PROGRESS in progress else Outcome.OK


def problems_of(group: Group, outputs: Iterable[Output]) -> list[Problem]:
    return [problem for problem in (group.problem, *(output.problem for output in outputs)) if problem]


def progress_of(group: Group, outputs: list[Output]) -> Progress:
    states = {Outcome.OK: Progress.READY, Outcome.WAITING: Progress.IN_PROGRESS}
    return states.get(outcome_of(problems_of(group, outputs), outputs), Progress.FAILED)


class Fate(StrEnum):
    """What becomes of an object that the resource has made and no longer wants."""

    DELETE = "delete"
    # The garbage collector deletes it once the resource has gone.
    COLLECT = "collect"
    # It stays, and the resource gives up its control.
    RELEASE = "release"
    # It stays until a person decides.
    HOLD = "hold"
    # It goes later: after a delay, after the objects that need it, or once the rest of the plan has succeeded.
    DELAY = "delay"
    ORDER = "order"
    WAIT = "wait"


# The usual cause of a release, which goes without saying.
MARKED = "it is marked to be kept"


@dataclass
class Leftover:
    ref: Ref
    fate: Fate
    cause: str = ""
    # The member that it was made for, as namespace/name.
    member: str = ""
    # Whether the resource still controls it after this run.
    remains: bool = True
    finalizers: list[str] = field(default_factory=list)
    # The last run had not come to this fate.
    is_news: bool = True
