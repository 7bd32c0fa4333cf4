"""Objects as they are compared and shown."""

from __future__ import annotations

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
    shown = comparable(obj)
    # The annotation repeats the whole object, a Secret's data included.
    if annotations := shown["metadata"].get("annotations"):
        shown["metadata"]["annotations"] = {key: value for key, value in annotations.items() if key != LAST_APPLIED}
    return shown
