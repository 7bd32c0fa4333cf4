"""A failure of the API is retried. It is neither the template's fault nor a source's absence."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report import status
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from tests.object_template.templates import COPY, INVALID, manifest, source, template
from tests.support.kube import condition, eventually
from tests.support.playbooks import call_module


@pytest.mark.parametrize("earlier", [[], [{"type": INVALID, "status": "True", "reason": "TemplateError"}]])
def test_a_throttled_read_neither_sets_nor_clears_invalid(sandbox, monkeypatch, earlier):
    def throttled(_cluster, ref):
        raise ApiError(429, "too many requests", f"read {ref}")

    monkeypatch.setattr(Cluster, "get", throttled)
    resource = template(COPY, source("in", optional=True))
    resource["metadata"] |= {"namespace": "default", "generation": 1}
    resource["status"] = {"observedGeneration": 1, "conditions": earlier}
    run = Run(resource, {"kubeconfig": str(sandbox.kubeconfig)}).encode()
    for module in ("template_sources", "template_render", "template_status"):
        run = call_module(module, run=run)["run"]

    said = status.compose(Run.decode(run), 0)
    assert said["outcome"] == "retry"
    assert [entry["reason"] for entry in said["conditions"]] == [
        "ApiError",
        *(entry["reason"] for entry in earlier),
        "ApiError",
    ]
    assert said["conditions"][-1]["type"] == "Reconciling"


def test_a_broken_aggregated_api_is_not_an_unknown_kind(kube, operator, group):
    nowhere = {"service": {"name": "absent", "namespace": kube.namespace}, "insecureSkipTLSVerify": True}
    spec = {"group": group, "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1} | nowhere
    named = {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": f"v1.{group}"}}
    kube.wait(kube.apply(named | {"spec": spec}), lambda found: condition(found, "Available").get("status") == "False")

    sample = kube.apply(template(manifest(""), source("in", "Gadget", api_version=f"{group}/v1", optional=True)))
    assert f"cannot discover {group}/v1" in kube.wait_unready(sample, "ApiError")
    assert condition(kube.get(sample), INVALID) == {}
    eventually(lambda: len(operator.runs(kube.namespace)) > 1)
    assert kube.get("ConfigMap/out") is None
