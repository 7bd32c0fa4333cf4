"""Where the demo takes place: a sandbox of its own, or one namespace of someone's cluster."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, dig, uid_of
from watchbill.install import installer
from watchbill.sandbox import control
from watchbill.sandbox.pingdom.server import StandIn
from watchbill.target import find_cluster
from watchbill.waiting import wait_for

MANAGER = "watchbill-demo"


@dataclass
class Venue:
    cluster: Cluster
    sandboxed: bool
    namespace: str
    # For the operator. It holds none of the user's own settings.
    environment: dict[str, str]
    # The kinds that the operator is to watch, and why each of the others is left alone.
    kinds: set[str] = field(default_factory=set)
    left_alone: dict[str, str] = field(default_factory=dict)

    def place(self, manifest: Obj) -> Obj | None:
        """The manifest as it is to be applied here, if it is."""
        resource = self.cluster.resource(manifest["apiVersion"], manifest["kind"])
        if resource and not resource.namespaced:
            return manifest if self.sandboxed else None
        namespace = (self.sandboxed and manifest["metadata"].get("namespace")) or self.namespace
        if namespace != self.namespace:
            self.cluster.apply(_namespace(namespace), manager=MANAGER)
        placed = manifest | {"metadata": manifest["metadata"] | {"namespace": namespace}}
        if manifest["kind"] == "Checks":
            # Should the cluster run an operator of its own, that one must not take the check to Pingdom either.
            placed["spec"] = placed["spec"] | {"base-url": self.environment["PINGDOM_BASE_URL"]}
        return placed

    def clear(self) -> None:
        """Removes the demo's namespace from someone's cluster. The operator must still be there to finalize."""
        if not self.sandboxed:
            ref = Ref.of(_namespace(self.namespace))
            self.cluster.delete(ref, None)
            wait_for(lambda: self.cluster.get(ref) is None, f"{ref} to go", 120)


@contextmanager
def sandbox(tell: Callable[[str], None]) -> Iterator[Venue]:
    tell("Starting a real Kubernetes control plane on loopback: etcd, kube-apiserver and kube-controller-manager.")
    tell("Its node is simulated, so no container runs. Pingdom is a stand-in, and is never contacted.")
    with control.temporary() as box:
        kinds = {crd["spec"]["names"]["kind"] for crd in installer.crds()}
        yield Venue(find_cluster(str(box.kubeconfig), None), True, "default", box.confined_environment(), kinds)


@contextmanager
def borrowed(context: str, tell: Callable[[str], None]) -> Iterator[Venue]:
    """Changes nothing that the cluster already has. What it adds, it removes."""
    cluster, namespace = find_cluster(None, context), f"watchbill-demo-{secrets.token_hex(3)}"
    tell(f"Using the context {context}: Kubernetes {cluster.version()}.")
    tell(f"The demo keeps to a new namespace, {namespace}. Pingdom is a stand-in, and is never contacted.")
    with ExitStack() as cleanup:
        stand_in = StandIn().start()
        cleanup.callback(stand_in.stop)
        environment = control.without_settings(os.environ) | {
            "KUBECONFIG": cluster.options["kubeconfig"],
            "WATCH_NAMESPACE": namespace,
            "PINGDOM_BASE_URL": stand_in.base_url,
            "PINGDOM_API_TOKEN": "sandbox-demo",
        }
        venue = Venue(cluster, False, namespace, environment)
        for crd in installer.crds():
            kind = crd["spec"]["names"]["kind"]
            if crd["spec"]["scope"] != "Namespaced":
                venue.left_alone[kind] = "it reaches past the demo's namespace"
            elif (live := cluster.get(Ref.of(crd))) and not _is_watchbills(live):
                venue.left_alone[kind] = f"this cluster has another controller's CRD for {kind}"
            else:
                if live is None:
                    tell(f"Installing the CRD {crd['metadata']['name']} until the demo ends.")
                    cleanup.callback(_remove_unless_used, cluster, crd, tell)
                    installer.apply_crds(cluster, [crd])
                venue.kinds.add(kind)
        cleanup.callback(cluster.delete, Ref.of(_namespace(namespace)), uid_of(cluster.create(_namespace(namespace))))
        yield venue


def _namespace(name: str) -> Obj:
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


def _is_watchbills(crd: Obj) -> bool:
    return "watchbill" in dig(crd, "spec", "names", "categories", default=[])


def _remove_unless_used(cluster: Cluster, crd: Obj, tell: Callable[[str], None]) -> None:
    """Deleting a CRD deletes its resources, and someone may have made one meanwhile."""
    spec = crd["spec"]
    scope = Scope(f"{spec['group']}/{spec['versions'][0]['name']}", spec["names"]["kind"])
    if cluster.resource(scope.api_version, scope.kind) and cluster.list(scope, metadata_only=True):
        tell(f"The CRD {crd['metadata']['name']} stays, since it is in use.")
    else:
        cluster.delete(Ref.of(crd), None)
