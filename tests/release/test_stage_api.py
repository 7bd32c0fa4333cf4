"""Stages that were written from release 0.1.0's docs/adding-a-controller.md keep working. Do not modernise them."""

import time

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Waiting
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Output
from ansible_collections.watchbill.operator.plugins.module_utils.kube.stage import Module
from tests.support.kube import condition, config_map, open_crd
from tests.support.playbooks import call_module


def read_inputs(stage):
    scope = stage.reader.locate("v1", "ConfigMap")
    origin = stage.reader.get(scope.named(stage.run.spec["origin"]))
    if origin is None:
        raise Waiting("OriginMissing", "create the ConfigMap")
    stage.run.data["values"] = origin["data"]
    stage.run.data["peers"] = [
        peer["metadata"]["name"] for peer in stage.reader.select(scope, {"matchLabels": {"a": "b"}})
    ]


def render(stage):
    run = stage.run
    values = run.data.pop("values")
    run.keep_secret(values["password"])
    run.start_batch([Output(config_map("copy", values))])
    run.status["peers"] = run.data["peers"]
    run.conditions = [{"type": "Copied", "status": "True", "reason": "Done", "message": f"used {values['password']}"}]
    run.add_event("Copied", "the values were copied")
    run.count("copies", "Copies made.", flavour="plain")
    run.recheck_by(time.time() + 3600)
    run.recheck_every = 600
    run.partial, run.spared = False, []


def reconcile(kube, resource):
    identity = {"api_version": resource["apiVersion"], "kind": "Gadget", "finalizer": "example.com/cleanup"}
    result = call_module(
        "reconcile_begin", kubeconfig=str(kube.sandbox.kubeconfig), resource=resource["metadata"], **identity
    )
    for module in (Module(read_inputs), Module(render)):
        validated = ArgumentSpecValidator(module.argument_spec).validate({"run": result["run"]})
        result = module.call(validated.validated_parameters)
    for name in ("k8s_preflight", "k8s_changes", "k8s_apply", "k8s_readiness", "k8s_prune", "dynamic_watch"):
        result = call_module(name, run=result["run"])
    return call_module("reconcile_report", run=result["run"])


def test_stages_of_a_controller_written_for_the_first_release_work(kube):
    group = f"{kube.namespace}.example.com"
    kube.install_crd(open_crd(group, "Gadget"))
    gadget = {"apiVersion": f"{group}/v1", "kind": "Gadget", "metadata": {"name": "one"}, "spec": {"origin": "origin"}}
    gadget = kube.apply(gadget)
    assert reconcile(kube, gadget)["reason"] == "OriginMissing"

    kube.apply(config_map("origin", {"password": "example-only"}, labels={"a": "b"}))
    result = reconcile(kube, gadget)
    assert (result["outcome"], [counter["name"] for counter in result["watchbill_counters"]]) == ("ok", ["copies"])
    assert kube.get("ConfigMap/copy")["data"] == {"password": "example-only"}
    gadget = kube.get(gadget)
    assert (gadget["status"]["peers"], gadget["status"]["recheckEvery"]) == (["origin"], "600s")
    assert gadget["status"]["recheckAt"]
    assert (condition(gadget)["status"], condition(gadget, "Copied")["status"]) == ("True", "True")
    assert "example-only" not in condition(gadget, "Copied")["message"]
    assert "Copied" in [event["reason"] for event in kube.events(gadget)]
    kube.remove(gadget)
