"""`status.inventory`: where a resource may have left objects. Stored before the first write to each."""

from __future__ import annotations

from collections.abc import Iterable

from .objects import Obj, Ref, Scope
from .stage import Stage
from .status_store import write_status

# Past this many names in one kind and namespace, none is kept and pruning lists the kind instead.
MAX_NAMES = 1000

# None stands for "any name".
Inventory = dict[Scope, set[str] | None]


def stored(status: Obj) -> Inventory:
    return {
        Scope.from_fields(entry): set(entry["names"]) if "names" in entry else None
        for entry in status.get("inventory", [])
    }


def including(inventory: Inventory, refs: Iterable[Ref]) -> Inventory:
    grown = {scope: None if names is None else set(names) for scope, names in inventory.items()}
    for ref in refs:
        if (names := grown.setdefault(ref.scope, set())) is not None:
            names.add(ref.name)
    return grown


def as_status(inventory: Inventory) -> list[Obj]:
    return [
        scope.fields() | ({} if names is None or len(names) > MAX_NAMES else {"names": sorted(names)})
        for scope, names in sorted(inventory.items())
    ]


def store(stage: Stage, refs: Iterable[Ref]) -> None:
    """Makes sure that a crash after writing these objects cannot lose them."""
    status = stage.run.last_status
    unswept: Inventory = dict.fromkeys(stage.run.sweep)
    # What an upstream controller left must not be forgotten either, now that status will look like ours.
    inventory = as_status(including(stored(status) | ({} if "outcome" in status else unswept), refs))
    if inventory != status.get("inventory", []):
        write_status(stage, status | {"inventory": inventory})
