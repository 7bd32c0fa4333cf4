"""Remembers `kubectl delete --cascade=orphan`.

The garbage collector removes the `orphan` finalizer within milliseconds, but first it strips the owner reference
from every dependent. So each resource owns one small ConfigMap, which shows afterwards how it was deleted. It is
part of the finalizer's work, and so is written as the operator.
"""

from __future__ import annotations

from ...kube.commit import records
from ...kube.objects import Obj, Ref, is_controlled_by, owner_reference, uid_of
from ...kube.rules.keeping import orphans_outputs
from ...kube.stage import Stage


def marker_of(resource: Obj) -> Ref:
    """Named by UID, so that one from a backup, or from an earlier resource of the same name, is ignored."""
    return Ref("v1", "ConfigMap", Ref.of(resource).namespace, f"checks-{uid_of(resource)}")


def place(stage: Stage) -> None:
    """A lost owner reference is never restored: the deletion may have begun after the run read the resource."""
    resource, ref = stage.run.resource, marker_of(stage.run.resource)
    marker = _read(ref, stage)
    if marker is None:
        metadata = {
            "name": ref.name,
            "namespace": ref.namespace,
            "labels": {"app.kubernetes.io/managed-by": "watchbill"},
            "ownerReferences": [owner_reference(resource, controller=True)],
        }
        about = f"If this loses its owner reference, deleting {stage.run.ref} keeps its Pingdom check."
        manifest = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"about": about}}
        marker, stage.changed = records.create_marker(manifest, stage.run), True
    stage.reader.watch(ref, marker)


def orphans_check(stage: Stage) -> bool:
    """Whether the check of a resource that is being deleted is to stay. If so, the marker is deleted."""
    run, ref = stage.run, marker_of(stage.run.resource)
    marker = _read(ref, stage)
    stripped = marker is not None and not is_controlled_by(marker, run.resource)
    if not (stripped or run.last_status.get("orphaned") or orphans_outputs(run.resource)):
        return False
    if marker is not None and not stage.check_mode:
        # A crash after the marker has gone must not turn this into a deletion.
        records.store_now(run, {"orphaned": True})
        records.remove_markers([marker], run)
        stage.changed = True
    return True


def _read(ref: Ref, stage: Stage) -> Obj | None:
    return stage.reader.acting_as(None).unwatched("`place` watches the marker as it leaves it").get(ref)
