"""The bundled Redis keeps its data in a claim, and a running one is never replaced to get it."""

import json

import pytest

from tests.spinnaker.support import install, only, refusal, render, settled, simulate
from tests.support.kube import condition

EARLIER = {"defaultsRevision": 2}
CLAIM = "spin-redis-data"
TARGET = "SpinnakerService/main"


def own_claim(path):
    return {"redis.kubernetes.volumes": [{"id": "mine", "type": "persistentVolumeClaim", "mountPath": path}]}


def claim_with_the_data(made):
    """The claim that is mounted where the server writes."""
    arguments = made.container("redis").get("args", [])
    directory = arguments[arguments.index("--dir") + 1] if "--dir" in arguments else "/data"
    mounts = {each["mountPath"]: each["name"] for each in made.container("redis").get("volumeMounts", [])}
    volumes = {each["name"]: each for each in made.pod("redis").get("volumes", [])}
    return directory in mounts and volumes[mounts[directory]]["persistentVolumeClaim"]["claimName"]


def from_halyard(**fields):
    """A Deployment that Watchbill has not written."""
    deployment = render(redisVolume={"enabled": False}, **fields).deployment("redis")
    deployment["metadata"]["annotations"] = {}
    container = deployment["spec"]["template"]["spec"]["containers"][0]
    container.pop("args", None)
    del container.get("volumeMounts", [])[1:]
    return deployment


def test_a_new_install_gets_a_claim_that_only_one_server_writes_to():
    made = render(redisVolume={"storageClassName": "fast", "size": "2Gi"})
    assert (claim_with_the_data(made), made.warnings) == (CLAIM, [])
    assert made.deployment("redis")["spec"]["strategy"] == {"type": "Recreate"}
    spec = made.named("PersistentVolumeClaim")[CLAIM]["spec"]
    assert (spec["storageClassName"], spec["resources"]) == ("fast", {"requests": {"storage": "2Gi"}})
    assert render(objects=made.objects, status=EARLIER).changed_since(made) == set()


@pytest.mark.parametrize(
    "fields", [{"redisVolume": {"enabled": False}}, {"settings": {"redis.skipLifeCycleManagement": True}}]
)
def test_it_can_do_without(fields):
    made = render(**fields)
    assert (made.named("PersistentVolumeClaim"), made.warnings) == ({}, [])


@pytest.mark.parametrize("status", [EARLIER, {}], ids=["upgraded", "adopted"])
def test_a_running_redis_is_left_alone_until_its_owner_asks(status):
    live = render(status=status).deployment("redis") if status else from_halyard()
    made = render(objects=[live], status=status)
    assert made.deployment("redis")["spec"]["template"] == live["spec"]["template"]
    assert made.named("PersistentVolumeClaim") == {}
    assert ["Moving Redis to a volume" in warning for warning in made.warnings] == [True]
    assert claim_with_the_data(render(objects=made.objects, status=status, redisVolume={"enabled": True})) == CLAIM


@pytest.mark.parametrize("path", ["/data", "/redis-master-data"])
@pytest.mark.parametrize("is_running", [False, True])
def test_a_claim_that_the_user_adds_holds_the_data(path, is_running):
    live = render(status=EARLIER).objects if is_running else []
    made = render(settings=own_claim(path), objects=live, status=EARLIER)
    assert (claim_with_the_data(made), made.named("PersistentVolumeClaim"), made.warnings) == ("mine", {}, [])
    assert render(settings=own_claim(path), objects=made.objects, status=EARLIER).changed_since(made) == set()


def with_arguments(*arguments):
    patch = {"spec": {"template": {"spec": {"containers": [{"name": "redis", "args": arguments}]}}}}
    return {"redis": {"deployment": {"patchesStrategicMerge": [json.dumps(patch)]}}}


