"""Fields that the control plane or a CA injector fills in. Applying a manifest's placeholder would undo their work."""

from __future__ import annotations

from ..objects import Obj, annotation, dig, kind_of

# Counters that controllers keep, and that a manifest exported with `kubectl get` brings along.
_COUNTERS = ("deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation")
_CA_INJECTORS = (
    "cert-manager.io/inject-apiserver-ca",
    "cert-manager.io/inject-ca-from",
    "cert-manager.io/inject-ca-from-secret",
    "service.beta.openshift.io/inject-cabundle",
)
# No certificate is shorter. Manifests have placeholders such as the base64 of a newline.
SHORTEST_CA = 100
_FILLED_IF_EMPTY = {
    ("", "PersistentVolumeClaim"): (("spec", "volumeName"),),
    ("", "Service"): (("spec", "clusterIP"), ("spec", "clusterIPs")),
    ("", "ServiceAccount"): (("secrets",), ("imagePullSecrets",)),
}


def leave_out(manifest: Obj) -> None:
    """Changes the manifest in place."""
    kind = kind_of(manifest)
    if kind == ("rbac.authorization.k8s.io", "ClusterRole") and manifest.get("aggregationRule"):
        manifest.pop("rules", None)
    if kind in (("apps", "Deployment"), ("apps", "DaemonSet")):
        for key in _COUNTERS:
            dig(manifest, "metadata", "annotations", default={}).pop(key, None)
    for *parents, field in _FILLED_IF_EMPTY.get(kind, ()):
        if isinstance(holder := dig(manifest, *parents), dict) and holder.get(field) in (None, "", []):
            holder.pop(field, None)
    is_injected = any(annotation(manifest, key) not in (None, "false") for key in _CA_INJECTORS)
    for holder in _holders_of_ca_bundles(manifest, kind):
        if isinstance(holder, dict) and (is_injected or len(str(holder.get("caBundle"))) < SHORTEST_CA):
            holder.pop("caBundle", None)


def _holders_of_ca_bundles(manifest: Obj, kind: tuple[str, str]) -> list[object]:
    if kind[0] == "admissionregistration.k8s.io" and isinstance(webhooks := manifest.get("webhooks"), list):
        return [dig(webhook, "clientConfig") for webhook in webhooks]
    if kind == ("apiextensions.k8s.io", "CustomResourceDefinition"):
        return [dig(manifest, "spec", "conversion", "webhook", "clientConfig")]
    return [manifest.get("spec")] if kind == ("apiregistration.k8s.io", "APIService") else []
