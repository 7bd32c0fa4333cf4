"""Finds the cluster as kubectl does."""

import os
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import connection, kubernetes_core
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.kubeconfig import current_context
from ansible_collections.watchbill.operator.plugins.module_utils.kube.settings import environment_without_cluster
from watchbill.errors import UserError


def find_cluster(kubeconfig: str | None, context: str | None) -> Cluster:
    """The context is fixed here, so that `kubectl config use-context` cannot redirect a running operator."""
    home = Path.home() / ".kube/config"
    paths = kubeconfig or os.environ.get("WATCHBILL_KUBECONFIG") or os.environ.get("KUBECONFIG")
    if not paths and home.exists():
        paths = str(home)
    if not paths:
        if connection.in_pod() and not context:
            return Cluster({})
        raise UserError("no cluster is configured: set KUBECONFIG, pass --kubeconfig, or try `watchbill sandbox up`")
    paths = os.pathsep.join(str(Path(path).expanduser().absolute()) for path in paths.split(os.pathsep) if path)
    return Cluster({"kubeconfig": paths, "context": context or current_context(paths)})


def role_environment(cluster: Cluster) -> dict[str, str]:
    """This process's environment, changed so that every module that a role calls reaches the same cluster."""
    environment = environment_without_cluster()
    if paths := cluster.options.get("kubeconfig"):
        environment |= {"KUBECONFIG": paths} | kubernetes_core.environment_for(paths, cluster.options["context"])
    return environment
