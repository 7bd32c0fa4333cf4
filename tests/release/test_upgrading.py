"""This version takes over what each release stored: same objects, no pod restart, and no write to Pingdom."""

import uuid

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig, is_deleting, owners_of, uid_of
from tests.pingdom.support import Pingdom
from tests.release import state, surface
from tests.support.kube import OUR_KINDS, Kube, condition, eventually
from watchbill.sandbox.pingdom.server import StandIn

DELAY = "smith.atlassian.com/deletionDelay"


@pytest.fixture
def upgraded(sandbox, kube, no_operator):
    """The namespace of the recordings."""
    if kube.get(f"Namespace/{state.NAMESPACE}"):
        state.remove(Kube(sandbox, state.NAMESPACE))
        kube.wait_gone(f"Namespace/{state.NAMESPACE}")
    own = Kube(sandbox, state.NAMESPACE)
    yield own
    state.remove(own)


@pytest.fixture
def stand_in():
    server = StandIn().start()
    yield server
    server.stop()


def essence(obj, orphaning):
    """What an upgrade must leave as it is. Annotations and labels may be added, unless to a pod template."""
    metadata = obj["metadata"]
    kept = {key: obj.get(key) for key in ("spec", "data")} | {key: metadata.get(key) for key in ("uid", "finalizers")}
    # A resource with `deletionPolicy: Orphan` may take its reference off, so that the garbage collector cannot act.
    return kept | {"owners": {owner["uid"] for owner in owners_of(obj)} - orphaning}


def verdict(resource):
    ready = condition(resource)
    return resource["status"]["outcome"], ready.get("status"), ready.get("reason")


def pods(kube):
    return {pod["metadata"]["uid"] for pod in kube.list("Pod")}


def wait_for_workloads(kube, recorded):
    def rolled_out(obj):
        return dig(obj, "status", "availableReplicas") == obj["spec"]["replicas"]

    eventually(lambda: state.objects_in(kube).keys() == recorded.keys())
    eventually(lambda: all(map(rolled_out, kube.list("Deployment") + kube.list("StatefulSet"))))


@pytest.mark.parametrize("release", state.releases())
def test_what_a_release_stored_is_taken_over_unchanged(release, upgraded, stand_in, start_operator):
    kube, recording = upgraded, state.stored_by(release)
    accounts = {name: Pingdom(stand_in.base_url, f"sandbox-{name}") for name in recording["pingdom"]}
    for name, checks in recording["pingdom"].items():
        stand_in.tenants[name].account.checks = {check["id"]: check for check in checks}
    recorded = {state.name_of(obj): obj for obj in recording["objects"]}
    state.restore(kube, recording["objects"])
    wait_for_workloads(kube, recorded)
    before, pods_before = state.objects_in(kube), pods(kube)
    resources = [name for name, obj in recorded.items() if obj["kind"] in OUR_KINDS]
    for name in resources:
        # The server drops on reading what today's CRDs do not know. New defaults may add fields.
        assert contains(before[name], {key: recorded[name][key] for key in ("spec", "status")}), name
    assert {name: uid_of(obj) for name, obj in before.items()} == {name: uid_of(obj) for name, obj in recorded.items()}

    settings = state.settings(stand_in.base_url) | {"WATCHBILL_CLUSTER_ID": recording["clusterID"]}
    lease = ["--leader-election-namespace=watchbill-system", f"--leader-election-id={uuid.uuid4().hex}"]
    operator = start_operator("--leader-elect", *lease, env=settings)
    eventually(lambda: {f"{run['kind']}/{run['name']}" for run in operator.records("run finished")} >= set(resources))
    operator.settle()

    after = state.objects_in(kube)
    assert after.keys() == before.keys()
    orphaning = {uid_of(obj) for obj in before.values() if dig(obj, "spec", "deletionPolicy") == "Orphan"}
    for name in before:
        assert essence(after[name], orphaning) == essence(before[name], orphaning), name
        for marks in ("annotations", "labels"):
            assert contains(after[name]["metadata"].get(marks, {}), before[name]["metadata"].get(marks, {})), name
    assert {name: verdict(after[name]) for name in resources} == {name: verdict(recorded[name]) for name in resources}
    assert pods(kube) == pods_before
    assert [request for account in accounts.values() for request in account.writes()] == []

    carries_on_from_there(kube, accounts)
    released_metrics = {line for line in state.surface_of(release) if line.startswith("metric ")}
    assert surface.breaks(released_metrics, surface.metrics(operator.samples())) == []


def contains(whole, part):
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and contains(whole[key], value) for key, value in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == part


def carries_on_from_there(kube, accounts):
    """The stored inventory, delays, checksums, field ownership and tags still have their effects."""
    checks_before = accounts["operator"].checks()
    [orphan] = (check_id for check_id, check in checks_before.items() if check["name"] == "Gateway")
    admin = kube.get("Checks/admin")["status"]["ID"]
    assert is_deleting(kube.get("Bundle/leaving"))
    generations = {name: kube.get(name)["metadata"]["generation"] for name in ("Deployment/shop", "Deployment/legacy")}

    accounts["operator"].disturb(state.ONE_FAILED_READ)
    for name in ("reports-archive", "leaving-data"):
        kube.patch(f"ConfigMap/{name}", {"metadata": {"annotations": {DELAY: "1s"}}})
    kube.patch("ConfigMap/legacy-files", {"data": {"app.ini": "[changed]"}})
    kube.patch("Secret/credentials", {"stringData": {"password": "rotated"}})
    kube.patch("ObjectTemplate/broken", {"spec": {"template": "{kind: List, items: []}"}})
    no_fields = "{apiVersion: v1, kind: ConfigMap, metadata: {name: legacy-settings}}"
    kube.patch("ObjectTemplate/adopter", {"spec": {"template": no_fields}})
    kube.patch("ObjectTemplate/suspended", {"spec": {"suspend": False}})
    for name in ("ObjectTemplate/published", "Checks/admin", "Checks/adopted"):
        kube.delete(name)
    ping = {"name": "Gateway", "hostname": "gateway.example.com", "resolution": 5}
    namesake = {"apiVersion": OUR_KINDS["Checks"], "kind": "Checks", "metadata": {"name": "orphaned"}}
    assert kube.wait_ready(kube.apply(namesake | {"spec": {"ping": ping}}))["status"]["ID"] == orphan

    for name in ("ConfigMap/reports-archive", "Bundle/leaving", "ConfigMap/last-good"):
        kube.wait_gone(name)
    for name in ("ObjectTemplate/published", "Checks/admin", "Checks/adopted"):
        kube.wait_gone(name)
    for name, generation in generations.items():
        kube.wait(name, lambda obj, before=generation: obj["metadata"]["generation"] > before)
    kube.wait("ConfigMap/legacy-settings", lambda obj: obj["data"] == {"note": "set by hand"})
    kube.wait("ConfigMap/frozen", lambda obj: obj["data"] == {"edition": "second"})
    assert kube.get("Deployment/shop")["spec"]["replicas"] == 3
    assert owners_of(kube.get("ConfigMap/database-host")) == []
    assert accounts["operator"].checks().keys() == checks_before.keys() - {admin}
    assert len(accounts["team"].checks()) == 1
