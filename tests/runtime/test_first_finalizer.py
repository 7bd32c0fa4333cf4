"""A new resource gets its finalizer from what its event showed, which may be out of date by then."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import finalizers_of, uid_of
from tests.support.kube import config_map
from tests.support.templates import copier, source
from watchbill import collection
from watchbill.runtime import watches
from watchbill.runtime.cache.tracker import Key, Tracker
from watchbill.runtime.reconciler import Reconciler
from watchbill.runtime.workqueue import WorkQueue

OURS, THEIRS = "package-operator.run/cached", "example.com/theirs"


@pytest.fixture
def read_after_event(kube, no_operator):
    """Shows the host a resource as its watch would, and returns what reads it for the run."""
    [watch] = [each for each in watches.load(collection.watches_file()) if each.scope.kind == "ObjectTemplate"]
    tracker = Tracker(kube.cluster, [], WorkQueue(), namespaces=[], period=0, fingerprint=lambda _: None)
    reconciler = Reconciler(kube.cluster, tracker, None, None, None, None)

    def show(resource):
        key = Key(watch, kube.namespace, resource["metadata"]["name"])
        tracker.saw(key, resource, listed=False)
        return lambda: reconciler.read(key)

    return show


def template(**metadata):
    manifest = copier("copy", source("origin"))
    return manifest | {"metadata": manifest["metadata"] | metadata}


def test_an_unchanged_resource_has_its_finalizer_when_it_has_been_read(kube, read_after_event):
    created = kube.apply(template())
    assert read_after_event(created)() == kube.get(created)
    assert finalizers_of(kube.get(created)) == [OURS]


@pytest.mark.parametrize("is_in_the_event", [True, False])
@pytest.mark.parametrize(
    "metadata", [{"finalizers": [THEIRS]}, {"annotations": {"watchbill.dev/observe-only": "true"}}], ids=str
)
def test_one_with_another_finalizer_or_in_observe_only_mode_is_only_read(
    kube, read_after_event, metadata, is_in_the_event
):
    read = read_after_event(kube.apply(template(**metadata if is_in_the_event else {})))
    current = kube.apply(template(**metadata))
    assert read() == current == kube.get(current)
    kube.patch(current, {"metadata": {"finalizers": None}})


@pytest.mark.parametrize("is_replaced", [True, False])
def test_one_that_has_gone_is_not_confused_with_another_of_its_name(kube, read_after_event, is_replaced):
    created = kube.apply(template())
    read = read_after_event(created)
    kube.delete(created)
    successor = kube.apply(template()) if is_replaced else None
    assert read() == successor
    assert uid_of(successor or {}) != uid_of(created)


def test_a_new_resource_and_its_output_are_not_read_more_than_they_have_to_be(kube, operator):
    kube.apply(config_map("origin", {"value": "one"}))
    kube.wait_ready(kube.apply(template()))
    operator.settle()
    verbs = {"objecttemplates": [], "configmaps": []}
    for request in kube.requests():
        if request["objectRef"].get("name") == "copy":
            verbs[request["objectRef"]["resource"]].append(request["verb"])
    # The finalizer, whose reply the role is handed, then the inventory and status.
    assert verbs["objecttemplates"][:3] == ["patch", "patch", "patch"]
    # A read and a dry run to detect the change, and the write by kubernetes.core.
    assert verbs["configmaps"][:3] == ["get", "patch", "patch"]


def test_an_edit_reads_the_source_and_the_output_and_not_the_resource(kube, operator):
    kube.apply(config_map("origin", {"value": "one"}))
    edited = template()
    kube.wait_ready(kube.apply(edited))

    def requests_for_an_edit():
        operator.settle()
        before = len(kube.requests())
        edited["spec"]["template"] = edited["spec"]["template"].replace("{{", "more {{", 1)
        kube.wait_ready(kube.apply(edited))
        operator.settle()
        return [f"{each['verb']} {each['objectRef']['resource']}" for each in kube.requests()[before:]]

    # The source, the output with its dry run and write, status, and the Event that names the changed fields.
    least = [*["get configmaps"] * 2, *["patch configmaps"] * 2, "patch objecttemplates", "create events"]
    # A busy machine can let an edit's event grow too old to be handed over.
    assert least in (seen := [requests_for_an_edit() for _ in range(3)]), seen
