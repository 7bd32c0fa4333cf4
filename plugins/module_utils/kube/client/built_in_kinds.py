"""The kinds that a current Kubernetes serves by itself, for when there is no server to ask."""

from __future__ import annotations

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
_SELECTOR = "spec.selector is required"
_INGRESS = (
    "a backend's serviceName became service.name, its servicePort became service.port.number or service.port.name, "
    "spec.backend became spec.defaultBackend, and each path needs pathType"
)
_WEBHOOK = "each webhook needs sideEffects and admissionReviewVersions, and failurePolicy defaults to Fail"
_FLOW_CONTROL = "spec.limited.assuredConcurrencyShares became spec.limited.nominalConcurrencyShares"
_ROLLBACK = f"{_SELECTOR}, and spec.rollbackTo is gone"
_DAEMON_SET = f"{_SELECTOR}, spec.templateGeneration is gone, and spec.updateStrategy.type defaults to RollingUpdate"

# What else must change in a manifest of a removed API version, by that version and the kind.
CHANGED_FIELDS = {
    ("admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration"): _WEBHOOK,
    ("admissionregistration.k8s.io/v1beta1", "ValidatingWebhookConfiguration"): _WEBHOOK,
    ("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"): (
        "spec.version became spec.versions, spec.validation became each version's schema, which is required, "
        "subresources and additionalPrinterColumns moved into each version, and JSONPath became jsonPath"
    ),
    ("apps/v1beta1", "Deployment"): _ROLLBACK,
    ("apps/v1beta1", "StatefulSet"): f"{_SELECTOR}, and spec.updateStrategy.type defaults to RollingUpdate",
    ("autoscaling/v2beta1", "HorizontalPodAutoscaler"): (
        "a metric's targetAverageUtilization, targetAverageValue and targetValue became target.averageUtilization, "
        "target.averageValue and target.value, which need target.type, and metricName became metric.name"
    ),
    ("certificates.k8s.io/v1beta1", "CertificateSigningRequest"): "spec.signerName and spec.usages are required",
    ("discovery.k8s.io/v1beta1", "EndpointSlice"): "an endpoint's topology became nodeName and zone",
    ("extensions/v1beta1", "DaemonSet"): _DAEMON_SET,
    ("extensions/v1beta1", "Deployment"): _ROLLBACK,
    ("extensions/v1beta1", "Ingress"): _INGRESS,
    ("extensions/v1beta1", "ReplicaSet"): _SELECTOR,
    ("flowcontrol.apiserver.k8s.io/v1beta1", "PriorityLevelConfiguration"): _FLOW_CONTROL,
    ("flowcontrol.apiserver.k8s.io/v1beta2", "PriorityLevelConfiguration"): _FLOW_CONTROL,
    ("networking.k8s.io/v1beta1", "Ingress"): _INGRESS,
    (
        "policy/v1beta1",
        "PodDisruptionBudget",
    ): "an empty spec.selector selects every pod in the namespace, and not none",
}
GROUPS = frozenset({"extensions", *(api_version.rpartition("/")[0] for api_version in _TABLE)})
