"""A custom resource can hold credentials anywhere, and converge does not know where."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..kube.diffs import masked_pair
from ..kube.objects import Obj
from ..kube.secrets import MASK

_CREDENTIAL = re.compile(r"(?i)(password|passwd|passphrase|secret|token|credentials?|authorization|[a-z_-]key)$")


def without_values(before: Obj | None, after: Obj) -> tuple[Obj, Obj]:
    """Two versions of a resource for a diff that shows which fields of its spec change, and no value."""
    old, new = ({key: value for key, value in side.items() if key != "status"} for side in masked_pair(before, after))
    old_spec, new_spec = old.get("spec"), new.get("spec")
    if old_spec is not None:
        old["spec"] = _masked(old_spec, new_spec, "before")
    if new_spec is not None:
        new["spec"] = _masked(new_spec, old_spec, "after")
    return old, new


def _masked(value: Any, other: Any, side: str) -> Any:
    if isinstance(value, dict):
        others = other if isinstance(other, dict) else {}
        return {key: _masked(item, others.get(key), side) for key, item in value.items()}
    if isinstance(value, list):
        beside = dict(enumerate(other if isinstance(other, list) else []))
        return [_masked(item, beside.get(position), side) for position, item in enumerate(value)]
    return MASK if other in (None, value) else f"{MASK} ({side})"


def likely_credentials(value: Any, field: str = "") -> Iterator[str]:
    """The values of fields that are named like one, for scrubbing the server's complaints."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from likely_credentials(item, str(key))
    elif isinstance(value, list):
        for item in value:
            yield from likely_credentials(item, field)
    elif isinstance(value, str) and _CREDENTIAL.search(field):
        yield value
