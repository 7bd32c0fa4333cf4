"""An install's life on a real API server. Spinnaker's containers are not started: the node is simulated."""

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig, is_controlled_by
from tests.spinnaker.support import BASIC, HA, example, install, live, messages, only, reasons, settled, simulate
from tests.support.kube import condition, config_map, eventually, own_annotations, secret

TARGET = "SpinnakerService/main"
TOKEN = "encrypted:k8s!n:chat!k:bot.token"


def generations(kube):
    return {obj["metadata"]["name"]: obj["metadata"]["generation"] for obj in kube.list("Deployment")}


def wait_status(kube, value):
    return kube.wait(TARGET, lambda obj: dig(obj, "status", "status") == value)


def test_an_install_is_deployed_settles_and_goes_with_its_resource(kube, operator):
    kube.apply(secret("chat", {"bot.token": "xoxb-never-shown"}))
    text = "{{ 7*7 }} ${A} 'a' \"b\"\n010 🚀"
    kube.apply(
        install(
            {"notifications.slack": {"enabled": True, "token": TOKEN}, "timezon": "UTC"},
            {"gate.text": {text: text}},
            {"gate.env.A": text},
        )
    )
    resource = settled(kube, TARGET, operator)
    made, status = live(kube), resource["status"]
    assert made.deployed == set(BASIC)
    assert [made.service(name)["spec"]["ports"][0]["name"] for name in BASIC] == ["http"] * 8
    assert all(is_controlled_by(obj, resource) for obj in made.objects)
    assert (made.config("gate", "gate-local.yml")["text"], made.env("gate")["A"]) == ({text: text}, text)
    assert (
        status.items() >= {"status": "OK", "version": "2026.2.3", "serviceCount": 8, "uiUrl": "", "apiUrl": ""}.items()
    )
    assert {"name": "spin-redis", "image": "redis:6.2", "replicas": 1, "readyReplicas": 1} in status["services"]
    assert status["warnings"] == ["spec.spinnakerConfig.config.timezon is not known: did you mean timezone?"]
    assert reasons(kube, TARGET) == [
        "ConfigWarning", "DeployStart", "ConfigChanged", "Config", "Config", "DeployRequeued", "DeploySuccess",
    ]  # fmt: skip
    assert {event["source"]["component"] for event in kube.events(TARGET)} == {"spinnaker-controller"}
    assert "xoxb-never-shown" not in str([resource, made.objects, kube.events(TARGET), operator.log()])

    written = len(kube.writes())
    again = kube.reconcile(TARGET)
    operator.settle()
    assert kube.writes()[written:] == ["patch spinnakerservices/main/status"]
    assert again["status"]["lastDeployed"] == status["lastDeployed"]

    kube.delete(TARGET)
    eventually(lambda: live(kube).objects == [])
    assert (kube.get(TARGET), kube.names("Secret")) == (None, {"chat"})


def test_a_changed_profile_rolls_one_service_and_its_old_secret_stays_until_the_rollout_ends(kube, operator):
    settings = only("gate", "deck")
    kube.apply(install(settings=settings))
    settled(kube, TARGET, operator)
    before, written = live(kube), len(kube.writes())
    [old] = (name for name in before.named("Secret") if name.startswith("spin-gate-"))

    simulate(kube, "gate", "unready")
    kube.apply(install(profiles={"gate.a": 1}, settings=settings))
    kube.wait_unready(TARGET, "Progressing")
    assert kube.reconcile(TARGET)["status"]["status"] == "Updating"
    during = live(kube)
    [new] = set(during.named("Secret")) - set(before.named("Secret"))
    assert during.changed_since(before) == {"gate"}
    assert old in during.named("Secret")
    outputs = [write for write in kube.writes()[written:] if "/spin-" in write]
    assert list(dict.fromkeys(outputs)) == [f"patch secrets/{new}", "patch deployments/spin-gate"]

    simulate(kube, "gate", None)
    wait_status(kube, "OK")
    kube.wait_gone(f"Secret/{old}")
    assert "config: spec.spinnakerConfig has changed" in messages(kube, TARGET, "ConfigChanged")


def test_services_come_and_go_with_their_features(kube, operator):
    settings = {f"{name}.enabled": False for name in ("deck", "front50", "gate", "orca", "rosco")}
    features = {"providers.dockerRegistry.enabled": True, "security.authz.enabled": True, "canary.enabled": True}
    kube.apply(install(features, settings=settings))
    kube.wait_ready(TARGET)
    assert live(kube).deployed == {"clouddriver", "echo", "redis", "igor", "fiat", "kayenta"}

    external = {"redis": {"skipLifeCycleManagement": True, "overrideBaseUrl": "redis://cache:6379"}}
    kube.apply(install(HA, settings=settings | external))
    wanted = {f"clouddriver-{name}" for name in ("caching", "ro", "ro-deck", "rw")} | {"echo-scheduler", "echo-worker"}
    eventually(lambda: {obj["metadata"]["labels"]["cluster"][5:] for obj in live(kube).objects} == wanted)
    assert kube.wait_ready(TARGET)["status"]["serviceCount"] == 6


