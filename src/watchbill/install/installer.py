"""Applies Watchbill's CRDs and manifests to a cluster."""

from collections.abc import Iterable, Iterator
from functools import partial

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref
from watchbill.errors import UserError
from watchbill.install import installed, operator_manifests
from watchbill.install.choices import Choices
from watchbill.waiting import wait_for

MANAGER = "watchbill-install"
_NO_POLICY = (
    "Warning: this cluster has no ValidatingAdmissionPolicy, which came with Kubernetes 1.30. "
    "So whoever may write a resource can use the operator's rights in its namespace"
)


def crds() -> list[Obj]:
    """Those of an install with the default settings."""
    return operator_manifests.crds(Choices())


def apply_crds(cluster: Cluster, definitions: Iterable[Obj]) -> list[Ref]:
    """Applies the CRDs, and waits until the API server serves their kinds."""
    applied = [cluster.apply(definition, manager=MANAGER) for definition in definitions]
    for definition in applied:
        spec = definition["spec"]
        api_version, kind = f"{spec['group']}/{spec['versions'][0]['name']}", spec["names"]["kind"]
        wait_for(partial(cluster.resource, api_version, kind, fresh=True), f"{kind} to be served", 60, 0.05)
    return [Ref.of(definition) for definition in applied]


def apply(
    cluster: Cluster, definitions: list[Obj], objects: list[Obj], earlier: list[Obj], *, dry_run: bool = False
) -> Iterator[str]:
    """Yields a line about each object that changes. Those of the `earlier` install that are not wanted are deleted."""
    installed.refuse_if_managed(earlier, "upgrade it with {}")
    unserved = [obj for obj in objects if cluster.resource(obj["apiVersion"], obj["kind"]) is None]
    for obj in (obj for obj in unserved if obj["apiVersion"] != operator_manifests.ADMISSION):
        raise UserError(f"the cluster has no {obj['kind']}: install the Prometheus Operator, or pass --no-monitoring")
    yield from [_NO_POLICY] if unserved else []
    objects = [obj for obj in objects if obj not in unserved]
    be = "would be " if dry_run else ""
    # A CRD that cannot replace an upstream one must not leave the others half installed.
    changes = [(Ref.of(definition), _change(cluster, definition)) for definition in definitions]
    if not dry_run:
        apply_crds(cluster, definitions)
    yield from (f"{ref} {be}{change}" for ref, change in changes if change)
    wanted = set(map(Ref.of, objects))
    for obj in (obj for obj in earlier if Ref.of(obj) not in wanted):
        if not dry_run:
            installed.remove(cluster, obj)
        yield f"{Ref.of(obj)} {be}removed"
    for obj in objects:
        # An existing namespace belongs to someone else, so our labels are not added to it.
        if obj["kind"] == "Namespace" and cluster.get(Ref.of(obj)):
            continue
        change = _change(cluster, obj)
        if not dry_run:
            applied = cluster.apply(obj, manager=MANAGER)
            if obj["kind"] == "ConfigMap" and applied["data"] != obj["data"]:
                # An apply does not remove a setting that was added with kubectl.
                cluster.patch(Ref.of(obj), {"data": dict.fromkeys(applied["data"].keys() - obj["data"].keys())})
        yield from [f"{Ref.of(obj)} {be}{change}"] if change else []


def _change(cluster: Cluster, obj: Obj) -> str:
    """Empty if applying the object would change nothing."""
    if (live := cluster.get(Ref.of(obj))) is None:
        return "created"
    after = cluster.apply(obj, dry_run=True, manager=MANAGER) | {key: obj[key] for key in obj.keys() & {"data"}}
    return "changed" if _content(live) != _content(after) else ""


def _content(obj: Obj) -> Obj:
    return obj | {"status": None, "metadata": [obj["metadata"].get(key) for key in ("labels", "annotations")]}
