"""Changes that the API server does not take in place, and that need the object to be deleted and created again."""

from __future__ import annotations

from dataclasses import replace

from ..errors import Problem, Terminal
from ..names import RECREATE
from ..objects import Obj, Ref, annotation, dig
from ..plan import Output
from . import field_sets, jobs

_COSTS = {
    "CustomResourceDefinition": "deletes every object of its kind",
    "DaemonSet": "stops all its pods at once",
    "Deployment": "stops all its pods at once",
    "Job": "runs the Job again",
    "Namespace": "deletes everything in it",
    "PersistentVolume": "can delete its data",
    "PersistentVolumeClaim": "deletes its data",
    "Service": "changes its addresses, and interrupts its traffic",
    "StatefulSet": "stops all its pods at once",
    **dict.fromkeys(("ClusterRoleBinding", "RoleBinding"), "takes the rights away for a moment"),
}
_USUAL_COST = "loses its status, its dependents and whatever others have added to it"


def ignored_change(manifest: Obj, live: Obj) -> Problem | None:
    """A change to an immutable field that the server would accept, and not carry out."""
    ref, spec = Ref.of(live), dig(manifest, "spec", default={})
    is_headless = (ref.group, ref.kind) == ("", "Service") and dig(live, "spec", "clusterIP") == "None"
    stays_so = dig(spec, "clusterIP") == "None" or dig(spec, "clusterIPs") == ["None"]
    if is_headless and not stays_so and dig(spec, "type") != "ExternalName":
        return Terminal("Rejected", f"cannot apply {ref}: it is headless, and spec.clusterIP cannot change").problem
    return None


def refusal(output: Output, live: Obj, cause: Problem, obstacle: str | None) -> Problem | None:
    """Why the object may not be recreated, with the cure. None if it may. `obstacle` is what the gate says."""
    cost = _cost_of(live)
    if obstacle:
        cure = f"undo the change, or delete it by hand, which {cost} ({obstacle})"
    elif output.recreate or annotation(output.manifest, RECREATE) == "true" or jobs.is_spent(live):
        return None
    else:
        setting = "recreate: true on its entry" if output.label else f'the annotation {RECREATE}: "true" on it'
        cure = f"set {setting} to delete it and create it again, which {cost}"
    return replace(cause, message=f"{cure}: {cause.message}")


def _cost_of(live: Obj) -> str:
    if dig(live, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete":
        return "stops all its pods at once, and deletes its claims with their data"
    return _COSTS.get(live["kind"], _USUAL_COST)


def warnings(manifest: Obj, live: Obj) -> list[str]:
    """What creating the object again will not change."""
    old, new = (dig(obj, "spec", "volumeClaimTemplates") for obj in (as_written(live), _without_defaults(manifest)))
    keeps_claims = dig(live, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") != "Delete"
    if live["kind"] == "StatefulSet" and keeps_claims and old and old != new:
        return [
            "its existing PersistentVolumeClaims keep their old size and settings, since only new claims follow "
            "volumeClaimTemplates: edit or delete each existing claim"
        ]
    return []


def as_written(live: Obj) -> Obj:
    """The live object without the server's defaults, so that a diff against the manifest shows the user's change."""
    ours = field_sets.owned_by(live, field_sets.is_ours)
    if not ours:
        return live
    names = [("f:apiVersion",), ("f:kind",), ("f:metadata", "f:name"), ("f:metadata", "f:namespace")]
    return _without_defaults(field_sets.only(live, field_sets.as_fields({*ours, *names})))


def _without_defaults(obj: Obj) -> Obj:
    """volumeClaimTemplates is owned as a whole, so managedFields cannot tell which parts of it are defaults."""
    if obj["kind"] != "StatefulSet" or not isinstance(templates := dig(obj, "spec", "volumeClaimTemplates"), list):
        return obj
    defaults: list[field_sets.Path] = [
        ("f:apiVersion",),
        ("f:kind",),
        ("f:status",),
        ("f:metadata", "f:creationTimestamp"),
    ]
    mode: list[field_sets.Path] = [("f:spec", "f:volumeMode")]
    plain = [
        field_sets.without(each, defaults + (mode if dig(each, "spec", "volumeMode") == "Filesystem" else []))
        for each in templates
    ]
    return obj | {"spec": obj["spec"] | {"volumeClaimTemplates": plain}}
