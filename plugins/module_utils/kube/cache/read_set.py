"""The read set: the objects that a run read or wrote, stored as `status.observed`.

An entry names one object (`name`) or a group of them (`selector`, `controller`, or neither for a whole kind in
a namespace). Its `version` is compared only for equality. An entry with `fields` stays current under a new version, for
as long as those fields keep their values.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple, NotRequired, TypedDict, cast

from ..client.cluster import Cluster
from ..errors import NotServed
from ..formats.selectors import Selector
from ..names import ACKNOWLEDGEMENTS, ORIGIN, WAKE
from ..objects import Obj, Ref, Scope, annotation, compact, controller_of, dig, digest, is_secret, uid_of

ABSENT = "absent"
NOT_SERVED = "not-served"
# Of a group whose list the run began and did not finish.
UNFINISHED = "unfinished"
# Status counts towards the size of its resource, so past this many entries they are collapsed into groups.
MAX_ENTRIES = 600
# Each kind costs a watch, or a place in the search for kinds that are not served yet.
MAX_KINDS = 100
# An entry lists at most this many. Past that it is about the whole object, or about all namespaces.
MAX_FIELDS, MAX_NAMESPACES = 50, 2000

# Paths of map keys.
Fields = list[list[str]]

_BOOKKEEPING = frozenset(
    {"observed", "inventory", "ledger", "recheckAt", "repairCount", "fingerprint", *ACKNOWLEDGEMENTS.values()}
)


class ReadEntry(TypedDict):
    """One entry of `status.observed`."""

    apiVersion: str
    kind: str
    namespace: NotRequired[str]
    name: NotRequired[str]
    selector: NotRequired[Obj]
    # Of a group with no `namespace`: the only ones whose objects count.
    namespaces: NotRequired[list[str]]
    # The UID of the controller of a group's members. Until the read set is stored, also that of a named output.
    controller: NotRequired[str]
    version: str
    # All that the run used of the objects, and a digest of that. A Secret has none: a short value could be guessed.
    fields: NotRequired[Fields]
    digest: NotRequired[str]
    # The resource writes this object.
    output: NotRequired[bool]


def _entry(scope: Scope, version: str, **fields: object) -> ReadEntry:
    return cast(ReadEntry, scope.fields() | compact(fields) | {"version": version})


def watch_scope(scope: Scope, per_namespace: bool) -> Scope:
    """The watch that covers a scope: one for the whole cluster, unless the host is confined."""
    return scope if per_namespace else scope._replace(namespace="")


def stored_version(uid: str, resource_version: str) -> str:
    return f"{uid}/{resource_version}"


def version_of(obj: Obj | None) -> str:
    if obj is None:
        return ABSENT
    status, meta = obj.get("status"), obj["metadata"]
    if not (isinstance(status, dict) and "outcome" in status and "observedGeneration" in status):
        return stored_version(uid_of(obj), meta.get("resourceVersion", ""))
    # One of ours. Its bookkeeping is left out, or a parent and a child would requeue each other for ever.
    content = [
        [meta.get(key) for key in ("generation", "labels", "ownerReferences", "deletionTimestamp")],
        {key: value for key, value in (meta.get("annotations") or {}).items() if key != WAKE},
        {key: value for key, value in status.items() if key not in _BOOKKEEPING},
    ]
    return stored_version(uid_of(obj), digest(content))


def needs_whole_objects(scope: Scope) -> bool:
    """Whether `version_of` may need more than metadata. Kinds that Kubernetes defines are never ours."""
    return "." in scope.group and not scope.group.endswith(".k8s.io")


def group_version(members: Iterable[str]) -> str:
    return digest(sorted(members))


def object_entry(ref: Ref, obj: Obj | None) -> ReadEntry:
    return _entry(ref.scope, version_of(obj), name=ref.name)


def output_entry(ref: Ref, obj: Obj | None, controller_uid: str | None = None) -> ReadEntry:
    return _entry(ref.scope, version_of(obj), name=ref.name, output=True, controller=controller_uid)


def selection_entry(scope: Scope, selector: Obj | None, members: Iterable[Obj]) -> ReadEntry:
    return group_entry(scope, selector, map(version_of, members))


def group_entry(scope: Scope, selector: Obj | None, member_versions: Iterable[str]) -> ReadEntry:
    return _entry(scope, group_version(member_versions), selector=selector or None)


def unfinished_entry(scope: Scope, selector: Obj | None, namespaces: Collection[str] | None = None) -> ReadEntry:
    listed = None if namespaces is None or len(namespaces) > MAX_NAMESPACES else sorted(namespaces)
    return _entry(scope, UNFINISHED, selector=selector or None, namespaces=listed)


def part_of(obj: Obj, fields: Fields) -> str:
    """A digest of those fields, and of what decides whether the object counts as a source at all."""
    values: list[object] = [uid_of(obj), dig(controller_of(obj), "uid"), annotation(obj, ORIGIN)]
    for path in fields:
        value, rest = obj, list(path)
        while rest and isinstance(value, dict) and rest[0] in value:
            value = value[rest.pop(0)]
        values.append([len(rest), {} if rest and isinstance(value, dict) else value])
    return digest(values)


def narrowed(entry: ReadEntry, fields: Fields, parts: Iterable[str]) -> ReadEntry:
    """The entry, for a run that used only those fields. `parts` has `part_of` each object."""
    entry = entry | {"fields": fields}
    return entry if is_secret(dict(entry)) else entry | {"digest": group_version(parts)}


def widened(entry: ReadEntry) -> ReadEntry:
    """The entry, about the whole of its objects."""
    return cast(ReadEntry, {key: value for key, value in entry.items() if key not in ("fields", "digest")})


def unserved_entry(scope: Scope) -> ReadEntry:
    return _entry(scope, NOT_SERVED)


def key_of(entry: ReadEntry) -> str:
    """Equal for two entries about the same object or group, if both are inputs or both are outputs."""
    controller = "" if "name" in entry else entry.get("controller", "")
    selector = digest(entry["selector"]) if "selector" in entry else controller
    selector += digest(entry["namespaces"]) if "namespaces" in entry else ""
    purpose = "output" if entry.get("output") else ""
    return "|".join([*Scope.from_fields(entry), entry.get("name", ""), selector, purpose])


def is_about_outputs(entry: ReadEntry) -> bool:
    return bool(entry.get("output")) or "controller" in entry


class Member(NamedTuple):
    """All that is needed of an object to check an entry. Annotations can hold a whole Secret, so they are left out."""

    version: str
    labels: dict[str, str] | None
    controller_uid: str | None

    @classmethod
    def of(cls, obj: Obj) -> Member:
        return cls(version_of(obj), obj["metadata"].get("labels"), dig(controller_of(obj), "uid"))


def membership(entry: ReadEntry) -> Callable[[str, Member], bool]:
    """A test of whether an object in that namespace belongs to a group's entry. Raises ValueError."""
    selector, controller = Selector(entry.get("selector")), entry.get("controller")
    homes = {entry["namespace"]} if entry.get("namespace") else entry.get("namespaces")
    namespaces = None if homes is None else set(homes)
    return lambda namespace, member: (
        (namespaces is None or namespace in namespaces)
        and controller in (None, member.controller_uid)
        and selector.matches(member.labels)
    )


