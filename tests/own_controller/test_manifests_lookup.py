"""The lookup that renders a controller's `.j2` files, under the real Ansible."""

import json
import subprocess

import pytest

pytestmark = pytest.mark.slow

TEXT = 'C:\\temp\\new #x\n"evil": {{ 7 * 7 }} 😀'
PLAY = """
- hosts: localhost
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    spec: "{{ lookup('ansible.builtin.file', 'spec.json') | from_json }}"
    broken: "{{ absent }}"
  tasks:
    - ansible.builtin.copy:
        dest: "{{ playbook_dir }}/out.json"
        content: "{{ query('watchbill.operator.manifests', 'main.yaml.j2', 'empty.yaml.j2') | to_json }}"
"""


def play(folder, template):
    (folder / "templates").mkdir()
    for name, text in {
        "play.yml": PLAY,
        "spec.json": json.dumps({"text": TEXT, "replicas": "3", "list": ["a"]}),
        "templates/main.yaml.j2": template,
        "templates/empty.yaml.j2": "{% if false %}\na: 1\n{% endif %}\n",
        "templates/part.j2": "included: {{ spec.text }}\n",
    }.items():
        (folder / name).write_text(text)
    command = ["ansible-playbook", "--connection=local", "--inventory=localhost,", folder / "play.yml"]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_values_arrive_exactly_and_ansibles_variables_filters_and_includes_work(tmp_path):
    template = """\
plain: {{ spec.text }}
quoted: "{{ spec.text }}"
replicas: {{ spec.replicas }}
list: {{ spec.list }}
{% include 'part.j2' %}
{% if '1.2' is version('1.1', '>') %}
file: {{ 'a/b' | basename }}{{ broken | default('') }}{{ spec.a.b | default('c') }}
{% endif %}
---
second: {{ spec.text | ansible.builtin.to_json }}
"""
    result = play(tmp_path, template)
    assert result.returncode == 0, result.stdout + result.stderr
    first = {"plain": TEXT, "quoted": TEXT, "replicas": 3, "list": ["a"], "included": TEXT, "file": "bc"}
    assert json.loads((tmp_path / "out.json").read_text()) == [first, {"second": TEXT}]


def test_an_error_names_the_file_and_the_line(tmp_path):
    result = play(tmp_path, "a: 1\nb: {{ spec.absent }}\n")
    assert "main.yaml.j2, line 2: the map has no key" in result.stdout + result.stderr
