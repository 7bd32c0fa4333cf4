"""`status.inventory`: the names of the ledger's objects, as far as there is room, and else their kinds."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict, cast

import msgspec

from ..objects import Obj, Ref, Scope, dig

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
    """The CRD of a controller from outside may have no schema for status. What is malformed counts as absent."""
    try:
        entries = msgspec.convert(dig(status, "inventory", default=[]), list[InventoryEntry])
    except msgspec.ValidationError:
        return {}
    return {Scope.from_fields(entry): set(entry["names"]) if "names" in entry else None for entry in entries}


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
