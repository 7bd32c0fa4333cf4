"""What the `reconcile` role gives to a controller that is written in YAML and Jinja2 alone."""

import sys
from pathlib import Path

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from tests.support.kube import config_map, open_crd, own_annotations
from tests.support.playbooks import call_module, run_tasks

WIDGET = {"apiVersion": "tests.watchbill.dev/v1", "kind": "Widget", "metadata": {"name": "w"}}
BEGIN = {"api_version": WIDGET["apiVersion"], "kind": "Widget", "finalizer": "tests.watchbill.dev/cleanup"}
TRICKY = {"sum": "{{ 7 * 7 }}", "list": "[1, 2]", "flag": "yes", "octal": "010"}


def entry_point(name, **variables):
    role = {"name": "watchbill.operator.reconcile", "tasks_from": name, "rolespec_validate": False}
    return {"ansible.builtin.import_role": role, "vars": variables}


def controller(kube, manifests):
    begin = {f"reconcile_{option}": value for option, value in BEGIN.items()}
    begin["ansible_operator_meta"] = {"name": "w", "namespace": kube.namespace}
    return [entry_point("begin", **begin), entry_point("sync", reconcile_manifests=manifests), entry_point("finish")]


@pytest.mark.parametrize("environment", [Path(sys.prefix).name, ".venv-stock"])
def test_the_resource_reaches_manifests_as_text_and_a_misspelt_field_prunes_nothing(
    kube, tmp_path, monkeypatch, environment
):
    programs = Path(sys.prefix).with_name(environment) / "bin"
    if not (programs / "ansible-playbook").exists():
        pytest.skip("ansible-core 2.18 does not run on this Python")
    monkeypatch.setattr("tests.support.playbooks.BIN", programs)
    kube.install_crd(open_crd("tests.watchbill.dev", "Widget"), keep=True)
    kube.apply(WIDGET | {"spec": {"data": TRICKY, "keys": {"{{ 6 * 6 }}": 1}}})
    first_key = {"key": "{{ (reconcile_resource.spec['keys'] | dict2items | first).key | string }}"}
    manifests = [config_map("out", "{{ reconcile_resource.spec.data }}", annotations=first_key)]
    misspelt = [config_map("out", "{{ reconcile_resource.spec.dta }}")]
    done = run_tasks(kube.sandbox, tmp_path, controller(kube, manifests) + controller(kube, misspelt))
    assert done.returncode == 2, done.stdout
    out = kube.get("ConfigMap/out")
    assert out["data"] == TRICKY
    assert own_annotations(out) == {"key": "{{ 6 * 6 }}"}


def test_every_request_of_a_playbook_has_our_user_agent(kube, tmp_path):
    kube.install_crd(open_crd("tests.watchbill.dev", "Widget"), keep=True)
    kube.apply(WIDGET)
    done = run_tasks(kube.sandbox, tmp_path, controller(kube, [config_map("out", {"a": "b"})]))
    assert done.returncode == 0, done.stdout
    assert {entry["userAgent"] for entry in kube.requests()} == {"watchbill", "watchbill/kubernetes.core"}


def test_manifests_are_not_evaluated_for_a_resource_that_has_gone(kube, tmp_path):
    kube.install_crd(open_crd("tests.watchbill.dev", "Widget"), keep=True)
    done = run_tasks(kube.sandbox, tmp_path, controller(kube, [config_map("out", "{{ reconcile_resource.spec }}")]))
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("categories", "inherited"), [(["watchbill"], "deployer"), ([], None)])
def test_any_kind_in_the_watchbill_category_inherits_its_parents_account(kube, categories, inherited):
    child = open_crd(f"{kube.namespace}.example", "Gadget")
    child["spec"]["names"]["categories"] = categories
    kube.install_crd(child)
    kube.install_crd(open_crd("tests.watchbill.dev", "Widget"), keep=True)
    kube.apply(WIDGET | {"spec": {"serviceAccountName": "deployer"}})
    connection = {"kubeconfig": yaml.safe_load(kube.sandbox.kubeconfig.read_text())}
    begun = call_module("reconcile_begin", resource={"name": "w", "namespace": kube.namespace}, **BEGIN, **connection)
    gadget = {"apiVersion": f"{kube.namespace}.example/v1", "kind": "Gadget", "metadata": {"name": "g"}}
    checked = call_module("k8s_preflight", run=begun["run"], definitions=[gadget])
    [output] = Run.decode(checked["run"]).outputs
    assert output.ref
    assert output.manifest.get("spec", {}).get("serviceAccountName") == inherited
