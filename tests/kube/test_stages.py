"""The shell around every module, and the run that it hands from stage to stage."""

import json
from dataclasses import dataclass, field

import pytest
import yaml
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, parse_time
from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Action
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Mode, Output, Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.stage import Module, validated
from tests.support.kube import config_map, open_crd
from tests.support.playbooks import call_module, run_tasks
from tests.support.templates import making


@dataclass
class Notes:
    seen: list[Ref] = field(default_factory=list)
    mode: Mode | None = None


def test_a_run_and_a_controllers_state_keep_their_types_between_stages():
    ref = Ref("v1", "ConfigMap", "shop", "a")
    run = Run({"spec": {"big": 2**70, "bytes": "\udcff"}}, {}, status={"plain": [1]})
    run.start_batch([Output(config_map("a"), ref=ref, action=Action.CREATE, problem=Terminal("Bad", "no").problem)])
    run.state(Notes).seen.append(ref)
    run.state(Notes).mode = Mode.GONE
    passed_on = Run.decode(Run.decode(run.encode()).encode())
    assert passed_on.state(Notes).seen[0].name == "a"
    assert passed_on.state(Notes).mode is Mode.GONE
    assert passed_on == run


@pytest.mark.parametrize("value", [2**70, -(2**70), 1.0, 1e300, "\U0001f44b\x00\u2028", "\ud83d", float("inf")])
def test_a_manifest_reaches_the_next_stage_as_it_is(value):
    run = Run({}, {})
    run.start_batch([Output({"value": value})])
    [output] = Run.decode(run.encode()).outputs
    assert repr(output.manifest["value"]) == repr(value)


def test_stages_that_share_a_run_decode_it_once_and_can_still_be_given_an_earlier_text(monkeypatch):
    decoded, decode = [], Run.decode
    monkeypatch.setattr(Run, "decode", lambda text: decoded.append(text) or decode(text))
    step = Module(lambda stage: stage.run.spared.append("more"), shares_run=True)
    texts = [Run({}, {}).encode()]
    for _ in range(3):
        texts.append(step.call({"run": texts[-1]})["run"])
    assert decoded == texts[:1]
    assert decode(texts[-1]).spared == ["more"] * 3
    assert [step.call({"run": text})["run"] for text in (texts[2], texts[2], texts[0])] == [
        texts[3],
        texts[3],
        texts[1],
    ]


def test_a_run_that_stays_in_memory_is_a_name_until_a_stage_that_does_not_share_it():
    def add(stage):
        stage.run.spared.append("more")

    shares, other = Module(add, shares_run=True), Module(add)
    skipped = Module(add, modes=[Mode.FINALIZE])
    start = Run({}, {}, secrets=["open-sesame"], stays_in_memory=True).encode()
    for last, added in ((other, 3), (skipped, 2)):
        name = shares.call({"run": start}, process_lasts=True)["run"]
        name = shares.call({"run": name}, process_lasts=True)["run"]
        assert "open-sesame" not in name
        whole = Run.decode(last.call({"run": name}, process_lasts=True)["run"])
        assert (whole.secrets, whole.spared, whole.stays_in_memory) == (["open-sesame"], ["more"] * added, False)
        assert shares.call({"run": name}, process_lasts=True)["failed"]


def test_a_run_never_stays_in_the_memory_of_a_process_that_ends_with_its_task():
    step = Module(lambda stage: stage.run.spared.append("more"), shares_run=True)
    assert Run.decode(step.call({"run": Run({}, {}, stays_in_memory=True).encode()})["run"]).spared == ["more"]


def test_a_stage_that_does_not_share_runs_gets_values_that_nothing_else_refers_to():
    def name_twice(stage):
        stage.run.status["first"] = stage.run.status["second"] = []

    shared = Module(name_twice, shares_run=True).call({"run": Run({}, {}).encode()})
    changed = Module(lambda stage: stage.run.status["first"].append(1)).call({"run": shared["run"]})
    assert Run.decode(changed["run"]).status == {"first": [1], "second": []}


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"level": 1},
        {"level": True},
        {"level": 1, "names": ["a"]},
        {"level": 1, "names": [1], "wait": None},
        {"level": "1"},
        {"level": "one"},
        {"level": 1, "verify_ssl": "no"},
        {"level": 1, "levle": 2, "wait": "yes"},
    ],
)
def test_arguments_are_validated_in_process_as_ansible_would(arguments):
    options = {"level": {"type": "int", "required": True}, "wait": {"type": "bool", "default": False}}
    options |= {"names": {"type": "list", "elements": "str", "default": []}, "seconds": {"type": "int", "default": "5"}}
    spec = Module(lambda stage: {}, options).argument_spec
    usual = ArgumentSpecValidator(spec).validate(arguments)
    assert validated(spec, arguments) == (usual.validated_parameters, usual.error_messages)


@pytest.mark.parametrize("tail", ["", "lenient:", "{}", "[]", "null", "{", '{"resource": 1, "connection": {}}'])
def test_text_that_is_no_run_is_refused_with_a_message(tail):
    result = call_module("reconcile_readiness", run=f"watchbill-run:{tail}")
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
        request["objectRef"]["name"]: request["userAgent"]
        for request in kube.requests()
        if request["verb"] == "patch" and request["objectRef"]["resource"] == "configmaps"
        if "dryRun" not in request["requestURI"]
    }
    assert writers == {"plain": "watchbill/kubernetes.core", "emoji": "watchbill"}