@pytest.mark.parametrize(
    ("image", "patches"), [("redis:7", {}), ("valkey/valkey:8", {}), ("redis:7", with_arguments("--maxmemory", "1gb"))]
)
def test_a_claim_at_halyards_path_is_mounted_where_the_image_may_write(image, patches):
    """The start script hands only /data to the server's user, and a new volume belongs to root."""
    fields = {"settings": own_claim("/redis-master-data") | {"redis.artifactId": image}, "kustomize": patches}
    made = render(**fields)
    assert (claim_with_the_data(made), made.warnings) == ("mine", [])
    assert "/redis-master-data" not in made.container("redis").get("args", [])
    assert "but the running Redis writes to /data" in render(objects=[from_halyard(**fields)], **fields).warnings[0]


def test_the_claim_follows_a_data_directory_of_the_users():
    made = render(kustomize=with_arguments("--dir", "/var/lib/redis/"))
    assert made.container("redis")["volumeMounts"] == [{"name": CLAIM, "mountPath": "/var/lib/redis"}]
    assert made.container("redis")["workingDir"] == "/var/lib/redis"
    own = render(settings=own_claim("/var/lib/redis"), kustomize=with_arguments("--dir", "/var/lib/redis"))
    assert (claim_with_the_data(own), own.named("PersistentVolumeClaim"), own.warnings) == ("mine", {}, [])


def test_bitnamis_image_gets_a_claim_that_is_asked_for_where_it_writes():
    made = render(settings={"redis.artifactId": "bitnami/redis:7"}, redisVolume={"enabled": True})
    assert made.container("redis")["volumeMounts"] == [{"name": CLAIM, "mountPath": "/bitnami/redis/data"}]
    assert made.pod("redis")["securityContext"] == {"fsGroup": 1001}


def test_two_servers_on_the_claim_are_refused():
    assert "would have 2 replicas" in refusal({"deploymentEnvironment.customSizing.spin-redis.replicas": 2}).message


def test_a_snapshot_on_the_users_claim_is_not_passed_over_for_an_empty_log():
    assert "args" not in render(settings=own_claim("/data")).container("redis")


def test_a_running_redis_that_writes_beside_its_claim_gets_a_warning_and_no_new_pod():
    settings = own_claim("/redis-master-data")
    live = from_halyard(settings=settings)
    made = render(settings=settings, objects=[live])
    assert made.deployment("redis")["spec"]["template"] == live["spec"]["template"]
    assert "but the running Redis writes to /data" in made.warnings[0]
    assert claim_with_the_data(render(settings=settings, objects=made.objects, redisVolume={"enabled": True})) == "mine"


def test_an_image_with_its_own_start_script_gets_no_arguments():
    halyards = render(settings={"redis.artifactId": "gcr.io/kubernetes-spinnaker/redis-cluster:v2"}).container("redis")
    assert ("args" in halyards, halyards["volumeMounts"][0]["mountPath"]) == (False, "/redis-master-data")
    other = render(settings={"redis.artifactId": "bitnami/redis:7"})
    assert ("args" in other.container("redis"), other.named("PersistentVolumeClaim")) == (False, {})
    assert "has no volume for its data" in other.warnings[0]


def test_status_says_what_to_do_about_a_claim_that_has_no_storage_class(kube, operator):
    """An empty class stands for a cluster with no default, since the sandbox's own default would fill a missing one."""
    simulate(kube, "redis", "creating")
    kube.apply(install(settings=only("redis"), redisVolume={"storageClassName": ""}))
    kube.wait(TARGET, lambda obj: "set spec.redisVolume.storageClassName" in condition(obj).get("message", ""))

    simulate(kube, "redis", "running")
    kube.apply(install(settings=only("redis"), redisVolume={"enabled": False}))
    settled(kube, TARGET, operator)
    assert "volumes" not in kube.get("Deployment/spin-redis")["spec"]["template"]["spec"]
    assert kube.names("PersistentVolumeClaim") == {CLAIM}
