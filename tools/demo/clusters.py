"""The cluster that the demo uses: a temporary sandbox, or one new namespace in the user's cluster."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from kubernetes.config import ConfigException
from kubernetes.dynamic.exceptions import DynamicApiError
from urllib3.exceptions import HTTPError

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, dig, uid_of
from tools.independent_client import Client
from watchbill.errors import UserError
from watchbill.install import installer
from watchbill.sandbox import control
from watchbill.sandbox.credentials import CONTEXT
from watchbill.sandbox.pingdom.server import StandIn
from watchbill.target import find_cluster
from watchbill.waiting import wait_for

MANAGER = "watchbill-demo"


@dataclass
class DemoCluster:
    client: Client
    context: str
    sandboxed: bool
    namespace: str
    # For the operator. It holds none of the user's own settings.
    environment: dict[str, str]
    # The kinds that the operator is to watch, and why each of the others is left alone.
    kinds: set[str] = field(default_factory=set)
    left_alone: dict[str, str] = field(default_factory=dict)

    def place(self, manifest: Obj) -> Obj | None:
        """The manifest as the demo applies it, or None for one that it must not apply in the user's cluster."""
        resource = self.client.resource(manifest["apiVersion"], manifest["kind"])
        if resource and not resource.namespaced:
            return manifest if self.sandboxed else None
        namespace = (self.sandboxed and manifest["metadata"].get("namespace")) or self.namespace
        if namespace != self.namespace:
            self.client.apply(_namespace(namespace), manager=MANAGER)
        placed = manifest | {"metadata": manifest["metadata"] | {"namespace": namespace}}
        if manifest["kind"] == "Checks":
            # If the cluster has its own operator, this keeps that one from creating the check in Pingdom.
            placed["spec"] = placed["spec"] | {"base-url": self.environment["PINGDOM_BASE_URL"]}
        return placed

    def clear(self) -> None:
        """Removes the demo's namespace from the user's cluster. The operator must still run, to finalize."""
        if not self.sandboxed:
            ref = Ref.of(_namespace(self.namespace))
            self.client.delete(ref)
            wait_for(lambda: self.client.get(ref) is None, f"{ref} to go", 120)


@contextmanager
def sandbox(tell: Callable[[str], None]) -> Iterator[DemoCluster]:
    tell("Starting a real Kubernetes control plane on loopback: etcd, kube-apiserver and kube-controller-manager.")
    tell("Its node is simulated, so no container runs. Pingdom is a stand-in, and is never contacted.")
    with control.temporary() as box:
        kinds = {crd["spec"]["names"]["kind"] for crd in installer.crds()}
        yield DemoCluster(Client(box.kubeconfig), CONTEXT, True, "default", box.confined_environment(), kinds)


@contextmanager
def borrowed(context: str, tell: Callable[[str], None]) -> Iterator[DemoCluster]:
    """Changes nothing that the cluster already has. What it adds, it removes."""
    # The operator that the demo starts finds its kubeconfig in this way, and so must the demo.
    kubeconfig = find_cluster(None, context).options["kubeconfig"]
    try:
        cluster = Client(kubeconfig, context)
    except (ConfigException, DynamicApiError, HTTPError) as error:
        raise UserError(f"cannot connect with the context {context}: {error}") from error
    namespace = f"watchbill-demo-{secrets.token_hex(3)}"
    tell(f"Using the context {context}: Kubernetes {cluster.version()}.")
    tell(f"The demo keeps to a new namespace, {namespace}. Pingdom is a stand-in, and is never contacted.")
    with ExitStack() as cleanup:
        stand_in = StandIn().start()
        cleanup.callback(stand_in.stop)
        environment = control.without_settings(os.environ) | {
            "KUBECONFIG": kubeconfig,
            "WATCH_NAMESPACE": namespace,
            "PINGDOM_BASE_URL": stand_in.base_url,
            "PINGDOM_API_TOKEN": "sandbox-demo",
        }
        demo = DemoCluster(cluster, context, False, namespace, environment)
        for crd in installer.crds():
            kind = crd["spec"]["names"]["kind"]
            if crd["spec"]["scope"] != "Namespaced":
                demo.left_alone[kind] = "it is cluster-scoped"
            elif (live := cluster.get(Ref.of(crd))) and not _is_watchbills(live):
                demo.left_alone[kind] = f"this cluster has another controller's CRD for {kind}"
            else:
                if live is None:
                    tell(f"Installing the CRD {crd['metadata']['name']} until the demo ends.")
                    cleanup.callback(_remove_unless_used, cluster, crd, tell)
                    cluster.install_crd(crd, manager=installer.MANAGER)
                demo.kinds.add(kind)
        cleanup.callback(
            cluster.delete,
            Ref.of(_namespace(namespace)),
            uid_of(cluster.create(_namespace(namespace), manager=MANAGER)),
        )
        yield demo


def _namespace(name: str) -> Obj:
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


def _is_watchbills(crd: Obj) -> bool:
    return "watchbill" in dig(crd, "spec", "names", "categories", default=[])


def _remove_unless_used(cluster: Client, crd: Obj, tell: Callable[[str], None]) -> None:
    """Deleting a CRD deletes its resources, and someone may have made one meanwhile."""
    spec = crd["spec"]
    scope = Scope(f"{spec['group']}/{spec['versions'][0]['name']}", spec["names"]["kind"])
    if cluster.resource(scope.api_version, scope.kind, fresh=True) and cluster.list(scope):
        tell(f"The CRD {crd['metadata']['name']} stays, since it is in use.")
    else:
        cluster.delete(Ref.of(crd))