def test_a_service_that_is_only_no_longer_managed_keeps_running(kube, operator):
    kube.apply(install(settings=only("redis", "deck")))
    kube.wait_ready(TARGET)
    kube.apply(install(settings=only("redis", "deck") | {"redis.skipLifeCycleManagement": True}))
    assert settled(kube, TARGET, operator)["status"]["serviceCount"] == 1
    assert live(kube).deployed == {"redis", "deck"}


def test_drift_is_undone_and_anothers_annotation_is_left_alone(kube, operator):
    expose = {
        "type": "service",
        "allowAnonymous": True,
        "service": {"type": "LoadBalancer", "annotations": {"ours": "1"}},
    }
    kube.apply(install(settings=only("gate", "deck"), expose=expose))
    settled(kube, TARGET, operator)
    before = live(kube)
    kube.patch(
        "Deployment/spin-gate", [{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "a:1"}]
    )
    kube.delete("Deployment/spin-deck")
    eventually(lambda: live(kube).deployed == {"gate", "deck"} and not live(kube).changed_since(before))
    settled(kube, TARGET, operator)
    assert any(text.startswith("drift: Deployment spin-") for text in messages(kube, TARGET, "ConfigChanged"))

    events, written = reasons(kube, TARGET), len(kube.writes())
    kube.patch("Service/spin-gate", {"metadata": {"annotations": {"theirs": "1"}}})
    kube.reconcile(TARGET)
    operator.settle()
    assert own_annotations(kube.get("Service/spin-gate")) == {"ours": "1", "theirs": "1"}
    assert (set(kube.writes()[written:]), reasons(kube, TARGET)) == ({"patch spinnakerservices/main/status"}, events)


def test_the_strategy_can_change_to_recreate(kube, operator):
    kube.apply(install(settings=only("deck")))
    kube.wait_ready(TARGET)
    kube.apply(install(settings=only("deck") | {"deck.kubernetes.deploymentStrategy.type": "recreate"}))
    kube.wait_ready(TARGET)
    assert live(kube).deployment("deck")["spec"]["strategy"] == {"type": "Recreate"}


def test_a_rotated_secret_rolls_its_consumers_and_a_missing_one_stops_nothing(kube, operator):
    kube.apply(secret("chat", {"bot.token": "first"}))
    kube.apply(install({"notifications.slack.token": TOKEN}, settings=only("echo", "gate")))
    settled(kube, TARGET, operator)
    before = live(kube)
    kube.apply(secret("chat", {"bot.token": "second"}))
    assert eventually(lambda: live(kube).changed_since(before)) == {"echo"}
    eventually(lambda: "secrets: Secret chat has changed" in messages(kube, TARGET, "ConfigChanged"))

    settled(kube, TARGET, operator)
    running = generations(kube)
    kube.delete("Secret/chat")
    assert f"slack.token refers to Secret {kube.namespace}/chat" in kube.wait_unready(TARGET, "SecretMissing")
    assert generations(kube) == running
    kube.apply(secret("chat", {"bot.token": "third"}))
    kube.wait_ready(TARGET)


def test_bad_input_is_reported_once_and_leaves_the_workloads_alone(kube, operator):
    settings = only("gate", "deck")
    kube.apply(install(settings=settings))
    settled(kube, TARGET, operator)
    running, secrets = generations(kube), kube.names("Secret")

    def patched(text):
        return {"kustomize": {"gate": {"deployment": {"patchesJson6902": text}}}}

    cases = [
        ({}, patched("[{op: remove, path: /nothing}]"), "PatchFailed", "patchesJson6902"),
        ({"version": "1.30.0"}, {}, "UnknownVersion", "spec.bomRef"),
        ({"version": None}, {}, "InvalidConfiguration", "version is missing"),
        ({"persistentStorage": None}, {}, "InvalidConfiguration", "persistentStoreType is missing"),
        ({}, {"files": {"..__x": ""}}, "InvalidConfiguration", "leaves its directory"),
        ({}, patched("[{op: add, path: /spec/replicas, value: -1}]"), "Rejected", "spec.replicas"),
    ]
    for config, spec, reason, cause in cases:
        assert kube.names("Secret") == secrets
        kube.apply(install(config | {"timezone": "Etc/UTC"}, settings=settings, **spec))
        assert cause in kube.wait_unready(TARGET, reason)
        assert generations(kube) == running
    status = kube.reconcile(TARGET)["status"]
    assert (status["status"], status["version"], status["serviceCount"]) == ("Failure", "2026.2.3", 2)
    errors = messages(kube, TARGET, "DeployError")
    assert len(errors) == len(cases)
    assert all(message.startswith("Error deploying spinnaker: ") for message in errors)

    kube.apply(install(settings=settings))
    kube.wait_ready(TARGET)
    eventually(lambda: kube.names("Secret") == secrets)
    assert generations(kube) == running


