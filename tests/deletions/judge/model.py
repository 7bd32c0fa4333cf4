"""What the user asked for, and what the rules of deletion make of it. It imports nothing and touches no cluster."""

from dataclasses import dataclass, field, replace

TEMPLATES = {"ObjectTemplate", "ClusterObjectTemplate"}
RESOURCES = TEMPLATES | {"Bundle", "Checks", "SpinnakerService"}
DATA = {"Claim", "Volume", "Password", "DeletingStatefulSet"}
CONTAINERS = {"Namespace", "CRD"}


@dataclass(frozen=True)
class Spec:
    """An object as someone wants it. A resource's `parts` are the outputs that it is to have."""

    kind: str
    name: str
    namespace: str
    group: str = ""  # Parts of one group are added and dropped together, as a Checks is with its token.
    revision: int = 0  # The value of an immutable field. Above 0, the manifest allows `recreate`.
    rotate: int = 0
    parts: tuple = ()
    for_each: str = ""  # The label of a fleet's members.
    source: str = ""
    adopt: bool = False
    policy: str = "Delete"
    typo: str = ""

    @property
    def key(self):
        return f"{self.kind}/{self.name}"

    def for_member(self, member):
        """A part with no name stands for the member itself."""
        parts = tuple(part.for_member(member) for part in self.parts)
        return replace(self, name=f"{member}-{self.name}" if self.name else member, parts=parts)

    def without(self, group):
        return replace(self, parts=tuple(part.without(group) for part in self.parts if part.group != group))

    def plus(self, *parts):
        return replace(self, parts=self.parts + parts)


@dataclass(eq=False)
class Thing:
    """An object that must exist. Its UID is filled in when it is first seen, and must never change."""

    spec: Spec
    uid: str = ""
    password: str = ""
    origin: str = ""  # The key of the resource that last made or adopted it. Empty for a person's object.
    owner: "Thing | None" = None
    member: "Thing | None" = None
    released: bool = False
    mark: str = ""
    label: str = ""
    joins: str = ""  # For a member, the label that makes it match.
    deleted: str = ""  # The cascade of its deletion. A resource stays until its outputs have gone.
    suspended: bool = False
    observing: bool = False
    refused: bool = False
    held: set = field(default_factory=set)
    dropped: list = field(default_factory=list)  # Groups of parts that an edit may bring back.

    @property
    def active(self):
        return not (self.suspended or self.observing or self.deleted or self.spec.typo)

    def __str__(self):
        return self.spec.key


class Model:
    def __init__(self):
        self.things = {}
        self.lost_passwords = set()
        # Both are since the last verdict.
        self.gone = []
        self.events = []

    def add(self, spec, **state):
        self.things[spec.key] = Thing(spec, **state)
        return self.things[spec.key]

    def all(self, *kinds):
        return [thing for thing in self.things.values() if not kinds or thing.spec.kind in kinds]

    def outputs(self, resource):
        return [thing for thing in self.all() if thing.owner is resource]

    def family(self, resource):
        return [resource, *(thing for output in self.outputs(resource) for thing in self.family(output))]

    def members(self, fleet):
        return [thing for thing in self.all() if thing.label and thing.label == fleet.spec.for_each]

    def is_data(self, thing):
        return thing.spec.kind in DATA or any(map(self.is_data, self.outputs(thing)))

    def is_occupied(self, thing):
        name = thing.spec.name
        return thing.spec.kind in CONTAINERS and any(
            other.spec.namespace == name or (other.spec.kind, other.spec.group) == ("Widget", name)
            for other in self.all()
        )

    def is_protected(self, output):
        """Whether it must be out of the garbage collector's reach."""
        kept = output.mark == "Orphan" or output.owner.spec.policy == "Orphan" or output.owner.observing
        return kept or output.spec.kind in CONTAINERS or (self.is_data(output) and output.mark != "Delete")

    def delete(self, thing, cascade="Background"):
        thing.deleted = thing.deleted or cascade
        if thing.spec.kind not in RESOURCES:
            self._remove(thing)

    def converge(self):
        """Does what the operator should, until nothing is left to do."""
        before = None
        while before != (now := [(thing, thing.spec, thing.owner, thing.deleted) for thing in self.all()]):
            before = now
            for resource in self.all(*RESOURCES):
                if resource.deleted and not resource.observing:
                    self._finalize(resource)
                elif resource.active:
                    self._reconcile(resource)
        for resource in self.all(*RESOURCES):
            resource.held = {thing for thing in resource.held if thing.owner is resource and not thing.deleted}

    def _reconcile(self, resource):
        spec = resource.spec
        if spec.for_each:
            wanted = [(part.for_member(each.spec.name), each) for each in self.members(resource) for part in spec.parts]
        else:
            # A Job removes itself when it has finished, so the oracle only counts its runs.
            wanted = [(part, None) for part in spec.parts if part.kind != "Job"]
        resource.held -= {self.things.get(part.key) for part, _ in wanted}
        resource.refused = not all([self._apply(resource, part, member) for part, member in wanted])  # noqa: C419
        if not resource.refused:
            keys = {part.key for part, _ in wanted}
            self._dispose(resource, [output for output in self.outputs(resource) if output.spec.key not in keys])

    def _apply(self, resource, part, member):
        """False if the part is refused."""
        live = self.things.get(part.key)
        if (part.key, part.rotate) in self.lost_passwords:
            return False
        if live and live.owner is not resource:
            is_read = live is member or part.name == resource.spec.source
            if live.owner or is_read or not (resource.spec.adopt or live.origin == resource.spec.key):
                return False
        if live and live.spec.revision != part.revision:
            if live.mark == "Orphan" or (self.is_data(live) and live.mark != "Delete"):
                return False
            self._remove(live)
        live = self.things.get(part.key) or self.add(part)
        live.spec, live.owner, live.member, live.origin, live.released = part, resource, member, str(resource), False
        return True

    def _finalize(self, resource):
        if "Orphan" in (resource.deleted, resource.spec.policy):
            for output in self.outputs(resource):
                self._release(output)
        self._dispose(resource, self.outputs(resource))
        if not self.outputs(resource):
            self._remove(resource)

    def _dispose(self, resource, outputs):
        """The one decision about outputs that are no longer wanted, or whose resource is being deleted."""
        for output in sorted(outputs, key=lambda output: output.spec.kind in CONTAINERS):
            if output.deleted:
                continue
            asked = output.mark == "Delete" or (output.member or resource).deleted
            occupied = self.is_occupied(output)
            orphaned = output.mark == "Orphan" or (output.member and output.member.deleted == "Orphan")
            if orphaned or (occupied and resource.deleted):
                self._release(output)
                self.events.append((resource, "Kept", output))
            elif occupied or (self.is_data(output) and not asked):
                self.events += [] if output in resource.held else [(resource, "Held", output)]
                resource.held.add(output)
            else:
                self.delete(output)
                self.events.append((resource, "Deleted", output))

    def _release(self, output):
        output.owner, output.member, output.released = None, None, True

    def _remove(self, thing):
        self.gone.append(self.things.pop(thing.spec.key))
        thing.owner = None
