"""Taking over an install that Armory's operator made."""

import hashlib

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig, owner_reference
from tests.spinnaker.support import install, live, only, settled, simulate
from tests.support.kube import eventually, secret

SETTINGS = only("gate", "orca", "redis")
TARGET = "SpinnakerService/main"
UPSTREAM = "spinnaker-operator"
RUNNING = {
    "gate": ("old.example.com/gate:6.55.1", 8084),
    "redis": ("old.example.com/redis-cluster:v2", 6379),
    "orca": ("old.example.com/orca:8.24.1", 8083),
    "igor": ("old.example.com/igor:4.7.0", 8088),
}


def left_by_upstream(kube, owner, name):
    image, port = RUNNING[name]
    selector = {"app": "spin", "cluster": f"spin-{name}"}
    described = {"name": name, "managed-by": UPSTREAM, "part-of": "spinnaker", "version": "1.28.1"}
    labels = selector | {f"app.kubernetes.io/{key}": value for key, value in described.items()}
    metadata = {"name": f"spin-{name}", "ownerReferences": [owner_reference(owner, controller=True)]}
    container = {
        "name": name,
        "image": image,
        "ports": [{"containerPort": port}],
        "env": [{"name": "MASTER", "value": "true"}],
        "readinessProbe": {"tcpSocket": {"port": port}},
        "lifecycle": {},
    }
    pod = {"containers": [container], "terminationGracePeriodSeconds": 60}
    if name == "gate":
        container["volumeMounts"] = [{"name": "spin-gate-files-123", "mountPath": "/opt/spinnaker/config"}]
        pod["volumes"] = [{"name": "spin-gate-files-123", "secret": {"secretName": "spin-gate-files-123"}}]
    spec = {
        "replicas": 1,
        "selector": {"matchLabels": selector},
        "template": {"metadata": {"labels": labels}, "spec": pod},
    }
    exposed = {"selector": selector, "ports": [{"name": "http", "port": port}]}
    kube.create_as(
        UPSTREAM, {"apiVersion": "v1", "kind": "Service", "metadata": metadata | {"labels": selector}, "spec": exposed}
    )
    return kube.create_as(
        UPSTREAM,
        {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata | {"labels": labels}, "spec": spec},
    )


def redis_pods(kube):
    return [pod["metadata"]["uid"] for pod in kube.list("Pod", "cluster=spin-redis")]


def test_objects_are_updated_in_place_one_at_a_time_and_redis_keeps_its_pod(kube, operator):
    resource = install({"version": "1.28.1"}, settings=SETTINGS)
    held = kube.apply(resource | {"metadata": {"name": "main", "annotations": {"watchbill.dev/suspend": "true"}}})
    kube.wait(TARGET, lambda obj: dig(obj, "status", "outcome") == "suspended")
    deployments = {name: left_by_upstream(kube, held, name) for name in RUNNING}
    old_owner = [owner_reference(deployments["gate"], controller=True)]
    kube.create_as(UPSTREAM, secret("spin-gate-files-123", {"gate.yml": "{}"}, ownerReferences=old_owner))
    unpatched = {"hash": hashlib.md5(b"null").hexdigest(), "lastUpdatedAt": "2023-01-01T00:00:00Z"}
    hashes = {"config": unpatched, "kustomize": unpatched, "validation": {"hash": "", "lastUpdatedAt": None}}
    kube.set_status(TARGET, {"version": "1.28.1", "status": "OK", "lastDeployed": hashes})
    pods, before = eventually(lambda: redis_pods(kube)), live(kube)

    simulate(kube, "gate", "crash-loop")
    kube.apply(resource)
    assert "spin-gate" in kube.wait_unready(TARGET, "RolloutFailed")
    assert kube.reconcile(TARGET)["status"]["serviceCount"] == 3
    assert live(kube).changed_since(before) == {"gate"}
    assert "igor" in live(kube).deployed

    simulate(kube, "gate", None)
    status = settled(kube, TARGET, operator)["status"]
    kube.wait_gone("Deployment/spin-igor")
    after = live(kube)
    for name in ("gate", "orca", "redis"):
        assert after.deployment(name)["metadata"]["uid"] == before.deployment(name)["metadata"]["uid"]
        assert after.deployment(name)["spec"]["selector"] == before.deployment(name)["spec"]["selector"]
        assert after.service(name)["spec"] == before.service(name)["spec"]
        assert after.container(name)["image"] == RUNNING[name][0]
    assert (after.changed_since(before), redis_pods(kube)) == ({"gate", "orca"}, pods)
    assert "MASTER" not in after.env("gate")
    assert "spin-gate-files-123" in kube.names("Secret")
    assert status["lastDeployed"]["kustomize"] == unpatched

    kube.apply(install(settings=SETTINGS))
    assert settled(kube, TARGET, operator)["status"]["services"][0]["image"] == "ghcr.io/spinnaker/gate:2026.2.3"
    assert redis_pods(kube) == pods

    kube.apply(install(settings=SETTINGS | {"redis.env.MODE": "new"}))
    kube.wait_ready(TARGET)
    assert (live(kube).env("redis")["MODE"], live(kube).container("redis")["image"]) == ("new", RUNNING["redis"][0])


def test_an_orphaned_install_is_adopted_with_its_images_and_its_redis_pod(kube, operator):
    named = only("gate", "redis") | {f"{name}.artifactId": RUNNING[name][0] for name in ("gate", "redis")}
    kube.apply(install({"version": "1.28.1"}, settings=named, deletionPolicy="Orphan"))
    kube.wait_ready(TARGET)
    pods, before = redis_pods(kube), live(kube)
    kube.delete(TARGET)
    kube.wait_gone(TARGET)
    kube.apply(install({"version": "1.28.1"}, settings=only("gate", "redis"), adopt=True))
    kube.wait_ready(TARGET)
    assert (live(kube).changed_since(before), redis_pods(kube)) == (set(), pods)
