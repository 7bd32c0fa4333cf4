"""A filter that is named after one of Ansible's gives what Ansible's own gives."""

import json
import re

import jinja2
import pytest
import yaml
from ansible.plugins.filter import core, mathstuff
from ansible.plugins.test import core as core_tests

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import yaml_dialect
from ansible_collections.watchbill.operator.plugins.module_utils.template.errors import RenderError
from ansible_collections.watchbill.operator.plugins.module_utils.template.jinja_filters import FILTERS
from tests.object_template.texts import render_jinja as render

VALUES = {
    "base": {"a": {"x": 1, "l": [1, 2, 2]}, "l": [1, 2, 3], "same": [1]},
    "over": {"a": {"y": 2, "l": [2, 5]}, "l": [3, 4], "same": [1]},
    "text": "One two\nthree TWO",
    "nested": {"b": [1, {"d": "é", "c": [None]}], "a": {"k": "v"}},
}
LIST_MERGES = ("replace", "keep", "append", "prepend", "append_rp", "prepend_rp")
EXPRESSIONS = [
    "{} | combine([{'a': '1'}, {'b': '2'}])",
    "[base, over] | combine",
    "base | combine(none, over)",
    "base | combine(base, list_merge='append')",
    *(f"base | combine(over, recursive={r}, list_merge='{m}')" for r in ("true", "false") for m in LIST_MERGES),
    "['yes', 'On', 'TRUE', '1', 1, true, 'no', 'off', 'false', '0', 0, false] | map('bool') | list",
    "[1 | ternary('a', 'b'), '' | ternary('a', 'b'), none | ternary('a', 'b'), none | ternary('a', 'b', 'c')]",
    "base | dict2items",
    "base | dict2items(key_name='name', value_name='data') | items2dict(key_name='name', value_name='data')",
    "text | mandatory",
    "[1, [2, [3, none]], 'null'] | flatten",
    "[1, [2, [3, none]]] | flatten(levels=1, skip_nulls=false)",
    "text | regex_replace('two', 'x', ignorecase=true, count=1)",
    r"text | regex_replace('^(\\w+)', '<\\1>', multiline=true, mandatory_count=2)",
    r"text | regex_search('(?P<first>o\\w+) (\\w+)', '\\2', '\\g<first>', ignorecase=true)",
    "[text | regex_search('^three'), text | regex_search('^three', multiline=true)]",
    "text | regex_findall('t.o', ignorecase=true)",
    "'a.b*c' | regex_escape",
    "[text is match('two'), text is search('two'), text is match('one', ignorecase=true)]",
    "['é?>>' | b64encode, 'é?>>' | b64encode(encoding='utf-16-le'), '???>>>' | b64encode(urlsafe=true)]",
    "['w6k=' | b64decode, '6QA=' | b64decode(encoding='utf-16-le'), 'Pz8_Pj4-' | b64decode(urlsafe=true)]",
    "[text | hash, text | hash('md5'), text | hash(hashtype='sha256')]",
    "['a,b,c' | split(','), text | split, 'a,b,c' | split(',', 1)]",
    "[1, 2] | zip(['a', 'b', 'c']) | list",
    "[[3, 1, 1] | union([2, 3]) | sort, [3, 1, 1] | intersect([1, 2]), [3, 1, 1] | difference([3])]",
    "['{\"a\": [1]}' | from_json, 'a: [1]' | from_yaml, none | from_yaml, 'a: 1\n---\nb: 2' | from_yaml_all | list]",
    "nested | to_json(sort_keys=false, ensure_ascii=true, indent=2)",
    "base | to_json(sort_keys=true, separators=[',', ':'])",
    "base | to_nice_json",
    "nested | to_nice_yaml | trim",
    "nested | to_nice_yaml(indent=2, sort_keys=false, explicit_start=true) | trim",
    "nested | to_yaml(default_flow_style=none) | trim",
    "nested | to_yaml(default_flow_style=false) | trim",
]


@pytest.fixture(scope="module")
def ansible():
    environment = jinja2.Environment()
    known = core.FilterModule().filters() | mathstuff.FilterModule().filters()
    environment.filters.update({name: known[name] for name in FILTERS})
    environment.tests.update(core_tests.TestModule().tests())
    return environment


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_the_result_is_ansibles(ansible, expression):
    expected = json.loads(json.dumps(ansible.compile_expression(expression)(VALUES)))
    assert json.loads(render(f"{{{{ ({expression}) | to_json }}}}", VALUES)) == expected


def test_every_filter_is_compared():
    assert [name for name in FILTERS if not any(re.search(rf"\b{name}\b", each) for each in EXPRESSIONS)] == []


def test_yaml_in_any_layout_keeps_text_that_kubernetes_would_retype():
    value = {"a": ["y", "1e3", "0o17", "2024-01-02", "a\nb\n"], "y": {"on": 1}}
    for call in ("to_nice_yaml", "to_yaml(default_flow_style=true)", "to_yaml(sort_keys=false)"):
        assert yaml_dialect.load(render(f"{{{{ value | {call} }}}}", {"value": value})) == value
    assert yaml.safe_load(render("{{ 'word' | to_nice_yaml }}", {})) == "word"


def test_combine_takes_a_maps_values_and_a_generator():
    text = "{{ {} | combine(parts.values()) }} {{ parts.values() | select | combine }}"
    assert render(text, {"parts": {"p": {"a": 1}, "q": {"b": 2}}}) == '{"a": 1, "b": 2} {"a": 1, "b": 2}'


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        *(
            (f"base.absent | {call}", 'the map has no key "absent"')
            for call in ("mandatory", "bool", "combine({})", "dict2items", "items2dict", "ternary(1, 2)", "flatten")
        ),
        ("base.absent | mandatory('set absent')", "line 1: set absent"),
        ("base | combine('text')", "combine takes maps or lists of maps, and got a str"),
        ("base | combine(over, list_merge='mix')", "list_merge must be one of replace, keep"),
        ("[{'key': 1}] | items2dict", 'each have "key" and "value"'),
        ("text | regex_replace('two', '', mandatory_count=2)", "must match 2 times, and matches 1 times"),
        ("[1, 2] | random", "use the Bundle plugin generate-secret"),
    ],
)
def test_a_mistake_is_named(expression, message):
    with pytest.raises(RenderError, match=re.escape(message)):
        render(f"{{{{ {expression} }}}}", VALUES)
