"""The built-in plugin: one Secret made from the keys of other Secrets and ConfigMaps."""

from __future__ import annotations

import base64

from ..kube.objects import Obj, compact
from .checksums import content_of
from .schemas import OF_SECRET, TEXT, TEXT_MAP, closed_map

_SOURCE = closed_map("resource", resource=TEXT, keys=TEXT_MAP, prefix=TEXT, optional={"type": "boolean"})
SCHEMA = closed_map("sources", **OF_SECRET, sources={"type": "array", "minItems": 1, "items": _SOURCE})


def reshape(request: Obj) -> Obj:
    """Raises ValueError."""
    spec, data = request["spec"], {}
    for source in spec["sources"]:
        name = source["resource"]
        content = _content(name, request["dependencies"])
        for new, old in source.get("keys", {key: key for key in content}).items():
            key = source.get("prefix", "") + new
            if old not in content:
                if source.get("optional"):
                    continue
                raise ValueError(f'"{name}" has no key "{old}": correct it, or set optional: true')
            if key in data:
                raise ValueError(f'two sources give the key "{key}": use keys or prefix to tell them apart')
            data[key] = base64.b64encode(content[old]).decode()
    metadata = compact({key: spec.get(key) for key in ("labels", "annotations")})
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": metadata,
        "type": spec.get("type", "Opaque"),
        "data": data,
    }


def _content(name: str, dependencies: Obj) -> dict[str, bytes]:
    if name not in dependencies:
        raise ValueError(f'"{name}" is not a dependency: add it to the entry\'s references')
    dependency = dependencies[name]
    for obj in [dependency["actual"], *dependency.get("outputs", [])]:
        if obj["apiVersion"] == "v1" and obj["kind"] in ("ConfigMap", "Secret"):
            return content_of(obj)
    raise ValueError(f'"{name}" is a {dependency["actual"]["kind"]}, not a Secret, a ConfigMap or a ServiceBinding')
