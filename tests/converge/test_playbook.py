"""Each play costs seconds, so each test looks at several things."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import uid_of
from tests.support.kube import condition, config_map, deployment, eventually, secret
from tests.support.playbooks import run_playbook
from tests.support.templates import making, source

pytestmark = pytest.mark.usefixtures("no_operator")


@pytest.fixture
def converge(kube):
    def play(*arguments, **variables):
        extra = json.dumps({"converge_namespace": kube.namespace} | variables)
        return run_playbook(kube.sandbox, "watchbill.operator.converge", "-e", extra, *arguments)

    return play


def changed(done):
    assert done.returncode == 0, done.stdout
    return int(re.search(r"changed=(\d+)", done.stdout)[1])


def test_nested_resources_are_converged_and_later_finalized(kube, converge, save):
    done = converge(manifests=save(making("outer", making("inner", config_map("leaf", {"text": "🍮"})))))
    assert changed(done) and done.stdout.count("TASK [") == 5, done.stdout
    assert f"\nchanged: ObjectTemplate {kube.namespace}/inner: ConfigMap" in done.stdout
    assert condition(kube.get("ObjectTemplate/outer"))["status"] == "True"
    assert kube.get("ConfigMap/leaf")["data"] == {"text": "🍮"}

    kube.delete("ObjectTemplate/outer")
    done = converge()
    assert changed(done) and "Resources: 2 finalized" in done.stdout
    assert kube.names("ObjectTemplate") == set()
    kube.wait_gone("ConfigMap/leaf")


def test_it_waits_on_what_was_read_and_then_writes_nothing(kube, converge, save):
    path = save(making("app", deployment("web", "example.invalid/{{ .config.value }}"), sources=[source("image")]))
    kube.apply(making("bystander", config_map("untouched")))
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(converge, manifests=path)
        eventually(lambda: playing.done() or condition(kube.get("ObjectTemplate/app")), timeout=120)
        kube.apply(config_map("image", {"value": "web:2"}))
    changed(playing.result())
    assert kube.get("Deployment/web")["status"]["availableReplicas"] == 1
    assert "finalizers" not in kube.get("ObjectTemplate/bystander")["metadata"]

    writes = kube.writes()
    assert changed(converge(manifests=path)) == 0
    assert kube.writes() == writes


def test_a_preview_shows_outputs_of_what_is_not_stored_yet(kube, converge, save):
    fresh = f"{kube.namespace}-new"
    path = save(
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": fresh}},
        secret("login", {"value": "open-sesame"}),
        making(
            "t",
            config_map("out", {"length": "{{ len .config.value }} letters"}),
            sources=[source("login", kind="Secret")],
        ),
    )
    done = converge("--check", "--diff", "-vv", manifests=path, converge_namespace=fresh)
    assert changed(done)
    assert f"+++ after: ConfigMap {fresh}/out" in done.stdout
    # The length of a secret value is derived from it, so only the template's own text shows.
    assert re.findall('"length": "(.*)"', done.stdout)[-1:] == ["*** letters"]
    assert "Render the template" in done.stdout
    assert "open-sesame" not in done.stdout and "b3Blbi1zZXNhbWU" not in done.stdout
    assert kube.get(f"Namespace/{fresh}") is None


def test_failure_names_each_resource_and_why(kube, converge, save):
    path = save(
        making("slow", deployment("web", "example.invalid/web:unready")),
        making("broken", template="{{ nonsense }}"),
        making("paused", config_map("never"), suspend=True),
    )
    done = converge(manifests=path, converge_timeout=1)
    assert done.returncode == 2
    assert f"ObjectTemplate {kube.namespace}/slow is not Ready after 1 s: Progressing: Deployment" in done.stdout
    assert f"ObjectTemplate {kube.namespace}/broken is not Ready: TemplateError" in done.stdout
    assert "Resources: 1 suspended, 1 pending, 1 failed" in done.stdout


def test_a_resource_that_is_being_deleted_is_finalized_and_made_again(kube, converge, save):
    resource = making("t", config_map("out"))
    old = kube.apply(resource | {"metadata": {"name": "t", "finalizers": ["package-operator.run/cached"]}})
    kube.delete(old)
    changed(converge(manifests=save(resource)))
    assert uid_of(kube.get(resource)) != uid_of(old)
    assert kube.get("ConfigMap/out")
