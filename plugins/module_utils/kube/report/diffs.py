"""Objects as they are compared and shown."""

from __future__ import annotations

from ..names import ORIGIN, WRITTEN_VALUES
from ..objects import Obj

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_VOLATILE = ("creationTimestamp", "generation", "managedFields", "resourceVersion", "uid")


def comparable(obj: Obj) -> Obj:
    """An object without the metadata that says when and by whom it was written."""
    return obj | {"metadata": {key: value for key, value in obj["metadata"].items() if key not in _VOLATILE}}


def displayed(obj: Obj | None) -> Obj:
    """An object as one side of a diff, before masking."""
    if not obj:
        return {}
    # LAST_APPLIED repeats the whole object, a Secret's data included. The others say nothing to a reader.
    return without_marks(comparable(obj), LAST_APPLIED, ORIGIN, WRITTEN_VALUES)


def without_marks(obj: Obj, *keys: str) -> Obj:
    """The object without these labels and annotations."""
    metadata = dict(obj["metadata"])
    for section in ("labels", "annotations"):
        if any(key in (metadata.get(section) or ()) for key in keys):
            others = {key: value for key, value in metadata.pop(section).items() if key not in keys}
            metadata |= {section: others} if others else {}
    return obj | {"metadata": metadata}
