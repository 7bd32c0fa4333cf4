"""The read set: what a run looked at, kept as `status.observed`.

An entry names one object (`name`) or a group of them (`selector`, `controller`, or neither for a whole kind in
a namespace). Its `version` is compared only for equality.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NotRequired, TypedDict, cast

from ..client.cluster import Cluster, NotServed
from ..formats.selectors import Selector
from ..names import ACKNOWLEDGEMENTS, WAKE
from ..objects import Obj, Ref, Scope, compact, controller_of, dig, digest, uid_of

ABSENT = "absent"
NOT_SERVED = "not-served"
# Status is stored whole with its resource, so past this many entries they are collapsed.
MAX_ENTRIES = 600

_BOOKKEEPING = frozenset({"observed", "inventory", "recheckAt", "repairs", "fingerprint", *ACKNOWLEDGEMENTS.values()})


class ReadEntry(TypedDict):
    """One entry of `status.observed`."""

    apiVersion: str
    kind: str
    namespace: NotRequired[str]
    name: NotRequired[str]
    selector: NotRequired[Obj]
    # The UID of the controller of a group's members.
    controller: NotRequired[str]
    version: str
    # The resource writes this object. `manifest` is the digest of what it applied, if the object still matches that.
    output: NotRequired[bool]
    manifest: NotRequired[str]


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
    # One of ours. Its bookkeeping is left out, or a parent and a child would wake each other for ever.
    content = [
        [meta.get(key) for key in ("generation", "labels", "ownerReferences", "deletionTimestamp")],
        {key: value for key, value in (meta.get("annotations") or {}).items() if key != WAKE},
        {key: value for key, value in status.items() if key not in _BOOKKEEPING},
    ]
    return stored_version(uid_of(obj), digest(content))


def group_version(members: Iterable[str]) -> str:
    return digest(sorted(members))


def object_entry(ref: Ref, obj: Obj | None) -> ReadEntry:
    return _entry(ref.scope, version_of(obj), name=ref.name)


def output_entry(ref: Ref, obj: Obj | None, manifest_digest: str | None) -> ReadEntry:
    return _entry(ref.scope, version_of(obj), name=ref.name, output=True, manifest=manifest_digest)


def selection_entry(scope: Scope, selector: Obj | None, members: Iterable[Obj]) -> ReadEntry:
    return _entry(scope, group_version(map(version_of, members)), selector=selector or None)


def unserved_entry(scope: Scope) -> ReadEntry:
    return _entry(scope, NOT_SERVED)


def key_of(entry: ReadEntry) -> str:
    """Equal for two looks at the same thing for the same purpose."""
    selector = digest(entry["selector"]) if "selector" in entry else entry.get("controller", "")
    purpose = "output" if entry.get("output") else ""
    return "|".join([*Scope.from_fields(entry), entry.get("name", ""), selector, purpose])


def membership(entry: ReadEntry) -> Callable[[Mapping[str, str] | None, str | None], bool]:
    """A test of whether an object with these labels and this controller's UID belongs to a group's entry."""
    selector, controller = Selector(entry.get("selector")), entry.get("controller")
    return lambda labels, controller_uid: controller in (None, controller_uid) and selector.matches(labels)


def look_again(entry: ReadEntry, cluster: Cluster) -> str:
    """The entry's version as the API server has it now."""
    scope = Scope.from_fields(entry)
    try:
        if cluster.resource(scope.api_version, scope.kind) is None:
            return NOT_SERVED
        if entry["version"] == NOT_SERVED:
            return ABSENT if cluster.resource(scope.api_version, scope.kind, fresh=True) else NOT_SERVED
        if "name" in entry:
            return version_of(cluster.get(scope.named(entry["name"])))
        return group_version(_members(entry, cluster).values())
    except NotServed:
        return NOT_SERVED


def _members(entry: ReadEntry, cluster: Cluster) -> dict[str, str]:
    listed = cluster.list(Scope.from_fields(entry), selector=str(Selector(entry.get("selector"))))
    return {
        obj["metadata"]["name"] + "/" + obj["metadata"].get("namespace", ""): version_of(obj)
        for obj in listed
        if "controller" not in entry or dig(controller_of(obj), "uid") == entry["controller"]
    }


def refreshed(entry: ReadEntry, version: str) -> ReadEntry | None:
    """An older run's entry as of now. Left stale, it would wake an owner that cannot get far enough to renew it."""
    if version == entry["version"]:
        return entry
    if entry["version"] == NOT_SERVED:
        return None
    renewed = entry | {"version": version}
    renewed.pop("manifest", None)
    return renewed


def collapse(entries: list[ReadEntry], owner_uid: str, cluster: Cluster) -> list[ReadEntry]:
    """Replaces the most numerous objects of one kind and namespace by a group, until the record fits.

    A cluster-scoped owner can have objects in more namespaces than that, and then a group spans them all.
    """
    kept = [entry for entry in entries if "name" not in entry]
    named_entries = [entry for entry in entries if "name" in entry]
    groups = _grouped(named_entries, Scope.from_fields)
    if len(kept) + len(groups) > MAX_ENTRIES and len({scope.namespace for scope, _ in groups}) > 1:
        groups = _grouped(named_entries, lambda entry: Scope.from_fields(entry)._replace(namespace=""))
    excess = len(entries) - MAX_ENTRIES
    for (scope, controlled), named in sorted(groups.items(), key=lambda group: -len(group[1])):
        if excess <= 0 or len(named) == 1:
            kept += named
            continue
        group = _entry(scope, "", controller=owner_uid if controlled else None)
        # What the run saw overrides what is there now, so that a change in between still counts.
        seen = {f"{entry['name']}/{entry.get('namespace', '')}": entry["version"] for entry in named}
        members = _members(group, cluster) | seen
        kept.append(group | {"version": group_version(version for version in members.values() if version != ABSENT)})
        excess -= len(named) - 1
    return kept


def _grouped(
    entries: list[ReadEntry], scope_of: Callable[[ReadEntry], Scope]
) -> dict[tuple[Scope, bool], list[ReadEntry]]:
    groups: dict[tuple[Scope, bool], list[ReadEntry]] = {}
    for entry in entries:
        # Only an output that was applied is known to have the owner as its controller.
        groups.setdefault((scope_of(entry), "manifest" in entry), []).append(entry)
    return groups


def in_order(entries: Iterable[ReadEntry]) -> list[ReadEntry]:
    """Sorted, and without a source that an output's entry says as much about."""
    by_key = {key_of(entry): entry for entry in entries}
    return [
        entry for key, entry in sorted(by_key.items()) if dig(by_key, key + "output", "version") != entry["version"]
    ]
