"""Annotations and kinds that Bundles use. None may change once released."""

DELETION_DELAY = "smith.atlassian.com/deletionDelay"
DELETION_STAMP = "smith.atlassian.com/deletionTimestamp"
LAST_APPLIED_REPLICAS = "smith.atlassian.com/LastAppliedReplicas"
ENV_HASH = "smith.atlassian.com/envRefHash"
PARAMETERS_CHECKSUM = "smith.atlassian.com/secretParametersChecksum"
SUPPORT_ENABLED = "smith.atlassian.com/SupportEnabled"
EVENT_REASON = "smith.atlassian.com/Reason"
EVENT_RESOURCE = "smith.atlassian.com/ResourceName"
MOUNT_HASH = "watchbill.dev/mount-hash"
MOUNT_BASELINE = "watchbill.dev/mount-baseline"
ENV_BASELINE = "watchbill.dev/env-baseline"
MOUNT_AWAITED = "watchbill.dev/mount-awaited"
ENV_AWAITED = "watchbill.dev/env-awaited"
DISABLED = "disabled"

SMITH_MANAGER = "smith"

CATALOG_GROUP = "servicecatalog.k8s.io"
CATALOG_VERSION = f"{CATALOG_GROUP}/v1beta1"
INSTANCE = (CATALOG_GROUP, "ServiceInstance")
BINDING = (CATALOG_GROUP, "ServiceBinding")
DEPLOYMENT = ("apps", "Deployment")
WORKLOADS = (DEPLOYMENT, ("apps", "StatefulSet"), ("apps", "DaemonSet"))
