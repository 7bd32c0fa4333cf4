"""The child process that renders, and its limits."""

import subprocess
import sys
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import psutil
import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError, Retry
from ansible_collections.watchbill.operator.plugins.module_utils.template import limits, renderer
from tests.support.kube import eventually

HOARD = '{{ $all := list }}{{ range 9999 }}{{ $all = append $all (repeat 9999999 "a") }}{{ end }}'


def children():
    found = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in found if "module_utils.template.worker" in " ".join(child.cmdline())]


def test_one_child_serves_both_engines_with_no_environment_and_limited_memory():
    assert renderer.render("a: {{ .n }}\n---\n---\nb: y", "go", {"n": 1000000}) == [{"a": 1000000}, {"b": True}]
    [child] = children()
    assert renderer.render("a: {{ n }}", "jinja2", {"n": 2}) == [{"a": 2}]
    assert children() == [child]
    assert set(child.environ()) <= {"LD_LIBRARY_PATH"}
    assert child.rlimit(psutil.RLIMIT_AS) == (384 * limits.MIB,) * 2


def test_values_larger_than_a_pipe_go_both_ways():
    large = "é" * 1_000_000
    assert renderer.render("a: {{ .text }}", "go", {"text": large}) == [{"a": large}]


@pytest.mark.parametrize(
    ("engine", "text", "message"),
    [
        ("go", HOARD, "more than 384 MiB of memory"),
        ("go", '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}', "more than 1000 deep"),
        ("go", '{{ define "a" }}{{ template "a" . }}{{ end }}{{ template "a" . }}', "more than 1000 deep"),
        ("go", '{{ $m := dict }}{{ set $m "m" $m }}', "too deep"),
        ("jinja2", "{{ 'a' * 10**10 }}", "more than 384 MiB of memory"),
        ("jinja2", "{% macro a() %}{{ a() }}{% endmacro %}{{ a() }}", "too deep"),
        ("jinja2", "{{ ('a' * 99) | regex_search('(a+)+b') }}", "look for a loop"),
    ],
)
def test_a_runaway_template_is_an_error_and_the_next_one_renders(engine, text, message):
    with pytest.raises(ReconcileError, match=message) as raised:
        renderer.render(text, engine, {})
    assert raised.value.problem.reason == "TemplateError"
    assert renderer.render("a: 1", engine, {}) == [{"a": 1}]


@pytest.mark.parametrize("spelling", ["print", "quote", "toJson"])
def test_binary_data_is_refused_as_text_and_not_mangled(spelling):
    with pytest.raises(ReconcileError, match="line 1: this value has bytes that are not UTF-8"):
        renderer.render(f"a: {{{{ b64dec `/w==` | {spelling} }}}}", "go", {})


def test_a_child_that_was_ended_is_replaced():
    renderer.render("a: 1", "go", {})
    [child] = children()
    child.kill()
    assert renderer.render("a: 2", "go", {}) == [{"a": 2}]


def test_a_child_that_gets_no_cpu_is_given_up_and_tried_again(monkeypatch):
    renderer.render("a: 1", "go", {})
    [child] = children()
    child.suspend()
    monkeypatch.setattr(limits, "WALL_SECONDS", 0.2)
    with pytest.raises(Retry, match="did not end in"):
        renderer.render("a: 1", "go", {"more than a pipe holds": "a" * 1_000_000})
    assert not child.is_running()


def test_forks_share_one_child_and_each_gets_its_own_replies():
    script = f"""
import os, psutil, {renderer.__name__} as r
r.render('a: 1', 'go', {{}})
for fork in range(3):
    if not os.fork():
        wanted = [[{{'a': f'{{fork}}-{{n}}'}}] for n in range(50)]
        os._exit([r.render('a: "{{{{ .a }}}}"', 'go', each[0]) for each in wanted] != wanted)
print([os.wait()[1] for _ in range(3)])
if not os.fork():
    r.render('a: 1', 'go', {{}})
    os._exit(len(psutil.Process().children()))
print(os.wait()[1])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split("\n") == ["[0, 0, 0]", "0", ""]


def test_a_slow_template_holds_up_no_other_and_leaves_one_child():
    renderer.render("a: 1", "go", {})
    [child] = children()
    child.suspend()
    with ThreadPoolExecutor(2) as pool:
        renders = [pool.submit(renderer.render, "a: {{ .n }}", "go", {"n": n}) for n in range(2)]
        assert len(wait(renders, return_when=FIRST_COMPLETED).done) == 1
        child.resume()
    assert [each.result() for each in renders] == [[{"a": 0}], [{"a": 1}]]
    assert len(children()) == 1


def test_the_child_ends_with_a_parent_that_is_killed():
    script = f"import {renderer.__name__} as r; r.render('a: 1', 'go', {{}}); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        [child] = psutil.Process(parent.pid).children()
        parent.kill()

    def ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(ended)
