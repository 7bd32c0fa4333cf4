"""The four controllers under the real ansible-operator, with the shipped account and flags, warm and cold."""

import base64

import pytest
import yaml

from tests.bundle.support import bundle, entry, map_entry
from tests.pingdom.support import checks
from tests.spinnaker.support import install
from tests.support import fleet
from tests.support.kube import condition, config_map, deployment, eventually, secret
from tests.support.templates import copier, object_template, source
from watchbill import collection

pytestmark = [pytest.mark.stock_runtime, pytest.mark.timeout(900)]


@pytest.fixture(params=["warm", "runner"])
def start_stock(request, start_stock):
    started = []

    def start(*arguments, **options):
        # Warm is the default.
        started.append(start_stock(*arguments, *["--executor=runner"] * (request.param == "runner"), **options))
        return started[-1]

    yield start
    for runtime, _ in started:
        # client-go writes its lines about the Lease in its own format.
        assert [
            line for line in runtime.log().splitlines() if line[:1] != "{" and "leaderelection.go" not in line
        ] == []
        assert bool(runtime.records("warm workers are ready")) == (request.param == "warm")
        assert runtime.metric("watchbill_warm_fallbacks_total") is None


def holds(value):
    return lambda obj: obj.get("data", {}).get("value") == value


def test_every_kind_converges_comes_to_rest_and_is_deleted(kube, start_stock):
    runtime, sidecar = start_stock()
    pingdom, resources = fleet.pingdom_account(kube), fleet.resources(kube)
    for manifest in resources.values():
        kube.apply(manifest)
    for manifest in resources.values():
        kube.wait_ready(manifest, timeout=240)
    fleet.assert_converged(kube, pingdom)

    def runs():
        sidecar.settle()
        runtime.settle()
        return {kind: runtime.runs(kind) for kind in resources if kind != "ObjectTemplate"}

    # Forced runs of one kind are the clock by which a loop in the others would show, and then the other way round.
    kube.reconcile("ObjectTemplate/copy")
    before, templates = runs(), runtime.runs("ObjectTemplate")
    writes = len(kube.writes())
    kube.reconcile("ObjectTemplate/copy")
    kube.reconcile("ObjectTemplate/copy")
    assert runs() == before
    kube.reconcile("Bundle/app")
    assert runs() == before | {"Bundle": before["Bundle"] + 1}
    assert runtime.runs("ObjectTemplate") == templates + 2
    assert set(kube.writes()[writes:]) == {"patch objecttemplates/copy/status", "patch bundles/app/status"}

    kept = [path.read_bytes() for top in runtime.run_directories() for path in top.rglob("*") if path.is_file()]
    assert kept
    for form in (pingdom.token.encode(), base64.b64encode(pingdom.token.encode())):
        assert not any(form in content for content in [*kept, runtime.log().encode()])

    for manifest in resources.values():
        kube.delete(manifest)
    for manifest in resources.values():
        kube.wait_gone(manifest, timeout=120)
    eventually(lambda: kube.names("Deployment") == set() and kube.names("ConfigMap") == {"origin"})
    assert pingdom.checks() == {}


def test_a_template_follows_its_source_its_spec_and_drift(kube, start_stock):
    runtime, _ = start_stock()
    kube.apply(copier("copy", source("origin")))
    assert "origin" in kube.wait_unready("ObjectTemplate/copy")
    kube.apply(config_map("origin", {"value": "one"}))
    kube.wait("ConfigMap/copy", holds("one"))
    kube.apply(config_map("origin", {"value": "two"}))
    kube.wait("ConfigMap/copy", holds("two"))
    kube.patch("ConfigMap/copy", {"data": {"value": "tampered"}})
    kube.wait("ConfigMap/copy", holds("two"))
    kube.wait_ready(kube.apply(object_template("copy", config_map("renamed"))))
    assert kube.names("ConfigMap") == {"origin", "renamed"}
    # By now old runs are being removed, which ansible-runner cannot do if it is told to keep too few.
    assert "Traceback" not in runtime.log()


def test_a_cluster_template_is_served(kube, start_stock):
    start_stock(env={"WATCH_NAMESPACE": ""})
    kube.apply(config_map("origin", {"value": "one"}))
    output = config_map("copy", {"value": "{{ .config.value }}"}, namespace=kube.namespace)
    template = object_template(kube.namespace, output, [source("origin", namespace=kube.namespace)])
    template = kube.wait_ready(kube.apply(template | {"kind": "ClusterObjectTemplate"}))
    kube.apply(config_map("origin", {"value": "two"}))
    kube.wait("ConfigMap/copy", holds("two"))
    kube.delete(template)
    kube.wait_gone("ConfigMap/copy")


def test_a_bundle_follows_readiness_drift_and_its_timer(kube, start_stock):
    start_stock()
    delayed = map_entry("client", "web", annotations={"smith.atlassian.com/deletionDelay": "10s"})
    kube.apply(bundle(entry(deployment("web", "example.invalid/app:unready")), delayed))
    kube.wait_unready("Bundle/app", "Progressing")
    assert kube.get("ConfigMap/client") is None
    kube.wait_ready(kube.apply(bundle(entry(deployment("web")), delayed)))

    kube.delete("ConfigMap/client")
    kube.wait("ConfigMap/client")
    kube.apply(bundle(entry(deployment("web"))))
    kube.wait("ConfigMap/client", lambda obj: "smith.atlassian.com/deletionTimestamp" in obj["metadata"]["annotations"])
    kube.wait_gone("ConfigMap/client")


