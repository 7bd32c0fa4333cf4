"""What happens while the controller that is being replaced still runs."""

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.contention import MOST_REPAIRS
from tests.support.kube import config_map, eventually
from tests.support.templates import object_template
from watchbill import collection


def test_an_output_that_another_controller_keeps_rewriting_is_left_alone(kube, operator):
    template = kube.wait_ready(kube.apply(object_template("app", config_map("output", {"by": "us"}))))
    for _ in range(MOST_REPAIRS + 1):
        kube.wait("ConfigMap/output", lambda output: output["data"] == {"by": "us"})
        operator.settle()
        kube.apply(config_map("output", {"by": "them"}), manager="old-controller")
    assert "rewritten by the field manager old-controller" in kube.wait_unready(template, "Contested")
    operator.settle()
    assert kube.get("ConfigMap/output")["data"] == {"by": "them"}

    kube.wait_ready(kube.reconcile(template))
    assert kube.get("ConfigMap/output")["data"] == {"by": "us"}


def test_a_status_that_another_controller_keeps_replacing_is_left_alone(kube, operator):
    template = kube.apply(object_template("app", config_map("output")))
    for _ in range(MOST_REPAIRS + 1):
        kube.wait_ready(template)
        operator.settle()
        replace = [{"op": "replace", "path": "/status", "value": {"phase": "Active"}}]
        kube.client.patch(Ref.of(template), replace, subresource="status")
    eventually(lambda: "Contested" in [event["reason"] for event in kube.events(template)])
    operator.settle()
    assert kube.get(template)["status"] == {"phase": "Active", "observedGeneration": -1}
    kube.wait_ready(kube.reconcile(template))


def test_templates_can_be_served_under_our_own_group_beside_package_operator(kube, start_operator):
    usual = kube.apply(object_template("theirs", config_map("theirs")))
    for crd in collection.crds("watchbill.dev"):
        if crd["spec"]["group"] == "watchbill.dev":
            kube.client.apply(crd, manager="test")
    settings = {"WATCHBILL_TEMPLATE_GROUP": "watchbill.dev", "KUBECONFIG": str(kube.sandbox.kubeconfig)}
    operator = start_operator(env=settings)
    try:
        ours = object_template("ours", config_map("ours")) | {"apiVersion": "watchbill.dev/v1alpha1"}
        kube.wait_ready(kube.apply(ours))
        assert "labels" not in kube.get("ConfigMap/ours")["metadata"]
        # package-operator labels what its own templates read.
        label = '{"metadata": {"labels": {"package-operator.run/cache": "True"}}}'
        kube.kubectl("patch", "cm/ours", "--field-manager=package-operator-manager", "--patch", label)
        kube.reconcile(ours)
        assert kube.get("ConfigMap/ours")["metadata"]["labels"] == {"package-operator.run/cache": "True"}
        kube.delete(ours)
        kube.wait_gone(ours)
        assert {run["name"] for run in operator.runs(kube.namespace)} == {"ours"}
        assert "finalizers" not in kube.get(usual)["metadata"]
    finally:
        for plural in ("objecttemplates", "clusterobjecttemplates"):
            kube.delete(f"CustomResourceDefinition/{plural}.watchbill.dev")
