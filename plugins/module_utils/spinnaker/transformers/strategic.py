"""Strategic merge patches for a Deployment or a Service, with the results and the order that kubectl gives."""

from __future__ import annotations

from typing import Any

from ...kube.objects import Obj

_CONTAINERS = ("containers", "initContainers", "ephemeralContainers")
# The lists that merge, by the field that holds them and their own name. "" marks a list of plain values.
_MERGE_KEYS = {
    ("metadata", "finalizers"): "",
    ("metadata", "ownerReferences"): "uid",
    ("spec", "hostAliases"): "ip",
    ("spec", "ports"): "port",
    ("spec", "topologySpreadConstraints"): "topologyKey",
    **{("spec", name): "name" for name in ("imagePullSecrets", "resourceClaims", "schedulingGates", "volumes")},
    **{("spec", name): "name" for name in _CONTAINERS},
    **{(name, "env"): "name" for name in _CONTAINERS},
    **{(name, "ports"): "containerPort" for name in _CONTAINERS},
    **{(name, "volumeDevices"): "devicePath" for name in _CONTAINERS},
    **{(name, "volumeMounts"): "mountPath" for name in _CONTAINERS},
}
_DIRECTIVE = "$patch"
_RETAIN = "$retainKeys"
_ORDER = "$setElementOrder/"
_REMOVE = "$deleteFromPrimitiveList/"


def merge(original: Obj, patch: Obj, holder: str = "") -> Obj:
    """Changes neither argument. Raises ValueError for a patch that cannot be applied."""
    if _DIRECTIVE in patch:
        if patch[_DIRECTIVE] not in ("replace", "delete"):
            raise ValueError(f"$patch in {holder or 'the object'} must be replace or delete")
        kept = {key: value for key, value in patch.items() if key != _DIRECTIVE}
        return _plain(kept) if patch[_DIRECTIVE] == "replace" else {}

    fields = {key: value for key, value in patch.items() if not _is_directive(key)}
    result = _retained(original, patch, fields)
    for key, value in fields.items():
        current = result.get(key)
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict) and isinstance(current, dict):
            result[key] = merge(current, value, key)
        elif isinstance(value, list) and isinstance(current, list) and (holder, key) in _MERGE_KEYS:
            result[key] = _merge_list(current, value, key, _MERGE_KEYS[holder, key])
        elif not _has_directive(value):
            result[key] = _plain(value)

    for directive, listed in patch.items():
        key = directive.partition("/")[2]
        if directive.startswith((_ORDER, _REMOVE)) and isinstance(result.get(key), list):
            if not isinstance(listed, list):
                raise ValueError(f"{directive} must be a list")
            if directive.startswith(_REMOVE):
                result[key] = [item for item in result[key] if item not in listed]
            else:
                result[key] = _ordered(
                    result[key], listed, original.get(key) or [], key, _MERGE_KEYS.get((holder, key), "")
                )
    return result


def _is_directive(key: str) -> bool:
    return key == _RETAIN or key.startswith((_ORDER, _REMOVE))


def _has_directive(value: Any) -> bool:
    return isinstance(value, dict) and _DIRECTIVE in value


def _plain(value: Any) -> Any:
    """Drops the directives and nulls of a value that the target lacks, since they have nothing to act on."""
    if isinstance(value, list):
        return [_plain(item) for item in value if not _has_directive(item)]
    if isinstance(value, dict):
        return {
            k: _plain(v) for k, v in value.items() if v is not None and not _is_directive(k) and not _has_directive(v)
        }
    return value


def _retained(original: Obj, patch: Obj, fields: Obj) -> Obj:
    if _RETAIN not in patch:
        return dict(original)
    keys = patch[_RETAIN]
    if not isinstance(keys, list) or any(key not in keys for key, value in fields.items() if value is not None):
        raise ValueError(f"{_RETAIN} must list every field that the patch sets beside it")
    return {key: value for key, value in original.items() if key in keys}


def _identity(item: Any, field: str, key: str) -> Any:
    if not key:
        return item
    if not isinstance(item, dict) or key not in item:
        raise ValueError(f"each item of {field} needs {key}, by which the list is merged")
    return item[key]


def _merge_list(original: list[Any], patch: list[Any], field: str, key: str) -> list[Any]:
    directives, items = (
        [item for item in patch if _has_directive(item)],
        [item for item in patch if not _has_directive(item)],
    )
    if any(item[_DIRECTIVE] not in ("replace", "delete") for item in directives):
        raise ValueError(f"$patch in {field} must be replace or delete")
    if any(item[_DIRECTIVE] == "replace" for item in directives):
        return [_plain(item) for item in items]
    deleted = [_identity(item, field, key) for item in directives]
    kept = [item for item in original if _identity(item, field, key) not in deleted]

    result = list(kept)
    for item in items:
        identities = [_identity(each, field, key) for each in result]
        if (identity := _identity(item, field, key)) not in identities:
            result.append(_plain(item))
        elif key:
            position = identities.index(identity)
            result[position] = merge(result[position], item, field)
    return _ordered(result, items, kept, field, key)


def _ordered(items: list[Any], wanted: list[Any], before: list[Any], field: str, key: str) -> list[Any]:
    """The items that `wanted` names take its order. Another goes ahead of one of them only if it was ahead before."""

    def position(item: Any, among: list[Any]) -> int:
        identities = [_identity(each, field, key) for each in among]
        return identities.index(identity) if (identity := _identity(item, field, key)) in identities else -1

    named = sorted((item for item in items if position(item, wanted) >= 0), key=lambda item: position(item, wanted))
    others = [item for item in items if position(item, wanted) < 0]
    result = []
    while named and others:
        result.append((others if 0 <= position(others[0], before) < position(named[0], before) else named).pop(0))
    return result + named + others