def current_version(entry: ReadEntry, cluster: Cluster) -> str:
    """The version that the API server has now, or the entry's own if its fields are the same. Raises as `look` does."""
    version, digests = look(entry, cluster, [entry["fields"]] if "fields" in entry and "digest" in entry else [])
    return entry["version"] if entry.get("digest") in digests.values() else version


def look(entry: ReadEntry, cluster: Cluster, selections: Iterable[Fields]) -> tuple[str, dict[str, str]]:
    """The entry's present version, and by the `repr` of each selection of fields, the digest of their values.

    Raises ValueError for an entry that no run would write.
    """
    scope, distinct = Scope.from_fields(entry), {repr(fields): fields for fields in selections}
    versions, parts = [], {key: list[str]() for key in distinct}
    try:
        resource = cluster.resource(scope.api_version, scope.kind)
        if resource is None:
            return NOT_SERVED, {}
        if entry["version"] == NOT_SERVED:
            return ABSENT if cluster.resource(scope.api_version, scope.kind, fresh=True) else NOT_SERVED, {}
        # The server would ignore the namespace, and answer about an object outside it.
        if scope.namespace and not resource.namespaced:
            raise ValueError(f"{scope.kind} is cluster-scoped, but the entry names a namespace")
        for obj in _objects(entry, cluster, whole=bool(distinct)):
            versions.append(version_of(obj))
            for key, fields in distinct.items():
                parts[key].append(part_of(obj, fields))
    except NotServed:
        return NOT_SERVED, {}
    version = next(iter(versions), ABSENT) if "name" in entry else group_version(versions)
    return version, {key: group_version(found) for key, found in parts.items()}


