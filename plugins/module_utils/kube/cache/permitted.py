"""Which entries a resource may have in `status.observed`.

Anyone with all rights in a namespace can edit status there, and the operator follows the read set with its own rights.
So the read set is held to the scope rules of the spec, and to the limits of a run.
"""

from __future__ import annotations

from collections.abc import Iterable

from ..objects import Ref, Scope
from .read_set import MAX_FIELDS, MAX_KINDS, NOT_SERVED, ReadEntry

# What the operator reads for a namespaced resource outside its namespace. First, by group and kind, the cluster-scoped
# descriptions that a Bundle's objects are judged by.
_DESCRIPTIONS = {
    ("apiextensions.k8s.io", "CustomResourceDefinition"),
    ("servicecatalog.k8s.io", "ClusterServiceClass"),
    ("servicecatalog.k8s.io", "ClusterServicePlan"),
    ("storage.k8s.io", "StorageClass"),
}
# Then the objects behind a template's `.environment`.
_ENVIRONMENT = {
    ("config.openshift.io", "ClusterVersion", "", "version"),
    ("config.openshift.io", "Proxy", "", "cluster"),
    ("", "ConfigMap", "openshift-config", "osd-cluster-metadata"),
}
_HOSTED_CLUSTER = ("hypershift.openshift.io", "HostedCluster")


def permitted(entries: Iterable[ReadEntry], home: str) -> list[ReadEntry]:
    """The entries that a resource in the namespace `home` could have come by. `home` is empty if it has none."""
    kinds: set[tuple[str, str]] = set()
    kept = []
    for entry in entries:
        if not _is_well_formed(entry) or (home and entry.get("namespace") != home and not _is_shared(entry, home)):
            continue
        kinds.add((entry["apiVersion"], entry["kind"]))
        # The operator's own reads, and those of outputs that are being pruned, come on top of the author's kinds.
        if len(kinds) > 2 * MAX_KINDS:
            break
        kept.append(entry)
    return kept


def _is_well_formed(entry: object) -> bool:
    """The CRD of a controller from outside may have no schema for status."""
    return (
        isinstance(entry, dict)
        and all(isinstance(entry.get(key), str) for key in ("apiVersion", "kind", "version"))
        and all(isinstance(entry.get(key, ""), str) for key in ("namespace", "name", "controller"))
        and _is_texts(entry.get("namespaces", []))
        and isinstance(fields := entry.get("fields", []), list)
        and len(fields) <= MAX_FIELDS
        and all(map(_is_texts, fields))
    )


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _is_shared(entry: ReadEntry, home: str) -> bool:
    ref: Ref = Scope.from_fields(entry).named(entry.get("name", ""))
    if entry["version"] == NOT_SERVED:
        return not (ref.namespace or ref.name)
    if (ref.group, ref.kind) == _HOSTED_CLUSTER:
        return f"{ref.namespace}-{ref.name.replace('.', '-')}" == home and bool(ref.name)
    return ((ref.group, ref.kind) in _DESCRIPTIONS and not ref.namespace) or ref.identity in _ENVIRONMENT
