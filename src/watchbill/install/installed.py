"""Finds and removes the objects that an install has put in a cluster."""

from collections.abc import Iterable

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, dig, uid_of
from watchbill.errors import UserError
from watchbill.install.operator_manifests import ADMISSION, SELECTOR
from watchbill.waiting import wait_for

_RBAC = "rbac.authorization.k8s.io/v1"
_NAMESPACED = {
    "apps/v1": ("Deployment",),
    "monitoring.coreos.com/v1": ("ServiceMonitor", "PrometheusRule"),
    "v1": ("Service", "ConfigMap", "ServiceAccount"),
    _RBAC: ("RoleBinding", "Role"),
}
_AGGREGATED_ROLE = Ref(_RBAC, "ClusterRole", "", "watchbill-operator")
_DELETION_SECONDS = 180


def objects_in(cluster: Cluster, namespace: str) -> list[Obj]:
    """The objects of the install in that namespace, Deployments first, without the shared ClusterRoles."""
    scopes = [Scope(api, kind, namespace) for api, kinds in _NAMESPACED.items() for kind in kinds]
    served = [scope for scope in scopes if cluster.resource(scope.api_version, scope.kind)]
    found = [obj for scope in served for obj in cluster.list(scope, selector=SELECTOR)]
    for kind in ("ValidatingAdmissionPolicyBinding", "ValidatingAdmissionPolicy"):
        if cluster.resource(ADMISSION, kind):
            found += filter(None, [cluster.get(Ref(ADMISSION, kind, "", f"authors.{namespace}.watchbill.dev"))])
    return found + [binding for binding in _cluster_bindings(cluster) if _operator_namespace(binding) == namespace]


def cluster_roles(cluster: Cluster) -> list[Obj]:
    """The ClusterRoles that installs share, in the order to delete them.

    The aggregated role comes first. If one of its parts went first, Kubernetes' aggregation controller would write
    the new sum, and that write creates the role again if it has been deleted meanwhile.
    """
    roles = [*recreated_role(cluster), *cluster.list(Scope(_RBAC, "ClusterRole"), selector=SELECTOR)]
    return sorted(roles, key=lambda role: Ref.of(role) != _AGGREGATED_ROLE)


def recreated_role(cluster: Cluster) -> list[Obj]:
    """The aggregated role, if the aggregation controller has created it again. It then has none of our labels."""
    role = cluster.get(_AGGREGATED_ROLE)
    if role is None or "aggregationRule" in role or dig(role, "metadata", "labels"):
        return []
    managers = {entry.get("manager") for entry in dig(role, "metadata", "managedFields", default=[])}
    return [role] if managers <= {"clusterrole-aggregation-controller"} else []


def installs(cluster: Cluster) -> dict[str, bool]:
    """For each namespace that has an install, whether its rights cover the whole cluster."""
    found: dict[str, bool] = {}
    for binding in _cluster_bindings(cluster):
        namespace = _operator_namespace(binding)
        found[namespace] = found.get(namespace, False) or binding["roleRef"]["name"] == _AGGREGATED_ROLE.name
    return found


def refuse_if_managed(objects: Iterable[Obj], advice: str) -> None:
    """Helm or a GitOps tool would undo our changes to its objects. The tool's name replaces {} in `advice`."""
    for obj in objects:
        marks = dig(obj, "metadata", "labels", default={}) | dig(obj, "metadata", "annotations", default={})
        for mark, tool in (
            ("argocd.argoproj.io/tracking-id", "Argo CD"),
            ("kustomize.toolkit.fluxcd.io/name", "Flux"),
            ("helm.toolkit.fluxcd.io/name", "Flux"),
            ("meta.helm.sh/release-name", "Helm"),
        ):
            if mark in marks:
                raise UserError(f"{Ref.of(obj)} is managed by {tool}: {advice.format(tool)}")


def remove(cluster: Cluster, obj: Obj) -> None:
    """Deletes the object and waits until it is gone. For a Deployment, that includes its pods."""
    propagation = "Foreground" if obj["kind"] == "Deployment" else "Background"
    cluster.delete(Ref.of(obj), uid_of(obj), propagation=propagation)
    wait_until_gone(cluster, obj)


def wait_until_gone(cluster: Cluster, obj: Obj) -> None:
    what = f"{Ref.of(obj)} to be deleted: check its finalizers, then run this again"
    wait_for(lambda: uid_of(cluster.get(Ref.of(obj)) or {}) != uid_of(obj), what, _DELETION_SECONDS)


def _cluster_bindings(cluster: Cluster) -> list[Obj]:
    return cluster.list(Scope(_RBAC, "ClusterRoleBinding"), selector=SELECTOR)


def _operator_namespace(binding: Obj) -> str:
    """From a name such as watchbill:NAMESPACE:operator."""
    return str(binding["metadata"]["name"].partition(":")[2].partition(":")[0])