def test_a_check_outlasts_errors_and_is_corrected_on_a_timer(kube, start_stock):
    start_stock(env={"WATCHBILL_PINGDOM_DRIFT_PERIOD": "15s"})
    pingdom = fleet.pingdom_account(kube)
    pingdom.disturb({"times": None, "status": 503})
    kube.wait_unready(kube.apply(checks()), "PingdomUnavailable")
    pingdom.disturb()
    check_id = kube.wait_ready("Checks/shop")["status"]["ID"]
    kube.wait_ready(kube.apply(checks(resolution=15)))
    assert pingdom.only_check()["resolution"] == 15
    pingdom.edit(check_id, resolution=60)
    eventually(lambda: pingdom.only_check()["resolution"] == 15)


def test_idle_checks_cost_no_write_and_no_list(kube, start_stock):
    runtime, sidecar = start_stock(env={"WATCHBILL_PINGDOM_DRIFT_PERIOD": "2s"})
    fleet.pingdom_account(kube)
    kube.wait_ready(kube.apply(object_template("parent", checks())), timeout=120)

    def after_runs(count):
        target = runtime.runs("Checks") + count
        eventually(lambda: runtime.runs("Checks") >= target, timeout=120)
        lists = [
            each for each in kube.requests() if (each["verb"], each["objectRef"]["resource"]) == ("list", "checks")
        ]
        return kube.writes(), lists, sidecar.records("woke")

    assert after_runs(2) == after_runs(3)


def test_a_resource_that_leaves_the_shard_is_left_alone_until_it_is_back(kube, start_stock):
    runtime, _ = start_stock(env={"WATCHBILL_LABEL_SELECTOR": "!shard"})
    template = object_template("t", config_map("out", {"value": "ours"}))
    template["metadata"]["annotations"] = {"ansible.sdk.operatorframework.io/reconcile-period": "1s"}
    kube.wait_ready(kube.apply(template))

    def move(shard):
        kube.patch(template, {"metadata": {"labels": {"shard": shard}}})

    def wait_for_runs():
        target = runtime.runs("ObjectTemplate") + 2
        eventually(lambda: runtime.runs("ObjectTemplate") >= target, timeout=120)

    move("other")
    wait_for_runs()
    kube.patch("ConfigMap/out", {"data": {"value": "mine"}})
    wait_for_runs()
    assert kube.get("ConfigMap/out")["data"] == {"value": "mine"}
    kube.delete(template)
    wait_for_runs()
    assert kube.get(template)["metadata"]["finalizers"]
    move(None)
    kube.wait_gone(template)
    kube.wait_gone("ConfigMap/out")


def test_spinnaker_follows_a_secret_and_drift(kube, start_stock):
    start_stock()
    slack = {"notifications.slack": {"enabled": True, "botName": "bot", "token": "encrypted:k8s!n:chat!k:token"}}
    kube.apply(secret("chat", {"token": "first-token"}))
    kube.wait_ready(kube.apply(install(slack)), timeout=240)
    generation = kube.get("Deployment/spin-echo")["metadata"]["generation"]
    kube.apply(secret("chat", {"token": "second-token"}))
    kube.wait("Deployment/spin-echo", lambda obj: obj["metadata"]["generation"] > generation)
    kube.delete("Service/spin-gate")
    kube.wait("Service/spin-gate")


def test_a_terminal_error_is_not_retried_and_an_edit_clears_it(kube, start_stock):
    runtime, sidecar = start_stock()
    kube.wait_ready(kube.apply(bundle(map_entry("clock"))))
    broken = object_template("broken", config_map("made", {"value": "{{ nonesuch }}"}))
    assert "nonesuch" in kube.wait_unready(kube.apply(broken))
    assert kube.get(broken)["status"]["outcome"] == "terminal"
    kube.reconcile("Bundle/app")
    sidecar.settle()
    runtime.settle()
    runs = runtime.runs("ObjectTemplate")
    kube.reconcile("Bundle/app")
    runtime.settle()
    assert runtime.runs("ObjectTemplate") == runs
    assert runtime.metric("controller_runtime_reconcile_errors_total") == 0
    kube.wait_ready(kube.apply(object_template("broken", config_map("made"))))


def test_without_the_sidecar_the_period_converges(kube, start_stock, tmp_path):
    entries = [each | {"reconcilePeriod": "2s"} for each in yaml.safe_load(collection.watches_file().read_text())]
    (tmp_path / "watches.yaml").write_text(yaml.dump(entries))
    start_stock(f"--watches-file={tmp_path / 'watches.yaml'}", sidecar=False)
    kube.apply(config_map("origin", {"value": "one"}))
    kube.wait_ready(kube.apply(copier("copy", source("origin"))))
    kube.apply(config_map("origin", {"value": "two"}))
    kube.wait("ConfigMap/copy", holds("two"))


def test_kinds_that_are_turned_off_or_not_served_are_left_out(kube, start_stock):
    # No CRD is installed in that group.
    settings = {"WATCHBILL_DISABLED_KINDS": "Checks", "WATCHBILL_TEMPLATE_GROUP": "watchbill.dev"}
    runtime, _ = start_stock(env=settings, sidecar=False)
    ignored = kube.apply(checks())
    kube.wait_ready(kube.apply(bundle(map_entry("made"))))
    started = {record["controller"].partition("-")[0] for record in runtime.records("Starting workers")}
    assert started == {"bundle", "spinnakeraccount", "spinnakerservice"}
    assert condition(kube.get(ignored)) == {}
