"""A field of a status template that cannot be rendered takes no other field with it."""

from functools import partial

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.template import status_fields
from ansible_collections.watchbill.operator.plugins.module_utils.template.fleet import status_template

LATE_FIELDS = [
    ("go", "late: {{ .s.absent }}"),
    ("go", "late: http://{{ index .s.list 3 | upper }}/\nlater: {{ .s.absent.deeper }}"),
    ("go", "late:\n  known: 1\n  ip: {{ .s.absent }}"),
    ("go", "late:\n- known\n{{- range .s.absent }}\n- {{ . }}\n{{- end }}"),
    ("go", "{{- if .s.absent }}\nlate: 1\n{{- else }}\nlate: 2\n{{- end }}"),
    ("go", "{{- $ip := .s.absent }}\nlate: {{ $ip }}"),
    ("jinja2", "late: {{ s.absent | to_json }}"),
    ("jinja2", "late: |\n  text\n\n  {{ s.list[3].ip }}"),
    ("jinja2", "late:\n{% for each in s.list %}\n  - {{ each.absent }}\n{% endfor %}"),
    ("jinja2", "{% set ip = s.absent.ip %}\nlate: {{ ip }}"),
    ("jinja2", "{% if s.here %}\nlate: {{ s.absent }}\n{% endif %}"),
]


def rendered(engine, text):
    documents = partial(status_template._render, engine, {"s": {"here": "yes", "list": [{}]}})
    return status_fields.render(text, documents, partial(status_template._compiles, engine))


@pytest.mark.parametrize(("engine", "late"), LATE_FIELDS)
def test_the_fields_around_one_that_is_not_there_are_kept(engine, late):
    here = "{{ .s.here }}" if engine == "go" else "{{ s.here }}"
    fields, errors = rendered(engine, f"before: {here}\n{late}\nafter: {here}\n")
    assert fields == {"before": "yes", "after": "yes"}
    assert errors and errors[0].problem.line > 1


def test_fields_that_share_a_condition_are_judged_one_by_one():
    fields, _ = rendered("jinja2", "{% if s.here %}\na: 1\nlate: {{ s.absent }}\nb: 2\n{% endif %}\n")
    assert fields == {"a": 1, "b": 2}


def test_a_template_that_has_no_lines_of_fields_keeps_the_last_values():
    fields, [error] = rendered("go", "{{ toJson .s.absent }}")
    assert fields is None and "absent" in str(error)
