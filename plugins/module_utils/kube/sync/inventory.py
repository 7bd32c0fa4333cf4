"""`status.inventory`: where a resource may have left objects. Stored before the first write to each."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NotRequired, TypedDict, cast

from ..client.cluster import Cluster
from ..objects import Obj, Ref, Scope, dig
from ..report.status_store import write_status
from ..stage import Stage

# Past this many names in one kind and namespace, none is kept and pruning lists the kind instead.
MAX_NAMES = 1000
# Status is stored with the spec in at most 1.5 MiB. Past this many characters, the longest lists of names go too.
MAX_CHARACTERS = 200_000
# Past this many kinds and namespaces, each kind is searched in all namespaces.
MAX_SCOPES = 500

# None stands for "any name".
Inventory = dict[Scope, set[str] | None]


class InventoryEntry(TypedDict):
    """One entry of `status.inventory`. Without `names`, any object of that kind there may be an output."""

    apiVersion: str
    kind: str
    namespace: NotRequired[str]
    names: NotRequired[list[str]]


def stored(status: Obj) -> Inventory:
    return {
        Scope.from_fields(entry): set(entry["names"]) if "names" in entry else None
        for entry in status.get("inventory", [])
    }


def including(inventory: Inventory, refs: Iterable[Ref]) -> Inventory:
    grown = {scope: None if names is None else set(names) for scope, names in inventory.items()}
    for ref in refs:
        if ref.namespace and ref.scope._replace(namespace="") in grown:
            continue
        if (names := grown.setdefault(ref.scope, set())) is not None:
            names.add(ref.name)
    return grown


def as_status(inventory: Inventory) -> list[InventoryEntry]:
    if len(inventory) > MAX_SCOPES and len({scope.namespace for scope in inventory}) > 1:
        inventory = dict.fromkeys(scope._replace(namespace="") for scope in inventory)
    named, room = {}, MAX_CHARACTERS
    listable = {scope: names for scope, names in inventory.items() if names is not None and len(names) <= MAX_NAMES}
    for size, scope in sorted((sum(len(name) + 3 for name in names), scope) for scope, names in listable.items()):
        if (room := room - size) >= 0:
            named[scope] = {"names": sorted(listable[scope])}
    return [cast(InventoryEntry, scope.fields() | named.get(scope, {})) for scope in sorted(inventory)]


def is_in_reach(scope: Scope, resource: Obj, cluster: Cluster) -> bool:
    """Status can be edited, so its inventory gets no further than the spec could: the resource's own namespace."""
    home = dig(resource, "metadata", "namespace")
    if not home:
        return True
    served = cluster.resource(scope.api_version, scope.kind) if scope.namespace == home else None
    return bool(served and served.namespaced)


def store(stage: Stage, refs: Iterable[Ref]) -> None:
    """Stores what a crash during the next writes must not lose: these objects' names, and what is known of old ones."""
    run, status = stage.run, stage.run.last_status
    unswept: Inventory = dict.fromkeys(run.sweep)
    # Naming now what later batches will create saves a write of status for each batch.
    refs = [*refs, *(ref for ref in run.planned if run.objects.get(ref.key, ...) is None)]
    # What an upstream controller left must not be forgotten either, now that status will look like ours.
    inventory = as_status(including(stored(status) | ({} if "outcome" in status else unswept), refs))
    remembered = {key: run.status[key] for key in ("jobs", "recreating") if run.status.get(key)}
    if (wanted := status | remembered | {"inventory": inventory}) != status:
        write_status(run, stage.operator, wanted)
