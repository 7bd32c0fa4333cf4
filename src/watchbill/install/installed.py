"""Finds and removes the objects that an install has put in a cluster."""

from collections.abc import Iterable
from functools import partial

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, dig, uid_of
from watchbill.errors import UserError
from watchbill.install.operator_manifests import SELECTOR
from watchbill.waiting import wait_for

_RBAC = "rbac.authorization.k8s.io/v1"
_NAMESPACED = {
    "apps/v1": ("Deployment",),
    "monitoring.coreos.com/v1": ("ServiceMonitor", "PrometheusRule"),
    "v1": ("Service", "ConfigMap", "ServiceAccount"),
    _RBAC: ("RoleBinding", "Role"),
}
_PATIENCE = 180


def objects_in(cluster: Cluster, namespace: str) -> list[Obj]:
    """The install in that namespace, Deployments first, without the ClusterRoles that installs share."""
    scopes = [Scope(api, kind, namespace) for api, kinds in _NAMESPACED.items() for kind in kinds]
    served = [scope for scope in scopes if cluster.resource(scope.api_version, scope.kind)]
    found = [obj for scope in served for obj in cluster.list(scope, selector=SELECTOR)]
    return found + [binding for binding in _cluster_bindings(cluster) if _home(binding) == namespace]


def cluster_roles(cluster: Cluster) -> list[Obj]:
    return cluster.list(Scope(_RBAC, "ClusterRole"), selector=SELECTOR)


def reach(cluster: Cluster) -> dict[str, bool]:
    """For each namespace that has an install, whether its rights cover the whole cluster."""
    found: dict[str, bool] = {}
    for binding in _cluster_bindings(cluster):
        home = _home(binding)
        found[home] = found.get(home, False) or binding["roleRef"]["name"] == "watchbill-operator"
    return found


def refuse_if_managed(objects: Iterable[Obj], cure: str) -> None:
    """Changing what Helm or a GitOps tool manages would start a fight. `cure` has a place for the tool's name."""
    for obj in objects:
        marks = dig(obj, "metadata", "labels", default={}) | dig(obj, "metadata", "annotations", default={})
        for mark, tool in (
            ("argocd.argoproj.io/tracking-id", "Argo CD"),
            ("kustomize.toolkit.fluxcd.io/name", "Flux"),
            ("helm.toolkit.fluxcd.io/name", "Flux"),
            ("meta.helm.sh/release-name", "Helm"),
        ):
            if mark in marks:
                raise UserError(f"{Ref.of(obj)} is managed by {tool}: {cure.format(tool)}")


def remove(cluster: Cluster, obj: Obj) -> None:
    """Returns once it has gone, and a Deployment's pods with it."""
    propagation = "Foreground" if obj["kind"] == "Deployment" else "Background"
    cluster.delete(Ref.of(obj), uid_of(obj), propagation=propagation)
    wait_until_gone(cluster, obj)


def wait_until_gone(cluster: Cluster, obj: Obj) -> None:
    what = f"{Ref.of(obj)} to go: look at its finalizers, then run this again"
    wait_for(partial(_has_gone, cluster, obj), what, _PATIENCE)


def _has_gone(cluster: Cluster, obj: Obj) -> bool:
    return uid_of(cluster.get(Ref.of(obj)) or {}) != uid_of(obj)


def _cluster_bindings(cluster: Cluster) -> list[Obj]:
    return cluster.list(Scope(_RBAC, "ClusterRoleBinding"), selector=SELECTOR)


def _home(binding: Obj) -> str:
    """From a name such as watchbill:NAMESPACE:operator."""
    return str(binding["metadata"]["name"].partition(":")[2].partition(":")[0])