def test_no_deployment_is_written_while_its_secret_is_refused(kube, operator):
    kube.apply(install(settings=only("deck"), files={"profiles__settings-local.js": "/" * 1_100_000 + "."}))
    assert "Secret" in kube.wait_unready(TARGET, "Rejected")
    assert live(kube).objects == []


def test_a_second_install_waits_until_the_first_has_gone(kube, operator):
    kube.apply(install(settings=only("deck")))
    settled(kube, TARGET, operator)
    running = generations(kube)
    second = kube.apply(install(settings=only("deck", "gate"), name="another"))
    assert "must be unique per namespace" in kube.wait_unready(second, "DuplicateInstall")
    assert condition(kube.reconcile(TARGET))["status"] == "True"
    assert generations(kube) == running
    kube.delete(TARGET)
    assert kube.wait_ready(second)["status"]["serviceCount"] == 2


def test_pods_tell_a_failure_from_a_slow_start(kube, operator):
    simulate(kube, "gate", "creating")
    kube.apply(install(settings=only("gate", "deck")))
    kube.wait(TARGET, lambda obj: "spin-gate (ContainerCreating)" in condition(obj).get("message", ""))
    assert kube.reconcile(TARGET)["status"]["status"] == "Updating"

    simulate(kube, "gate", "image-pull-backoff")
    message = kube.wait_unready(TARGET, "RolloutFailed")
    assert message.startswith("spin-gate: the container gate is in ImagePullBackOff: its image ghcr.io/spinnaker/gate:")
    assert kube.reconcile(TARGET)["status"]["status"] == "Failure"

    simulate(kube, "gate", None)
    settled(kube, TARGET, operator)
    assert reasons(kube, TARGET)[-4:] == ["DeployRequeued", "DeployInProgress", "DeployFailed", "DeploySuccess"]


def test_an_old_release_waits_for_its_bom(kube, operator):
    kube.apply(install({"version": "1.31.2"}, settings=only("gate"), bomRef={"name": "bom"}))
    kube.wait_unready(TARGET, "UnknownVersion")
    bom = "{version: 1.31.2, artifactSources: {dockerRegistry: mirror}, services: {gate: {version: 6.59.2}}}"
    kube.apply(config_map("bom", {"bom.yml": bom}))
    assert kube.wait_ready(TARGET)["status"]["services"][0]["image"] == "mirror/gate:6.59.2"


def test_an_old_release_is_taken_up_when_its_deployments_are_restored_after_it(kube, operator):
    kube.apply(install({"version": "1.31.2"}, settings=only("gate"), adopt=True))
    kube.wait_unready(TARGET, "UnknownVersion")
    operator.settle()
    labels = {"app": "spin", "cluster": "spin-gate"}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "gate", "image": "mirror/gate:6.59.2"}]}}
    kube.apply(
        {
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"name": "spin-gate", "labels": labels | {"app.kubernetes.io/version": "1.31.2"}},
            "spec": {"selector": {"matchLabels": labels}, "template": pod},
        }
    )
    assert kube.wait_ready(TARGET)["status"]["services"][0]["image"] == "mirror/gate:6.59.2"


def test_an_install_acts_as_its_service_account(kube, operator):
    readable = ["spinnakerservices", "deployments", "services", "secrets"]
    rules = [{"apiGroups": ["", "apps", "spinnaker.io"], "resources": readable, "verbs": ["get", "list"]}]
    kube.service_account("tenant", rules)
    simulate(kube, "deck", "unready")
    kube.apply(install(settings=only("deck"), serviceAccountName="tenant"))
    assert "tenant" in kube.wait_unready(TARGET, "Forbidden")
    assert live(kube).objects == []

    kube.service_account("tenant", [rules[0] | {"verbs": ["*"]}])
    kube.reconcile(TARGET)
    assert "cannot list Pod" in eventually(lambda: messages(kube, TARGET, "StatusError"))[0]
    simulate(kube, "deck", None)
    kube.wait_ready(TARGET)


def test_the_production_example_becomes_ready(kube, operator):
    resource = [kube.apply(obj) for obj in example("production")][-1]
    status = kube.wait_ready(resource)["status"]
    assert (status["serviceCount"], status.get("warnings")) == (13, None)
