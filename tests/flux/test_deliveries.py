"""Resources that Flux delivers."""

from tests.bundle.support import bundle, entry
from tests.cli.samples import as_yaml
from tests.pingdom.support import checks
from tests.support.kube import condition, config_map, deployment, eventually
from tests.support.templates import copier, making, source

PRUNE = "kustomize.toolkit.fluxcd.io/prune"


def settings(value, **spec):
    return making("settings", config_map("settings", {"a": value}), **spec)


def test_the_commands_controls_hold_where_kubectls_do_not(flux, kube, watchbill):
    flux.deliver(settings("1"))
    kube.kubectl("annotate", "ot/settings", "watchbill.dev/observe-only=true", "by=hand")
    kube.kubectl("label", "ot/settings", "by=hand")
    watchbill("observe", "--all")
    watchbill("label", "ot/settings", "moved=true", "watchbill.dev/shard=a")
    flux.deliver(settings("1"))
    metadata = kube.get("ObjectTemplate/settings")["metadata"]
    assert "by" not in metadata["annotations"] | metadata["labels"]
    assert {"moved": "true", "watchbill.dev/shard": "a"}.items() <= metadata["labels"].items()

    flux.push(settings("2"))
    kube.wait("ObjectTemplate/settings", lambda obj: condition(obj, "ObserveOnly").get("reason") == "WouldChange")
    assert kube.get("ConfigMap/settings")["data"] == {"a": "1"}
    watchbill("observe", "--off", "--all")
    assert flux.result()["status"] == "True"
    assert kube.get("ConfigMap/settings")["data"] == {"a": "2"}


def test_it_waits_for_a_source_that_is_yet_to_come(flux, kube):
    web = entry(deployment("web"))
    database = entry(config_map("database", {"value": "db"}), "web")
    flux.deliver(copier("settings", source("database")), bundle(web, database))
    assert kube.get("ConfigMap/settings")["data"] == {"value": "db"}


def test_a_commit_that_mends_only_a_source_passes(flux, kube, operator):
    app = making("app", config_map("app", {"value": "{{ .config.value | b64dec }}"}), sources=[source("in")])
    flux.deliver(app, config_map("in", {"value": "YQ=="}))
    kube.patch("ConfigMap/in", {"data": {"value": "not base64"}})
    kube.wait_unready(app, "TemplateError")
    # With no operator, Flux is sure to see the status from before the commit.
    operator.stop()
    flux.push(app, config_map("in", {"value": "Yg=="}))
    kube.wait("ConfigMap/in", lambda obj: obj["data"] == {"value": "Yg=="})
    operator.start()
    assert flux.result()["status"] == "True"
    assert kube.get("ConfigMap/app")["data"] == {"value": "b"}


def test_a_syntax_error_fails_at_once_and_its_cure_passes(flux):
    flux.push(settings("{{ if }}", sources=[source("in")]), config_map("in", {"value": "a"}))
    assert "failed early due to stalled resources" in flux.result()["message"]
    flux.deliver(settings("{{ .config.value }}", sources=[source("in")]), config_map("in", {"value": "a"}))


def test_a_suspended_resource_passes_and_does_not_look_applied(flux, kube, watchbill):
    def looks_applied():
        waited = kube.kubectl("wait", "ot/settings", "--for=condition=Ready", "--timeout=0", check=False)
        assert (waited.returncode == 0) != ("Suspended" in watchbill("get").stdout)
        return waited.returncode == 0

    flux.deliver(settings("1", suspend=True))
    assert not looks_applied() and not kube.get("ConfigMap/settings")
    flux.deliver(settings("1"))
    assert looks_applied()
    flux.deliver(settings("2", suspend=True))
    assert not looks_applied()
    watchbill("suspend", "--all")
    flux.deliver(settings("3"))
    assert not looks_applied() and kube.get("ConfigMap/settings")["data"] == {"a": "1"}
    watchbill("resume", "--all")
    assert looks_applied() and kube.get("ConfigMap/settings")["data"] == {"a": "3"}


def test_an_object_moves_from_git_into_a_bundle_and_keeps_its_uid(flux, kube, watchbill):
    data = {"keep": "a", "debug": "true"}
    adopter = bundle(entry(config_map("app", data)), adopt=True)
    flux.deliver(config_map("app", data))
    uid = kube.get("ConfigMap/app")["metadata"]["uid"]
    assert f"{PRUNE}: disabled" in watchbill("diff", "-", stdin=as_yaml(adopter), status=1).stdout
    flux.deliver(config_map("app", data, annotations={PRUNE: "disabled"}))
    assert "may delete" not in watchbill("diff", "-", stdin=as_yaml(adopter), status=1).stdout

    flux.deliver(adopter)
    flux.deliver(bundle(entry(config_map("app", {"keep": "a"})), adopt=True))
    moved = kube.get("ConfigMap/app")
    assert (moved["metadata"]["uid"], moved["data"]) == (uid, {"keep": "a"})


def test_a_check_goes_when_it_is_pruned_along_with_its_token(flux, kube, pingdom):
    flux.deliver(pingdom.token_secret(), checks(), config_map("other"))
    assert pingdom.only_check()
    flux.deliver(config_map("other"))
    eventually(lambda: not pingdom.checks())
    kube.wait_gone("Checks/shop")
    kube.wait_gone("Secret/pingdom")
