"""The markers of a Checks, which work as `kube/rules/markers.py` describes.

One is a ConfigMap, because a namespace's administrator who runs `converge` may not create a ControllerRevision. The
usual one is there too: a deletion in the foreground takes both, so it looks different from a ConfigMap that was lost.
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
    records.place_own_marker(stage.run)


def orphans_check(stage: Stage) -> bool:
    """Whether the check of a resource that is being deleted is to stay. If so, the markers are deleted."""
    run = stage.run
    marker = markers.source_of(stage).get(marker_of(run.resource))
    revisions = markers.by_group(stage)
    found = [each for each in (marker, *(revisions or {}).values()) if each]
    cannot_tell = marker is None and (revisions is None or not run.ledger.has_marker)
    was_asked = any(map(markers.is_stripped, found)) or run.last_status.get("orphaned") or orphans_outputs(run.resource)
    if not (was_asked or cannot_tell):
        return False
    if found and not stage.check_mode:
        # A crash after the marker has gone must not turn this into a deletion.
        records.store_now(run, {"orphaned": True})
        records.remove_markers(found, run)
        stage.changed = True
    return True
