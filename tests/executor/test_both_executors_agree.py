"""ansible-runner is the reference: whatever a play does there, it does in a warm worker."""

import json
import logging
import re
import uuid
from base64 import b64decode
from dataclasses import replace
from difflib import unified_diff
from functools import partial

import pytest

from tests.own_controller.test_example import CRD, EXAMPLE, web_app
from tests.support import fleet
from tests.support.kube import Kube, config_map, deployment, eventually, secret
from tests.support.operator import sandbox_environment
from tests.support.templates import object_template, source
from watchbill import collection
from watchbill.executor.compiled.workers import ON_THE_ENGINE
from watchbill.runtime import watches
from watchbill.runtime.jobs import job_for

FLOW = "item 1, item 3, rescued inside the block, always, step a, step b, True, 2, ahoy, {{ 7 * 7 }}"
# UIDs, digests and times, Pingdom's IDs, and what is made of a UID: a restore record and Spinnaker's instanceId.
OF_ONE_LIFE = r"[-0-9a-f]{10,}(T[\d:]+Z)?|\b7\d{6}\b|H4sI[\w+/=]+|\b[0-9A-Z]{26}\b"
HIDDEN = "a task failed, and no_log hides why"


@pytest.mark.parametrize(
    ("play", "variables", "failures"),
    [
        ("flow", {"numbers": [1, 2, 3], "text": {"__ansible_unsafe": "{{ 7 * 7 }}"}}, ["inside the block", FLOW]),
        ("roles", {"wanted": True, "subject": "cargo"}, ["once, handled cargo"]),
        ("ending", {}, [HIDDEN]),
        ("keywords", {"secretive": True}, [HIDDEN, "from the play"]),
        ("keywords", {"secretive": False}, ["aloud", "overruled"]),
    ],
)
def test_flow_control_and_failures_come_out_the_same(warm, runner, job, play, variables, failures):
    assert runner.run(job(play, **variables)).failures == failures
    assert warm.run(job(play, **variables)).failures == failures
    assert warm.run(job(play, **variables)).failures == failures, "a second run of the parsed play differs"


def test_a_play_that_cannot_be_parsed_fails_and_says_why(warm, runner, job):
    for executor in (warm, runner):
        [failure] = executor.run(job("broken")).failures
        assert "example.nothing.missing" in failure


def test_the_same_resources_leave_the_same_cluster_state_and_status(kube, start_operator):
    warm_state = live_a_life(kube, start_operator("--executor=warm"))
    assert live_a_life(kube, start_operator("--executor=runner")) == warm_state
    assert warm_state["ConfigMap/plain"]["data"] == {"text": "{{ 1 + 1 }}", "word": "yes", "number": "010"}
    assert warm_state["ObjectTemplate/rejected"]["status"]["outcome"] == "terminal"


def live_a_life(kube, operator):
    """Creates, changes, prunes, fails and deletes. Returns all that the operator made, less what must differ."""
    kube.apply(config_map("input", {"text": "first"}))
    kube.apply(secret("login", {"password": b"\xff\x00binary"}))
    sources = [source("input", ".data.text", ".text"), source("login", ".data.password", ".password", kind="Secret")]
    plain = config_map("plain", {"text": "{{ .config.text }}", "word": "yes", "number": "010"})
    copied = secret("copied", {}) | {"data": {"password": "{{ .config.password }}"}}
    kube.apply(object_template("several", [plain, copied, config_map("dropped")], sources))
    kube.apply(object_template("rejected", deployment("negative", replicas=-1)))
    kube.wait_ready("ObjectTemplate/several")
    kube.apply(config_map("input", {"text": "{{ 1 + 1 }}"}))
    kube.apply(object_template("several", [plain, copied, config_map("emoji", {"wave": "\U0001f44b"})], sources))
    kube.wait_ready("ObjectTemplate/several")
    kube.wait_unready("ObjectTemplate/rejected", "Rejected")
    operator.settle()

    kinds = ("ConfigMap", "Secret", "ObjectTemplate")
    state = {f"{obj['kind']}/{obj['metadata']['name']}": lasting(obj) for kind in kinds for obj in kube.list(kind)}
    for name in ("several", "rejected"):
        kube.delete(f"ObjectTemplate/{name}")
    for target in (
        "ObjectTemplate/several",
        "ObjectTemplate/rejected",
        "ConfigMap/plain",
        "ConfigMap/emoji",
        "Secret/copied",
    ):
        kube.wait_gone(target)
    operator.stop()
    return state


