"""One resource's sources and objects, down through the resources that it makes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.selectors import Selector
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger import inventory, storage
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger.model import Entry, Ledger
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import UNWANTED_SINCE
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    Ref,
    Scope,
    annotation,
    compact,
    dig,
    is_controlled_by,
    is_deleting,
    uid_of,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Fate, Progress
from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness import causes, judging, pod_faults
from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness.lookups import RunLookups
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules import keeping
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.stage import Stage
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller.marker import marker_of
from ansible_collections.watchbill.operator.plugins.module_utils.template.fleet import marks
from watchbill.inspection import graph, members
from watchbill.inspection.live import is_own, read_set_of, state_of, title
from watchbill.kinds import Kinds

_STATES = {Progress.READY: "Ready", Progress.IN_PROGRESS: "Progressing", Progress.FAILED: "Failed"}
_MAX_PODS = 5
_UNWANTED, _HELD = "Unwanted", "Held"
_REMOVED = "removed by its TTL"


@dataclass
class Node:
    name: str
    # Its relation to its parent, such as "reads" or "makes".
    relation: str = ""
    state: str = ""
    message: str = ""
    # Whether the object stays when its resource is deleted.
    kept: bool = False
    # For an output of a template with forEach, its member as namespace/name.
    member: str = ""
    children: list["Node"] = field(default_factory=list)

    def fields(self) -> Obj:
        own = {key: value or None for key, value in vars(self).items()}
        return compact(own | {"children": [child.fields() for child in self.children] or None})


class Tree:
    def __init__(self, cluster: Cluster, kinds: Kinds) -> None:
        self._cluster, self._kinds = cluster, kinds
        self._lookups = RunLookups(Stage({}, Run({}, cluster.options)))
        self._ledgers: dict[str, Ledger] = {}

    def of(self, resource: Obj, ancestors: frozenset[str] = frozenset()) -> Node:
        """`ancestors` holds the UIDs of the resources above this one, so that a cycle of owners ends."""
        node = Node(title(Ref.of(resource)), "", *state_of(resource))
        if uid_of(resource) in ancestors:
            return node
        ancestors |= {uid_of(resource)}
        entries = graph.vertices(resource) if graph.is_bundle(resource) else []
        named = {vertex.ref.identity for vertex in entries if vertex.ref}
        node.children += _sources(resource, named)
        node.children += [self._entry(vertex, entries, resource, ancestors) for vertex in entries]
        made = (ref for ref in outputs_of(resource, self._cluster) if ref.identity not in named)
        outputs = [self._output(ref, resource, ancestors) for ref in made]
        node.children += _by_member(outputs, resource) if members.is_fleet(resource) else outputs
        if check_id := dig(resource, "status", "ID"):
            state = dig(resource, "status", "state")
            node.children.append(Node(f"Pingdom check {check_id}", "makes", "", f"last seen {state}" if state else ""))
        return node

    def _output(self, ref: Ref, owner: Obj, ancestors: frozenset[str]) -> Node:
        if uid_of(owner) not in self._ledgers:
            self._ledgers[uid_of(owner)] = storage.load(owner)
        node, entry = Node(title(ref, Ref.of(owner)), "makes"), self._ledgers[uid_of(owner)].get(ref) or Entry()
        try:
            obj = self._cluster.get(ref)
        except ReconcileError as error:
            node.state, node.message = "Unknown", str(error)
            return node
        if obj is None:
            node.state, node.message = _removed_job(entry) or ("Missing", "")
            return node
        if not is_controlled_by(obj, owner):
            node.state, node.message = "Unknown", "an object of this name exists, and this resource does not control it"
            return node
        node.kept, node.member = keeping.is_kept(obj, owner), marks.member_key(obj)
        if self._kinds.of(obj):
            child = self.of(obj, ancestors)
            node.state, node.message, node.children = child.state, child.message, child.children
        elif is_deleting(obj):
            node.state = "Deleting"
        else:
            self._judge(node, obj)
        if since := annotation(obj, UNWANTED_SINCE):
            node.state, node.message = _UNWANTED, f"not rendered since {since}, and kept for spec.pruneDelay"
        if entry.fate == Fate.HOLD:
            node.state, node.message = _HELD, "it is no longer wanted, and is not deleted until a person decides"
        return node

    def _judge(self, node: Node, obj: Obj) -> None:
        try:
            judged = judging.judge(obj, self._lookups)
        except ReconcileError as error:
            node.state, node.message = "Unknown", str(error)
            return
        node.state, node.message = _STATES[judged.progress], judged.message
        if judged.progress != Progress.READY:
            self._explain(node, obj)

    def _explain(self, node: Node, obj: Obj) -> None:
        """Adds why an object is not ready, and a child for each of its Pods that is not ready."""
        try:
            if (cause := causes.cause_of(obj, self._cluster)) and str(cause) not in node.message:
                node.message = f"{node.message}: {cause}"
            pods = causes.pods_of(obj, self._cluster) if obj["kind"] != "Pod" else []
            unready = [(pod, fault) for pod in pods if (fault := pod_faults.fault_of(pod))]
            for pod, fault in unready[:_MAX_PODS]:
                state = "Failed" if fault.severity == pod_faults.Severity.BROKEN else "Progressing"
                node.children.append(
                    Node(title(Ref.of(pod)), "runs", state, str(causes.explained(fault, pod, self._cluster)))
                )
            if len(unready) > _MAX_PODS:
                node.children.append(Node(f"{len(unready) - _MAX_PODS} more Pods that are not ready", "runs"))
        except ReconcileError as error:
            node.children.append(Node("Pods", "runs", "Unknown", str(error)))

    def _entry(self, vertex: graph.Vertex, entries: list[graph.Vertex], bundle: Obj, ancestors: frozenset[str]) -> Node:
        """An entry's state comes from the Bundle's status, since the entry may have readiness rules of its own."""
        name = f"{title(vertex.ref)} ({vertex.name})" if vertex.ref else f"({vertex.name})"
        node = Node(name, "reads" if vertex.is_read_only else "makes", vertex.state, vertex.message)
        if blockers := [other.name for other in entries if other.name in vertex.needs and other.state != "Ready"]:
            node.message = f"waits for {', '.join(blockers)}" if vertex.state == "Blocked" else node.message
        blocked = [other.name for other in entries if other.state == "Blocked" and vertex.name in other.needs]
        if blocked and vertex.state != "Ready":
            node.message = "; ".join(filter(None, [node.message, f"blocks {', '.join(blocked)}"]))
        if vertex.ref and not vertex.is_read_only:
            output = self._output(vertex.ref, bundle, ancestors)
            node.children, node.kept = output.children, output.kept
            if _removed_job(self._ledgers[uid_of(bundle)].get(vertex.ref) or Entry()):
                node.message = node.message or output.message
        return node


def _removed_job(entry: Entry) -> tuple[str, str] | None:
    """The state and message of a finished Job that Kubernetes has removed."""
    if not (entry.job and entry.job.outlasts_job):
        return None
    return ("Ready", f"completed, {_REMOVED}") if entry.job.outcome == "Complete" else ("Failed", f"failed, {_REMOVED}")


def _by_member(outputs: list[Node], template: Obj) -> list[Node]:
    """A node for each member that has outputs or is listed as not ready, with its outputs below it."""
    grouped: dict[str, list[Node]] = {key: [] for key in members.unready(template)}
    for output in outputs:
        grouped.setdefault(output.member, []).append(output)
    nodes = []
    for key, own in sorted(grouped.items()):
        if ref := marks.member_ref(key, template):
            may_have_gone = (
                own and key not in members.unready(template) and all(o.state in (_UNWANTED, _HELD) for o in own)
            )
            state = ("", "") if may_have_gone else members.state_of(key, template)
            nodes.append(Node(title(ref, Ref.of(template)), "for", *state, children=own))
        else:
            nodes += own
    return nodes


def _sources(resource: Obj, shown_elsewhere: set[tuple[str, str, str, str]]) -> Iterator[Node]:
    for entry in read_set_of(resource):
        ref = Scope.from_fields(entry).named(entry.get("name", "*"))
        if read_set.is_about_outputs(entry) or ref.identity in shown_elsewhere or ref == marker_of(resource):
            continue
        node = Node(title(ref, Ref.of(resource)), "reads")
        if entry["version"] == read_set.ABSENT:
            node.state = "Missing"
        elif entry["version"] == read_set.NOT_SERVED:
            node.state, node.message = "Missing", "the cluster does not serve this kind"
        elif "selector" in entry:
            node.message = f"with the labels {Selector(entry['selector'])}"
        yield node


def outputs_of(resource: Obj, cluster: Cluster) -> Iterator[Ref]:
    for scope, names in inventory.stored(dig(resource, "status", default={})).items():
        if not is_own(resource, scope):
            continue
        if names is not None:
            yield from map(scope.named, sorted(names))
        elif cluster.resource(scope.api_version, scope.kind):
            listed = cluster.list(scope, metadata_only=True)
            yield from (Ref.of(obj) for obj in listed if is_controlled_by(obj, resource))
