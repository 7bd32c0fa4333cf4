"""A GitOps tool deletes an object that leaves Git, and may do so before a resource has adopted it."""

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import ARGO_SYNC_OPTIONS, FLUX_PRUNE
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.field_sets import entries_of


def pruning_warnings(obj: Obj, *, is_from_files: bool = False) -> list[str]:
    """For an object that is to be adopted. A file seldom says which tool applies it, so there either mark will do."""
    marks = dig(obj, "metadata", "labels", default={}) | dig(obj, "metadata", "annotations", default={})
    cures = {}
    if str(marks.get(FLUX_PRUNE)).lower() != "disabled":
        cures["Flux"] = f"{FLUX_PRUNE}: disabled"
    if "Prune=false" not in str(marks.get(ARGO_SYNC_OPTIONS)):
        cures["Argo CD"] = f"{ARGO_SYNC_OPTIONS}: Prune=false"
    # Argo CD can also track by a label that other tools use too.
    managers = (entry.get("manager", "") for entry in entries_of(obj))
    is_argos = "argocd.argoproj.io/tracking-id" in marks or any(name.startswith("argocd-") for name in managers)
    tracks = {"Flux": "kustomize.toolkit.fluxcd.io/name" in marks, "Argo CD": is_argos}
    warning = f"may delete {Ref.of(obj)} when it leaves Git, before it is adopted: first commit it with the annotation"
    if is_from_files and not any(tracks.values()) and len(cures) == len(tracks):
        return [f"{' or '.join(cures)} {warning} {', or '.join(cures.values())}"]
    return [f"{tool} {warning} {cure}" for tool, cure in cures.items() if tracks[tool]]
