"""Applies Watchbill's CRDs and manifests to a cluster."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import TEMPLATE_GROUPS
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref
from watchbill import collection
from watchbill.errors import UserError
from watchbill.install import installed
from watchbill.waiting import wait_for

MANAGER = "watchbill-install"
DISABLED_KINDS = "WATCHBILL_DISABLED_KINDS"
TEMPLATE_GROUP = "WATCHBILL_TEMPLATE_GROUP"


def crds(settings: Mapping[str, str] | None = None) -> list[Obj]:
    """The CRDs that an operator with these settings serves."""
    settings = settings or {}
    group = settings.get(TEMPLATE_GROUP) or TEMPLATE_GROUPS[0]
    if group not in TEMPLATE_GROUPS:
        raise UserError(f"{TEMPLATE_GROUP} must be {' or '.join(TEMPLATE_GROUPS)}")
    by_kind = {crd["spec"]["names"]["kind"]: crd for crd in collection.crds(group)}
    disabled = {kind.strip() for kind in settings.get(DISABLED_KINDS, "").split(",")} - {""}
    if unknown := sorted(disabled - by_kind.keys()):
        raise UserError(f"cannot disable {unknown[0]}: the kinds are {', '.join(sorted(by_kind))}")
    if disabled == by_kind.keys():
        raise UserError("every kind is disabled, which leaves nothing to install")
    return [crd for kind, crd in by_kind.items() if kind not in disabled]


def apply_crds(cluster: Cluster, definitions: Iterable[Obj]) -> list[Ref]:
    """Applies the CRDs, and waits until the API server serves their kinds."""
    applied = [cluster.apply(definition, manager=MANAGER) for definition in definitions]
    for definition in applied:
        spec = definition["spec"]
        api_version, kind = f"{spec['group']}/{spec['versions'][0]['name']}", spec["names"]["kind"]
        wait_for(partial(cluster.resource, api_version, kind, fresh=True), f"{kind} to be served", 60, 0.05)
    return [Ref.of(definition) for definition in applied]


def apply(cluster: Cluster, definitions: list[Obj], objects: list[Obj], namespace: str) -> Iterator[str]:
    """Yields a line about each object. Objects of an earlier install that this one does not have are deleted."""
    earlier = installed.objects_in(cluster, namespace) if objects else []
    installed.refuse_if_managed(earlier, "upgrade it with {}")
    for obj in objects:
        if cluster.resource(obj["apiVersion"], obj["kind"]) is None:
            raise UserError(f"the cluster has no {obj['kind']}: install the Prometheus Operator, or drop --monitoring")
    # A CRD that cannot replace an upstream one must not leave the others half installed.
    for definition in definitions:
        cluster.apply(definition, dry_run=True, manager=MANAGER)
    yield from (f"{ref} applied" for ref in apply_crds(cluster, definitions))
    wanted = set(map(Ref.of, objects))
    for obj in earlier:
        if Ref.of(obj) not in wanted:
            installed.remove(cluster, obj)
            yield f"{Ref.of(obj)} removed"
    for obj in objects:
        # An existing namespace belongs to someone else, so our labels are not added to it.
        if obj["kind"] != "Namespace" or cluster.get(Ref.of(obj)) is None:
            yield f"{Ref.of(cluster.apply(obj, manager=MANAGER))} applied"
