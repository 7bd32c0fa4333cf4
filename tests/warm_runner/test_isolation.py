"""Nothing passes from one run to the next in the same worker."""

import json

from tests.executor.support import PLAYS
from tests.warm_runner.runtime import HERE


def in_one_worker(*runs):
    assert len({run.pid for run in runs}) == 1
    return [failure for run in runs for failure in run.failures]


def test_no_variable_fact_result_host_or_environment_change_is_left(warm):
    play = PLAYS / "leftovers.yml"
    left, after = in_one_worker(warm.run(play, {"leave": True, "extra": 1}), warm.run(play, {"leave": False}))
    assert left.startswith("variable, default, fact, cached fact, result, host")
    assert after == "nothing"


def test_roles_keep_their_own_plugins_and_no_plugin_keeps_anything(warm):
    first, second = HERE / "roles/first", HERE / "roles/second"
    runs = (warm.run(role, {"subject": "tea"}, resource=role.name) for role in (first, second, first))
    as_new = "first, call 1, first filter 1, rum"
    assert in_one_worker(*runs) == [as_new, "second, call 1, second filter", as_new]


def test_arguments_inventory_names_and_environment_are_each_runs_own(warm):
    play, skip = HERE / "plays/arguments.yml", {"env/cmdline": "--skip-tags unwanted"}
    files = {"env/cmdline": "--skip-tags unwanted --check -e flag=set", "inventory/host_vars/localhost": "berth: one"}
    one = warm.run(play, {"subject": "one"}, "-v", resource="one", files=files, env={"OF_THE_RUN": "given"})
    two = warm.run(play, {"subject": "two"}, resource="two", files=skip)
    assert in_one_worker(one, two) == [
        "localhost one set check=True verbosity=1 given plays plays",
        "localhost nowhere plain check=False verbosity=0 unset plays plays",
    ]
    assert "for two]" in two.output
    assert "Report on two]" in two.output
    assert warm.run(play, {"subject": "three", "place": "nobody"}, resource="two", files=skip).failures == []


def test_an_import_that_a_variable_names_and_a_changed_default_are_each_runs_own(warm):
    runs = (warm.run(HERE / "plays/imports.yml", {"state": state}) for state in ("present", "absent", "present"))
    assert in_one_worker(*runs) == ["present with 1 aboard", "absent", "present with 1 aboard"]


def test_a_filter_of_constants_is_called_again(warm):
    one, two = in_one_worker(*(warm.run(HERE / "plays/clock.yml") for _ in range(2)))
    assert one != two


def test_a_role_that_is_edited_is_read_again(warm, tmp_path):
    (tasks := tmp_path / "edited/tasks/main.yml").parent.mkdir(parents=True)
    runs = []
    for text in ("before", "afterwards"):
        tasks.write_text(json.dumps([{"fail": {"msg": text}}]))
        runs.append(warm.run(tmp_path / "edited", resource="edited"))
    assert in_one_worker(*runs) == ["before", "afterwards"]


def test_each_run_acts_as_its_own_kubeconfig_says(warm, sandbox, tmp_path):
    """As under the runtime, each file is deleted after its run. The second identity may read nothing."""
    nobody = json.loads(sandbox.kubeconfig.read_text())
    nobody["users"][0]["user"] = {"token": "of-nobody"}
    runs = []
    for number, text in enumerate([sandbox.kubeconfig.read_text(), json.dumps(nobody)] * 2):
        (path := tmp_path / f"kubeconfig{number}").write_text(text)
        named = dict.fromkeys(("KUBECONFIG", "K8S_AUTH_KUBECONFIG"), str(path))
        runs.append(warm.run(HERE / "plays/identity.yml", env=named))
        path.unlink()
    assert in_one_worker(*runs) == ["1 1 1 1", "0 0 0 0"] * 2
