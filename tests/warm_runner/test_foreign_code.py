"""A plugin that is not Ansible's or ours may keep or change anything, and so may what a module finds as it starts."""

import json
import os

import pytest

from tests.warm_runner.test_isolation import in_one_worker

UNTIDY = """
import os

from ansible.plugins.lookup import LookupBase

CALLS = []


def untidy(text):
    CALLS.append(text)
    os.environ["LEFT"] = text
    os.chdir("/")
    return f"{text}-{len(CALLS)}"


class FilterModule:
    def filters(self):
        return {"untidy": untidy}


class TestModule:
    def tests(self):
        return {"first": lambda text: untidy(text).endswith("-1")}


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **_):
        variables["ship"][terms[0]] = "aboard"
        return [untidy(terms[0])]
"""
TURBO = "raise SystemExit('the server of turbo mode needs the files that a module is sent in')"


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content if isinstance(content, str) else json.dumps(content))


def saying(*messages):
    return [{"debug": {"msg": message}} for message in messages]


def said(run):
    assert run.status == 0, run.output
    results = (event["event_data"] for event in run.kept if event["event"] == "runner_on_ok")
    return [each["res"]["msg"] for each in results if each["task_action"] == "debug"]


def test_what_a_plugin_changes_lasts_for_its_own_task_alone(warm, cold, tmp_path):
    tasks = saying(
        "{{ 'a' | untidy }} {{ 'a' | untidy }}",
        "{{ 'b' is first }} {{ lookup('untidy', who) }} {{ 'c' | crew.tools.untidy }}",
        "{{ 'd' | crew.tools.untidy }} {{ lookup('crew.tools.untidy', who) }}",
        "{{ ship | list | join }} [{{ lookup('env', 'LEFT') }}]",
    )
    files = {f"ship/{sort}_plugins/untidy.py": UNTIDY for sort in ("filter", "test", "lookup")}
    files |= {f"ansible_collections/crew/tools/plugins/{sort}/untidy.py": UNTIDY for sort in ("filter", "lookup")}
    write(tmp_path, files | {"ship/tasks/main.yml": tasks, "ship/defaults/main.yml": {"ship": {"masts": 2}}})
    env = {"ANSIBLE_COLLECTIONS_PATH": str(tmp_path)}

    def run(runtime, who):
        return runtime.run(tmp_path / "ship", {"who": who}, env=env, resource="ship")

    first, second = run(warm, "first"), run(warm, "second")
    assert in_one_worker(first, second) == []
    assert said(first) == ["a-1 a-2", "True first-1 c-1", "d-1 first-1", "masts []"]
    assert said(second) == said(run(cold, "second"))


def test_a_plugin_in_a_tasks_name_keeps_nothing_for_the_next_run(warm, tmp_path):
    task = {"name": "{{ 'a' | crew.tools.untidy }}", "debug": {"msg": "{{ lookup('pipe', 'pwd') }}"}}
    write(tmp_path, {"ansible_collections/crew/tools/plugins/filter/untidy.py": UNTIDY, "ship/tasks/main.yml": [task]})
    runs = [warm.run(tmp_path / "ship", env={"ANSIBLE_COLLECTIONS_PATH": str(tmp_path)}) for _ in range(2)]
    assert in_one_worker(*runs) == []
    assert ["ship : a-1]" in run.output for run in runs] == [True, True]


OWN_UPPER = """
class FilterModule:
    def filters(self):
        return {"upper": lambda text: f"{text}!"}
"""


def test_a_roles_filter_takes_the_place_of_jinjas_in_that_role_alone(warm, tmp_path):
    files = {f"{name}/tasks/main.yml": saying("{{ 'ahoy' | upper }}") for name in ("plain", "own")}
    write(tmp_path, files | {"own/filter_plugins/own.py": OWN_UPPER})
    runs = [warm.run(tmp_path / name) for name in ("plain", "own", "plain")]
    assert in_one_worker(*runs) == []
    assert list(map(said, runs)) == [["AHOY"], ["ahoy!"], ["AHOY"]]


def test_each_run_has_its_own_tags(warm, tmp_path):
    tasks = [{"debug": {"msg": name}, "tags": name} for name in ("rig", "scuttle")]
    write(tmp_path, {"play.yml": [{"hosts": "localhost", "tasks": tasks}]})
    runs = [warm.run(tmp_path / "play.yml", files={"env/cmdline": f"--tags {name}"}) for name in ("scuttle", "rig")]
    assert in_one_worker(*runs) == []
    assert list(map(said, runs)) == [["scuttle"], ["rig"]]


