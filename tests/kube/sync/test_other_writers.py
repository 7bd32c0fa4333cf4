"""What a webhook, a platform or a batch queue has changed is not drift."""

import itertools

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.contention import (
    MOST_RECREATIONS,
    MOST_REPAIRS,
)
from tests.kube.sync.support import API_VERSION, annotated, container_of, job, service, uid, workload
from tests.support.admission import MIRROR, mutating_webhook
from tests.support.kube import config_map, secret
from tests.support.templates import making

JOB, APP, ACCOUNT = "Job/migrate", "Deployment/app", "ServiceAccount/shop"
IMAGE = "example.invalid/app:1"
SHARED = "watchbill.dev/shared-fields"
SERIAL = itertools.count()


def labelled(manifest):
    return manifest | {"metadata": manifest["metadata"] | {"labels": {"edited": "yes"}}}


def patch_as(kube, manager, target, patch):
    kube.client.patch(kube.ref(target), patch, manager=manager)


@pytest.mark.parametrize("operations", [("CREATE",), ("CREATE", "UPDATE")], ids="+".join)
@pytest.mark.parametrize("spec", [{"ttlSecondsAfterFinished": 300}, {}], ids=["ttl", "no ttl"])
def test_a_job_that_a_webhook_rewrites_runs_once(kube, widget, spec, operations):
    with mutating_webhook(kube, operations=operations):
        widget.apply(job(**spec))
        first = kube.get(JOB)
        widget.converge()
        widget.converge(labelled(job(**spec)))
        live = kube.get(JOB)
        assert (uid(live), live["metadata"]["labels"]["edited"]) == (uid(first), "yes")
        assert container_of(live)["image"].count(MIRROR) == 1
        assert live["spec"].get("ttlSecondsAfterFinished") == spec.get("ttlSecondsAfterFinished")

        widget.converge(annotated(job("example.invalid/migrate:2", **spec), {"watchbill.dev/recreate": "true"}))
        assert container_of(kube.get(JOB))["image"] == f"{MIRROR}example.invalid/migrate:2"


def test_a_webhook_that_comes_after_a_job_does_not_run_it_again(kube, widget):
    widget.apply(job(ttlSecondsAfterFinished=300))
    first = kube.get(JOB)
    with mutating_webhook(kube, operations=("UPDATE",)):
        widget.converge()
        assert uid(kube.get(JOB)) == uid(first)


def test_a_job_that_a_queue_admits_runs_once(kube, widget):
    manifest = job(ttlSecondsAfterFinished=300, suspend=False)
    manifest["spec"]["template"]["spec"]["nodeSelector"] = {"kubernetes.io/os": "linux"}
    with mutating_webhook(kube, lambda obj: obj.get("spec", {}).update(suspend=True)):
        widget.apply(manifest)
        first = kube.wait(JOB, lambda live: live.get("status", {}).get("conditions"))
        widget.apply()
        assert kube.get(JOB)["spec"]["suspend"]
        admitted = {"suspend": False, "template": {"spec": {"nodeSelector": {"kubernetes.io/arch": "amd64"}}}}
        patch_as(kube, "queue", JOB, {"spec": admitted})
        widget.apply()
        kube.wait(JOB, lambda live: "kubernetes.io/arch" in live["spec"]["template"]["spec"]["nodeSelector"])
        widget.converge()
    assert (uid(kube.get(JOB)), kube.get(JOB)["spec"]["ttlSecondsAfterFinished"]) == (uid(first), 300)


@pytest.mark.parametrize("operations", [("CREATE",), ("CREATE", "UPDATE")], ids="+".join)
def test_an_image_that_admission_rewrote_stands_until_someone_changes_it(kube, widget, operations):
    with mutating_webhook(kube, operations=operations):
        widget.converge(workload())
        widget.converge(labelled(workload()))
        assert container_of(kube.get(APP))["image"] == MIRROR + IMAGE
        assert len(kube.list("ReplicaSet")) == 1
    kube.kubectl("set", "image", "deployment/app", "main=example.invalid/app:by-hand")
    widget.converge()
    assert container_of(kube.get(APP))["image"].endswith(IMAGE)
    assert "kubectl-set (spec.template.spec.containers[main].image)" in widget.events("DriftUndone")[0]


