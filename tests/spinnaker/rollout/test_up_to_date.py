"""When a run generates nothing. The stages are called in the role's order, against a real API server."""

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.rollout import up_to_date
from tests.spinnaker.support import install, live, only, settled, simulate
from tests.support.kube import condition, eventually
from tests.support.playbooks import call_module

TARGET = "SpinnakerService/main"
SYNC = [(name, {}) for name in ("k8s_preflight", "k8s_changes", "k8s_apply", "reconcile_readiness")]


def generates(kube, *, templates=None, registry="", check_mode=False, after_reading=lambda: None):
    """Makes one run. Returns whether it generated."""
    result = {}

    def stage(name, **options):
        result.update(call_module(name, check_mode=check_mode, run=result["run"], **options))

    result |= call_module(
        "reconcile_begin",
        kubeconfig=str(kube.sandbox.kubeconfig),
        api_version="spinnaker.io/v1alpha2",
        kind="SpinnakerService",
        resource={"name": "main", "namespace": kube.namespace},
        finalizer="watchbill.dev/finalizer",
        fingerprint="hosted",
    )
    stage("spinnaker_inputs", image_registry=registry)
    after_reading()
    stage("spinnaker_changes", templates=templates)
    deploy = [
        ("spinnaker_transform", {"step": "config"}),
        ("spinnaker_generate", {"templates": templates}),
        ("spinnaker_transform", {"step": "manifests"}),
        ("spinnaker_batch", {"objects": "secrets"}),
        *SYNC,
        ("spinnaker_batch", {"objects": "workloads"}),
    ]
    for name, options in [*([] if result["up_to_date"] else deploy), *SYNC]:
        stage(name, **options)
    for name in ("spinnaker_status", "k8s_prune", "dynamic_watch", "reconcile_report"):
        stage(name)
    return not result["up_to_date"]


def come_to_rest(kube, **options):
    eventually(lambda: not generates(kube, **options) and condition(kube.get(TARGET))["status"] == "True")


def content(kube):
    """What a repair must bring back."""
    made = live(kube)
    return (
        {name: obj["data"] for name, obj in made.named("Secret").items()},
        {name: obj["spec"]["template"] for name, obj in made.named("Deployment").items()},
        {name: obj["spec"]["selector"] for name, obj in made.named("Service").items()},
    )


def test_drift_of_each_kind_is_repaired_and_an_idle_run_changes_nothing(kube, no_operator):
    kube.apply(install({"timezon": "UTC"}, settings=only("deck")))
    come_to_rest(kube)
    before, wanted = kube.get(TARGET), content(kube)
    assert (generates(kube), generates(kube, check_mode=True), kube.get(TARGET)) == (False, True, before)

    name = min(wanted[0])
    edits = {
        "Deployment/spin-deck": {"spec": {"template": {"spec": {"terminationGracePeriodSeconds": 1}}}},
        "Service/spin-deck": {"spec": {"selector": {"cluster": "other"}}},
        f"Secret/{name}": {"data": {min(wanted[0][name]): "eA=="}},
    }
    for target, patch in edits.items():
        for disturb in (lambda: kube.patch(target, patch), lambda: kube.delete(target)):  # noqa: B023
            disturb()
            assert content(kube) != wanted
            eventually(lambda: generates(kube) and content(kube) == wanted)
            assert not generates(kube)

    for status in ({"warnings": None}, {"ledger": "forged"}):
        kube.set_status(TARGET, status)
        assert (generates(kube), generates(kube)) == (True, False)
    assert (kube.get(TARGET)["status"]["warnings"], content(kube)) == (before["status"]["warnings"], wanted)


def test_what_no_detector_sees_still_generates(kube, no_operator, tmp_path, monkeypatch):
    kube.apply(install(settings=only("deck")))
    come_to_rest(kube, templates=str(tmp_path))

    for text in ("window.a = 1;", "window.a = 2;"):
        (tmp_path / "settings.js.j2").write_text(text)
        assert generates(kube, templates=str(tmp_path))
        assert live(kube).text("deck", "settings.js") == text
    come_to_rest(kube)
    assert generates(kube, registry="mirror")
    assert live(kube).container("deck")["image"].startswith("mirror/")
    come_to_rest(kube)
    monkeypatch.setattr(up_to_date, "_code_digest", lambda: ["another release"])
    assert (generates(kube), generates(kube)) == (True, False)
    kube.patch(TARGET, {"spec": {"deletionPolicy": "Orphan"}})
    assert generates(kube)
    assert "ownerReferences" not in kube.get("Deployment/spin-deck")["metadata"]


def test_a_rollout_is_followed_and_its_old_secret_pruned_with_no_generation(kube, no_operator):
    kube.apply(install(settings=only("gate")))
    come_to_rest(kube)
    old = kube.names("Secret")
    simulate(kube, "gate", "image-pull-backoff")
    kube.apply(install(profiles={"gate.a": 1}, settings=only("gate")))
    assert generates(kube)

    def has_reached(state):
        generated.append(generates(kube))
        return dig(kube.get(TARGET), "status", "status") == state

    generated = []
    eventually(lambda: has_reached("Failure"))
    assert "ImagePullBackOff" in condition(kube.get(TARGET))["message"]
    assert old < kube.names("Secret")
    simulate(kube, "gate", None)
    eventually(lambda: has_reached("OK"))
    assert not old <= kube.names("Secret")
    assert not any(generated)


def test_an_address_that_arrives_during_an_idle_run_calls_for_another(kube, no_operator):
    def give_address():
        kube.set_status("Service/spin-deck", {"loadBalancer": {"ingress": [{"hostname": "late"}]}})

    kube.apply(install(settings=only("deck"), expose={"type": "service", "service": {"type": "LoadBalancer"}}))
    come_to_rest(kube)
    assert not generates(kube, after_reading=give_address)
    assert "spin-deck" in {
        each["name"]
        for each in kube.get(TARGET)["status"]["observed"]
        if each["kind"] == "Service" and each["version"] != read_set.current_version(each, kube.cluster)
    }
    assert generates(kube)
    assert kube.get(TARGET)["status"]["uiUrl"] == "http://late"


def test_the_role_skips_the_deploy_when_it_can(kube, operator):
    def searches():
        """Only a run that has generated lists every Service, to find leftovers."""
        lists = (entry["requestURI"] for entry in kube.requests() if entry["verb"] == "list")
        return sum("/services?" in uri and "labelSelector" not in uri for uri in lists)

    kube.apply(install(settings=only("deck")))
    settled(kube, TARGET, operator)
    before = searches()
    kube.reconcile(TARGET)
    assert searches() == before
    kube.set_status(TARGET, {"ledger": None})
    kube.reconcile(TARGET)
    assert searches() == before + 1
