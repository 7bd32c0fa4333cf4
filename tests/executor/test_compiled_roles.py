"""Ansible's engine is the reference: a compiled role gives its values, or leaves the run to it and says why."""

import json
import logging
import os
import random

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.watches import as_unsafe
from watchbill import collection
from watchbill.executor.base import Job, Role
from watchbill.executor.compiled import NeedsEngine, expressions, roles
from watchbill.executor.compiled.workers import ON_THE_ENGINE

CHOICE = "{{ team.name | default(fallback) if wanted else 'nobody' }}"


def showing(value, **keywords):
    """A task that puts the value where the handed run shows it."""
    shown = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "shown"}, "value": value}
    arguments = {"api_version": "v1", "kind": "Secret", "resource": {"name": "absent", "namespace": "default"}}
    arguments |= {"finalizer": "example.com/cleanup", "assumed": [shown]}
    return {"name": "Show", "watchbill.operator.reconcile_begin": arguments, "register": "__reconcile"} | keywords


def write_role(path, **files):
    for name, content in files.items():
        folder, _, file = name.partition("_")
        (path / folder).mkdir(parents=True, exist_ok=True)
        (path / folder / f"{file or 'main'}.yml").write_text(json.dumps(content))
    return str(path)


@pytest.fixture(scope="module")
def offline(executor, tmp_path_factory):
    (objects := tmp_path_factory.mktemp("cluster") / "objects.json").write_text("[]")
    environment = os.environ | {"K8S_AUTH_HOST": f"files:{objects}", "OF_THE_TEST": "from the environment"}
    with executor("warm", environment) as warm, executor("engine", environment) as engine:
        yield warm, engine


@pytest.fixture
def both_ways(offline, caplog):
    """What a role shows, or its failures, and why it was not compiled."""
    caplog.set_level(logging.INFO)

    def run(role, variables=None):
        caplog.clear()
        results = [each.run(Job(Role(role, is_preview=True), json.dumps(variables or {}), 60)) for each in offline]
        ours, reference = (
            [obj["value"] for obj in Run.decode(each.handed).snapshot.assumed.values()]
            if each.handed
            else each.failures
            for each in results
        )
        assert json.dumps(ours) == json.dumps(reference)
        return ours, "".join(record.fields["why"] for record in caplog.records if record.msg == ON_THE_ENGINE)

    return run


@pytest.mark.parametrize("role", sorted(path.name for path in (collection.root() / "roles").iterdir()))
def test_each_controllers_role_lies_in_the_subset(role):
    objection = roles.Compiled(f"watchbill.operator.{role}").objection
    assert bool(objection) == (role == "converge"), objection


@pytest.mark.parametrize(
    ("value", "variables", "expected"),
    [
        ("{{ one }}", {"one": "{{ two }}", "two": [1, {"three": "{{ 1 + 2 }}"}]}, [1, {"three": 3}]),
        ("{{ one }}", {"one": as_unsafe("{{ two }}"), "two": "evaluated"}, "{{ two }}"),
        ("n{{ one }}-{{ two }}", {"one": 1, "two": "010"}, "n1-010"),
        ("{{ one }}", {"one": "[1, 2]"}, "[1, 2]"),
        (CHOICE, {"wanted": True, "team": {"name": "a"}, "fallback": "b"}, "a"),
        (CHOICE, {"wanted": True, "fallback": "b"}, "b"),
        (CHOICE, {"wanted": False}, "nobody"),
        ({"kept": 1, "gone": "{{ one or omit }}"}, {"one": ""}, {"kept": 1}),
        ("{{ lookup('ansible.builtin.env', 'OF_THE_TEST').split(' ') }}", {}, ["from", "the", "environment"]),
        ("{{ query('varnames', '^sail_') }}", {"sail_main": 1, "foresail": 2}, ["sail_main"]),
        ("{{ range(n | int) | list }}", {"n": "2"}, [0, 1]),
    ],
)
def test_a_template_in_the_subset_gives_ansibles_value(both_ways, tmp_path, value, variables, expected):
    assert both_ways(write_role(tmp_path, tasks=[showing(value)]), variables) == ([expected], "")


