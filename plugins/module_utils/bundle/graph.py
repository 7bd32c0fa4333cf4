"""Ordering of a dependency graph, in linear time and without recursion."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

Edges = Mapping[str, Sequence[str]]


class CycleError(ValueError):
    def __init__(self, path: list[str]) -> None:
        self.path = path
        super().__init__(" -> ".join(path))


def depth_first(edges: Edges) -> list[str]:
    """A topological order that keeps the given order of nodes, and of their dependencies, where it can."""
    done: dict[str, None] = {}
    for root in edges:
        path = {} if root in done else {root: iter(edges[root])}
        trail = list(path)
        while trail:
            following = next((node for node in path[trail[-1]] if node not in done), None)
            if following is None:
                del path[trail[-1]]
                done[trail.pop()] = None
            elif following in path:
                raise CycleError([*trail[trail.index(following) :], following])
            else:
                path[following] = iter(edges[following])
                trail.append(following)
    return list(done)


def levels(edges: Edges) -> list[list[str]]:
    """Groups in which no node depends on another, each as early as its dependencies allow."""
    depth: dict[str, int] = {}
    grouped: list[list[str]] = []
    for node in depth_first(edges):
        depth[node] = max((depth[dependency] + 1 for dependency in edges[node]), default=0)
        if depth[node] == len(grouped):
            grouped.append([])
        grouped[depth[node]].append(node)
    return grouped