def test_a_new_value_in_the_manifest_replaces_what_admission_made(kube, widget):
    def rewrite(obj):
        obj["data"] = {"a": "bWluZQ==", "b": "bWluZQ=="}

    with mutating_webhook(kube, rewrite):
        widget.converge(config_map("out", {"a": "1", "b": "1", "gone": "1"}), secret("key", {"a": "1"}))
        widget.converge(config_map("out", {"a": "2", "b": "1", "gone": "1"}), labelled(secret("key", {"a": "1"})))
        assert kube.get("ConfigMap/out")["data"] == {"a": "2", "b": "bWluZQ=="}
        assert kube.get("Secret/key")["data"]["a"] == "bWluZQ=="
        widget.converge(config_map("out", {"a": "1", "b": "1", "gone": "1"}), secret("key", {"a": "2"}))
        assert (kube.get("ConfigMap/out")["data"]["a"], kube.get("Secret/key")["data"]["a"]) == ("1", "Mg==")


@pytest.mark.parametrize("field", ["imagePullSecrets", "secrets"])
def test_the_items_that_a_platform_adds_to_a_service_account_stay(kube, widget, field):
    def converge(*names):
        account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "shop"}}
        widget.converge(account | {field: [{"name": name} for name in names]})
        return sorted(item["name"] for item in kube.get(ACCOUNT).get(field, []))

    converge("first")
    patch_as(kube, "platform", ACCOUNT, [{"op": "add", "path": f"/{field}/-", "value": {"name": "platforms"}}])
    assert converge("first") == ["first", "platforms"]
    assert converge("second") == ["platforms", "second"]
    assert converge() == ["platforms"]
    kube.patch(ACCOUNT, {"metadata": {"labels": {"touched": "yes"}}})
    assert converge() == ["platforms"]


