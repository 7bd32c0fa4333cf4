"""`watchbill watch`, with this test in the place of the runtime that would answer its wakes."""

import time

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, annotation, format_time
from tests.support.kube import config_map, eventually
from tests.support.operator import Operator
from tests.support.templates import object_template
from watchbill.runtime.cache.tracker import PERIOD_ANNOTATION
from watchbill.runtime.stock import usable_entries

WAKE = "watchbill.dev/wake"


@pytest.fixture
def sidecar(no_operator, sandbox, kube, tmp_path):
    settings = {"WATCH_NAMESPACE": kube.namespace, "WATCHBILL_LABEL_SELECTOR": "!shard"}
    started = Operator(sandbox, tmp_path, env=settings, command="watch").start()
    yield started
    started.stop()


def answer(kube, name, **status):
    """What a run would leave: a read set with the input as it is now, and the wake's echo."""
    resource, read = kube.get(f"ObjectTemplate/{name}"), kube.get(f"ConfigMap/{name}")
    entries = [read_set.object_entry(Ref.of(read), read)]
    echo = {"lastHandledWake": annotation(resource, WAKE), "recheckAt": None}
    kube.set_status(resource, {"outcome": "ok", "observedGeneration": 1, "observed": entries} | echo | status)


def settled(kube, name, annotations=None, **status):
    kube.apply(config_map(name))
    template = object_template(name, config_map("output"))
    template["metadata"] |= {"finalizers": ["package-operator.run/cached"], "annotations": annotations or {}}
    kube.apply(template)
    answer(kube, name, **status)


def wake_of(kube, name):
    return annotation(kube.get(f"ObjectTemplate/{name}"), WAKE)


def test_it_wakes_for_inputs_and_timers_and_keeps_one_wake_outstanding(kube, sidecar):
    for name in ("changed", "untouched"):
        settled(kube, name)
    settled(kube, "timed", recheckAt=format_time(time.time() + 1))
    eventually(lambda: wake_of(kube, "timed"))

    kube.apply(config_map("changed", {"edit": "1"}))
    first = eventually(lambda: wake_of(kube, "changed"))
    kube.apply(config_map("changed", {"edit": "2"}))
    sidecar.settle()
    assert wake_of(kube, "changed") == first

    answer(kube, "changed")
    sidecar.settle()
    assert wake_of(kube, "changed") == first
    kube.apply(config_map("changed", {"edit": "3"}))
    eventually(lambda: wake_of(kube, "changed") != first)
    assert wake_of(kube, "untouched") is None
    assert kube.get("ConfigMap/output") is None
    assert sidecar.records("woke", name="changed")[0]["input"] == f"ConfigMap {kube.namespace}/changed"


def test_it_wakes_only_where_the_runtime_has_no_run_coming(kube, sidecar):
    """The sidecar serves `!shard`. The runtime takes a change of labels or of status for no event."""
    kube.apply(object_template("waiting", config_map("output")))
    settled(kube, "wiped")
    settled(kube, "periodic", recheckEvery="1s", annotations={PERIOD_ANNOTATION: "1s"})
    settled(kube, "more-often", recheckEvery="1s")
    kube.apply(
        object_template("moved", config_map("output")) | {"metadata": {"name": "moved", "labels": {"shard": "a"}}}
    )
    sidecar.settle()

    kube.patch("ObjectTemplate/moved", {"metadata": {"labels": {"shard": None}}})
    kube.set_status("ObjectTemplate/wiped", {"outcome": None})
    eventually(lambda: sum(each["objectRef"].get("name") == "periodic" for each in kube.requests()) >= 4)
    eventually(lambda: len(sidecar.records("woke")) >= 3)
    assert sorted((each["name"], each["trigger"]) for each in sidecar.records("woke")) == [
        ("more-often", "timer"),
        ("moved", "moved in"),
        ("wiped", "status changed"),
    ]


@pytest.mark.long
def test_a_resource_that_waits_for_the_runtime_is_never_woken(kube, sidecar):
    """The sidecar reads it when it appears, and again after a minute."""
    kube.apply(object_template("waiting", config_map("output")))
    eventually(lambda: sum(each["verb"] == "get" for each in kube.requests()) >= 2, timeout=120)
    sidecar.settle()
    assert kube.writes() == []


def test_the_stock_runtime_is_given_only_kinds_that_are_served(kube):
    served = {"group": "package-operator.run", "version": "v1alpha1", "kind": "ObjectTemplate"}
    assert usable_entries([served | {"kind": "Absent"}, served], kube.cluster) == [served]
