"""A worker remembers what a role's settings came to. No run may get a value that was worked out for another."""

import os

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.watches import as_unsafe

CHOICE = "{{ team.name | default(fallback) if wanted else 'nobody' }}"
IN_TURN = [
    ({}, "watchbill"),
    ({"reconcile_component": "one"}, "one"),
    ({"reconcile_component": "{{ other }}", "other": "two"}, "two"),
    ({"reconcile_component": "{{ other }}", "other": "{{ third }}", "third": "three"}, "three"),
    ({"reconcile_component": "{{ other }}", "other": "{{ third }}", "third": "four"}, "four"),
    ({"reconcile_component": "{{ other }}", "other": as_unsafe("{{ third }}"), "third": "four"}, "{{ third }}"),
    ({"reconcile_component": "n{{ other }}", "other": 1}, "n1"),
    ({"reconcile_component": "n{{ other }}", "other": True}, "nTrue"),
    ({"reconcile_component": CHOICE, "wanted": True, "team": {"name": "a"}, "fallback": "b"}, "a"),
    ({"reconcile_component": CHOICE, "wanted": True, "team": {}, "fallback": "b"}, "b"),
    ({"reconcile_component": CHOICE, "wanted": True, "team": "{{ t }}", "t": {"name": "c"}, "fallback": "b"}, "c"),
    ({"reconcile_component": CHOICE, "wanted": True, "team": "{{ t }}", "t": {"name": "d"}, "fallback": "b"}, "d"),
    ({"reconcile_component": CHOICE, "wanted": False, "team": {"name": "a"}, "fallback": "b"}, "nobody"),
    ({"reconcile_component": "{{ other or omit }}", "other": "five"}, "five"),
    ({"reconcile_component": "{{ other or omit }}", "other": ""}, "watchbill"),
    ({"reconcile_component": "{{ ansible_host | default('unknown') }}"}, "localhost"),
]


@pytest.fixture(scope="module")
def offline(executor, tmp_path_factory):
    (objects := tmp_path_factory.mktemp("cluster") / "objects.json").write_text("[]")
    with executor("warm", os.environ | {"K8S_AUTH_HOST": f"files:{objects}"}) as made:
        yield made


def component(executor, job):
    result = executor.run(job)
    assert result.failures == []
    return Run.decode(result.handed).policy.component


def test_a_setting_follows_every_variable_that_it_is_made_of(offline, job):
    for variables, expected in IN_TURN * 2:
        assert component(offline, job("apart/settings", **variables)) == expected, variables


def test_a_setting_that_reads_a_file_reads_it_for_each_run(offline, job, tmp_path):
    for text in ("one", "other"):
        (tmp_path / "name").write_text(text)
        reading = f"{{{{ lookup('ansible.builtin.file', '{tmp_path / 'name'}') }}}}"
        assert component(offline, job("apart/settings", reconcile_component=reading)) == text


def test_a_variable_with_the_name_of_a_built_in_changes_nothing_for_later_runs(offline, job):
    chosen = {"reconcile_component": "{{ first or omit }}", "first": ""}
    offline.run(job("apart/settings", **chosen, omit="{{ mine }}", mine="theirs"))
    assert component(offline, job("apart/settings", **chosen)) == "watchbill"
    offline.run(job("apart/settings", reconcile_component="{{ second }}", second="kept", omit="kept"))
    assert component(offline, job("apart/settings", reconcile_component="{{ second }}", second="kept")) == "kept"
    assert offline.run(job("apart/settings", lookup="text")).failures


def test_a_setting_fails_the_run_once_its_variable_has_gone(offline, job):
    assert component(offline, job("apart/settings", reconcile_component="{{ other }}", other="here")) == "here"
    failures = offline.run(job("apart/settings", reconcile_component="{{ other }}")).failures
    assert failures == ["a task of the role failed: 'other' is undefined"]
