"""The members of a template with `forEach`, as its status and its outputs' annotations describe them."""

from collections.abc import Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.selectors import Selector
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger import inventory
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig, is_controlled_by
from ansible_collections.watchbill.operator.plugins.module_utils.template.fleet import marks
from ansible_collections.watchbill.operator.plugins.module_utils.template.selection import NAMESPACES
from watchbill.inspection.live import is_own


def is_fleet(resource: Obj) -> bool:
    return resource["kind"].endswith("ObjectTemplate") and bool(dig(resource, "spec", "forEach"))


def unready(template: Obj) -> dict[str, tuple[str, str]]:
    """The state and the message of each member that status lists, by its key."""
    listed = dig(template, "status", "members", "unready", default=[])
    return {each["name"]: (each["state"], each["message"]) for each in listed}


def state_of(key: str, template: Obj) -> tuple[str, str]:
    """Empty when it is not known, because status lists only some of the members that are not ready."""
    listed, counts = unready(template), dig(template, "status", "members", default={})
    lists_all = bool(counts) and counts.get("failed", 0) + counts.get("progressing", 0) == len(listed)
    return listed.get(key, ("Ready" if lists_all else "", ""))


def is_member(obj: Obj, template: Obj, cluster: Cluster) -> bool:
    """Without the right to read its namespace, an object counts as a member if all else matches."""
    for_each, ref = template["spec"]["forEach"], Ref.of(obj)
    home = Ref.of(template).namespace or for_each.get("namespace")
    if marks.member_ref(ref.full_name, template) != ref._replace(api_version=for_each["apiVersion"]):
        return False
    if is_controlled_by(obj, template) or (home and ref.namespace not in ("", home)):
        return False
    if for_each.get("namespaceSelector") and ref.namespace and cluster.may("get", NAMESPACES):
        labels = dig(cluster.get(NAMESPACES.named(ref.namespace)), "metadata", "labels")
        if not Selector(for_each["namespaceSelector"]).matches(labels):
            return False
    return Selector(for_each.get("selector")).matches(dig(obj, "metadata", "labels"))


def outputs_of(member: Ref, template: Obj, cluster: Cluster) -> Iterator[Ref]:
    """Those of the kinds that the user may list."""
    selector = str(Selector({"matchLabels": marks.output_labels(template)}))
    stored = (scope for scope in inventory.stored(dig(template, "status", default={})) if is_own(template, scope))
    for scope in sorted({scope._replace(namespace=member.namespace) for scope in stored}):
        if cluster.resource(scope.api_version, scope.kind) and cluster.may("list", scope):
            for obj in cluster.list(scope, selector=selector, metadata_only=True):
                if is_controlled_by(obj, template) and marks.member_key(obj) == member.full_name:
                    yield Ref.of(obj)
