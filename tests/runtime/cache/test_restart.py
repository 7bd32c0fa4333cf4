from tests.support.kube import config_map, eventually
from tests.support.templates import copier, source


def test_a_restart_runs_only_what_changed_while_the_operator_was_down(kube, start_operator):
    names = ("settled", "source-changed", "drifted", "edited", "deleted")
    operator = start_operator()
    for name in names:
        kube.apply(config_map(f"{name}-input", {"value": "a"}))
        kube.apply(copier(name, source(f"{name}-input")))
    for name in names:
        kube.wait_ready(f"ObjectTemplate/{name}")
    assert operator.stop() == 0

    writes = kube.writes()
    kube.apply(config_map("settled-input", {"value": "a", "unread": "b"}))
    operator = start_operator(env={"WATCHBILL_PINGDOM_TIMEOUT": "9s"})
    operator.settle()
    assert (operator.runs(kube.namespace), kube.writes()) == ([], writes)
    operator.stop()

    kube.apply(config_map("source-changed-input", {"value": "b"}))
    kube.patch("ConfigMap/drifted", {"data": {"value": "tampered"}})
    kube.apply(copier("edited", source("source-changed-input")))
    kube.delete("ObjectTemplate/deleted")
    operator = start_operator()
    kube.wait_gone("ObjectTemplate/deleted")
    expected = {"settled": "a", "source-changed": "b", "drifted": "a", "edited": "b"}
    eventually(lambda: {name: kube.get(f"ConfigMap/{name}")["data"]["value"] for name in expected} == expected)
    operator.settle()
    assert sorted(run["name"] for run in operator.runs(kube.namespace)) == sorted(names[1:])
    operator.stop()

    operator = start_operator(env={"WATCHBILL_ALLOW_RBAC": "true"})
    eventually(lambda: len(operator.runs(kube.namespace)) == 4)
    assert {run["trigger"] for run in operator.runs(kube.namespace)} == {"operator changed"}
