"""The built-in plugin `generate-secret`: random values that are made once and then kept.

The Secret itself is the only record. Its values and their `rotate` markers are stored by one guarded write, so no
crash can leave one without the other.
"""

from __future__ import annotations

import base64
import json
import secrets
import string
from typing import NotRequired, TypedDict

from ..kube.names import DELETION_POLICY, ROTATIONS
from ..kube.objects import Obj, compact, dig
from ..kube.rules.restoring import rotations_of
from .schemas import OF_SECRET, closed_map

# A preview shows this for a value that does not exist yet. If someone applies the preview, it is replaced.
PLACEHOLDER = "generated-when-applied"
_DEFAULT_ALPHABET = string.ascii_letters + string.digits

_KEY = closed_map(
    "length",
    length={"type": "integer", "minimum": 1, "maximum": 4096},
    alphabet={"type": "string", "maxLength": 1024},
    rotate={"type": ["string", "integer"]},
)
_KEYS = {
    "type": "object",
    "minProperties": 1,
    "maxProperties": 100,
    "propertyNames": {"pattern": "^[-._a-zA-Z0-9]+$"},
    "additionalProperties": _KEY,
}
SCHEMA = closed_map("keys", **OF_SECRET, keys=_KEYS)


class KeySpec(TypedDict):
    length: int
    alphabet: NotRequired[str]
    rotate: NotRequired[str | int]


def generate(request: Obj) -> Obj:
    """The Secret's manifest, with every value that it already has. Raises ValueError."""
    spec, live = request["spec"], request.get("existing") or request.get("actual")
    keys: dict[str, KeySpec] = spec["keys"]
    stored, previous = dig(live, "data", default={}), rotations_of(live)
    rotations = {name: str(key.get("rotate", "")) for name, key in keys.items()}
    data = {}
    for name, key in keys.items():
        alphabet = _alphabet(name, key)
        # A value with no marker was adopted, and is kept whatever `rotate` says.
        is_current = previous.get(name, rotations[name]) == rotations[name]
        if is_current and stored.get(name) not in (None, "", _encoded(PLACEHOLDER)):
            data[name] = stored[name]
        elif request.get("preview"):
            data[name] = _encoded(PLACEHOLDER)
        else:
            data[name] = _encoded("".join(secrets.choice(alphabet) for _ in range(int(key["length"]))))
    secret_type = _type_of(spec, live)
    if dig(live, "immutable") and data != stored:
        raise ValueError("the Secret is immutable, so no key can be added, removed or rotated: use a new objectName")
    annotations = spec.get("annotations", {}) | {ROTATIONS: json.dumps(rotations, sort_keys=True)}
    # A misspelt key would trade a password that is in use for a new one.
    unlisted = [] if request.get("actual") else sorted(stored.keys() - keys.keys() - previous.keys())
    if unlisted and annotations.get(DELETION_POLICY) != "Delete":
        raise ValueError(
            f"adopting the Secret could lose the value of {', '.join(unlisted)}: list each in keys, remove it from "
            f"the Secret, or set the annotation {DELETION_POLICY}: Delete"
        )
    metadata = compact({"labels": spec.get("labels"), "annotations": annotations})
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "type": secret_type, "data": data}


def ungenerated_keys(manifest: Obj) -> list[str]:
    """The keys for which a preview of this plugin's Secret has no value."""
    return [key for key in rotations_of(manifest) if dig(manifest, "data", key) == _encoded(PLACEHOLDER)]


def _alphabet(name: str, key: KeySpec) -> list[str]:
    """Each character once, so that all are equally likely."""
    characters = sorted(set(key.get("alphabet", _DEFAULT_ALPHABET)))
    if len(characters) < 2:
        raise ValueError(f"keys.{name}.alphabet needs at least two different characters")
    return characters


def _type_of(spec: Obj, live: Obj | None) -> str:
    """Refuses a change here, because `recreate` would otherwise delete the Secret and lose its values."""
    current: str | None = dig(live, "type")
    if current and spec.get("type", current) != current:
        raise ValueError(f"the Secret has the type {current}, which cannot change: keep it, or use a new objectName")
    return current or str(spec.get("type", "Opaque"))


def _encoded(value: str) -> str:
    return base64.b64encode(value.encode()).decode()
