"""Remembers `kubectl delete --cascade=orphan`, of a resource or of a member.

The garbage collector removes the `orphan` finalizer within milliseconds, but first it strips the owner reference from
every dependent. So a small object that has no other owner shows afterwards how its owner was deleted. It is a
ControllerRevision, the kind that Kubernetes has for a controller's own records, and is written as the operator.
"""

from __future__ import annotations

import json

from ..errors import suppress_codes
from ..ledger import storage
from ..objects import Obj, Ref, Scope, annotation, owner_reference, owners_of, short, uid_of
from ..plan import id_of_group
from ..reader import Source
from ..run import Run
from ..stage import Stage
from . import keeping

KIND = "ControllerRevision"
_RESOURCE_LABEL, _GROUP_LABEL = "watchbill.dev/marker-of", "watchbill.dev/marker-for"
_RESOURCE = "watchbill.dev/resource"
_MOST_SELECTED = 100
_RECHECK_SECONDS = 600.0
# The group id under which the resource's own marker is found.
OWN = "resource"


def manifest(owner: Obj, group_id: str, run: Run) -> Obj:
    """Named by UID, so that one of an earlier resource or member of the same name is ignored."""
    name = f"watchbill-{short(uid_of(run.resource), 12)}-{group_id}"
    labels = {_RESOURCE_LABEL: uid_of(run.resource), _GROUP_LABEL: group_id, "velero.io/exclude-from-backup": "true"}
    reference = owner_reference(owner, controller=False)
    del reference["blockOwnerDeletion"]
    metadata = {"labels": labels, "annotations": {_RESOURCE: json.dumps(run.ref)}, "ownerReferences": [reference]}
    return manifest_at(Ref("apps/v1", KIND, Ref.of(owner).namespace or "default", name), owner, metadata)


def manifest_at(ref: Ref, owner: Obj, metadata: Obj) -> Obj:
    about = f"If this loses its owner reference, deleting {Ref.of(owner)} keeps what was made for it."
    metadata = {"name": ref.name, "namespace": ref.namespace} | metadata
    return {"apiVersion": ref.api_version, "kind": ref.kind, "metadata": metadata, "data": {"about": about}}


def of_resource(resource: Obj, source: Source, group_id: str = "") -> list[Obj]:
    selector = f"{_RESOURCE_LABEL}={uid_of(resource)}" + (f",{_GROUP_LABEL}={group_id}" if group_id else "")
    return _listed(selector, Ref.of(resource).namespace, source)


def by_group(stage: Stage, group_id: str = "") -> dict[str, Obj] | None:
    """The resource's markers, or only one group's. None if they may not be read."""
    with suppress_codes(403):
        found = of_resource(stage.run.resource, source_of(stage), group_id)
        return {obj["metadata"]["labels"].get(_GROUP_LABEL, ""): obj for obj in found}
    return None


def members_with_data(objects: list[Obj], stage: Stage) -> dict[str, str]:
    """By UID, each of these that some template has made data for, and a sentence that says so."""
    uids = {id_of_group(uid_of(obj)): uid_of(obj) for obj in objects if not keeping.may_be_lost(obj)}
    selector = f"{_GROUP_LABEL} in ({','.join(uids)})" if len(uids) <= _MOST_SELECTED else _GROUP_LABEL
    templates: dict[Ref, set[str]] = {}
    with suppress_codes(403):
        for marker in _listed(selector, stage.run.namespace, source_of(stage)) if uids else ():
            group_id, named = marker["metadata"]["labels"][_GROUP_LABEL], annotation(marker, _RESOURCE)
            if group_id in uids and named:
                templates.setdefault(Ref(*json.loads(named)), set()).add(group_id)
    found: dict[str, str] = {}
    for ref, group_ids in templates.items():
        template = source_of(stage).get(ref) if stage.run.namespace in ("", ref.namespace) else None
        entries = storage.load(template).entries.values() if template else ()
        with_data = group_ids & {entry.group for entry in entries if entry.is_data}
        found |= {uids[group_id]: f"{ref} has made data for it, which would go with it" for group_id in with_data}
    if found:
        stage.run.recheck_every = stage.run.recheck_every or _RECHECK_SECONDS
    return found


def source_of(stage: Stage) -> Source:
    return stage.reader.acting_as(None).unwatched("a marker is stripped before its owner's deletion shows")


def _listed(selector: str, namespace: str, source: Source) -> list[Obj]:
    return source.list(Scope("apps/v1", KIND, namespace), selector=selector, metadata_only=True)


def is_stripped(marker: Obj | None) -> bool:
    return marker is not None and not owners_of(marker)
