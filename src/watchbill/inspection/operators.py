"""The installed operator, as far as the user may see it."""

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, dig
from watchbill.install.operator_manifests import SELECTOR

_DEPLOYMENTS = Scope("apps/v1", "Deployment")
# The settings that change a run's result. None of them lets a cluster choose what code runs, or where a token is sent.
_SHARED_SETTINGS = (
    "WATCHBILL_ALLOW_OPERATOR_NAMESPACE",
    "WATCHBILL_ALLOW_RBAC",
    "WATCHBILL_CLUSTER_ID",
    "WATCHBILL_DEFAULT_SERVICE_ACCOUNT",
    "WATCHBILL_DISABLED_KINDS",
    "WATCHBILL_PINGDOM_ALLOW_ADOPTION",
    "WATCHBILL_SPINNAKER_IMAGE_REGISTRY",
)


def deployments(cluster: Cluster) -> list[Obj]:
    return cluster.list(_DEPLOYMENTS, selector=SELECTOR) if cluster.may("list", _DEPLOYMENTS) else []


def variables(deployment: Obj, cluster: Cluster) -> dict[str, str]:
    """Its first container's environment, apart from what comes from Secrets."""
    container, namespace = deployment["spec"]["template"]["spec"]["containers"][0], Ref.of(deployment).namespace
    found: dict[str, str] = {}
    for source in container.get("envFrom", []):
        ref = Ref("v1", "ConfigMap", namespace, dig(source, "configMapRef", "name", default=""))
        if ref.name and cluster.may("get", ref.scope):
            found |= dig(cluster.get(ref), "data", default={})
    for variable in container.get("env", []):
        if dig(variable, "valueFrom", "fieldRef", "fieldPath") == "metadata.namespace":
            found[variable["name"]] = namespace
        elif "value" in variable:
            found[variable["name"]] = variable["value"]
    return found


def settings(cluster: Cluster) -> dict[str, str]:
    """Empty unless there is exactly one install."""
    installs = {Ref.of(deployment).namespace: deployment for deployment in deployments(cluster)}
    if len(installs) != 1:
        return {}
    namespace, deployment = installs.popitem()
    shared = {name: value for name, value in variables(deployment, cluster).items() if name in _SHARED_SETTINGS}
    return shared | {"WATCHBILL_OPERATOR_NAMESPACE": namespace}
