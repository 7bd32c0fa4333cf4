"""This version takes over what each release stored: same objects, no restart, no rerun, no write to Pingdom."""

import uuid

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import TOKEN_FINALIZER
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    controller_of,
    dig,
    is_deleting,
    owners_of,
    uid_of,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules import keeping
from tests.pingdom.support import Pingdom
from tests.release import state, surface
from tests.support.kube import OUR_KINDS, Kube, condition, eventually
from watchbill.sandbox.pingdom.server import StandIn

DELAY = "smith.atlassian.com/deletionDelay"


@pytest.fixture(params=state.releases())
def release(request):
    return request.param


@pytest.fixture
def recording(release):
    return state.stored_by(release)


@pytest.fixture
def upgraded(recording, sandbox, kube, no_operator):
    """The namespace of the recording."""
    namespace = state.namespace_of(recording)
    if kube.get(f"Namespace/{namespace}"):
        state.remove(Kube(sandbox, namespace))
        kube.wait_gone(f"Namespace/{namespace}")
    own = Kube(sandbox, namespace)
    yield own
    state.remove(own)


@pytest.fixture
def stand_in():
    server = StandIn().start()
    yield server
    server.stop()


def essence(obj, detached):
    """What an upgrade must leave as it is. Annotations and labels may be added, unless to a pod template."""
    metadata = obj["metadata"]
    finalizers = set(metadata.get("finalizers", ())) - {TOKEN_FINALIZER}
    kept = {key: obj.get(key) for key in ("spec", "data")} | {"uid": uid_of(obj), "finalizers": finalizers}
    # Data, and the objects of a resource with `deletionPolicy: Orphan`, are taken out of the garbage collector's reach.
    owners = set() if uid_of(obj) in detached else {owner["uid"] for owner in owners_of(obj)} - detached
    return kept | {"owners": owners, "controller": dig(controller_of(obj), "uid")}


def verdict(resource):
    ready = condition(resource)
    return resource["status"]["outcome"], ready.get("status"), ready.get("reason")


def pods(kube):
    return {pod["metadata"]["uid"] for pod in kube.list("Pod")}


def jobs_written(kube):
    """From the audit log, because a Job with a TTL of 0 can run again and leave nothing behind."""
    return {write.split("/")[1] for write in kube.writes() if " jobs/" in write}


def restore_until_running(kube, recorded):
    """In a sandbox that has run this test before, the garbage collector remembers the owners as deleted. Until it has
    seen one again, it deletes what that one owns.
    """

    def is_whole():
        present = state.objects_in(kube)
        whole = {
            name for name in recorded.keys() & present if is_deleting(present[name]) == is_deleting(recorded[name])
        }
        missing = [obj for name, obj in recorded.items() if name not in whole]
        state.restore(kube, missing)
        workloads = [obj for obj in present.values() if obj["kind"] in ("Deployment", "StatefulSet")]
        rolled_out = all(dig(obj, "status", "availableReplicas") == obj["spec"]["replicas"] for obj in workloads)
        # Orca's minReadySeconds would add 20 s.
        for pod in (pod for pod in kube.list("Pod", "cluster=spin-orca") if condition(pod).get("status") == "True"):
            kube.set_status(pod, {"conditions": [condition(pod) | {"lastTransitionTime": "2000-01-01T00:00:00Z"}]})
        return rolled_out and not missing

    eventually(is_whole)


