"""What Flux and Argo CD need of a resource, without either running."""

import pytest

from tests.bundle.support import bundle, entry
from tests.cli.conftest import watchbill  # noqa: F401
from tests.cli.samples import as_yaml
from tests.support.kube import condition, config_map
from tests.support.templates import copier, making, source


@pytest.mark.parametrize(
    ("manager", "labels", "key", "value"),
    [
        (
            "kustomize-controller",
            {"kustomize.toolkit.fluxcd.io/name": "app"},
            "kustomize.toolkit.fluxcd.io/prune",
            "disabled",
        ),
        ("argocd-controller", {"app.kubernetes.io/instance": "app"}, "argocd.argoproj.io/sync-options", "Prune=false"),
    ],
)
def test_adoption_warns_of_a_tools_pruning_and_takes_its_fields(kube, operator, watchbill, manager, labels, key, value):  # noqa: F811
    adopter = making("app", config_map("app", {"keep": "a"}), adopt=True)
    kube.apply(config_map("app", {"keep": "a", "debug": "true"}, labels=labels), manager)
    assert f"{key}: {value}" in watchbill("diff", "-", stdin=as_yaml(adopter), status=1).stdout
    kube.apply(config_map("app", {"keep": "a", "debug": "true"}, labels=labels, annotations={key: value}), manager)
    assert "may delete" not in watchbill("diff", "-", stdin=as_yaml(adopter), status=1).stdout

    kube.wait_ready(kube.apply(adopter))
    adopted = kube.get("ConfigMap/app")
    assert (adopted["data"], adopted["metadata"]["annotations"][key]) == ({"keep": "a"}, value)
    assert not labels.keys() & adopted["metadata"]["labels"].keys()


def test_a_syntax_error_is_stalled_and_an_error_that_a_source_can_cure_is_not(kube, operator):
    kube.apply(config_map("in", {"value": "a"}))
    app = kube.apply(making("app", sources=[source("in")], template="{{ fail .config.value }}"))
    kube.wait_condition(app, "Reconciling", "True", "TemplateError")
    kube.patch(app, {"spec": {"template": "{{ if }}"}})
    kube.wait_condition(app, "Stalled", "True", "TemplateError")


def test_a_kind_that_is_not_served_yet_is_not_stalled(kube, operator):
    later = {"apiVersion": "later.example.com/v1", "kind": "Gadget", "metadata": {"name": "g"}}
    kube.wait_condition(kube.apply(making("app", later)), "Reconciling", "True", "PreflightFailed")


def test_a_parent_is_neither_stalled_by_a_waiting_child_nor_ready_with_a_suspended_one(kube, operator):
    child = copier("child", source("absent"))
    parent = kube.apply(bundle(entry(child)))
    kube.wait(parent, lambda obj: "does not exist" in condition(obj, "Reconciling").get("message", ""))
    child["spec"]["suspend"] = True
    kube.apply(bundle(entry(child)))
    kube.wait(parent, lambda obj: "it is suspended" in condition(obj, "Reconciling").get("message", ""))
