"""Validates the objects in files, and those that resources make, against Kubernetes' schemas and the files' CRDs."""

from collections.abc import Iterable
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import built_in_kinds
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig, group_of
from watchbill.kinds import schema_in
from watchbill.validation import releases, schemas, server_rules
from watchbill.validation.schemas import Violation

_NOT_INSTALLED = "its fields are not checked, because the Python package kubernetes-validate is not installed"


class OutputSchemas:
    def __init__(self, objects: Iterable[Obj], release: releases.Release | None = None) -> None:
        """The CRDs among `objects` describe the custom kinds."""
        self._crds = [obj for obj in objects if dig(obj, "kind") == "CustomResourceDefinition"]
        self._release = release or releases.named()
        self._from_crds: dict[tuple[str, ...], Obj | None] = {}
        self._has_warned = False

    def violations(self, manifest: Obj) -> list[Violation]:
        """What the server must refuse. Empty for a custom kind whose CRD is not known."""
        api_version, kind = manifest["apiVersion"], manifest["kind"]
        schema, manifest = self.schema_of(api_version, kind), _without_status(manifest)
        if (api_version, kind) in self._release.schemas:
            manifest = _without_nulls(manifest)
            return schemas.violations(manifest, schema) + server_rules.between_fields(manifest)
        if not schema and group_of(api_version) in built_in_kinds.GROUPS:
            other = next((served for served, each in self._release.schemas if each == kind), None)
            cure = f"use apiVersion {other}" if other else "check apiVersion and kind"
            return [(("apiVersion",), f"Kubernetes {self._release.version} has no {kind} in {api_version}: {cure}")]
        return schemas.violations(_without_status(schemas.defaulted(manifest, schema)), schema)

    def doubts(self, manifest: Obj) -> list[Violation]:
        """What only the cluster can settle."""
        schema = self._release.schemas.get((manifest["apiVersion"], manifest["kind"]))
        if schema == {} and not self._has_warned:
            self._has_warned = True
            return [((), _NOT_INSTALLED)]
        if schema and not releases.is_stable(manifest["apiVersion"]):
            return [(("apiVersion",), f"a cluster may not serve {manifest['apiVersion']}, which is not stable")]
        return []

    def schema_of(self, *kind: str) -> Obj:
        """By apiVersion and kind. Empty if it is not known."""
        if kind not in self._from_crds:
            open_api = next(filter(None, (schema_in(crd, *kind) for crd in self._crds)), None)
            self._from_crds[kind] = open_api and schemas.from_crd(open_api)
        return self._release.schemas.get((kind[0], kind[1])) or self._from_crds[kind] or {}


def _without_status(manifest: Obj) -> Obj:
    return {key: value for key, value in manifest.items() if key != "status"}


def _without_nulls(value: Any) -> Any:
    """The API server takes a field that is null as left out."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value
