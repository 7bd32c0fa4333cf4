"""What one run has seen of the cluster. Only the reader and `commit` add to it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from .cache.read_set import ReadEntry, version_of
from .ledger.model import content_version
from .objects import Obj, Ref, Scope


class Versions(NamedTuple):
    kind: Scope
    # As the read set has it.
    watched: str
    # Of the parts that a manifest can set.
    content: str

    @classmethod
    def of(cls, obj: Obj) -> Versions:
        return cls(Scope(obj["apiVersion"], obj["kind"]), version_of(obj), content_version(obj))


@dataclass
class Snapshot:
    """Objects are by `Ref.key`, and None stands for one that is absent."""

    # As first read. A second read of the same key returns the same version.
    objects: dict[str, Obj | None] = field(default_factory=dict)
    # What this run's writes left, and what a dry run pretended that they would.
    written: dict[str, Obj | None] = field(default_factory=dict)
    pretended: dict[str, Obj | None] = field(default_factory=dict)
    # Objects that a preview takes as stored, since they are being applied along with the resource.
    assumed: dict[str, Obj] = field(default_factory=dict)
    # Jobs that finished and are no longer there, as the ledger remembers them.
    removed_jobs: dict[str, Obj] = field(default_factory=dict)
    # The read set of this run alone, by `read_set.key_of`.
    reads: dict[str, ReadEntry] = field(default_factory=dict)
    # The UIDs of the sources and members. They are never adopted or pruned.
    sources: set[str] = field(default_factory=set)

    # By the ledger's keys: the objects that have the plan's labels, and the kinds that were listed to find them.
    labelled: dict[str, Versions] = field(default_factory=dict)
    labelled_kinds: list[Scope] = field(default_factory=list)
    # By the ledger's keys: objects that the plan does not render, without their bulk.
    surveyed: dict[str, Obj | None] = field(default_factory=dict)

    def has(self, ref: Ref) -> bool:
        return ref.key in self.objects or ref.key in self.written

    def current(self, ref: Ref) -> Obj | None:
        """The object as the run's own writes have left it."""
        key = ref.key
        return next((view[key] for view in (self.pretended, self.written, self.objects) if key in view), None)

    def all_current(self) -> list[Obj]:
        return [obj for obj in (self.objects | self.written | self.pretended).values() if obj]

    def forget(self) -> None:
        """For a module that is used alone, and waits for a change where a resource would be run again."""
        for view in (self.objects, self.written, self.reads):
            view.clear()
