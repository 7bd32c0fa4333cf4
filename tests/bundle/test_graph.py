from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import graph
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.entries import entries_of
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Plan, Pruning
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules import deletion_order
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Mode, Run
from tests.bundle.support import entry, map_entry
from tests.support.kube import config_map, deployment
from tests.support.playbooks import call_module

NAMES = list("abcdefgh")
any_graph = st.fixed_dictionaries({name: st.lists(st.sampled_from(NAMES), max_size=2) for name in NAMES})


@st.composite
def acyclic(draw):
    edges = draw(any_graph)
    return {name: [other for other in edges[name] if other < name] for name in draw(st.permutations(NAMES))}


def order(*entries):
    return call_module("bundle_order", resources=list(entries))


def chain(length):
    return [map_entry(f"n{index}", *([f"n{index - 1}"] if index else [])) for index in range(length)]


def test_the_order_is_depth_first_in_the_order_of_the_spec():
    ordered = order(map_entry("a", "c"), map_entry("b"), map_entry("c", "b"), map_entry("d", "e"), map_entry("e"))
    assert ordered["order"] == ["b", "c", "a", "e", "d"]
    assert ordered["levels"] == [["b", "e"], ["c", "d"], ["a"]]


@given(acyclic())
def test_the_order_is_that_of_a_plain_recursive_walk(edges):
    def walk(names):
        return [each for name in names for each in (*walk(edges[name]), name)]

    assert graph.depth_first(edges) == list(dict.fromkeys(walk(edges)))


@given(acyclic())
def test_each_node_is_one_level_past_its_deepest_dependency(edges):
    level = {name: index for index, names in enumerate(graph.levels(edges)) for name in names}
    assert level == {name: max((level[other] + 1 for other in edges[name]), default=0) for name in edges}


@given(any_graph)
def test_a_cycle_is_reported_exactly_when_there_is_one_and_as_a_real_path(edges):
    if not any(name in deletion_order.needed_by(edges, [name]) for name in edges):
        assert sorted(graph.depth_first(edges)) == NAMES
        return
    with pytest.raises(graph.CycleError) as cycle:
        graph.depth_first(edges)
    path = cycle.value.path
    assert path[0] == path[-1] and len(set(path)) == len(path) - 1
    assert all(following in edges[name] for name, following in pairwise(path))


def test_a_long_ladder_of_diamonds_needs_neither_recursion_nor_revisits():
    edges = {f"{side}{n}": [f"l{n - 1}", f"r{n - 1}"] if n else [] for n in range(20_000, -1, -1) for side in "lr"}
    assert len(graph.levels(edges)) == 20_001


def test_limits_and_self_references_are_refused():
    assert order(*chain(100))["depth"] == 100
    assert 'from "n100" is 101 entries long, and the limit is 100' in order(*chain(101))["msg"]
    assert "1001 entries, and the limit is 1000" in order(*(map_entry(f"n{n}") for n in range(1001)))["msg"]
    assert "a -> a" in order(map_entry("a", "a"))["msg"]


def test_a_workload_follows_its_sources_unless_they_follow_it():
    web = deployment("web")
    web["spec"]["template"]["spec"]["volumes"] = [{"name": "v", "configMap": {"name": "map"}}]
    assert order(entry(web), map_entry("map"))["levels"] == [["map"], ["web"]]
    assert order(entry(web), map_entry("map", "web"))["levels"] == [["web"], ["map"]]


def still_needed(objects, entries):
    needs = [(Ref.of(each.body), Ref.of(config_map(name))) for each in entries for name in each.dependencies]
    run = Run({}, {}, Mode.FINALIZE, plan=Plan(pruning=Pruning(is_ordered=True, needs=needs)))
    return deletion_order.still_needed(objects, [], run)


@given(any_graph, any_graph)
def test_deletion_always_has_something_to_start_with(edges, owners):
    entries = entries_of({"resources": [map_entry(name, *edges[name]) for name in NAMES]})
    objects = [config_map(name, uid=name, ownerReferences=[{"uid": each} for each in owners[name]]) for name in NAMES]
    assert still_needed(objects, entries) < set(NAMES)


def test_deletion_keeps_the_order_across_an_object_that_has_gone():
    entries = entries_of({"resources": chain(3)})
    objects = [config_map(name, uid=name) for name in ("n0", "n2")]
    assert still_needed(objects, entries) == {"n0"}
