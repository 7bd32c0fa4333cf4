"""Finds the resources that a play converges: those it was given, and those that they make."""

from __future__ import annotations

from collections.abc import Iterable

from ..kube.client.cluster import Cluster
from ..kube.errors import NotServed, Terminal
from ..kube.ledger import inventory
from ..kube.objects import Obj, Ref, Scope, controller_of, dig, is_deleting, uid_of
from .kinds import Kinds
from .progress import Progress, State, TrackedResource


def in_cluster(cluster: Cluster, kinds: Kinds, namespace: str) -> list[Ref]:
    """Every resource of the watched kinds in that namespace, or in the whole cluster if it is empty."""
    scopes = (entry.scope for entry in kinds.all)
    served = {scope: found for scope in scopes if (found := cluster.resource(scope.api_version, scope.kind))}
    if not served:
        advice = (
            "install their CRDs with `kubectl apply --server-side -k config/crd` or `watchbill install --crds-only`"
        )
        raise Terminal("KindNotServed", f"the cluster serves none of the watched kinds: {advice}")
    listed = [scope._replace(namespace=namespace) for scope, kind in served.items() if kind.namespaced or not namespace]
    return [Ref.of(obj) for scope in listed for obj in cluster.list(scope, metadata_only=True)]


def track(progress: Progress, refs: Iterable[Ref]) -> None:
    progress.resources |= {ref.key: TrackedResource(ref, "") for ref in refs}


def refresh(progress: Progress, cluster: Cluster, kinds: Kinds) -> dict[str, Obj]:
    """Reads the tracked resources, and returns them by key. Also tracks their children, and notes deletions."""
    listed: dict[Scope, dict[str, Obj]] = {}

    def objects_in(scope: Scope) -> dict[str, Obj]:
        if scope not in listed:
            try:
                listed[scope] = {Ref.of(obj).key: obj for obj in cluster.list(scope)}
            except NotServed:
                listed[scope] = {}
        return listed[scope]

    live: dict[str, Obj] = {}
    pending = list(progress.resources)
    for key in pending:
        tracked = progress.resources[key]
        resource = objects_in(tracked.ref.scope).get(key)
        if tracked.uid and tracked.uid != uid_of(resource or {}):
            progress.deleted_uids.append(tracked.uid)
        tracked.uid = uid_of(resource or {})
        if resource is None:
            tracked.state = State.FINALIZED
            continue
        live[key], tracked.deleting = resource, is_deleting(resource)
        for scope in filter(kinds.__contains__, inventory.stored(dig(resource, "status", default={}))):
            # A tenant may edit status, and a namespaced resource has children only in its own namespace.
            children = kinds[scope].scope._replace(namespace=tracked.ref.namespace or scope.namespace)
            for child_key, child in objects_in(children).items():
                if child_key not in progress.resources and dig(controller_of(child), "uid") == tracked.uid:
                    track(progress, [Ref.of(child)])
                    pending.append(child_key)
    return live
