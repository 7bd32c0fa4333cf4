"""Whether a resource may write to an object that exists."""

from __future__ import annotations

from ..errors import NotServed, Terminal, Waiting
from ..ledger import origin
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
    kind_of,
    owners_of,
    uid_of,
)
from ..reader import Reader
from ..run import Run


def is_own(live: Obj, run: Run) -> bool:
    """Whether the resource may write to an object that it wants, with no adoption."""
    return is_controlled_by(live, run.resource) or origin.is_restored(live, run.resource, run.ledger)


def check_control(live: Obj, run: Run, reader: Reader) -> None:
    """Raises unless the object is the resource's own, or may be adopted."""
    ref = Ref.of(live)
    if run.resource and not is_own(live, run):
        if uid_of(live) in run.snapshot.sources:
            message = f"{ref} is a source or a member of this {run.ref.kind}, and so is never changed"
            raise Terminal("NotOwned", f"{message}: give the output another name, or do not render it")
        other = controller_of(live)
        whose, cure = "has no controller", "choose another name, or set spec.adopt to take it over"
        if other:
            whose = f"is controlled by {other['apiVersion']} {other['kind']} {other['name']} (uid {other['uid']})"
            cure = (
                f"choose another name, or move it here: annotate it {DELETION_POLICY}: Orphan, drop it from that "
                f"{other['kind']}, and set spec.adopt"
            )
        adopts = run.spec.get("adopt") is True
        if not adopts or (other and owner_of(other, ref.namespace, reader)):
            if adopts:
                run.ledger.enter(ref).awaits_adoption = True
            raise Terminal("NotOwned", f"{ref} already exists and {whose}: {cure}")
    if is_deleting(live):
        raise Waiting("Terminating", f"{ref} is being deleted, and will be created again once it has gone")


def owner_of(owner: Obj, namespace: str, reader: Reader) -> Obj | None:
    """The object that an owner reference names. The read is recorded, so the owner's deletion requeues the resource."""
    api_version = reader.served_version(*kind_of(owner))
    resource = api_version and reader.resource(api_version, owner["kind"])
    if not (api_version and resource):
        return None
    try:
        found = reader.follow(Ref(api_version, owner["kind"], namespace if resource.namespaced else "", owner["name"]))
    except NotServed:
        return None
    return found if found and uid_of(found) == owner["uid"] else None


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
