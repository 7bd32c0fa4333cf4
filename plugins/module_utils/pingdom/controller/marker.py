"""Remembers `kubectl delete --cascade=orphan`.

The garbage collector removes the `orphan` finalizer within milliseconds, but first it strips the owner reference
from every dependent. So each resource owns one small ConfigMap, which shows afterwards how it was deleted. It is
part of the finalizer's work, and so is written as the operator.
"""

from __future__ import annotations

from ...kube.cache import read_set
from ...kube.objects import Obj, Ref, is_controlled_by, owner_reference, uid_of
from ...kube.report.status_store import write_status
from ...kube.stage import Stage
from ...kube.sync import lifecycle


def marker_of(resource: Obj) -> Ref:
    """Named by UID, so that one from a backup, or from an earlier resource of the same name, is ignored."""
    return Ref("v1", "ConfigMap", Ref.of(resource).namespace, f"checks-{uid_of(resource)}")


def place(stage: Stage) -> None:
    """A lost owner reference is never restored: the deletion may have begun after the run read the resource."""
    resource, ref = stage.run.resource, marker_of(stage.run.resource)
    marker = stage.operator.get(ref)
    if marker is None:
        metadata = {
            "name": ref.name,
            "namespace": ref.namespace,
            "labels": {"app.kubernetes.io/managed-by": "watchbill"},
            "ownerReferences": [owner_reference(resource, controller=True)],
        }
        about = f"If this loses its owner reference, deleting {stage.run.ref} keeps its Pingdom check."
        manifest = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"about": about}}
        marker, stage.changed = stage.operator.create(manifest), True
    stage.reader.record(read_set.object_entry(ref, marker))


def orphans_check(stage: Stage) -> bool:
    """Whether the check of a resource that is being deleted is to stay. If so, the marker is deleted."""
    run, ref = stage.run, marker_of(stage.run.resource)
    marker = stage.operator.get(ref)
    stripped = marker is not None and not is_controlled_by(marker, run.resource)
    if not (stripped or run.last_status.get("orphaned") or lifecycle.orphans_outputs(run.resource)):
        return False
    if marker is not None and not stage.check_mode:
        # A crash after the marker has gone must not turn this into a deletion.
        write_status(stage.run, stage.operator, run.last_status | {"orphaned": True})
        stage.changed = stage.operator.delete(ref, uid_of(marker))
    return True
