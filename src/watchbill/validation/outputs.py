"""Validates the objects that resources make, against Kubernetes' own schemas and the CRDs in the files."""

import json
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import built_in_kinds
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from watchbill.kinds import schema_in
from watchbill.validation import schemas
from watchbill.validation.schemas import Violation

_NOT_INSTALLED = "its fields are not checked, because the Python package kubernetes-validate is not installed"


class OutputSchemas:
    def __init__(self, objects: Iterable[Obj]) -> None:
        """The CRDs among `objects` describe the custom kinds."""
        self._crds = [obj for obj in objects if dig(obj, "kind") == "CustomResourceDefinition"]
        self._from_crds: dict[tuple[str, ...], Obj | None] = {}
        self._has_warned = False

    def violations(self, manifest: Obj) -> list[Violation]:
        """Empty for a custom kind whose CRD is not known."""
        kind = (manifest["apiVersion"], manifest["kind"])
        if kind not in built_in_kinds.KINDS:
            return self.against_crd(manifest)
        if (built_in := _built_in_schemas()) is None:
            has_warned, self._has_warned = self._has_warned, True
            return [] if has_warned else [((), _NOT_INSTALLED)]
        return schemas.violations(_without_nulls(_without_status(manifest)), built_in.get(kind, {}))

    def against_crd(self, manifest: Obj) -> list[Violation]:
        if not (schema := self._from_crd(manifest["apiVersion"], manifest["kind"])):
            return []
        return schemas.violations(_without_status(schemas.defaulted(manifest, schema)), schema)

    def schema_of(self, api_version: str, kind: str) -> Obj:
        """Empty if it is not known."""
        if (api_version, kind) in built_in_kinds.KINDS:
            return (_built_in_schemas() or {}).get((api_version, kind), {})
        return self._from_crd(api_version, kind) or {}

    def _from_crd(self, *kind: str) -> Obj | None:
        if kind not in self._from_crds:
            open_api = next(filter(None, (schema_in(crd, *kind) for crd in self._crds)), None)
            self._from_crds[kind] = open_api and schemas.from_crd(open_api)
        return self._from_crds[kind]


@cache
def _built_in_schemas() -> dict[tuple[str, str], Obj] | None:
    """By apiVersion and kind. None if the package is absent, as it is from the operator's image.

    The package's own function reads all the definitions again for each object, and stops at its first error.
    """
    package = find_spec("kubernetes_validate")
    if package is None or package.origin is None:
        return None
    folder = Path(package.origin).with_name("kubernetes-json-schema") / f"{built_in_kinds.VERSION}-local-strict"
    if not folder.is_dir():
        return None
    definitions = json.loads((folder / "_definitions.json").read_bytes())["$defs"]
    return {
        (f"{each['group']}/{each['version']}".removeprefix("/"), each["kind"]): schema | {"$defs": definitions}
        for schema in definitions.values()
        for each in schema.get("x-kubernetes-group-version-kind", [])
    }


def _without_status(manifest: Obj) -> Obj:
    return {key: value for key, value in manifest.items() if key != "status"}


def _without_nulls(value: Any) -> Any:
    """The API server takes a field that is null as left out."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value
