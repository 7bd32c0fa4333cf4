"""The ledger's types.

Objects, groups, UIDs and versions are known by short digests. So an entry has the same size whatever an object is
called, and no fact has to be dropped as a resource grows.
"""

from __future__ import annotations

from functools import lru_cache

import msgspec

from ..cache import read_set
from ..names import MOVED_GROUPS
from ..objects import Obj, Ref, Scope, dig, digest, short, uid_of
from ..plan import Fate, Group, Progress

# The Deployment controller sets it some time after each apply.
_REVISION = "deployment.kubernetes.io/revision"


# A pass over many objects asks for each one's key several times in a row.
@lru_cache(maxsize=8)
def key_of(ref: Ref) -> str:
    """Equal for two API versions of one object, even if its kind has moved to another group."""
    group = MOVED_GROUPS.get((ref.group, ref.kind), ref.group)
    return short("|".join([group, ref.kind, ref.namespace, ref.name]), 16)


def member_digest(member: Ref) -> str:
    return key_of(member)[:6]


def content_version(live: Obj) -> str:
    """Changes with any part of the object that a manifest can set. For a workload, CRD or Service, not with status."""
    meta, is_service = live["metadata"], (live["apiVersion"], live["kind"]) == ("v1", "Service")
    if not (is_service or (live["apiVersion"].startswith(("apps/", "apiextensions.")) and "generation" in meta)):
        return short(read_set.version_of(live))
    annotations = {key: value for key, value in dig(meta, "annotations", default={}).items() if key != _REVISION}
    fields = ("uid", "generation", "labels", "ownerReferences", "finalizers", "deletionTimestamp")
    # A generation stands for the spec. A Service has none.
    return digest([annotations, *map(meta.get, fields), live.get("spec") if is_service else None])[:8]


class FinishedJob(msgspec.Struct, array_like=True, omit_defaults=True):
    manifest: str
    outcome: str
    # It stands for the Job once that has gone. Otherwise the Job was deleted by hand, which runs it again.
    outlasts_job: bool = False
    uid: str = ""
    reason: str = ""
    message: str = ""


class Entry(msgspec.Struct, array_like=True, omit_defaults=True):
    """One object. It is stored before the first write, so that a crash cannot lose the object."""

    group: str = ""
    # Of the very object that was made or adopted. Empty until a create has been answered.
    uid: str = ""
    # Digests of the manifest that was applied, and of the object as that left it.
    manifest: str = ""
    version: str = ""
    is_data: bool = False
    job: FinishedJob | None = None
    # Set while the object is no longer wanted and still there.
    fate: Fate | None = None
    # Of a generated Secret: a digest of the `rotate` of each key that it has had.
    rotations: dict[str, str] | None = None
    # A new one in its place would make empty claims, or run finished Jobs again.
    has_history: bool = False
    # Another resource controls the object, and this one waits to adopt it.
    awaits_adoption: bool = False
    # The entry came from a backup, and its object may be yet to come.
    is_restored: bool = False
    # Writes in a row that only undid someone else's, and the Unix time of the last.
    repairs: int = 0
    repaired_at: int = 0
    # What a workload that is being created again gets back.
    replicas: int | None = None
    # Digests of the fields that admission changed when the object was created.
    admitted: list[str] = []
    # How often it has been deleted and created again for one manifest.
    recreations: int = 0

    def is_for(self, live: Obj) -> bool:
        return self.uid == short(uid_of(live))

    @property
    def is_irreplaceable(self) -> bool:
        return self.is_data or self.has_history or self.job is not None


class GroupRecord(msgspec.Struct, array_like=True, omit_defaults=True):
    """What lets a run skip a group, and tell whether its member has been deleted."""

    progress: Progress = Progress.IN_PROGRESS
    inputs: str = ""
    # A digest of its objects' versions, and of the rules that judged them.
    seen: str = ""
    # A digest of its member's kind and name.
    member: str = ""
    has_marker: bool = False
    retry: bool = False
    has_unapplied: bool = False

    def is_for(self, member: Ref) -> bool:
        return self.member == member_digest(member)


class Ledger(msgspec.Struct, omit_defaults=True):
    # A digest of the resource's UID. Empty for a module that is used alone, which keeps no ledger.
    owner: str = ""
    entries: dict[str, Entry] = {}
    groups: dict[str, GroupRecord] = {}
    labels: dict[str, str] = {}
    # The CRDs and StorageClasses that the groups' readiness was judged by.
    rules: list[Ref] = []
    # Where objects that have no entry are yet to be searched for, such as those of an upstream controller.
    searches: list[Scope] = []
    # A digest of the template and its sources, as of the last run that was not refused.
    template: str = ""
    has_marker: bool = False

    # The rest is not packed. These two are `status.inventory`: the names by key, and where the others are.
    names: dict[str, Ref] = {}
    unnamed: list[Scope] = []
    # It has a fact that must be stored before the next write.
    is_urgent: bool = False

    def get(self, ref: Ref) -> Entry | None:
        return self.entries.get(key_of(ref))

    def enter(self, ref: Ref, group: Group | None = None) -> Entry:
        """The object's entry, which is added if need be. With a group, it becomes that group's."""
        key = key_of(ref)
        self.is_urgent |= key not in self.entries
        self.names[key] = ref
        entry = self.entries.setdefault(key, Entry())
        if group:
            entry.group, entry.fate = group.id, None
        return entry

    def note(self, entry: Entry, **facts: object) -> None:
        """Sets fields that the next write would make it impossible to learn again."""
        for name, value in facts.items():
            self.is_urgent |= getattr(entry, name) != value
            setattr(entry, name, value)

    def search(self, scopes: list[Scope]) -> None:
        self.searches = sorted({*self.searches, *scopes})

    def keys_by_group(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, entry in self.entries.items():
            found.setdefault(entry.group, []).append(key)
        return found
