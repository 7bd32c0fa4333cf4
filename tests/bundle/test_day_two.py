"""A Bundle through an application's later life: migrations, kept data, adoption, and deletions that must end."""

from tests.bundle.support import BUNDLE, SMITH, bundle, converge, entry, map_entry, pod_annotations, read_entry, uid
from tests.kube.sync.support import job, workload
from tests.support.kube import condition, config_map, eventually

ORPHAN = {"watchbill.dev/deletion-policy": "Orphan"}
ALL_ON_CONFIG_MAPS = [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["*"]}]


def test_a_job_that_its_ttl_removes_runs_once_and_still_lets_its_dependents_go_ahead(kube, operator):
    converge(kube, entry(job(ttlSecondsAfterFinished=0)), map_entry("after", "migrate"))
    kube.wait_gone("Job/migrate")
    assert condition(kube.reconcile(BUNDLE))["status"] == "True"
    # One create, and one update that gives it its real TTL.
    assert kube.writes().count("patch jobs/migrate") <= 3
    assert len([event for event in kube.events("Job/migrate") if event["reason"] == "SuccessfulCreate"]) == 1
    assert kube.writes().count("patch configmaps/after") == 1


def test_a_kept_dependency_stays_and_its_dependents_go_in_a_foreground_deletion(kube, operator):
    converge(kube, map_entry("data", annotations=ORPHAN), map_entry("user", "data"))
    kube.delete(BUNDLE, "Foreground")
    kube.wait_gone(BUNDLE)
    assert kube.names("ConfigMap") == {"data"}
    assert kube.get("ConfigMap/data")["metadata"]["annotations"] == ORPHAN


def test_a_parents_deletion_respects_its_childrens_policy_and_delays(kube, operator):
    orphaning = bundle(map_entry("by-policy"), name="orphaning", deletionPolicy="Orphan")
    delaying = bundle(map_entry("delayed", annotations={f"{SMITH}deletionDelay": "1h"}), name="delaying")
    converge(kube, entry(orphaning), entry(delaying))
    kube.delete(BUNDLE)
    kube.wait_gone("Bundle/orphaning")
    waiting = kube.wait("Bundle/delaying", lambda obj: "is kept until" in condition(obj).get("message", ""))
    assert "set spec.deletionPolicy: Orphan" in condition(waiting)["message"]
    assert kube.names("ConfigMap") == {"by-policy", "delayed"}


def test_an_orphaning_bundle_hands_a_dropped_object_to_one_that_waits_to_adopt_it(kube, operator):
    converge(kube, map_entry("moved"), map_entry("dropped"), deletionPolicy="Orphan")
    before = kube.get("ConfigMap/moved")
    taker = bundle(
        read_entry("app", "Bundle", api_version=f"{SMITH}v1"), map_entry("moved", "app"), name="taker", adopt=True
    )
    assert "move it here" in kube.wait_unready(kube.apply(taker), "TerminalError")
    converge(kube, deletionPolicy="Orphan")
    kube.wait_ready(taker)
    assert uid(kube.get("ConfigMap/moved")) == uid(before)
    kube.wait_gone("ConfigMap/dropped")


def test_adoption_leaves_a_workloads_pods_and_count_until_something_that_it_reads_changes(kube, operator):
    kube.apply(config_map("settings", {"a": "1"}))
    reads = {"container": {"envFrom": [{"configMapRef": {"name": "settings"}}]}}
    reads["pod"] = {"volumes": [{"name": "v", "configMap": {"name": "settings"}}]}
    before = kube.create_as("kubectl-create", workload(**reads))
    converge(kube, entry(workload(replicas=..., **reads)), adopt=True)
    assert kube.get("Deployment/app")["spec"] == before["spec"]
    kube.patch("ConfigMap/settings", {"data": {"a": "2"}})
    kube.wait("Deployment/app", lambda live: len(pod_annotations(live)) == 2)


def test_a_deletion_ends_when_the_account_went_first_or_on_request(kube, operator):
    for name in ("gone", "powerless"):
        kube.service_account(name, ALL_ON_CONFIG_MAPS)
        entries = map_entry(f"{name}-data", annotations=ORPHAN), map_entry(f"{name}-other")
        kube.wait_ready(kube.apply(bundle(*entries, name=name, serviceAccountName=name)))
        kube.delete(f"RoleBinding/{name}")
    kube.delete("ServiceAccount/gone")
    for name in ("gone", "powerless"):
        eventually(lambda name=name: "Forbidden" in str(kube.reconcile(f"Bundle/{name}")).title())
        kube.delete(f"Bundle/{name}")
    kube.wait_gone("Bundle/gone")
    kube.wait("Bundle/powerless", lambda obj: "set spec.deletionPolicy: Orphan" in condition(obj)["message"])
    kube.patch("Bundle/powerless", {"spec": {"deletionPolicy": "Orphan"}})
    kube.wait_gone("Bundle/powerless")
    kube.wait_gone("ConfigMap/gone-other")
    assert kube.names("ConfigMap") == {"gone-data", "powerless-data", "powerless-other"}
    assert "ownerReferences" not in kube.get("ConfigMap/powerless-other")["metadata"]