@pytest.mark.parametrize(
    ("task", "variables", "why"),
    [
        (showing("{{ 'a' | b64encode }}"), {}, "the filter b64encode"),
        (showing("{{ one }}"), {"one": "{{ lookup('pipe', 'echo hello') }}"}, "the lookup pipe"),
        (showing("{{ 'a' is match('a') }}"), {}, "the test match"),
        (showing("{% if true %}yes{% endif %}"), {}, "a statement"),
        (showing("{{ 'a\\tb' }}"), {}, "a backslash"),
        (showing("{{ inventory_hostname | default('none') }}"), {}, "inventory_hostname, which Ansible defines"),
        (showing("is {{ none }} or {{ true }}"), {}, "neither text nor a whole number"),
        (showing(["{{ omit }}", 1]), {}, "omitted"),
        (showing("{{ one.append(2) or one }}"), {"one": [1]}, "SecurityError"),
        (showing("{{ one }}", no_log=True), {"one": "{{ misspelt }}"}, "undefined"),
        (showing(1, when="one", no_log=True), {"one": "text"}, "neither true nor false"),
        (showing("{{ groups }}"), {"groups": ["of the spec"]}, "groups, which Ansible defines"),
        (showing("{{ range.low | default(1) }}", vars={"range": {"low": 2}}), {}, "range, which Ansible defines"),
        (showing("{{ absent | default(omit) | lower }}"), {}, "text of omit"),
        (showing(1, failed_when=[]), {}, "failed_when"),
        (showing(1, tags="always"), {}, "it uses tags"),
        ({"name": "Show", "ansible.builtin.fail": {"msg": "no"}}, {}, "it uses fail"),
    ],
)
def test_anything_else_is_left_to_the_engine_and_the_log_names_its_task(both_ways, tmp_path, task, variables, why):
    _, logged = both_ways(write_role(tmp_path / "sloop", tasks=[task]), variables)
    assert logged.startswith('the task "Show" in sloop/tasks/main: ')
    assert why in logged


def test_a_file_of_json_and_a_skipped_task_give_ansibles_values(both_ways, tmp_path):
    tasks = [showing(1, when=False, register="passed"), showing(["{{ large }}", "{{ passed.skip_reason }}"])]
    role = write_role(tmp_path, tasks=tasks, defaults={"large": 1e30})
    assert both_ways(role) == ([[1e30, "Conditional result was False"]], "")


def test_a_number_from_a_chain_of_variables_is_left_to_a_release_that_makes_text_of_it(monkeypatch):
    monkeypatch.setattr(expressions, "_RETYPES", True)
    variables = expressions.Variables([{"one": "{{ two }}", "two": 2}])
    assert variables.evaluate("{{ two }}") == 2
    with pytest.raises(NeedsEngine, match="another type"):
        variables.evaluate("{{ one }}")


def test_a_hidden_task_names_the_variable_that_is_undefined(both_ways, tmp_path):
    failures, _ = both_ways(write_role(tmp_path, tasks=[showing("{{ misspelt }}", no_log=True)]))
    assert failures == ["a task of the role failed: 'misspelt' is undefined"]


def test_a_role_with_plugins_or_invalid_arguments_is_left_to_the_engine(both_ways, tmp_path):
    specs = {"argument_specs": {"main": {"options": {"masts": {"type": "int", "required": True}}}}}
    role = write_role(tmp_path / "checked", tasks=[showing("{{ masts }}")], meta_argument_specs=specs)
    assert both_ways(role, {"masts": 2}) == ([2], "")
    [failure], why = both_ways(role, {"masts": "many"})
    assert "unable to convert to int" in failure
    assert "arguments of the role checked" in why

    role = write_role(tmp_path / "own", tasks=[showing("{{ 'a' | upper }}")])
    (tmp_path / "own/filter_plugins").mkdir()
    (tmp_path / "own/filter_plugins/own.py").write_text("class FilterModule:\n filters = lambda _: {}")
    assert "has dependencies or plugins" in both_ways(role)[1]


def test_a_role_that_is_edited_is_compiled_again(both_ways, tmp_path):
    role = write_role(tmp_path, tasks=[showing("{{ flag | default('none') }}")])
    assert both_ways(role) == (["none"], "")
    write_role(tmp_path, defaults={"flag": "added"})
    assert both_ways(role) == (["added"], "")


@pytest.mark.parametrize("wanted", ["before", "inner", "included", "imported", "other", "after"])
def test_variables_have_ansibles_precedence(both_ways, tmp_path, wanted):
    """Each of many names is set in a few random places, and one task shows them all."""
    registers = {True: "__reconcile", False: "skipped"}
    chance, names = random.Random(wanted), [f"name{number}" for number in range(300)]

    def setting(place):
        return {name: place for name in names if chance.random() < 0.15}

    def role(name, **files):
        return write_role(tmp_path / name, defaults=setting(f"{name} defaults"), vars=setting(f"{name} vars"), **files)

    def tasks(place):
        values = [f"{{{{ {name} | default('unset') }}}}" for name in names]
        return [showing(values, vars=setting(place), when=place == wanted, register=registers[place == wanted])]

    looped = {"loop": ["looped"], "loop_control": {"loop_var": chance.choice(names)}}
    including = {"ansible.builtin.include_tasks": "included.yml", "vars": setting("include_tasks")} | looped
    importing = {"ansible.builtin.import_tasks": "imported.yml", "vars": setting("import_tasks")}
    inner = role(
        "inner",
        tasks=[*tasks("inner"), including],
        tasks_included=[*tasks("included"), importing],
        tasks_imported=tasks("imported"),
    )
    other = role("other", tasks=tasks("other"))
    imports = [{"ansible.builtin.import_role": {"name": each}, "vars": setting(each)} for each in (inner, other)]
    outer = role("outer", tasks=[*tasks("before"), *imports, *tasks("after")])
    [shown], why = both_ways(outer, setting("extra"))
    assert why == ""
    assert len(set(shown)) > 7
