"""Remembers `kubectl delete --cascade=orphan`, of a resource or of a member.

The garbage collector removes the `orphan` finalizer within milliseconds, but first it strips the owner reference from
every dependent. So a small object that has no other owner shows afterwards how its owner was deleted. It is a
ControllerRevision, the kind that Kubernetes has for a controller's own records, and is written as the operator.
"""

from __future__ import annotations

from ..errors import ApiError
from ..objects import Obj, Ref, Scope, owner_reference, owners_of, short, uid_of
from ..reader import Source
from ..run import Run
from ..stage import Stage

KIND = "ControllerRevision"
_RESOURCE_LABEL, _GROUP_LABEL = "watchbill.dev/marker-of", "watchbill.dev/marker-for"
# The group id under which the resource's own marker is found.
OWN = "resource"


def manifest(owner: Obj, group_id: str, run: Run) -> Obj:
    """Named by UID, so that one of an earlier resource or member of the same name is ignored."""
    reference = owner_reference(owner, controller=False)
    del reference["blockOwnerDeletion"]
    labels = {_RESOURCE_LABEL: uid_of(run.resource), _GROUP_LABEL: group_id, "velero.io/exclude-from-backup": "true"}
    metadata: Obj = {"name": f"watchbill-{short(uid_of(run.resource), 12)}-{group_id}", "labels": labels}
    metadata |= {"namespace": Ref.of(owner).namespace or "default", "ownerReferences": [reference]}
    about = f"If this loses its owner reference, deleting {Ref.of(owner)} keeps what was made for it."
    return {"apiVersion": "apps/v1", "kind": KIND, "metadata": metadata, "data": {"about": about}}


def list_all(stage: Stage) -> dict[str, Obj] | None:
    """The resource's markers, by group id. None if they may not be read."""
    source = stage.reader.acting_as(None).unwatched("a marker is stripped before its owner's deletion shows")
    try:
        found = of_resource(stage.run.resource, source)
    except ApiError as error:
        if error.code != 403:
            raise
        return None
    return {obj["metadata"]["labels"].get(_GROUP_LABEL, ""): obj for obj in found}


def of_resource(resource: Obj, source: Source) -> list[Obj]:
    scope = Scope("apps/v1", KIND, Ref.of(resource).namespace)
    return source.list(scope, selector=f"{_RESOURCE_LABEL}={uid_of(resource)}", metadata_only=True)


def is_stripped(marker: Obj | None) -> bool:
    return marker is not None and not owners_of(marker)
