"""A Bundle's entries, what each waits for, and how far each has got."""

import json
from dataclasses import dataclass

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.entries import entries_of
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.planning import targets_of
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.plugins import registered
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig, kind_of

# An entry's state for each of its conditions, in order of precedence.
_STATES = {"Error": "Failed", "Blocked": "Blocked", "InProgress": "Progressing", "Ready": "Ready"}
_COLOURS = {"Ready": "#c8e6c9", "Progressing": "#fff3b0", "Blocked": "#e0e0e0", "Failed": "#ffcdd2"}
_BUNDLES = (("smith.atlassian.com", "Bundle"), ("watchbill.dev", "ClusterBundle"))
_MISSING = "no such entry"


@dataclass
class Vertex:
    name: str
    # Its object, if that is known.
    ref: Ref | None
    needs: list[str]
    is_read_only: bool = False
    state: str = ""
    message: str = ""

    @property
    def lines(self) -> list[str]:
        what = f"{self.ref.kind}/{self.ref.name}" if self.ref else ""
        return list(filter(None, [self.name, what, self.message if self.message == _MISSING else self.state]))

    def fields(self) -> Obj:
        what = self.ref and self.ref.fields()
        return {"name": self.name, "object": what, "needs": self.needs, "state": self.state, "message": self.message}


def is_bundle(obj: Obj) -> bool:
    return kind_of(obj) in _BUNDLES


def vertices(bundle: Obj) -> list[Vertex]:
    """A cycle or an unknown name is drawn too, since the drawing is how to find it."""
    entries, namespace = entries_of(dig(bundle, "spec", default={})), Ref.of(bundle).namespace
    targets = targets_of(entries, registered(None))
    statuses = {each["name"]: each for each in dig(bundle, "status", "resourceStatuses", default=[])}
    found = []
    for entry in entries:
        target = targets.get(entry.name)
        vertex = Vertex(entry.name, target and target.within(namespace), entry.dependencies, entry.form == "reference")
        conditions = dig(statuses.get(entry.name), "conditions", default=[])
        holding = {each["type"]: each.get("message", "") for each in conditions if each["status"] == "True"}
        if shown := next((name for name in _STATES if name in holding), None):
            vertex.state, vertex.message = _STATES[shown], holding[shown]
        found.append(vertex)
    names = {vertex.name for vertex in found}
    unknown = dict.fromkeys(name for vertex in found for name in vertex.needs if name not in names)
    if dig(bundle, "spec", "parts") or dig(bundle, "spec", "partOf"):
        return found + [Vertex(name, None, [], message="in another part") for name in unknown]
    return found + [Vertex(name, None, [], state="Failed", message=_MISSING) for name in unknown]


def mermaid(graph: list[Vertex]) -> str:
    # Numbered, since a name such as `end` is a keyword in Mermaid.
    ids = {vertex.name: f"e{position}" for position, vertex in enumerate(graph)}
    lines = []
    for vertex in graph:
        label = "<br/>".join("".join(f"#{ord(c)};" if c in '"#<>&`' else c for c in line) for line in vertex.lines)
        shape = f'(["{label}"])' if vertex.is_read_only else f'["{label}"]'
        lines.append(ids[vertex.name] + shape + (f":::{vertex.state}" if vertex.state else ""))
    lines += [f"{ids[name]} --> {ids[vertex.name]}" for vertex in graph for name in vertex.needs]
    states = {vertex.state for vertex in graph}
    lines += [f"classDef {state} fill:{colour},color:#000" for state, colour in _COLOURS.items() if state in states]
    return "\n  ".join(["flowchart LR", *lines])


def dot(graph: list[Vertex], name: str) -> str:
    lines = ["rankdir=LR", 'node [shape=box, style=filled, fillcolor="#ffffff"]']
    for vertex in graph:
        attributes = ["label=" + _quoted("\n".join(vertex.lines))]
        attributes += ["shape=oval"] if vertex.is_read_only else []
        attributes += [f'fillcolor="{_COLOURS[vertex.state]}"'] if vertex.state else []
        lines.append(f"{_quoted(vertex.name)} [{', '.join(attributes)}]")
    lines += [f"{_quoted(need)} -> {_quoted(vertex.name)}" for vertex in graph for need in vertex.needs]
    return "\n  ".join([f"digraph {_quoted(name)} {{", *lines]) + "\n}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
