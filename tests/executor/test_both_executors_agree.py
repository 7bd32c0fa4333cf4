"""ansible-runner is the reference: whatever a play does there, it does in a warm worker."""

import pytest

from tests.support.kube import config_map, deployment, secret
from tests.support.templates import object_template, source

FLOW = "item 1, item 3, rescued inside the block, always, step a, step b, True, 2, ahoy, {{ 7 * 7 }}"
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
