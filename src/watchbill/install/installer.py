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
    wanted = set(map(Ref.of, objects))
    # An existing namespace belongs to someone else, so our labels are not added to it.
    objects = [
        obj for obj in objects if not (obj in unserved or (obj["kind"] == "Namespace" and cluster.get(Ref.of(obj))))
    ]
    # Dry runs come first, so that a CRD that cannot replace an upstream one leaves nothing half installed.
    steps = [(obj, _change(cluster, obj)) for obj in (*definitions, *objects)]
    removals = [(obj, "removed") for obj in earlier if Ref.of(obj) not in wanted]
    # Old rights and shards go before the new pods start. Old settings go last, in case the upgrade is broken off.
    steps[len(definitions) : len(definitions)] = [step for step in removals if step[0]["kind"] != "ConfigMap"]
    steps += [step for step in removals if step[0]["kind"] == "ConfigMap"]
    for obj, change in steps:
        if not dry_run:
            _take(cluster, obj, change)
        if change:
            yield f"{Ref.of(obj)} {'would be ' if dry_run else ''}{change}"


def _take(cluster: Cluster, obj: Obj, change: str) -> None:
    if change == "removed":
        installed.remove(cluster, obj)
    elif obj["kind"] == "CustomResourceDefinition":
        apply_crds(cluster, [obj])
    # An apply does not remove a setting that was added with kubectl.
    elif extra := cluster.apply(obj, manager=MANAGER).get("data", {}).keys() - obj.get("data", {}).keys():
        cluster.patch(Ref.of(obj), {"data": dict.fromkeys(extra)})


def _change(cluster: Cluster, obj: Obj) -> str:
    """Empty if applying the object would change nothing."""
    if (live := cluster.get(Ref.of(obj))) is None:
        return "created"
    after = cluster.apply(obj, dry_run=True, manager=MANAGER) | {key: obj[key] for key in obj.keys() & {"data"}}
    return "changed" if _content(live) != _content(after) else ""


def _content(obj: Obj) -> Obj:
    return obj | {"status": None, "metadata": [obj["metadata"].get(key) for key in ("labels", "annotations")]}
