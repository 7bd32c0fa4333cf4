"""Argo CD's health check, run by Lua 5.1 on real status."""

import pytest
import yaml
from lupa.lua51 import LuaRuntime

from tests.bundle.support import bundle, entry
from tests.install.support import ROOT
from tests.support import fleet
from tests.support.kube import condition, config_map, deployment
from tests.support.templates import object_template
from watchbill import collection

# Argo CD leaves out the string, math and io libraries.
_CONFINED = "function(script, obj) return setfenv(assert(loadstring(script)), {obj = obj, ipairs = ipairs})() end"


@pytest.fixture
def health(kube):
    scripts = yaml.safe_load(kube.kubectl("kustomize", str(ROOT / "config/argocd")).stdout)["data"]
    for crd in [*collection.crds("package-operator.run"), *collection.crds("watchbill.dev")]:
        assert f"resource.customizations.health.{crd['spec']['group']}_{crd['spec']['names']['kind']}" in scripts
    lua = LuaRuntime()

    def judge(obj):
        script = scripts[f"resource.customizations.health.{obj['apiVersion'].partition('/')[0]}_{obj['kind']}"]
        verdict = lua.eval(_CONFINED)(script, lua.table_from(obj, recursive=True))
        assert verdict.message or verdict.status == "Healthy"
        return verdict.status

    return judge


def test_each_kind_progresses_and_becomes_healthy(kube, operator, health):
    fleet.pingdom_account(kube)
    for manifest in fleet.resources(kube).values():
        assert health(manifest) == health(kube.apply(manifest)) == "Progressing"
        assert health(kube.wait_ready(manifest, timeout=120)) == "Healthy"


def test_health_follows_a_resource_through_its_states(kube, operator, health):
    template = kube.wait_ready(kube.apply(object_template("made", config_map("made"))))
    edited = kube.apply(object_template("made", config_map("made", {"value": "{{ nonesuch }}"})))
    assert (condition(edited)["status"], health(edited)) == ("True", "Progressing")
    assert health(kube.wait_condition(template, "Ready", "False")) == "Degraded"
    for control, outcome in (("observe-only", "observing"), ("suspend", "suspended")):
        kube.patch(template, {"metadata": {"annotations": {f"watchbill.dev/{control}": "true"}}})
        assert (
            health(kube.wait(template, lambda obj, wanted=outcome: obj["status"]["outcome"] == wanted)) == "Suspended"
        )

    rolling = kube.apply(bundle(entry(deployment("web", "example.invalid/app:unready"))))
    assert health(kube.wait_condition(rolling, "Ready", "False")) == "Progressing"
    kube.service_account("nobody", [])
    refused = kube.apply(bundle(entry(config_map("other")), name="refused", serviceAccountName="nobody"))
    assert health(kube.wait_condition(refused, "Ready", "False")) == "Degraded"
