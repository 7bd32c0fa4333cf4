"""Outputs that only the operator may delete: those that are kept, data, Namespaces and CRDs.

The garbage collector follows owner references whatever the operator wants, and also while no operator runs. So these
have none of ours. The annotation `watchbill.dev/controller` names their resource instead.
"""

from __future__ import annotations

import json
from collections.abc import Collection

from ..ledger import origin, storage
from ..names import DELETION_POLICY, KEEP_MARKS, OBSERVE_ONLY, RESTORE_RECORD, ROTATIONS
from ..names import keeps_all as keeps_all
from ..objects import CONTROLLER, Obj, Ref, annotation, dig, finalizers_of, kind_of, owner_reference, owners_of, uid_of
from ..run import Run
from . import field_sets

NAMESPACE, DEFINITION = ("", "Namespace"), ("apiextensions.k8s.io", "CustomResourceDefinition")
CLAIM, STATEFUL_SET = ("", "PersistentVolumeClaim"), ("apps", "StatefulSet")
_VOLUME, _SECRET = ("", "PersistentVolume"), ("", "Secret")


def is_container(obj: Obj) -> bool:
    """Deleting it deletes other objects, whoever owns them."""
    return kind_of(obj) in (NAMESPACE, DEFINITION)


def is_data(obj: Obj) -> bool:
    """Whether deleting the object loses what no manifest can bring back, and nobody has said that this is fine."""
    kind = kind_of(obj)
    if may_be_lost(obj):
        return False
    if kind == STATEFUL_SET:
        return bool(dig(obj, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete")
    return kind in (CLAIM, _VOLUME) or (kind == _SECRET and bool(annotation(obj, ROTATIONS))) or _has_data(obj)


def _has_data(resource: Obj) -> bool:
    if "." not in resource["apiVersion"] or not uid_of(resource):
        return False
    ledger = storage.load(resource)
    if dig(resource, "status", "ledger") or not dig(resource, "status", "inventory"):
        return any(entry.is_data for entry in ledger.entries.values())
    # An earlier release stored only kinds and names.
    kinds = {(each.group, each.kind) for each in [*ledger.unnamed, *(ref.scope for ref in ledger.names.values())]}
    return any(kind in (CLAIM, _VOLUME, _SECRET, STATEFUL_SET) or "." in kind[0] for kind in kinds)


def has_history(obj: Obj) -> bool:
    """Whether a new one in its place would start afresh: a StatefulSet's claims, or a resource's data and Jobs."""
    if kind_of(obj) == STATEFUL_SET:
        return bool(dig(obj, "spec", "volumeClaimTemplates"))
    return (annotation(obj, RESTORE_RECORD) or "").startswith(f"{origin.mark(obj, Ref.of(obj))}:")


def must_detach(obj: Obj, run: Run) -> bool:
    """Whether the manifest or the live object must be out of the garbage collector's reach."""
    if is_kept(obj, run.resource) or is_container(obj):
        return True
    # An owner in a playbook has no finalizer, so only the garbage collector can take its data along with it.
    return bool(run.policy.finalizer) and is_data(obj)


def stays_detached(live: Obj | None, run: Run) -> bool:
    """Whether the live object has a reason to be detached that its manifest cannot show."""
    if not live:
        return False
    return (
        is_marked_by_others(live) or _has_data(live) or (is_stopped(run) and annotation(live, CONTROLLER) is not None)
    )


def is_stopped(run: Run) -> bool:
    """Observe-only mode on one resource is an emergency stop, which a foreground deletion must not get round."""
    return (annotation(run.resource, OBSERVE_ONLY) or "").lower() == "true"


def mark_of(obj: Obj | None) -> str | None:
    """The annotation that says to keep the object, also when it is pruned."""
    return next((key for key in KEEP_MARKS if _says_keep(obj, key)), None)


def _says_keep(obj: Obj | None, key: str) -> bool:
    return str(annotation(obj, key)).strip().lower() == KEEP_MARKS[key].lower()


def is_marked(obj: Obj | None) -> bool:
    return mark_of(obj) is not None


def may_be_lost(obj: Obj) -> bool:
    """Whether someone has said that its data may go."""
    return annotation(obj, DELETION_POLICY) == "Delete"


def is_kept(obj: Obj, resource: Obj) -> bool:
    """Whether the object stays when the resource is deleted."""
    return is_marked(obj) or keeps_all(resource)


def orphans_outputs(resource: Obj) -> bool:
    return keeps_all(resource) or "orphan" in finalizers_of(resource)


def is_marked_by_others(live: Obj | None) -> bool:
    """A mark that only our field manager has came from an earlier manifest, and the next apply removes it."""
    if not (live and is_marked(live)):
        return False
    ours = field_sets.owned_by(live, field_sets.is_ours)
    only_ours = ours - field_sets.owned_by(live, lambda entry: not field_sets.is_ours(entry))
    marks = [("f:metadata", "f:annotations", f"f:{key}") for key in KEEP_MARKS if _says_keep(live, key)]
    return not only_ours.issuperset(marks)


def added_owners(run: Run) -> set[str]:
    """The UIDs that Watchbill may have put in an output's owner references: the resource's and its other outputs'."""
    objects = [
        run.resource,
        *(run.live(output) or {} for output in run.outputs),
        *filter(None, run.snapshot.surveyed.values()),
    ]
    return set(map(uid_of, objects)) - {""}


def detached(manifest: Obj, resource: Obj, added: Collection[str]) -> Obj:
    """The manifest with its controller in the annotation, and without the owner references that we added."""
    metadata = {key: value for key, value in manifest["metadata"].items() if key != "ownerReferences"}
    metadata["annotations"] = (metadata.get("annotations") or {}) | {CONTROLLER: _spelled(resource)}
    if owners := [owner for owner in owners_of(manifest) if owner.get("uid") not in added]:
        metadata["ownerReferences"] = owners
    return manifest | {"metadata": metadata}


def detach_patch(live: Obj, resource: Obj, added: Collection[str]) -> Obj:
    """The metadata patch that swaps the owner references for the annotation, in one write. Empty if it is done."""
    owners = [owner for owner in owners_of(live) if owner["uid"] not in added and not owner.get("controller")]
    if owners == owners_of(live):
        return {}
    return {"ownerReferences": owners, "annotations": {CONTROLLER: _spelled(resource)}}


def attach_patch(live: Obj, resource: Obj) -> Obj:
    """The reverse of `detach_patch`, for an object that is no longer to be kept."""
    if annotation(live, CONTROLLER) is None:
        return {}
    others = [owner for owner in owners_of(live) if owner["uid"] != uid_of(resource) and not owner.get("controller")]
    return {"ownerReferences": [*others, owner_reference(resource, controller=True)], "annotations": {CONTROLLER: None}}


def _spelled(resource: Obj) -> str:
    reference = owner_reference(resource, controller=True)
    return json.dumps({key: reference[key] for key in ("apiVersion", "kind", "name", "uid")}, separators=(",", ":"))
