"""Objects as they are compared and shown."""

from __future__ import annotations

from .objects import Obj, dig, is_secret
from .secrets import MASK

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_VOLATILE = ("creationTimestamp", "generation", "managedFields", "resourceVersion", "uid")


def comparable(obj: Obj) -> Obj:
    """An object without the metadata that says when and by whom it was written."""
    return obj | {"metadata": {key: value for key, value in obj["metadata"].items() if key not in _VOLATILE}}


def masked_pair(before: Obj | None, after: Obj | None) -> tuple[Obj, Obj]:
    """Two versions of an object for a diff. A Secret shows which keys change, and no value."""
    return _shown(before, after, "before"), _shown(after, before, "after")


def _shown(obj: Obj | None, other: Obj | None, side: str) -> Obj:
    if not obj:
        return {}
    shown = comparable(obj)
    # The annotation repeats the whole object, a Secret's data included.
    if annotations := shown["metadata"].get("annotations"):
        shown["metadata"]["annotations"] = {key: value for key, value in annotations.items() if key != LAST_APPLIED}
    if is_secret(obj) and obj.get("data"):
        shown["data"] = {
            key: MASK if dig(other, "data", key, default=value) == value else f"{MASK} ({side})"
            for key, value in obj["data"].items()
        }
    return shown
