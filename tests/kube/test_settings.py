"""The administrator's settings, as the shared role reads them."""

from pathlib import Path

from tests.support.kube import condition, config_map, open_crd
from tests.support.playbooks import call_module, run_tasks

ROLE = Path(__file__).parents[1] / "fixtures/roles/widget"
WIDGET = {"apiVersion": "tests.watchbill.dev/v1", "kind": "Widget", "metadata": {"name": "w"}}


def test_a_compulsory_account_applies_to_a_resource_that_names_none(kube, tmp_path):
    kube.install_crd(open_crd("tests.watchbill.dev", "Widget"), keep=True)
    kube.apply(WIDGET)
    variables = {"ansible_operator_meta": {"name": "w", "namespace": kube.namespace}, "manifests": [config_map("out")]}
    task = {"ansible.builtin.include_role": {"name": str(ROLE)}, "vars": variables}
    done = run_tasks(kube.sandbox, tmp_path, [task], env={"WATCHBILL_DEFAULT_SERVICE_ACCOUNT": "powerless"})
    assert done.returncode == 2
    assert f"system:serviceaccount:{kube.namespace}:powerless" in condition(kube.get(WIDGET))["message"]
    assert kube.get("ConfigMap/out") is None


def test_the_operators_own_namespace_needs_an_account_unless_allowed(kube):
    kube.install_crd(open_crd("tests.watchbill.dev", "Widget"), keep=True)

    def reason(spec, **settings):
        kube.apply(WIDGET | {"spec": spec})
        begun = call_module(
            "reconcile_begin",
            kubeconfig=str(kube.sandbox.kubeconfig),
            api_version=WIDGET["apiVersion"],
            kind="Widget",
            resource={"name": "w", "namespace": kube.namespace},
            finalizer="tests.watchbill.dev/cleanup",
            operator_namespace=kube.namespace,
            **settings,
        )
        return call_module("reconcile_report", run=begun["run"])["reason"]

    assert reason({}) == "AccountRequired"
    assert reason({}, allow_operator_namespace=True) == reason({"serviceAccountName": "a"}) == "Reconciled"