def lasting(value):
    varying = ("uid", "resourceVersion", "creationTimestamp", "time", "lastTransitionTime", "version", "ledger")
    if isinstance(value, dict):
        return {key: lasting(item) for key, item in value.items() if key not in (*varying, "managedFields")}
    return [lasting(item) for item in value] if isinstance(value, list) else value


def test_every_role_does_the_same_compiled_as_on_the_engine(no_operator, sandbox, executor, caplog):
    caplog.set_level(logging.INFO)
    lives = []
    for way in ("warm", "engine"):
        kube = Kube(sandbox, f"test-{uuid.uuid4().hex[:10]}")
        with executor(way, sandbox_environment(sandbox)) as made:
            lives.append(masked(run_each_kind(kube, made)).splitlines())
    assert [record.fields for record in caplog.records if record.msg == ON_THE_ENGINE] == []
    if differences := "\n".join(unified_diff(*lives, "compiled", "engine")):
        pytest.fail(differences)


def run_each_kind(kube, executor):
    """Makes, settles and deletes a resource of each. Runs go one by one, so that their requests can be told apart."""
    kube.install_crd(CRD, keep=True)
    pingdom, wanted = fleet.pingdom_account(kube), [*fleet.resources(kube).values(), web_app()]
    files = (home / "watches.yaml" for home in (collection.root(), EXAMPLE))
    entries = {each.scope.kind: each for path in files for each in watches.load(path)}

    def requests_of_run(manifest):
        job = job_for(entries[manifest["kind"]], kube.get(manifest), "same", 120)
        before = len(kube.requests())
        executor.run(replace(job, resource=None))
        made = kube.requests()[before:]
        return sorted(masked(f"{each['verb']} {each['requestURI']} {each['userAgent']}") for each in made)

    def is_ready(manifest):
        for name in kube.names("Deployment"):
            kube.wait(f"Deployment/{name}", lambda live: live["status"].get("availableReplicas"))
        requests_of_run(manifest)
        return kube.get(manifest)["status"]["outcome"] == "ok"

    requests = []
    for manifest in wanted:
        requests.append([each for each in requests_of_run(kube.apply(manifest)) if each.startswith("patch")])
        eventually(partial(is_ready, manifest))
        requests.append(requests_of_run(manifest))
    kinds = ("ConfigMap", "Secret", "Service", "Deployment", *(each["kind"] for each in wanted))
    state = [lasting(without_chance(obj)) for kind in kinds for obj in kube.list(kind)]
    for manifest in wanted:
        kube.delete(manifest)
        eventually(lambda manifest=manifest: not (kube.get(manifest) and requests_of_run(manifest)))
    assert pingdom.checks() == {}
    # Some names end in a digest, so the server's order is chance too.
    return requests, sorted(state, key=masked)


def masked(value):
    return re.sub(OF_ONE_LIFE, "", json.dumps(value, indent=1, sort_keys=True))


def without_chance(obj):
    """Less what the cluster chose, and a token that is made up for each account."""
    if obj["kind"] == "Secret":
        return obj | {"data": {key: b64decode(text).decode() for key, text in obj["data"].items() if key != "token"}}
    if obj["kind"] == "Service":
        return obj | {"spec": {key: value for key, value in obj["spec"].items() if "IP" not in key}}
    return obj | {"status": None} if obj["kind"] == "Deployment" else obj
