import hashlib
import re

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import yaml_dialect
from ansible_collections.watchbill.operator.plugins.module_utils.template.errors import RenderError
from tests.object_template.texts import render_jinja as render

CONTEXT = {"config": {"n": 1000000, "values": "a key", "none": None, "map": {"a": {"b": 1}}, "binary": "AP/+gA=="}}


@pytest.mark.parametrize(
    ("text", "rendered"),
    [
        ("{{ config.n }} {{ config.n + 1 }} {{ config.values }}\n", "1000000 1000001 a key\n"),
        ("{{ config.none }} {{ true }} {{ config.map }}", 'null true {"a": {"b": 1}}'),
        ("{{ config.absent | default('d') }} {{ config['keys'] is defined }}", "d false"),
        ("{{ config.binary | b64decode | b64encode }} {{ 'YQ==' | b64decode }}", "AP/+gA== a"),
        ("{{ config.binary | b64decode | hash('sha256') }}", hashlib.sha256(b"\0\xff\xfe\x80").hexdigest()),
        ("{{ config.map | to_yaml }}|{{ ('a: y' | from_yaml).a }} {{ ('[1]' | from_json)[0] }}", "a:\n  b: 1|true 1"),
        ("{{ config.map | combine({'a': {'c': 2}}, recursive=true) }}", '{"a": {"b": 1, "c": 2}}'),
        ("{{ config.map | combine({'a': 2}) }}", '{"a": 2}'),
        ("{{ 'a1' | regex_replace('[0-9]', 'b') }} {{ 'a12' | regex_search('[0-9]+') }}", "ab 12"),
        ("{% for x in 'a,b'.split(',') %}{{ loop.index }}{{ x }}{% endfor %}", "1a2b"),
        ("{% set seen = namespace(n=0) %}{% set seen.n = 2 %}{{ seen.n }}", "2"),
        ("{% macro twice(x) %}{{ x }}{{ x }}{% endmacro %}{{ twice('<') }}", "<<"),
    ],
)
def test_rendering(text, rendered):
    assert render(text, CONTEXT) == rendered


@pytest.mark.parametrize("spelling", ["to_json", "tojson", "to_yaml"])
def test_any_text_can_be_quoted_for_yaml(spelling):
    text = "😀 \x7f\x85\u2028 \"'<\\ {{ a }}"
    assert yaml_dialect.load(render(f"{{{{ text | {spelling} }}}}", {"text": text})) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\n{{ config.absent }}", 'line 2: the map has no key "absent"'),
        ("{{ [config.absent] | to_yaml }}", 'the map has no key "absent"'),
        ("{{ config.absent | b64encode }}", 'the map has no key "absent"'),
        ("{{ config.absent | b64decode }}", 'the map has no key "absent"'),
        ("a\n\n{% if %}", "line 3: Expected an expression"),
        ("{{ fail('on purpose') }}", "line 1: fail: on purpose"),
        ("{{ lookup('env', 'HOME') }}", "'lookup' is undefined"),
        ("{{ [1, 2] | random }}", "No filter named 'random'"),
        ("{% include 'other' %}", "no other templates"),
        ("{{ config.__class__ }}", "unsafe"),
        ("{{ fail.__globals__ }}", "unsafe"),
        ("{{ '{0.__class__}'.format(config) }}", "unsafe"),
        ("{{ config.map.items }}", "is not data"),
        ("{% for _ in range(99) %}{{ 'a' * 999999 }}{% endfor %}", "the rendered text is longer"),
    ],
)
def test_errors_say_where_and_why(text, message):
    with pytest.raises(RenderError, match=re.escape(message)):
        render(text, CONTEXT)