def test_what_a_release_stored_is_taken_over_unchanged(release, recording, upgraded, stand_in, start_operator):
    kube = upgraded
    accounts = {name: Pingdom(stand_in.base_url, f"sandbox-{name}") for name in recording["pingdom"]}
    for name in accounts:
        state.restore_account(stand_in.tenants[name], recording, name)
    recorded = {state.name_of(obj): obj for obj in recording["objects"]}
    restore_until_running(kube, recorded)
    before, pods_before = state.objects_in(kube), pods(kube)
    resources = [name for name, obj in recorded.items() if obj["kind"] in OUR_KINDS]
    for name in resources:
        # The server drops on reading what today's CRDs do not know. New defaults may add fields.
        assert contains(before[name], {key: recorded[name][key] for key in ("spec", "status")}), name
    assert {name: uid_of(obj) for name, obj in before.items()} == {name: uid_of(obj) for name, obj in recorded.items()}

    settings = state.settings(stand_in.base_url) | {"WATCHBILL_CLUSTER_ID": recording["clusterID"]}
    # The release itself would find its own fingerprint in each status, and run nothing.
    settings["WATCHBILL_UPGRADED"] = "true"
    lease = ["--leader-election-namespace=watchbill-system", f"--leader-election-id={uuid.uuid4().hex}"]
    operator = start_operator("--leader-elect", *lease, env=settings)
    eventually(lambda: {f"{run['kind']}/{run['name']}" for run in operator.records("run finished")} >= set(resources))
    operator.settle()

    after = state.objects_in(kube)
    assert before.keys() <= after.keys()
    # Releases before 0.3.0 had no such markers.
    markers = {name for name in after if name.startswith("ControllerRevision/") and release < "0.3.0"}
    assert after.keys() - markers == before.keys()
    detached = {uid_of(obj) for obj in before.values() if keeping.keeps_all(obj) or keeping.is_data(obj)}
    for name in before:
        assert essence(after[name], detached) == essence(before[name], detached), name
        for marks in ("annotations", "labels"):
            assert contains(after[name]["metadata"].get(marks, {}), before[name]["metadata"].get(marks, {})), name
    verdicts = {name: verdict(recorded[name]) for name in resources}
    # Its Ready was about the spec from before it was suspended.
    verdicts["ObjectTemplate/suspended"] = ("suspended", None, None)
    assert {name: verdict(after[name]) for name in resources} == verdicts
    assert pods(kube) == pods_before
    assert jobs_written(kube) <= kube.names("Job")
    assert [request for account in accounts.values() for request in account.writes()] == []

    # Some series exist only while a member has failed, and others only after a retry.
    metrics = surface.metrics(operator.samples())
    if release != "0.1.0":
        carries_on_with_fleets_and_kept_objects(kube, accounts)
    if "Bundle/vault" in recorded:
        carries_on_with_holds_and_parts(kube)
    carries_on_from_there(kube, accounts)
    released_metrics = {line for line in state.surface_of(release) if line.startswith("metric ")}
    assert surface.breaks(released_metrics, metrics | surface.metrics(operator.samples())) == []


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
    not_ours = {key: value for key, value in kube.get("ConfigMap/legacy-settings")["data"].items() if key != "mode"}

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
    kube.wait("ConfigMap/legacy-settings", lambda obj: obj.get("data", {}) == not_ours)
    kube.wait("ConfigMap/frozen", lambda obj: obj["data"] == {"edition": "second"})
    assert kube.get("Deployment/shop")["spec"]["replicas"] == 3
    assert owners_of(kube.get("ConfigMap/database-host")) == []
    assert accounts["operator"].checks().keys() == checks_before.keys() - {admin}
    assert len(accounts["team"].checks()) == 1


def carries_on_with_fleets_and_kept_objects(kube, accounts):
    """What releases store since 0.2.0 still has its effects."""
    login = kube.get("Secret/store-login")["data"]
    [kept_window] = (window for window in accounts["operator"].windows().values() if window["tmsids"])
    long_ago = {"metadata": {"annotations": {state.UNWANTED_SINCE: "1950-01-01T00:00:00Z"}}}

    for name in ("ConfigMap/unwanted", "ConfigMap/team-blue-quota"):
        kube.patch(name, long_ago)
    kube.delete("ConfigMap/team-red")
    kube.patch("ConfigMap/team-green", {"data": {"size": "huge"}})
    kube.patch("Service/orders", {"spec": {"externalName": "moved.example.com"}})
    kube.patch("Service/billing", {"metadata": {"labels": None}})
    kube.patch("Checks/maintained", {"spec": {"maintenance": None}})
    one_fewer = kube.get("ObjectTemplate/many")["spec"]["template"].replace("601", "600")
    kube.patch("ObjectTemplate/many", {"spec": {"template": one_fewer}})
    rotate = {"op": "replace", "path": "/spec/resources/0/spec/plugin/spec/keys/pin/rotate", "value": "second"}
    kube.patch("Bundle/store", [rotate, {"op": "remove", "path": "/spec/resources/1"}])

    for name in ("unwanted", "team-blue-quota", "billing-site", "part-600"):
        kube.wait_gone(f"ConfigMap/{name}")
    kube.wait("ConfigMap/team-red-quota", lambda obj: state.UNWANTED_SINCE in obj["metadata"]["annotations"])
    kube.wait("ConfigMap/team-green-quota", lambda obj: obj["data"] == {"size": "huge"})
    kube.wait("ConfigMap/orders-site", lambda obj: obj["data"] == {"host": "moved.example.com"})
    kube.wait("Service/billing", lambda obj: condition(obj)["reason"] == "NotSelected")
    kube.wait("ConfigMap/store-data", lambda obj: "watchbill.dev/controller" not in obj["metadata"]["annotations"])
    rotated = kube.wait("Secret/store-login", lambda obj: obj["data"]["pin"] != login["pin"])
    assert rotated["data"]["password"] == login["password"]
    eventually(lambda: accounts["operator"].open_windows() == [kept_window])
    assert {"team-red-data", "team-blue-data", "part-599"} <= kube.names("ConfigMap")
    assert jobs_written(kube) <= kube.names("Job")


def carries_on_with_holds_and_parts(kube):
    """What releases store since 0.3.0 still has its effects."""
    assert condition(kube.get("Bundle/vault"), "Held")["status"] == "True"
    kube.patch(
        "PersistentVolumeClaim/vault", {"metadata": {"annotations": {"watchbill.dev/deletion-policy": "Delete"}}}
    )
    kube.patch("ClusterBundle/upgrade-addon", {"spec": {"parts": None}})
    kube.wait_gone("PersistentVolumeClaim/vault")
    kube.wait_gone("ConfigMap/addon-second")
    assert kube.get("ConfigMap/addon-first")
    assert kube.get("ConfigMap/vault-settings")["data"] == {"sealed": "no"}