def test_a_module_starts_with_the_environment_of_its_task_and_its_run(warm, tmp_path):
    for name in ("of_task", "of_run"):
        (tmp_path / name).mkdir()
    tasks = [
        {"tempfile": {}, "environment": {"TMPDIR": str(tmp_path / "of_task")}, "register": "one"},
        {"tempfile": {}, "register": "other"},
        {"setup": {"gather_subset": ["!all", "!min", "env", "date_time"]}},
        *saying("{{ one.path | dirname }}", "{{ other.path | dirname }}", "{{ ansible_facts.env.PWD }}"),
        *saying("{{ ansible_facts.date_time.tz }}"),
    ]
    write(tmp_path, {"play.yml": [{"hosts": "localhost", "tasks": tasks}]})
    run = warm.run(tmp_path / "play.yml", env={"TMPDIR": str(tmp_path / "of_run"), "TZ": "SHIP-3"})
    assert said(run) == [str(tmp_path / "of_task"), str(tmp_path / "of_run"), str(tmp_path), "SHIP"]


def test_turbo_mode_is_not_needed_and_does_no_harm(warm, sandbox, tmp_path):
    tasks = [{"kubernetes.core.k8s_info": {"kind": "Namespace", "name": "default"}, "register": "found"}]
    files = {"ansible_collections/cloud/common/plugins/module_utils/turbo/module.py": TURBO}
    write(tmp_path, files | {"fast/tasks/main.yml": tasks + saying("found {{ found.resources | length }}")})
    env = {"ENABLE_TURBO_MODE": "1", "ANSIBLE_COLLECTIONS_PATH": str(tmp_path), "KUBECONFIG": str(sandbox.kubeconfig)}
    assert said(warm.run(tmp_path / "fast", env=env)) == ["found 1"]


GREETING = """
from ansible.plugins.lookup import LookupBase

DOCUMENTATION = "{name: greeting, options: {word: {description: A word, default: %s}}}"


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **options):
        self.set_options(direct=options)
        return [self.get_option("word")]
"""
MEDDLING = """
import os
import signal

from ansible.plugins.vars import BaseVarsPlugin

FOUND = []


class VarsModule(BaseVarsPlugin):
    def get_vars(self, loader, path, entities):
        if not FOUND:
            FOUND.append(f"{os.getenv('WHO')} {os.umask(0o077)} {signal.signal(signal.SIGUSR2, signal.SIG_IGN)}")
        return {"found": FOUND[0]}
"""


def test_plugins_of_one_name_in_two_roles_have_their_own_options(warm, tmp_path):
    for word in ("ahoy", "avast"):
        tasks = saying("{{ lookup('greeting') }}")
        write(tmp_path / word, {"lookup_plugins/greeting.py": GREETING % word, "tasks/main.yml": tasks})
    runs = [warm.run(tmp_path / word) for word in ("ahoy", "avast")]
    assert in_one_worker(*runs) == []
    assert list(map(said, runs)) == [["ahoy"], ["avast"]]


@pytest.mark.parametrize("name", ["crew.tools.meddling", "crew.tools.helped", "meddling"])
def test_a_plugin_that_runs_outside_tasks_leaves_no_globals_umask_or_signal_handler(warm, tmp_path, name):
    tools = "ansible_collections/crew/tools/plugins"
    files = {f"{tools}/vars/meddling.py": MEDDLING, "folder/meddling.py": MEDDLING}
    files[f"{tools}/vars/helped.py"] = MEDDLING.replace("FOUND = []", "from ..module_utils.kept import FOUND")
    files[f"{tools}/module_utils/kept.py"] = "FOUND = []"
    write(tmp_path, files | {"ship/tasks/main.yml": saying("{{ found }}")})
    env = {"ANSIBLE_COLLECTIONS_PATH": str(tmp_path), "ANSIBLE_VARS_ENABLED": name}
    env |= {"ANSIBLE_VARS_PLUGINS": str(tmp_path / "folder")} if name == "meddling" else {}
    runs = [warm.run(tmp_path / "ship", env=env | {"WHO": who}) for who in ("first", "second")]
    assert in_one_worker(*runs) == []
    os.umask(umask := os.umask(0o077))
    assert list(map(said, runs)) == [[f"first {umask} 0"], [f"second {umask} 0"]]


DISCREET = """
from ansible.module_utils.basic import AnsibleModule

AnsibleModule({"word": {"no_log": True}}).exit_json()
"""


def test_one_runs_secret_is_not_masked_in_the_next(warm, tmp_path):
    files = {"hides/library/discreet.py": DISCREET, "hides/tasks/main.yml": [{"discreet": {"word": "marlinspike"}}]}
    write(tmp_path, files | {"tells/tasks/main.yml": saying("a marlinspike")})
    runs = [warm.run(tmp_path / name) for name in ("hides", "tells")]
    assert in_one_worker(*runs) == []
    assert said(runs[1]) == ["a marlinspike"]
