"""Whether a resource may write to an object that exists."""

from __future__ import annotations

from ..client.cluster import NotServed
from ..errors import Terminal, Waiting
from ..names import DELETION_POLICY
from ..objects import (
    CONTROLLER,
    Obj,
    Ref,
    annotation,
    controller_of,
    dig,
    is_controlled_by,
    is_deleting,
    owners_of,
    uid_of,
)
from ..stage import Stage


def check_control(live: Obj, stage: Stage) -> None:
    """Raises unless the resource controls the object, or may adopt it."""
    run, ref = stage.run, Ref.of(live)
    if run.resource and not is_controlled_by(live, run.resource):
        other = controller_of(live)
        whose, cure = "has no controller", "delete it, choose another name, or set spec.adopt to take it over"
        if other:
            whose = f"is controlled by {other['apiVersion']} {other['kind']} {other['name']} (uid {other['uid']})"
            cure = (
                f"choose another name, or move it here: annotate it {DELETION_POLICY}: Orphan, drop it from that "
                f"{other['kind']}, and set spec.adopt"
            )
        if run.spec.get("adopt") is not True or (other and _exists(other, ref.namespace, stage)):
            raise Terminal("NotOwned", f"{ref} already exists and {whose}: {cure}")
    if is_deleting(live):
        raise Waiting("Terminating", f"{ref} is being deleted, and will be created again once it has gone")


def _exists(owner: Obj, namespace: str, stage: Stage) -> bool:
    """The read is recorded, so the owner's deletion requeues the resource that wants its object."""
    group = owner["apiVersion"].rpartition("/")[0]
    api_version = stage.reader.source.served_version(group, owner["kind"])
    resource = api_version and stage.reader.resource(api_version, owner["kind"])
    if not (api_version and resource):
        return False
    try:
        found = stage.reader.get(
            Ref(api_version, owner["kind"], namespace if resource.namespaced else "", owner["name"])
        )
    except NotServed:
        return False
    return found is not None and uid_of(found) == owner["uid"]


def displacing(live: Obj, body: Obj, owner: Obj) -> Obj:
    """The body, made to replace a controller that no longer exists. The garbage collector drops the old reference."""
    former = controller_of(live)
    # A kept object, before or after, names its controller by an annotation, which cannot clash with a reference.
    if (
        not owner
        or former not in owners_of(live)
        or dig(former, "uid") == uid_of(owner)
        or annotation(body, CONTROLLER)
    ):
        return body
    owners = [*owners_of(body), (former or {}) | {"controller": False}]
    return body | {"metadata": body["metadata"] | {"ownerReferences": owners}}
