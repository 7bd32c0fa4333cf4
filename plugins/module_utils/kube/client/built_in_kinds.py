"""The kinds that a current Kubernetes serves by itself, for when there is no server to ask."""

from __future__ import annotations

from ..objects import group_of

VERSION = "v1.34.0"

# For each apiVersion, its namespaced kinds and its cluster-scoped ones.
_TABLE = {
    "v1": (
        "ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate ReplicationController "
        "ResourceQuota Secret Service ServiceAccount",
        "Namespace Node PersistentVolume",
    ),
    "admissionregistration.k8s.io/v1": (
        "",
        "MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding "
        "ValidatingWebhookConfiguration",
    ),
    "apiextensions.k8s.io/v1": ("", "CustomResourceDefinition"),
    "apiregistration.k8s.io/v1": ("", "APIService"),
    "apps/v1": ("ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", ""),
    "autoscaling/v2": ("HorizontalPodAutoscaler", ""),
    "autoscaling/v1": ("HorizontalPodAutoscaler", ""),
    "batch/v1": ("CronJob Job", ""),
    "certificates.k8s.io/v1": ("", "CertificateSigningRequest"),
    "coordination.k8s.io/v1": ("Lease", ""),
    "discovery.k8s.io/v1": ("EndpointSlice", ""),
    "events.k8s.io/v1": ("Event", ""),
    "flowcontrol.apiserver.k8s.io/v1": ("", "FlowSchema PriorityLevelConfiguration"),
    "networking.k8s.io/v1": ("Ingress NetworkPolicy", "IPAddress IngressClass ServiceCIDR"),
    "node.k8s.io/v1": ("", "RuntimeClass"),
    "policy/v1": ("PodDisruptionBudget", ""),
    "rbac.authorization.k8s.io/v1": ("Role RoleBinding", "ClusterRole ClusterRoleBinding"),
    "resource.k8s.io/v1": ("ResourceClaim ResourceClaimTemplate", "DeviceClass ResourceSlice"),
    "scheduling.k8s.io/v1": ("", "PriorityClass"),
    "storage.k8s.io/v1": (
        "CSIStorageCapacity",
        "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
    ),
}

# Whether each is namespaced, by apiVersion and kind.
KINDS = {
    (api_version, kind): namespaced
    for api_version, scopes in _TABLE.items()
    for namespaced, kinds in zip((True, False), scopes, strict=True)
    for kind in kinds.split()
}
GROUPS = frozenset({"extensions", "storagemigration.k8s.io", *(group_of(api_version) for api_version in _TABLE)})
# With those of other releases, and of alpha and beta APIs.
_CLUSTER_SCOPED = {kind for (_, kind), namespaced in KINDS.items() if not namespaced} | {
    *("ClusterCIDR", "ClusterTrustBundle", "ComponentStatus", "DeviceTaintRule", "MutatingAdmissionPolicy"),
    *("MutatingAdmissionPolicyBinding", "ResourceClass", "ResourcePoolStatusRequest", "StorageVersion"),
    "StorageVersionMigration",
}


def is_cluster_scoped(api_version: str, kind: str) -> bool:
    return kind in _CLUSTER_SCOPED and group_of(api_version) in (*GROUPS, "internal.apiserver.k8s.io")
