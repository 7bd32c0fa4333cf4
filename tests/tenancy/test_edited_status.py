"""Status is input: whoever has all rights in a namespace can write anything there."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set, settled
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope, dig
from tests.support.kube import condition
from tests.support.templates import copier, source


def entry(api_version, kind, namespace="", version="x", **fields):
    return Scope(api_version, kind, namespace).fields() | fields | {"version": version}


def resource(namespace="shop", **status):
    status = {"outcome": "ok", "observedGeneration": 1} | status
    return {"metadata": {"uid": "u", "generation": 1, "namespace": namespace}, "status": status}


FOREIGN = [
    entry("v1", "Secret", "bank", name="key"),
    entry("v1", "Secret", "bank", name="key", version="not-served"),
    entry("v1", "Secret", selector={"matchLabels": {"a": "b"}}),
    entry("v1", "Secret"),
    entry("v1", "Node", name="worker-1"),
    entry("v1", "ConfigMap", "openshift-config", name="another"),
    entry("hypershift.openshift.io/v1beta1", "HostedCluster", "clusters", name="bank"),
]


@pytest.mark.parametrize("foreign", FOREIGN)
def test_an_entry_outside_the_namespace_is_not_watched_and_asks_for_a_run_to_drop_it(foreign):
    own = entry("v1", "Secret", "shop", name="key")
    edited = resource(observed=[foreign, own])
    assert settled.stored_read_set(edited) == [own]
    assert settled.why_unsettled(edited, None, None) == "status changed"


def test_a_cluster_scoped_resource_may_watch_anything():
    assert settled.stored_read_set(resource("", observed=FOREIGN)) == FOREIGN


def test_what_the_operator_reads_for_a_tenant_is_watched():
    entries = [
        entry("apiextensions.k8s.io/v1", "CustomResourceDefinition", name="gadgets.example.com"),
        entry("storage.k8s.io/v1", "StorageClass", name="fast"),
        entry("servicecatalog.k8s.io/v1beta1", "ClusterServicePlan"),
        entry("config.openshift.io/v1", "Proxy", name="cluster"),
        entry("v1", "ConfigMap", "openshift-config", name="osd-cluster-metadata"),
        entry("hypershift.openshift.io/v1beta1", "HostedCluster", "clusters", name="my.shop"),
        entry("example.com/v1", "Gadget", version="not-served"),
    ]
    stored = resource("clusters-my-shop", observed=entries)
    assert (settled.stored_read_set(stored), settled.why_unsettled(stored, None, None)) == (entries, None)


def test_an_edited_read_set_cannot_be_longer_or_name_more_kinds_than_a_run_could():
    objects = [entry("v1", "Secret", "shop", name=f"s{number}") for number in range(5000)]
    kinds = [entry("example.com/v1", f"K{number}", "shop", name="a") for number in range(5000)]
    assert [len(settled.stored_read_set(resource(observed=each))) for each in (objects, kinds)] == [600, 200]


@pytest.mark.parametrize("observed", ["text", [None], [{"kind": "Secret"}], [entry("v1", "Secret", "shop", name=[])]])
def test_a_malformed_read_set_is_ignored(observed):
    assert settled.stored_read_set(resource(observed=observed)) == []


def test_a_malformed_timer_is_due_at_once_and_a_period_has_a_floor():
    assert settled.next_recheck(resource(recheckAt="0000-01-01T00:00:00Z"), 5000.0) <= 5000
    assert settled.next_recheck(resource(recheckEvery="often"), 5000.0) <= 5000
    first = settled.next_recheck(resource(recheckEvery="1ms"), 5000.0, shortest_period=1)
    second = settled.next_recheck(resource(recheckEvery="1ms"), first + 0.01, shortest_period=1)
    assert second == pytest.approx(first + 1)


def test_a_run_tells_nothing_about_objects_outside_the_namespace(kube, operator):
    # A run that stops early is the one that carries old entries over.
    kube.apply(copier("failing", source("absent")))
    genuine = kube.wait("ObjectTemplate/failing", lambda obj: condition(obj))["status"]["observed"]
    disguised = [entry("v1", "Namespace", kube.namespace, name=name) for name in ["default", *"abcdefghijklmnopqrstu"]]
    foreign = [entry("v1", "ConfigMap", "kube-system", name="kube-root-ca.crt"), entry("v1", "Secret")]
    kube.set_status("ObjectTemplate/failing", {"observed": genuine + foreign + disguised})
    rewritten = kube.wait(
        "ObjectTemplate/failing", lambda obj: all(each["version"] != "x" for each in dig(obj, "status", "observed"))
    )
    assert rewritten["status"]["observed"] == genuine
    assert genuine[0]["version"] == read_set.ABSENT
