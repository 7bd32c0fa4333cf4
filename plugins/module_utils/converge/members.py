"""Finds the resources that a play converges: those it was given, and those that they make."""

from __future__ import annotations

from collections.abc import Iterable

from ..kube.client.cluster import Cluster, NotServed
from ..kube.errors import Terminal
from ..kube.objects import Obj, Ref, Scope, controller_of, dig, is_deleting, uid_of
from ..kube.sync import inventory
from .kinds import Kinds
from .progress import Member, Progress, Standing


def stored(cluster: Cluster, kinds: Kinds, namespace: str) -> list[Ref]:
    """Every resource of the watched kinds in that namespace, or with none named in the whole cluster."""
    served = {kind: found for kind in kinds.all if (found := cluster.resource(kind.api_version, kind.kind))}
    if not served:
        cure = "install their CRDs with `kubectl apply --server-side -k config/crd` or `watchbill install --crds-only`"
        raise Terminal("KindNotServed", f"the cluster serves none of the watched kinds: {cure}")
    scopes = [
        Scope(k.api_version, k.kind, namespace) for k, found in served.items() if found.namespaced or not namespace
    ]
    return [Ref.of(obj) for scope in scopes for obj in cluster.list(scope, metadata_only=True)]


def enrol(progress: Progress, refs: Iterable[Ref]) -> None:
    progress.members |= {ref.key: Member(ref, "") for ref in refs}


def refresh(progress: Progress, cluster: Cluster, kinds: Kinds) -> dict[str, Obj]:
    """The members as they are now, by key. Their children become members, and those that have gone are noted."""
    listed: dict[Scope, dict[str, Obj]] = {}

    def objects_in(scope: Scope) -> dict[str, Obj]:
        if scope not in listed:
            try:
                listed[scope] = {Ref.of(obj).key: obj for obj in cluster.list(scope)}
            except NotServed:
                listed[scope] = {}
        return listed[scope]

    live: dict[str, Obj] = {}
    pending = list(progress.members)
    for key in pending:
        member = progress.members[key]
        resource = objects_in(member.ref.scope).get(key)
        if member.uid and member.uid != uid_of(resource or {}):
            progress.departed.append(member.uid)
        member.uid = uid_of(resource or {})
        if resource is None:
            member.standing = Standing.FINALIZED
            continue
        live[key], member.deleting = resource, is_deleting(resource)
        for scope in filter(kinds.__contains__, inventory.stored(dig(resource, "status", default={}))):
            for child_key, child in objects_in(scope._replace(api_version=kinds[scope].api_version)).items():
                if child_key not in progress.members and dig(controller_of(child), "uid") == member.uid:
                    enrol(progress, [Ref.of(child)])
                    pending.append(child_key)
    return live
