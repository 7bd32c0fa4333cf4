"""Turns a substituted manifest into the one to apply."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..kube.errors import Terminal
from ..kube.objects import Obj, Ref, annotation, dig, owner_reference, uid_of
from ..kube.rules import jobs, keeping
from ..kube.rules.preflight import flatten
from . import catalog, workloads
from .checksums import Read
from .names import BINDING, DELETION_STAMP, INSTANCE, WORKLOADS
from .shapes import kind_of, maps_at, text_at

_ADAPTERS: dict[tuple[str, str], Callable[[Obj, Obj | None, Read], None]] = {
    **dict.fromkeys(WORKLOADS, workloads.adapt),
    INSTANCE: catalog.adapt_instance,
    BINDING: catalog.adapt_binding,
}


def complete(manifest: Obj, live: Obj | None, read: Read, *, recreate: bool) -> None:
    if not (
        text_at(manifest, "apiVersion") and text_at(manifest, "kind") and isinstance(manifest.get("metadata"), dict)
    ):
        raise _invalid("the manifest needs apiVersion and kind as text, and metadata as a map")
    if flatten(manifest) != [manifest]:
        raise _invalid("an entry holds one object, not a list: give each item an entry of its own")
    if annotation(manifest, DELETION_STAMP) is not None:
        raise _invalid(f"the annotation {DELETION_STAMP} is set only by the operator: remove it")
    metadata = manifest["metadata"]
    # Applying an empty map or list would be a write that changes only managedFields.
    for key in ("labels", "annotations", "finalizers"):
        if metadata.get(key) in (None, {}, []):
            metadata.pop(key, None)
    if live and "status" in manifest:
        del manifest["status"]
        if "status" in live:
            manifest["status"] = live["status"]
    if kind_of(manifest) == ("", "Service") and not recreate:
        _keep_cluster_ip(manifest, live)
    if adapt := _ADAPTERS.get(kind_of(manifest)):
        adapt(manifest, live, read)


def set_owners(manifest: Obj, bundle: Obj, dependencies: Iterable[Obj]) -> None:
    """The references to dependencies give the garbage collector an order, and record it for our own deletion."""
    given = maps_at(manifest, "metadata", "ownerReferences")
    if given != dig(manifest, "metadata", "ownerReferences", default=[]):
        raise _invalid("metadata.ownerReferences must be a list of maps")
    if any(owner.get("controller") for owner in given):
        raise _invalid("metadata.ownerReferences names a controller, which is the Bundle: remove controller: true")
    # An owner must be in its dependent's namespace, which in a ClusterBundle many are not.
    owners = filter(_may_own, dependencies if Ref.of(bundle).namespace else ())
    added = [owner_reference(bundle, controller=True), *(owner_reference(each, controller=False) for each in owners)]
    uids = [owner["uid"] for owner in added]
    kept = [owner | {"blockOwnerDeletion": True} for owner in given if owner.get("uid") not in uids]
    manifest["metadata"]["ownerReferences"] = kept + added


def _may_own(dependency: Obj) -> bool:
    """The garbage collector would leave the dependents of data or of a kept object, and would forget a removed Job."""
    if not uid_of(dependency):
        return False
    return not (keeping.is_marked(dependency) or keeping.is_data(dependency) or jobs.has_ttl(dependency))


def _keep_cluster_ip(manifest: Obj, live: Obj | None) -> None:
    """As Smith did, a Service keeps its address. Becoming headless, or ceasing to be, is a change that must show."""
    if "None" in (dig(manifest, "spec", "clusterIP"), dig(live, "spec", "clusterIP")):
        return
    for field in ("clusterIP", "clusterIPs"):
        if dig(manifest, "spec", field) is not None and (allocated := dig(live, "spec", field)):
            manifest["spec"][field] = allocated


def _invalid(message: str) -> Terminal:
    return Terminal("InvalidManifest", message)
