"""Takes Watchbill's conditions off resources and fleet members. With no operator they would only grow stale."""

from collections.abc import Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import conditions_of, find
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import OBSERVE_ONLY_CONDITION
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, Scope, dig


def remove_from_resource(cluster: Cluster, ref: Ref) -> None:
    """`outcome` goes too, so that a later install reconciles the resource and writes the conditions again."""
    if resource := cluster.get(ref):
        # Where Watchbill has only observed, the other conditions belong to the controller that it was to replace.
        has_reconciled = "observedGeneration" in (find(resource, "Ready") or find(resource, "Suspended") or {})
        others = [] if has_reconciled else _without(resource, OBSERVE_ONLY_CONDITION, "Suspended")
        cluster.patch(ref, {"status": {"conditions": others or None, "outcome": None}}, subresource="status")


def members_told_by(cluster: Cluster, template: Obj) -> Iterator[Ref]:
    """The objects in whose status the template has written Ready, as their field managers show."""
    for_each, ref = dig(template, "spec", "forEach", default={}), Ref.of(template)
    if for_each.get("reportStatus") and cluster.resource(for_each["apiVersion"], for_each["kind"]):
        manager = f"watchbill-status/{ref.kind}/{ref.name}"[:128]
        for member in cluster.list(Scope(for_each["apiVersion"], for_each["kind"], ref.namespace)):
            managers = {entry.get("manager") for entry in dig(member, "metadata", "managedFields", default=[])}
            if manager in managers and find(member, "Ready"):
                yield Ref.of(member)


def remove_from_member(cluster: Cluster, ref: Ref) -> None:
    if member := cluster.get(ref):
        guard = {"resourceVersion": member["metadata"]["resourceVersion"]}
        patch = {"metadata": guard, "status": {"conditions": _without(member, "Ready") or None}}
        cluster.patch(ref, patch, subresource="status")


def _without(obj: Obj, *types: str) -> list[object]:
    return [each for each in conditions_of(obj) if each.get("type") not in types]
