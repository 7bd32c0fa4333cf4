"""The marker of a Checks, which works as `kube/rules/markers.py` describes.

It is a ConfigMap, because the gate's way out is closed here: without a marker, a check would be deleted with its
history, and a namespace's administrator who runs `converge` may not create a ControllerRevision.
"""

from __future__ import annotations

from ...kube.commit import records
from ...kube.objects import Obj, Ref, owner_reference, uid_of
from ...kube.rules import markers
from ...kube.rules.keeping import orphans_outputs
from ...kube.stage import Stage


def marker_of(resource: Obj) -> Ref:
    """Named by UID, so that one from a backup, or from an earlier resource of the same name, is ignored."""
    return Ref("v1", "ConfigMap", Ref.of(resource).namespace, f"checks-{uid_of(resource)}")


def place(stage: Stage) -> None:
    """A lost owner reference is never restored: the deletion may have begun after the run read the resource."""
    resource, ref = stage.run.resource, marker_of(stage.run.resource)
    marker = markers.source_of(stage).get(ref)
    if marker is None:
        owners = [owner_reference(resource, controller=True)]
        metadata = {"labels": {"app.kubernetes.io/managed-by": "watchbill"}, "ownerReferences": owners}
        manifest = markers.manifest_at(ref, resource, metadata)
        marker, stage.changed = records.create_marker(manifest, stage.run), True
    stage.reader.watch(ref, marker)


def orphans_check(stage: Stage) -> bool:
    """Whether the check of a resource that is being deleted is to stay. If so, the marker is deleted."""
    run = stage.run
    marker = markers.source_of(stage).get(marker_of(run.resource))
    if not (markers.is_stripped(marker) or run.last_status.get("orphaned") or orphans_outputs(run.resource)):
        return False
    if marker is not None and not stage.check_mode:
        # A crash after the marker has gone must not turn this into a deletion.
        records.store_now(run, {"orphaned": True})
        records.remove_markers([marker], run)
        stage.changed = True
    return True
