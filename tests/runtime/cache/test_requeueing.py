"""Which resources are requeued, and what is watched, under `watchbill run`."""

from tests.support.kube import config_map, eventually, open_crd
from tests.support.templates import copier, source


def holds(value):
    return lambda obj: obj.get("data") == {"value": value}


def gadget_source(kube, name):
    """A source of a kind that no other test uses."""
    return source(name, ".spec.value", kind="Gadget", api_version=f"{kube.namespace}.example.com/v1")


def gadget(kube, name, value):
    version = f"{kube.namespace}.example.com/v1"
    return {"apiVersion": version, "kind": "Gadget", "metadata": {"name": name}, "spec": {"value": value}}


def gadget_watches(kube, operator, state="watching"):
    return operator.metric("watchbill_cache_watches", api_version=f"{kube.namespace}.example.com/v1", state=state)


def test_a_resources_own_writes_do_not_requeue_it(kube, operator):
    kube.apply(config_map("input", {"value": "a"}))
    kube.apply(copier("copy", source("input")))
    kube.wait_ready("ObjectTemplate/copy")
    operator.settle()
    assert [run["trigger"] for run in operator.runs(kube.namespace)] == ["new"]


def test_a_changed_source_requeues_exactly_the_resources_that_read_it(kube, operator):
    for number in range(6):
        kube.apply(config_map(f"input-{number}", {"value": "a"}))
        kube.apply(copier(f"copy-{number}", source(f"input-{number}")))
    for number in range(6):
        kube.wait_ready(f"ObjectTemplate/copy-{number}")
    operator.settle()
    before = len(operator.runs(kube.namespace))

    kube.apply(config_map("bystander", {"value": "b"}))
    kube.apply(config_map("input-3", {"value": "b"}))
    kube.wait("ConfigMap/copy-3", holds("b"))
    operator.settle()
    assert [(run["name"], run["trigger"]) for run in operator.runs(kube.namespace)[before:]] == [
        ("copy-3", "input changed")
    ]


def test_one_watch_serves_all_users_of_a_kind_and_stops_with_the_last(kube, operator):
    kube.install_crd(open_crd(f"{kube.namespace}.example.com", "Gadget"))
    assert gadget_watches(kube, operator) is None
    for name in ("first", "second"):
        kube.apply(gadget(kube, name, "a"))
        kube.apply(copier(name, gadget_source(kube, name)))
        kube.wait_ready(f"ObjectTemplate/{name}")
    eventually(lambda: gadget_watches(kube, operator) == 1)

    kube.delete("ObjectTemplate/first")
    kube.wait_gone("ObjectTemplate/first")
    kube.apply(gadget(kube, "second", "b"))
    kube.wait("ConfigMap/second", holds("b"))
    assert len(operator.records("watch", apiVersion=f"{kube.namespace}.example.com/v1", state="watching")) == 1

    kube.delete("ObjectTemplate/second")
    eventually(lambda: gadget_watches(kube, operator) is None)
    # The API server logs a watch as complete when its connection closes.
    eventually(lambda: any('"verb":"watch"' in line and "ResponseComplete" in line for line in gadget_audit(kube)))


def gadget_audit(kube):
    with kube.sandbox.audit_log.open() as log:
        return [line for line in log if f"/{kube.namespace}.example.com/v1/gadgets?" in line]


def test_a_kind_is_followed_as_its_crd_comes_and_goes(kube, operator):
    crd = open_crd(f"{kube.namespace}.example.com", "Gadget")
    kube.apply(copier("copy", gadget_source(kube, "input")))
    assert "Gadget" in kube.wait_unready("ObjectTemplate/copy")

    kube.install_crd(crd)
    kube.apply(gadget(kube, "input", "a"))
    kube.wait("ConfigMap/copy", holds("a"))

    kube.delete(crd)
    eventually(lambda: gadget_watches(kube, operator, "not-served") == 1)
    eventually(lambda: "does not serve" in kube.wait_unready("ObjectTemplate/copy"))
    operator.settle()
    assert kube.get("ConfigMap/copy")["data"] == {"value": "a"}


def test_a_resources_series_go_with_it(kube, operator):
    kube.apply(copier("copy", source("input")))
    labels = {"namespace": kube.namespace, "name": "copy"}
    eventually(lambda: operator.metric("watchbill_resource_ready", **labels) == 0)
    kube.apply(config_map("input", {"value": "a"}))
    eventually(lambda: operator.metric("watchbill_resource_ready", **labels) == 1)
    kube.delete("ObjectTemplate/copy")
    eventually(lambda: operator.metric("watchbill_resource_ready", **labels) is None)
