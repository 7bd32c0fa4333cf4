"""The real ansible-runner is the reference: the runtime gets the same events, artifacts and status from a warm run."""

import json
import re
from difflib import unified_diff

import pytest

from tests.executor.support import PLAYS
from tests.warm_runner.runtime import HERE, INVENTORY

VARIABLES = {"numbers": [1, 2, 3], "text": {"__ansible_unsafe": "{{ 7 * 7 }}"}, "subject": "cargo", "wanted": True}
# Times, identifiers, and places in files that are made for the run.
VARYING = {"start", "end", "delta", "duration", "uuid", "task_uuid", "play_uuid", "playbook_uuid", "playbook"}
VARYING |= {"exception", "module_stderr"}
ARGUMENTS = {
    "env/cmdline": "--skip-tags unwanted --check -e 'flag=\"two words\"'",
    "inventory/hosts": f"{INVENTORY}\n[fleet]\ntender {INVENTORY.partition(' ')[2]}",
    "inventory/group_vars/fleet.yml": "berth: seven",
}


def steady(value):
    if isinstance(value, dict):
        return {key: steady(item) for key, item in value.items() if key not in VARYING}
    return [steady(item) for item in value] if isinstance(value, list) else value


def as_the_runtime_sees_it(run):
    """The runtime ignores plain output, and a warm run does not say again that it has found a plugin or a file."""
    events = [event for event in run.kept if event["event"] not in ("verbose", "error")]
    # A result is printed with its times, but all other output can be compared.
    seen = [(e["event"], steady(e.get("event_data")), e["stdout"].partition("=>")[0]) for e in events]
    text = json.dumps(seen, indent=1, sort_keys=True).replace(str(run.artifacts.parents[1]), "RUN")
    text = re.sub(r"ansible-(tmp|local)-[-.\w]+(/tmp\w+)?|RUN/project/[.\w]+|PLAYBOOK: .*", "TEMPORARY", text)
    ends = [(run.artifacts / name).read_text() for name in ("status", "rc")]
    errors = re.findall(r"ERROR\W+(couldn't resolve.*?)\. ", run.output)
    return f"{text}\n{run.status} {ends} {errors} {sorted(path.name for path in run.artifacts.iterdir())}"


def differences(*runs):
    """pytest's own comparison of texts this long takes minutes."""
    return "\n".join(unified_diff(*(as_the_runtime_sees_it(run).splitlines() for run in runs), "cold", "warm"))


@pytest.mark.parametrize(
    ("target", "variables", "flags", "files", "status"),
    [
        pytest.param(PLAYS / "flow.yml", {}, [], {}, 2, id="flow"),
        pytest.param(HERE / "plays/modules.yml", {}, [], {}, 0, id="modules"),
        pytest.param(HERE / "roles/first", {}, ["-vv"], {}, 2, id="role"),
        pytest.param(HERE / "plays/arguments.yml", {"place": "fleet"}, ["-v"], ARGUMENTS, 2, id="arguments"),
        pytest.param(HERE / "plays/tags.yml", {}, [], {}, 2, id="tags"),
        pytest.param(PLAYS / "roles.yml", {}, [], {}, 2, id="handlers", marks=pytest.mark.long),
        pytest.param(PLAYS / "ending.yml", {}, [], {}, 2, id="ending", marks=pytest.mark.long),
        pytest.param(PLAYS / "keywords.yml", {"secretive": True}, [], {}, 2, id="keywords"),
        pytest.param(PLAYS / "broken.yml", {}, [], {}, 4, id="broken", marks=pytest.mark.long),
    ],
)
def test_a_run_comes_out_the_same(warm, cold, request, target, variables, flags, files, status):
    def run(runtime):
        return runtime.run(target, VARIABLES | variables, *flags, files=files, resource=request.node.callspec.id)

    reference = run(cold)
    assert reference.status == status
    # The second finds the playbook parsed and its templates compiled.
    for each in (run(warm), run(warm)):
        if found := differences(reference, each):
            pytest.fail(found)
        assert each.sent == each.kept
        assert each.output.splitlines() == (each.artifacts / "stdout").read_text().splitlines()
    assert {record["msg"] for record in warm.records()} - {"replacing a worker"} == {"warm workers are ready"}


def test_no_log_keeps_values_out_of_events_and_artifacts(warm):
    run = warm.run(HERE / "plays/modules.yml", VARIABLES, "-vvv", resource="hidden")
    kept = "".join(path.read_text() for path in run.artifacts.rglob("*") if path.is_file())
    assert "mind the boom" in kept
    for secret in ("swordfish", "hidden treasure"):
        assert secret not in kept + json.dumps(run.sent) + run.output


def test_old_artifacts_are_rotated(warm):
    runs = [warm.run(HERE / "plays/clock.yml", {}, "--rotate-artifacts", "2", resource="rotated") for _ in range(4)]
    assert set(runs[0].artifacts.parent.iterdir()) == {run.artifacts for run in runs[-2:]}