@pytest.mark.parametrize(
    "paths",
    [
        "spec.template.spec.containers[main].image, metadata.labels.example.com/tier",
        'spec.template.spec.containers[0].image,metadata.labels["example.com/tier"]',
        r".spec.template.spec.containers[*].image,metadata.labels.example\.com/tier,",
        "spec.template.spec.containers, metadata.labels",
    ],
)
def test_a_shared_field_is_written_only_when_its_value_in_the_manifest_changes(kube, widget, paths):
    def wanted(image=IMAGE, **spec):
        made = annotated(workload(container={"image": image}, **spec), {SHARED: paths})
        return made | {"metadata": made["metadata"] | {"labels": {"example.com/tier": "web"}}}

    def values():
        return container_of(live := kube.get(APP))["image"], live["metadata"]["labels"]["example.com/tier"]

    widget.converge(wanted(minReadySeconds=1))
    theirs = [
        {"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "example.invalid/app:theirs"},
        {"op": "replace", "path": "/metadata/labels/example.com~1tier", "value": "theirs"},
    ]
    patch_as(kube, "updater", APP, theirs)
    generation = kube.get(APP)["metadata"]["generation"]
    assert not any(output.action != "none" for output in widget.converge()["run"].outputs)
    assert kube.get(APP)["metadata"]["generation"] == generation

    widget.converge(wanted(minReadySeconds=2))
    assert (values(), kube.get(APP)["spec"]["minReadySeconds"]) == (("example.invalid/app:theirs", "theirs"), 2)
    widget.converge(wanted("example.invalid/app:2", minReadySeconds=2))
    assert values() == ("example.invalid/app:2", "theirs")
    assert not widget.events("ManifestWarning")


def test_contested_names_the_cure_and_the_cure_works(kube, widget):
    widget.converge(config_map("out", {"a": "ours", "b": "ours"}))
    for _ in range(MOST_REPAIRS + 1):
        patch_as(kube, "tuner", "ConfigMap/out", {"data": {"a": "theirs"}})
        report = widget.run()
    assert report["reason"] == "Contested"
    assert "the field manager tuner (data.a)" in report["msg"]
    assert SHARED in report["msg"]

    widget.converge(annotated(config_map("out", {"a": "ours", "b": "new"}), {SHARED: "data.a,data.b,data.typo"}))
    assert kube.get("ConfigMap/out")["data"] == {"a": "theirs", "b": "new"}
    assert "names data.typo, which the manifest does not set" in widget.events("ManifestWarning")[0]


def test_a_loop_of_recreations_ends(kube, widget):
    manifest = annotated(config_map("out", {"a": "ours"}), {"watchbill.dev/recreate": "true"})
    widget.converge(manifest)
    for _ in range(MOST_RECREATIONS):
        patch_as(kube, "freezer", "ConfigMap/out", {"data": {"a": "theirs"}, "immutable": True})
        widget.converge()
    patch_as(kube, "freezer", "ConfigMap/out", {"data": {"a": "theirs"}, "immutable": True})
    report = widget.run()
    assert (report["reason"], kube.get("ConfigMap/out")["data"]) == ("Contested", {"a": "theirs"})
    assert "freezer (data.a; immutable)" in report["msg"]

    kube.patch(widget.stored, {"metadata": {"annotations": {"watchbill.dev/reconcile-at": "now"}}})
    widget.converge()
    assert kube.get("ConfigMap/out")["data"] == {"a": "ours"}


def actions(widget, **options):
    return {output.action for output in widget.apply(**options)["run"].outputs}


def test_what_admission_made_stands_when_the_k8s_task_has_made_the_object(kube, operator):
    with mutating_webhook(kube, lambda obj: obj.get("data", {}).update(a="admitted")):
        kube.wait_ready(kube.apply(making("t", config_map("out", {"a": "ours", "b": "1"}))))
        kube.apply(making("t", config_map("out", {"a": "ours", "b": "2"})))
        assert kube.wait("ConfigMap/out", lambda live: live["data"]["b"] == "2")["data"]["a"] == "admitted"


def test_a_field_that_admission_removed_stays_away(kube, widget):
    with mutating_webhook(kube, lambda obj: obj.get("data", {}).pop("gone", None)):
        for value in "123":
            widget.converge(config_map("out", {"a": value, "gone": "1"}))
            assert kube.get("ConfigMap/out")["data"] == {"a": value}
        widget.converge(config_map("out", {"a": "3", "gone": "2"}))
        assert kube.get("ConfigMap/out")["data"] == {"a": "3", "gone": "2"}


def test_what_admission_made_of_an_update_stands(kube, widget):
    with mutating_webhook(kube, operations=("UPDATE",)):
        widget.converge(workload(container={"image": "example.invalid/app:0"}))
        widget.converge(workload())
        image = container_of(kube.get(APP))["image"]
    assert image.startswith(MIRROR)
    widget.converge(labelled(workload()))
    assert container_of(kube.get(APP))["image"] == image


@pytest.mark.parametrize("key", ["ours", "theirs"])
def test_a_webhook_that_gives_a_new_value_each_time_causes_no_write(kube, widget, key):
    def stamp(obj):
        obj["data"][key] = str(next(SERIAL))

    with mutating_webhook(kube, stamp, operations=("CREATE", "UPDATE")):
        widget.converge(config_map("out", {"ours": "x", "plain": "x"}))
    # Past the webhook, like a change of status.
    kube.patch("ConfigMap/out", {"metadata": {"annotations": {"touched": "yes"}}})
    with mutating_webhook(kube, stamp, operations=("CREATE", "UPDATE")):
        assert actions(widget, preview=True) == actions(widget) == {"none"}
        patch_as(kube, "person", "ConfigMap/out", {"data": {"plain": "edited"}})
        widget.converge()
        assert kube.get("ConfigMap/out")["data"]["plain"] == "x"


def test_a_queues_change_stands_in_a_job_that_has_lost_its_record(kube, widget):
    widget.apply(job(suspend=True))
    kube.wait(JOB, lambda live: live.get("status", {}).get("conditions"))
    stripped = {"annotations": {"watchbill.dev/written-values": None}}
    patch_as(kube, "queue", JOB, {"metadata": stripped, "spec": {"suspend": False}})
    widget.apply()
    assert not kube.get(JOB)["spec"]["suspend"]


def test_a_secrets_key_can_be_shared_as_the_manifest_spells_it(kube, widget):
    manifest = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}, "stringData": {"token": "first"}}
    widget.converge(annotated(manifest, {SHARED: "stringData.token"}))
    patch_as(kube, "rotator", "Secret/key", {"data": {"token": "bmV4dA=="}})
    widget.converge()
    assert kube.get("Secret/key")["data"] == {"token": "bmV4dA=="}
    assert not widget.events("ManifestWarning")


