"""ansible-core's own integration targets, from its source package: once cold, and then twice in one warm worker."""

import json
import shutil
from pathlib import Path

import pytest

from tests.warm_runner.conftest import ENVIRONMENTS
from tests.warm_runner.runtime import INVENTORY

pytestmark = pytest.mark.skipif(not ENVIRONMENTS, reason="make test-warm downloads the source packages")

# Those that are roles, need no privilege, network or other host, and change nothing outside temporary folders.
SAFE = """
    ansiballz_python assert changed_when dict_transformations embedded_module failed_when filter_encryption filter_urls
    filter_urlsplit include_with_templating jinja_plugins lookup-option-name lookup_csvfile lookup_dict lookup_file
    lookup_first_found lookup_indexed_items lookup_items lookup_lines lookup_list lookup_nested lookup_pipe
    lookup_sequence lookup_subelements lookup_template lookup_together lookup_varnames lookup_vars loop-until loops
    module-serialization-profiles module_utils_common.respawn old_style_modules_posix ping plugin_namespace shell
    special_vars task-args task-esoterica task-timeout task_ordering tempfile templating test_files test_mathstuff
    test_uri undefined unexpected_executor_exception until var_inheritance var_reserved want_json_modules_posix
    yaml_parsing
"""


def outcomes(run):
    """A target asserts on its own values, which hold times and temporary names."""
    events = (each for each in run.sent if each["event"].startswith("runner_") and each["event"] != "runner_on_start")
    return [
        (each["event"], each["event_data"].get("task_path"), each["event_data"].get("res", {}).get("changed"))
        for each in events
    ]


@pytest.mark.parametrize("target", SAFE.split())
def test_a_target_comes_out_the_same(warm, cold, programs, tmp_path, target):
    [targets] = programs.parent.glob("source/*/test/integration/targets")
    if not (targets / target / "tasks/main.yml").exists() or (targets / target / "runme.sh").exists():
        pytest.skip("this release has no such role")
    output = tmp_path / "output"
    files = {"inventory/hosts": f"[testgroup]\ntesthost {INVENTORY.partition(' ')[2]}"}
    files["project/play.yml"] = json.dumps([{"hosts": "testhost", "gather_facts": False, "roles": [target]}])
    env = {"OUTPUT_DIR": str(output), "ANSIBLE_ROLES_PATH": str(targets)}

    def run(runtime):
        for written in (output, runtime.directory / target):
            shutil.rmtree(written, ignore_errors=True)
        output.mkdir()
        return runtime.run(Path("play.yml"), {"output_dir": str(output)}, files=files, env=env, resource=target)

    reference, first, second = run(cold), run(warm), run(warm)
    assert outcomes(reference), reference.output
    for each in (first, second):
        assert (each.status, outcomes(each)) == (reference.status, outcomes(reference)), each.failures
    assert first.pid == second.pid
