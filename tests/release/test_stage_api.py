"""Stages that use all that docs/adding-a-controller.md offers keep working. Change them only for a break on purpose."""

from tests.support.kube import condition, config_map, open_crd
from tests.support.playbooks import run_tasks

STAGE = """#!/usr/bin/python
import time
from dataclasses import dataclass, field

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Waiting
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Output
from ansible_collections.watchbill.operator.plugins.module_utils.kube.stage import Module


@dataclass
class GadgetState:
    values: dict[str, str] = field(default_factory=dict)
    peers: list[str] = field(default_factory=list)


def read_inputs(stage):
    scope, state = stage.reader.locate("v1", "ConfigMap"), stage.run.state(GadgetState)
    origin = stage.reader.get(scope.named(stage.run.spec["origin"]))
    if origin is None:
        raise Waiting("OriginMissing", "create the ConfigMap")
    state.values = origin["data"]
    state.peers = [peer["metadata"]["name"] for peer in stage.reader.select(scope, {"matchLabels": {"a": "b"}})]


def render(stage):
    run, state = stage.run, stage.run.state(GadgetState)
    password = state.values["password"]
    run.keep_secret(password)
    copy = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "copy"}, "data": state.values}
    run.start_batch([Output(copy)])
    run.status["peers"] = state.peers
    run.conditions = [{"type": "Copied", "status": "True", "reason": "Done", "message": f"used {password}"}]
    run.add_event("Copied", "the values were copied")
    run.count("copies", "Copies made.", flavour="plain")
    run.recheck_by(time.time() + 3600)
    run.recheck_every = 600
    run.partial, run.spared = False, []


if __name__ == "__main__":
    Module(FUNCTION, alone_needs=None).main()
"""
STAGES = ("read_inputs", "render")


def tasks_for(resource):
    def entry_point(name, **variables):
        role = {"name": "watchbill.operator.reconcile", "tasks_from": name, "rolespec_validate": False}
        meta = {key: resource["metadata"][key] for key in ("name", "namespace")}
        return {"ansible.builtin.import_role": role, "vars": variables | {"ansible_operator_meta": meta}}

    identity = {"api_version": resource["apiVersion"], "kind": "Gadget", "finalizer": "example.com/cleanup"}
    return [
        entry_point("begin", **{f"reconcile_{name}": value for name, value in identity.items()}),
        *({name: {"run": "{{ __reconcile.run }}"}, "register": "__reconcile"} for name in STAGES),
        entry_point("sync"),
        entry_point("finish"),
    ]


def test_stages_of_a_controller_written_from_the_manual_work(kube, tmp_path):
    (tmp_path / "library").mkdir()
    for name in STAGES:
        (tmp_path / f"library/{name}.py").write_text(STAGE.replace("FUNCTION", name))
    group = f"{kube.namespace}.example.com"
    kube.install_crd(open_crd(group, "Gadget"))
    kube.apply(config_map("origin", {"password": "example-only"}, labels={"a": "b"}))
    waiting, gadget = (
        kube.apply(
            {"apiVersion": f"{group}/v1", "kind": "Gadget", "metadata": {"name": name}, "spec": {"origin": name}}
        )
        for name in ("absent", "origin")
    )

    done = run_tasks(kube.sandbox, tmp_path, tasks_for(waiting) + tasks_for(gadget))
    assert done.returncode == 0, done.stdout
    assert condition(kube.get(waiting))["reason"] == "OriginMissing"
    assert kube.get("ConfigMap/copy")["data"] == {"password": "example-only"}
    gadget = kube.get(gadget)
    assert (gadget["status"]["peers"], gadget["status"]["recheckEvery"]) == (["origin"], "600s")
    assert gadget["status"]["recheckAt"]
    assert (condition(gadget)["status"], condition(gadget, "Copied")["status"]) == ("True", "True")
    assert "example-only" not in condition(gadget, "Copied")["message"]
    assert "Copied" in [event["reason"] for event in kube.events(gadget)]
    for each in (waiting, gadget):
        kube.remove(each)