@pytest.mark.parametrize(
    ("first", "step"), [({"name": "b"}, "1"), ({"name": "b"}, "*"), ({}, "b")], ids=["index", "all", "beside no name"]
)
def test_a_shared_item_is_told_from_one_with_the_same_name_or_none(kube, widget, first, step):
    items = [first | {"size": 1}, {"name": "b", "size": 2}]
    manifest = {"apiVersion": API_VERSION, "kind": "Widget", "metadata": {"name": "out"}, "spec": {"items": items}}
    widget.apply(annotated(manifest, {SHARED: f"spec.items[{step}].size"}))
    patch_as(kube, "tuner", manifest, [{"op": "replace", "path": "/spec/items/1/size", "value": 9}])
    widget.apply()
    assert [item["size"] for item in kube.get(manifest)["spec"]["items"]] == [1, 9]


def test_an_item_that_was_removed_comes_back_with_its_shared_field(kube, widget):
    manifest = workload()
    manifest["spec"]["template"]["spec"]["containers"].append({"name": "side", "image": IMAGE})
    widget.converge(annotated(manifest, {SHARED: "spec.template.spec.containers[*].image"}))
    patch_as(kube, "person", APP, [{"op": "remove", "path": "/spec/template/spec/containers/1"}])
    assert widget.apply()["reason"] != "Rejected"
    assert [each["image"] for each in kube.get(APP)["spec"]["template"]["spec"]["containers"]] == [IMAGE, IMAGE]


def test_the_key_of_a_list_item_can_be_shared(kube, widget):
    widget.converge(annotated(service(ports=[{"name": "web", "port": 80}]), {SHARED: "spec.ports[web].port"}))
    patch_as(kube, "mesh", "Service/app", [{"op": "replace", "path": "/spec/ports/0/port", "value": 8080}])
    assert widget.apply()["outcome"] == "ok"
    assert [each["port"] for each in kube.get("Service/app")["spec"]["ports"]] == [8080]


@pytest.mark.parametrize("kind", ["Pod", "CronJob"])
def test_a_pod_stays_as_an_injector_made_it(kube, widget, kind):
    def pod_of(obj):
        return obj["spec"] if kind == "Pod" else obj["spec"]["jobTemplate"]["spec"]["template"]["spec"]

    def inject(obj):
        if obj["kind"] == kind:
            [main] = pod_of(obj)["containers"]
            del main["workingDir"], main["env"][1]
            main["args"].append("--injected")
            pod_of(obj)["containers"].insert(0, {"name": "side", "image": IMAGE})
            pod_of(obj)["nodeSelector"]["pool"] = "injected"

    env = [{"name": name, "value": "1"} for name in "AB"]
    main = {"name": "main", "image": IMAGE, "workingDir": "/work", "args": ["serve"], "env": env}
    pod = {"restartPolicy": "Never", "nodeSelector": {"zone": "a"}, "containers": [main]}
    schedule = {"schedule": "0 0 1 1 *", "jobTemplate": {"spec": {"template": {"spec": pod}}}}
    manifest = {"apiVersion": "v1", "spec": pod} if kind == "Pod" else {"apiVersion": "batch/v1", "spec": schedule}
    kube.apply({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}})
    pods = []
    with mutating_webhook(kube, inject):
        for label in "123":
            widget.apply(manifest | {"kind": kind, "metadata": {"name": "out", "labels": {"n": label}}})
            live = kube.get(f"{kind}/out")
            assert live["metadata"]["labels"]["n"] == label
            pods.append(pod_of(live))
    assert pods == [pods[0]] * 3
    assert [each["name"] for each in pods[0]["containers"]] == ["side", "main"]
