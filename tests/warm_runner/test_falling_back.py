"""What warm workers do not know, the real ansible-runner does."""

import subprocess

from tests.executor.support import with_an_internal_renamed
from tests.support.kube import eventually
from tests.warm_runner.runtime import HERE, warm_runtime
from watchbill.executor.releases import FALLING_BACK

QUICK = HERE / "plays/clock.yml"


def warnings(runtime):
    return [record["why"] for record in runtime.records() if record["msg"] == FALLING_BACK]


def test_an_unknown_option_or_file_goes_to_the_real_one_with_a_warning(image, tmp_path):
    with warm_runtime(tmp_path, image) as runtime:
        assert runtime.run(QUICK, {}, "--limit", "nobody").status == 1
        assert runtime.run(QUICK, files={"project/ansible.cfg": "[defaults]\nnocows=1"}).status == 2
        version = subprocess.run(["ansible-runner", "--version"], env=runtime.environment, capture_output=True)
        assert version.stdout.startswith(b"2.")
        option, file = warnings(runtime)
    assert "unrecognized arguments: --limit nobody" in option
    assert file == "the run's directory has project/ansible.cfg"


def test_a_renamed_internal_is_found_at_the_start_and_costs_no_run(image, tmp_path):
    with warm_runtime(tmp_path, image | with_an_internal_renamed(tmp_path)) as runtime:
        [why] = eventually(lambda: warnings(runtime))
        assert "_early_needs_tmp_path" in why
        assert len(runtime.run(QUICK).failures) == 1


def test_settings_that_the_runtime_adds_get_workers_of_their_own(warm, tmp_path):
    (play := tmp_path / "play.yml").write_text("[{hosts: all, tasks: [{fail: {msg: '{{ ansible_forks }}'}}]}]")
    runs = [warm.run(play, env=env) for env in ({}, {"ANSIBLE_FORKS": "3"}, {"ANSIBLE_FORKS": "3"})]
    assert [str(run.failures[0]) for run in runs] == ["5", "3", "3"]
    assert runs[0].pid != runs[1].pid == runs[2].pid
