"""The shell around every module, and the run that it hands from stage to stage."""

import json
from dataclasses import dataclass, field

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, parse_time
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Action, Mode, Output, Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.stage import Module
from tests.support.kube import config_map, open_crd
from tests.support.playbooks import call_module, run_tasks
from tests.support.templates import making


@dataclass
class Notes:
    seen: list[Ref] = field(default_factory=list)
    mode: Mode | None = None


def test_a_run_and_a_controllers_state_keep_their_types_between_stages():
    ref = Ref("v1", "ConfigMap", "shop", "a")
    run = Run({"spec": {"big": 2**70, "bytes": "\udcff"}}, {}, data={"plain": [1]})
    run.start_batch([Output(config_map("a"), ref=ref, action=Action.CREATE, problem=Terminal("Bad", "no").problem)])
    run.state(Notes).seen.append(ref)
    run.state(Notes).mode = Mode.GONE
    passed_on = Run.decode(Run.decode(run.encode()).encode())
    assert passed_on.state(Notes).seen[0].name == "a"
    assert passed_on.state(Notes).mode is Mode.GONE
    assert passed_on == run


@pytest.mark.parametrize("tail", ["", "{}", "[]", "null", "{", '{"resource": 1, "connection": {}}'])
def test_text_that_is_no_run_is_refused_with_a_message(tail):
    result = call_module("k8s_readiness", run=f"watchbill-run:{tail}")
    assert result["failed"]
    assert result["msg"].startswith("run must be the value that an earlier stage returned")


def test_an_internal_error_names_our_deepest_frame_and_gives_a_scrubbed_traceback():
    run = Run({}, {}, secrets=["open-sesame"])
    broken = Module(lambda stage: parse_time(stage.run.secrets[0]) and None).call({"run": run.encode()})
    [problem] = Run.decode(broken["run"]).problems
    assert "ValueError at module_utils/kube/objects.py:" in problem.message
    last = Module(lambda stage: {}, after_problems=True, ends_run=True).call({"run": broken["run"]})
    assert "in parse_time" in last["traceback"]
    assert "Invalid isoformat string: '***'" in last["traceback"]


def test_a_stage_in_a_process_of_its_own_hands_on_the_api_key_and_does_not_echo_it(kube, tmp_path):
    kube.install_crd(open_crd("tests.watchbill.dev", "Widget"), keep=True)
    widget = kube.apply({"apiVersion": "tests.watchbill.dev/v1", "kind": "Widget", "metadata": {"name": "w"}})
    config = yaml.safe_load(kube.sandbox.kubeconfig.read_text())
    token, server = config["users"][0]["user"]["token"], config["clusters"][0]["cluster"]["server"]
    begin = {"api_version": widget["apiVersion"], "kind": "Widget", "finalizer": "tests.watchbill.dev/cleanup"}
    begin |= {"resource": {"name": "w", "namespace": kube.namespace}}
    begin |= {"host": server, "api_key": token, "ca_cert": config["clusters"][0]["cluster"]["certificate-authority"]}
    saved = tmp_path / "result.json"
    tasks = [
        {"watchbill.operator.reconcile_begin": begin, "async": 60, "poll": 1, "register": "begun"},
        {"ansible.builtin.copy": {"content": "{{ begun | to_json }}", "dest": str(saved), "mode": "0600"}},
    ]
    done = run_tasks(kube.sandbox, tmp_path, tasks, env={"ANSIBLE_ASYNC_DIR": str(tmp_path)})
    assert done.returncode == 0, done.stdout
    begun = json.loads(saved.read_text())
    assert call_module("reconcile_report", run=begun.pop("run"))["reason"] == "Reconciled"
    assert token not in json.dumps(begun)


def test_outputs_are_written_by_kubernetes_core_unless_it_cannot_send_them(kube, operator):
    kube.wait_ready(kube.apply(making("t", config_map("plain"), config_map("emoji", {"a": "\U0001f44b"}))))
    writers = {
        request["objectRef"]["name"]: request["userAgent"].partition("/")[0]
        for request in kube.requests()
        if request["verb"] == "patch" and request["objectRef"]["resource"] == "configmaps"
        if "dryRun" not in request["requestURI"]
    }
    assert writers == {"plain": "OpenAPI-Generator", "emoji": "watchbill"}
