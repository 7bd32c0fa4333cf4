"""Whether a resource may write to an object that exists."""

from __future__ import annotations

from ..client.cluster import NotServed
from ..errors import Terminal, Waiting
from ..objects import Obj, Ref, controller_of, is_controlled_by, is_deleting, owners_of, uid_of
from ..stage import Stage


def check_control(live: Obj, stage: Stage) -> None:
    """Raises unless the resource controls the object, or may adopt it."""
    run, ref = stage.run, Ref.of(live)
    if run.resource and not is_controlled_by(live, run.resource):
        other = controller_of(live)
        whose, cure = "has no controller", "delete it, choose another name, or set spec.adopt to take it over"
        if other:
            whose = f"is controlled by {other['apiVersion']} {other['kind']} {other['name']} (uid {other['uid']})"
            cure = "delete it, or choose another name"
        if run.spec.get("adopt") is not True or (other and _exists(other, ref.namespace, stage)):
            raise Terminal("NotOwned", f"{ref} already exists and {whose}: {cure}")
    if is_deleting(live):
        raise Waiting("Terminating", f"{ref} is being deleted, and will be created again once it has gone")


def _exists(owner: Obj, namespace: str, stage: Stage) -> bool:
    """The read is recorded, so the owner's going wakes the resource that wants its object."""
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
    """The body, made to unseat a controller that has gone. The garbage collector then drops that reference."""
    former = controller_of(live)
    if not owner or former is None or former["uid"] == uid_of(owner):
        return body
    owners = [*owners_of(body), former | {"controller": False}]
    return body | {"metadata": body["metadata"] | {"ownerReferences": owners}}
