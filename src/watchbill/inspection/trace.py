"""From any object to the resource that made it, and to those that read it."""

from collections.abc import Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    Ref,
    Scope,
    controller_of,
    group_of,
    kind_of,
    uid_of,
)
from ansible_collections.watchbill.operator.plugins.module_utils.template.fleet import marks
from watchbill import kinds
from watchbill.errors import UserError
from watchbill.inspection import graph, members
from watchbill.inspection.live import ResourceFinder, read_set_of, reads, state_of, title
from watchbill.inspection.tree import Node


def of(word: str, name: str, finder: ResourceFinder) -> tuple[Node, list[str]]:
    """The trace, and the kinds that the user may not list. An absent object can still have readers, who wait for it."""
    ref = _scope_of(word, finder).named(name)
    obj = finder.cluster.get(ref)
    subject = obj or ref.scope.fields() | {"metadata": {"name": name, "namespace": ref.namespace}}
    resources, hidden = finder.possible_readers(ref.namespace)
    readers = [each for each in resources if reads(read_set_of(each), subject)]
    if obj is None and not readers:
        raise UserError(f"there is no {ref}, and no resource waits for it")
    node = _node(obj, "", ref, finder) if obj else Node(title(ref), state="Missing")
    node.children = [*_owners(subject, finder, set()), *(_reader(each, obj, ref, finder) for each in readers)]
    if obj and not node.children and not node.message:
        node.message = "no resource made it, and none reads it"
    return node, hidden


def _node(obj: Obj, relation: str, origin: Ref, finder: ResourceFinder) -> Node:
    name = title(Ref.of(obj), origin)
    return Node(name, relation, *state_of(obj)) if finder.kinds.of(obj) else Node(name, relation)


def _reader(resource: Obj, obj: Obj | None, ref: Ref, finder: ResourceFinder) -> Node:
    """For a member, the template's node has that member's state and outputs."""
    node = _node(resource, "read by", ref, finder)
    if obj and members.is_fleet(resource) and members.is_member(obj, resource, finder.cluster):
        node.relation, (node.state, node.message) = "member of", members.state_of(ref.full_name, resource)
        outputs = members.outputs_of(ref, resource, finder.cluster)
        node.children = [Node(title(output, ref), "makes") for output in outputs]
    return node


def _owners(obj: Obj, finder: ResourceFinder, seen: set[str]) -> Iterator[Node]:
    """The object's controller, with that controller's own controller as its child."""
    named, ref, cluster = controller_of(obj), Ref.of(obj), finder.cluster
    if named is None or named["uid"] in seen:
        return
    api_version = cluster.served_version(*kind_of(named))
    owner = cluster.get(Ref(api_version, named["kind"], ref.namespace, named["name"])) if api_version else None
    if owner is None or uid_of(owner) != named["uid"]:
        yield Node(f"{named['kind']}/{named['name']}", "made by", "Missing", "it has been deleted")
        return
    node = _node(owner, "made by", ref, finder)
    for vertex in graph.vertices(owner) if graph.is_bundle(owner) else []:
        if vertex.ref and vertex.ref.identity == ref.identity:
            node.name += f" (entry {vertex.name})"
    if members.is_fleet(owner) and (member := marks.member_ref(marks.member_key(obj), owner)):
        node.name += f" (for {title(member, ref)})"
        node.state, node.message = members.state_of(member.full_name, owner)
    node.children = list(_owners(owner, finder, seen | {named["uid"]}))
    yield node


def _scope_of(word: str, finder: ResourceFinder) -> Scope:
    if ours := kinds.find(word, finder.known_kinds):
        return ours.within(finder.namespace)
    name, _, group = word.lower().partition(".")
    known = []
    for api_version, entry in _served(finder.cluster, group):
        spellings = [entry["kind"].lower(), entry["name"], entry.get("singularName"), *entry.get("shortNames", [])]
        if name in spellings:
            return Scope(api_version, entry["kind"], finder.namespace if entry["namespaced"] else "")
        known.append(entry["kind"].lower())
    raise UserError(f"the cluster has no kind {word}: {kinds.suggestion(name, known) or 'see `kubectl api-resources`'}")


def _served(cluster: Cluster, prefix: str) -> Iterator[tuple[str, Obj]]:
    """The kinds of the groups with that prefix, in the order in which kubectl prefers them."""
    groups = cluster.transport.request("GET", "/apis", "list the API groups")["groups"]
    versions = [version["groupVersion"] for group in groups for version in group["versions"]]
    for api_version in (version for version in ["v1", *versions] if group_of(version).startswith(prefix)):
        try:
            path = f"/apis/{api_version}" if "/" in api_version else "/api/v1"
            entries = cluster.transport.request("GET", path, f"discover {api_version}")["resources"]
        except ApiError:
            continue  # One broken aggregated API must not hide the others.
        yield from ((api_version, entry) for entry in entries if "/" not in entry["name"])
