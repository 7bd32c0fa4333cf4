"""The read set: the objects that a run read or wrote, stored as `status.observed`.

An entry names one object (`name`) or a group of them (`selector`, `controller`, or neither for a whole kind in
a namespace). Its `version` is compared only for equality.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, NotRequired, TypedDict, cast

from ..client.cluster import Cluster
from ..errors import NotServed
from ..formats.selectors import Selector
from ..names import ACKNOWLEDGEMENTS, WAKE
from ..objects import Obj, Ref, Scope, compact, controller_of, dig, digest, uid_of

ABSENT = "absent"
NOT_SERVED = "not-served"
# Of a group whose list the run began and did not finish.
UNFINISHED = "unfinished"
# Status counts towards the size of its resource, so past this many entries they are collapsed into groups.
MAX_ENTRIES = 600
# Each kind costs a watch, or a place in the search for kinds that are not served yet.
MAX_KINDS = 100

_BOOKKEEPING = frozenset({"observed", "inventory", "ledger", "recheckAt", "fingerprint", *ACKNOWLEDGEMENTS.values()})


class ReadEntry(TypedDict):
    """One entry of `status.observed`."""

    apiVersion: str
    kind: str
    namespace: NotRequired[str]
    name: NotRequired[str]
    selector: NotRequired[Obj]
    # The UID of the controller of a group's members. Until the read set is stored, also that of a named output.
    controller: NotRequired[str]
    version: str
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


def unfinished_entry(scope: Scope, selector: Obj | None) -> ReadEntry:
    return _entry(scope, UNFINISHED, selector=selector or None)


def unserved_entry(scope: Scope) -> ReadEntry:
    return _entry(scope, NOT_SERVED)


def key_of(entry: ReadEntry) -> str:
    """Equal for two entries about the same object or group, if both are inputs or both are outputs."""
    controller = "" if "name" in entry else entry.get("controller", "")
    selector = digest(entry["selector"]) if "selector" in entry else controller
    purpose = "output" if entry.get("output") else ""
    return "|".join([*Scope.from_fields(entry), entry.get("name", ""), selector, purpose])


def is_about_outputs(entry: ReadEntry) -> bool:
    return bool(entry.get("output")) or "controller" in entry


def membership(entry: ReadEntry) -> Callable[[Mapping[str, str] | None, str | None], bool]:
    """A test of whether an object with these labels and this controller's UID belongs to a group's entry."""
    selector, controller = Selector(entry.get("selector")), entry.get("controller")
    return lambda labels, controller_uid: controller in (None, controller_uid) and selector.matches(labels)


def current_version(entry: ReadEntry, cluster: Cluster) -> str:
    """The entry's version as the API server has it now. Raises ValueError for an entry that no run would write."""
    scope = Scope.from_fields(entry)
    try:
        resource = cluster.resource(scope.api_version, scope.kind)
        if resource is None:
            return NOT_SERVED
        if entry["version"] == NOT_SERVED:
            return ABSENT if cluster.resource(scope.api_version, scope.kind, fresh=True) else NOT_SERVED
        # The server would ignore the namespace, and answer about an object outside it.
        if scope.namespace and not resource.namespaced:
            raise ValueError(f"{scope.kind} is cluster-scoped, but the entry names a namespace")
        if "name" in entry:
            return version_of(cluster.get(scope.named(entry["name"])))
        return group_version(member.version for member in _members(entry, cluster).values())
    except NotServed:
        return NOT_SERVED


class Member(NamedTuple):
    """All that is needed of an object to check an entry. Annotations can hold a whole Secret, so they are left out."""

    version: str
    labels: dict[str, str] | None
    controller_uid: str | None


def _members(entry: ReadEntry, cluster: Cluster) -> dict[tuple[str, str], Member]:
    """A group's objects, by namespace and name."""
    scope, selector, members = Scope.from_fields(entry), str(Selector(entry.get("selector"))), {}
    for page, _ in cluster.pages(scope, selector=selector, metadata_only=not needs_whole_objects(scope)):
        for obj in page:
            meta, controller = obj["metadata"], dig(controller_of(obj), "uid")
            if entry.get("controller", controller) == controller:
                members[meta.get("namespace", ""), meta["name"]] = Member(
                    version_of(obj), meta.get("labels"), controller
                )
    return members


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
    members = _members(group, cluster)
    versions = {place: member.version for place, member in members.items()}
    for part in parts:
        namespace = part.get("namespace", "")
        if "name" in part:
            versions[namespace, part["name"]] = part["version"]
            continue
        is_member = membership(part)
        selected = (
            member.version
            for (home, _), member in members.items()
            if namespace in ("", home) and is_member(member.labels, member.controller_uid)
        )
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
