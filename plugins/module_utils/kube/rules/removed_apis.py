"""What changed in the API versions that Kubernetes has removed."""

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