def _objects(entry: ReadEntry, cluster: Cluster, *, whole: bool = False) -> Iterator[Obj]:
    scope, selector = Scope.from_fields(entry), str(Selector(entry.get("selector")))
    if "name" in entry:
        yield from filter(None, [cluster.get(scope.named(entry["name"]))])
        return
    is_member = membership(entry)
    for page, _ in cluster.pages(scope, selector=selector, metadata_only=not (whole or needs_whole_objects(scope))):
        yield from (obj for obj in page if is_member(Ref.of(obj).namespace, Member.of(obj)))


def collapse(entries: list[ReadEntry], owner_uid: str, cluster: Cluster, *, home: str = "") -> list[ReadEntry]:
    """Replaces the most numerous entries of one kind and namespace by a group, until the read set fits.

    An owner with no `home` namespace can have objects in more namespaces than that, and then a group spans them all.
    """
    kept = [entry for entry in entries if entry["version"] == NOT_SERVED]
    served = [entry for entry in entries if entry["version"] != NOT_SERVED]
    groups = _grouped(served, Scope.from_fields)
    if len(kept) + len(groups) > MAX_ENTRIES and not home:
        groups = _grouped(served, lambda entry: Scope.from_fields(entry)._replace(namespace=""))
    excess = len(entries) - MAX_ENTRIES
    for (scope, controlled), parts in sorted(groups.items(), key=lambda group: -len(group[1])):
        if excess <= 0 or len(parts) == 1:
            kept += parts
        else:
            kept.append(_covering(_entry(scope, "", controller=owner_uid if controlled else None), parts, cluster))
            excess -= len(parts) - 1
    return kept


def _covering(group: ReadEntry, parts: list[ReadEntry], cluster: Cluster) -> ReadEntry:
    """The group, with a version that is out of date if any of its parts has changed since the run read it."""
    members = {Ref.of(obj)[2:]: Member.of(obj) for obj in _objects(group, cluster)}
    versions = {place: member.version for place, member in members.items()}
    for part in parts:
        if "name" in part:
            versions[part.get("namespace", ""), part["name"]] = part["version"]
            continue
        is_member = membership(part)
        selected = (member.version for (home, _), member in members.items() if is_member(home, member))
        if group_version(selected) != part["version"]:
            return group | {"version": part["version"] + "-changed"}
    return group | {"version": group_version(version for version in versions.values() if version != ABSENT)}


def _grouped(
    entries: list[ReadEntry], scope_of: Callable[[ReadEntry], Scope]
) -> dict[tuple[Scope, bool], list[ReadEntry]]:
    groups: dict[tuple[Scope, bool], list[ReadEntry]] = {}
    for entry in entries:
        groups.setdefault((scope_of(entry), "controller" in entry), []).append(entry)
    return groups


def in_order(entries: Iterable[ReadEntry]) -> list[ReadEntry]:
    """Sorted. An input is left out if the same object, at the same version, is there as an output."""
    by_key = {key_of(entry): entry for entry in entries}
    return [
        entry for key, entry in sorted(by_key.items()) if dig(by_key, key + "output", "version") != entry["version"]
    ]
