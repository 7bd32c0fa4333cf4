"""A value that a template prints is data: it arrives as it was written, and adds no YAML of its own."""

import hashlib
import json
import re

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.placeholders import substitute
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.template import documents, go_engine, jinja_engine
from ansible_collections.watchbill.operator.plugins.module_utils.template.errors import RenderError

ENGINES = {"go": go_engine, "jinja2": jinja_engine}
FRAGMENTS = [
    *"\n\r\t \"'\\#:-,[]{}&*!|>%@`?=~\x00\x1b\x7f\x85\xa0\u2028\u2029\ufeff\uffff😀é",
    *("\n---\n", "\nevil: 1\n", ": ", " #", "- ", "<<", "!{token}", "!!{", "{{ 7 }}", "{% if %}", "{#", "}}", "\\n"),
    *("a", "word", "null", "no", "y", "true", "3", "007", "1.10", "1e3", "x1F", '{"a": 1}', "[1]", "C:\\temp\\new"),
    *("two words", "https://a.b/c", "e+5"),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=5).map("".join)
SEEDED = settings(max_examples=150, derandomize=True, deadline=None)

# How each engine spells an expression that gives the value back. V is the value.
PRINTS = {
    "go": {
        "bare": "{{ V }}",
        "printf": '{{ printf "%s" V }}',
        "variable": "{{ $v := V }}{{ with list $v }}{{ first . }}{{ end }}",
        "include": '{{ include "echo" V }}',
        "template": '{{ template "echo" V }}',
        "decoded": "{{ b64enc V | b64dec }}",
        "joined": '{{ join "" (list V "") | toString }}',
        "key": "{{ range $key, $_ := dict V 1 }}{{ $key }}{{ end }}",
        "round trip": '{{ include "echo" (b64enc V) | b64dec }}',
    },
    "jinja2": {
        "bare": "{{ V }}",
        "format": "{{ '%s' % V }}",
        "method": "{{ '{}'.format(V) }}",
        "macro": "{{ echo(V) }}",
        "call": "{% call wrap() %}{{ V }}{% endcall %}",
        "set": "{% set v %}{{ V }}{% endset %}{{ v }}",
        "filter": "{% filter b64decode %}{{ V | b64encode }}{% endfilter %}",
        "joined": "{{ ('' ~ [V] | join) + '' }}",
        "key": "{% for key in {V: 1} %}{{ key }}{% endfor %}",
    },
}
HELPERS = {
    "go": '{{ define "echo" }}{{ . }}{{ end }}',
    "jinja2": "{% macro echo(v) %}{{ v }}{% endmacro %}{% macro wrap() %}{{ caller() }}{% endmacro %}",
}
# P is where the value is printed.
POSITIONS = {
    "plain: P": lambda v: v,
    "within: a P b": lambda v: f"a {v} b",
    'double: "P"': lambda v: v,
    "single: '<P>'": lambda v: f"<{v}>",
    "literal: |-\n    <P>": lambda v: f"<{v}>",
    "alone: |-\n    P": lambda v: v,
    "lines: |\n    a\n      P\n    b": lambda v: f"a\n  {v}\nb\n",
    "folded: >-\n    a\n    <P>": lambda v: f"a <{v}>",
    "tagged: !!str P": lambda v: v,
    "comment: a # P": lambda v: "a",
    "keys:\n    P: a": lambda v: {v: "a"},
    'quotedKeys: {"P": a}': lambda v: {v: "a"},
    "flowMap: {name: P, b: c}": lambda v: {"name": v, "b": "c"},
    "items:\n    args:\n    - P\n    - b": lambda v: {"args": [v, "b"]},
    "flowList: {args: [P, b]}": lambda v: {"args": [v, "b"]},
}


def render(engine, template, **context):
    return documents.manifests(ENGINES[engine].render(template, context))


def with_value(engine, template, value, root):
    template = HELPERS[engine] + re.sub(r"\bV\b", f".{root}.v" if engine == "go" else f"{root}.v", template)
    contexts = {"config": {"config": {"v": value}}, "item": {"config": {}, "item": {"v": value}}}
    return render(engine, template, **contexts[root])


def both(go, jinja2, *rest):
    return [("go", go, *rest), ("jinja2", jinja2, *rest)]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("root", ["config", "item"])
@SEEDED
@given(value=TEXTS, choice=st.integers(0, 8))
@example(value="", choice=0)
def test_any_text_arrives_exactly_at_every_position(engine, root, value, choice):
    printing = list(PRINTS[engine].values())[choice]
    lines = [f"  {position.replace('P', printing)}\n" for position in POSITIONS]
    data = {position.partition(":")[0]: expected(value) for position, expected in POSITIONS.items()}
    found = with_value(engine, f"kind: ConfigMap\ndata:\n{''.join(lines)}last: 1\n", value, root)
    assert found == [{"kind": "ConfigMap", "data": data, "last": 1}]


@pytest.mark.parametrize("root", ["config", "item"])
@pytest.mark.parametrize(
    ("engine", "template"),
    [
        (
            "go",
            "a: {{ quote V }}\nb: {{ toJson V }}\nc: {{ toYAML V }}\nd: {{ squote V }}\ne: {{ printf `%q` V }}\n"
            "map:\n  own: 1\n  {{- dict `f` V | toYAML | nindent 2 }}\nlist:\n{{ list V | toYAML }}\n- own\n"
            "json: '{{ toJson V }}'\nblock: |-\n  {{- printf `<%s>` V | nindent 2 }}",
        ),
        (
            "jinja2",
            "a: {{ V | tojson }}\nb: {{ V | to_json }}\nc: {{ V | to_yaml }}\nd: {{ V | to_nice_json }}\n"
            "e: {{ V | to_nice_yaml }}\nmap:\n  own: 1\n  {{ {'f': V} | to_yaml | indent(2) }}\n"
            "list:\n{{ [V] | to_yaml }}\n- own\njson: '{{ V | to_json }}'\n"
            "block: |-\n  {{ ('<' ~ V ~ '>') | indent(2) }}",
        ),
    ],
    ids=list(ENGINES),
)
@SEEDED
@given(value=TEXTS)
def test_any_text_arrives_exactly_through_quoting_and_indenting(engine, template, root, value):
    (found,) = with_value(engine, template, value, root)
    assert json.loads(found.pop("json")) == value
    expected = {"map": {"own": 1, "f": value}, "list": [value, "own"], "block": f"<{value}>"}
    assert found == dict.fromkeys("abcde", value) | expected


@pytest.mark.parametrize(
    ("engine", "template"),
    [
        *both("a: {{ V }}", "a: {{ V }}"),
        *both("a:\n  {{ V }}", "a:\n  {{ V }}"),
        *both("a: {{ V | upper | trim | replace `x` `y` }}", "a: {{ V | upper | trim | replace('x', 'y') }}"),
        *both("a: {{ replace `X` V `<X` }}", "a: {{ '<X'.replace('X', V) }}"),
        *both('a: {{ toJson V | trimAll `"` }}', "a: {{ (V | to_json).strip('\"') }}"),
        *both('a: {{ toJson V | replace `"` `` }}', "a: {{ V | to_json | replace('\"', '') }}"),
        *both("a: {{ print V ` ` | default (toJson dict) }}", "a: {{ V | default({} | tojson) }}"),
        ("jinja2", "a: {{ '%s' % {V: {} } }}"),
        ("jinja2", "a: {{ [{V: 1}] | join }}"),
        *both("a: {{ toJson V | fromJson }}", "a: {{ V | to_json | from_json }}"),
        *both('a:\n  {{ include "echo" V | replace `Q` `: ` }}', "a:\n  {{ echo(V) | replace('Q', ': ') }}"),
        *both("a: |\n{{ indent 2 V }}", "a: |\n{{ V | indent(2, true) }}"),
        *both("a: |\n    {{ indent 2 V }}", "a: |\n    {{ V | indent(2) }}"),
    ],
)
@settings(SEEDED, max_examples=40)
@given(value=TEXTS)
@example(value='{"evil": 1}')
@example(value="evilQone")
@example(value="evil: 1\n---\nevil: 2")
def test_a_members_text_makes_no_structure(engine, template, value):
    (found,) = with_value(engine, f"{template}\nb: 1", value, "item")
    assert (list(found), isinstance(found["a"], dict | list)) == (["a", "b"], False)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("template", "value", "expected"),
    [
        ("replicas: {{ V }}", "3", {"replicas": 3}),
        ("replicas: {{ V }}", "3\n", {"replicas": 3}),
        ("replicas: {{ V }}", "3\r\n", {"replicas": 3}),
        ("a: [{{ V }}, -{{ V }}]", "0.5", {"a": [0.5, -0.5]}),
        ("paused: {{ V }}", "True", {"paused": True}),
        ("defaultMode: {{ V }}", "0644", {"defaultMode": 420}),
        ("account: {{ V }}", "0644", {"account": "0644"}),
        ("version: {{ V }}", "1.10", {"version": "1.10"}),
        ("version: {{ V }}.{{ V }}", 10, {"version": "10.10"}),
        ("country: {{ V }}", "no", {"country": "no"}),
        ("id: {{ V }}", "1" * 30, {"id": "1" * 30}),
        ("labels: {a: {{ V }} }", "3", {"labels": {"a": "3"}}),
        ("env: [{name: a, value: {{ V }} }]", "true", {"env": [{"name": "a", "value": "true"}]}),
        ("a: {{ V }}", "", {"a": ""}),
        ("apiVersion: apps/v1\nreplicas: {{ V }}", "", {"apiVersion": "apps/v1", "replicas": None}),
        ("a: !!int {{ V }}", "0x10", {"a": 16}),
        ("a: &{{ V }} 1\nb: *{{ V }}", "a", {"a": 1, "b": 1}),
        ("a: |\n  {{ V }}\n", "line\n", {"a": "line\n"}),
        ("a: {{ V }}", 2**53 + 1, {"a": 2**53 + 1}),
    ],
)
@pytest.mark.parametrize("root", ["config", "item"])
def test_text_is_a_number_or_a_boolean_only_where_that_loses_nothing(engine, template, value, expected, root):
    assert json.dumps(with_value(engine, template, value, root)) == json.dumps([expected])


@pytest.mark.parametrize("in_fleet", [False, True])
@pytest.mark.parametrize(
    ("engine", "template", "value", "expected"),
    [
        *both("a: {{ V }}", "a: {{ V }}", '["x", {"b": 1}]', [{"a": ["x", {"b": 1}]}]),
        *both("a: {{ b64dec V }}", "a: {{ V | b64decode }}", "WzFd", [{"a": [1]}]),
        *both("a: {{ V }}", "a: {{ V }}", ["x"], [{"a": ["x"]}]),
        *both("{{ V }}", "{{ V }}", "# note\na: 1\n---\nb: |\n  x\n", [{"a": 1}, {"b": "x\n"}]),
        *both("a: 1\n{{ V }}", "a: 1\n{{ V }}", '---\n{"b": 2}', [{"a": 1}, {"b": 2}]),
        *both("a:\n  b: 1\n{{ V }}", "a:\n  b: 1\n{{ V }}", "  c: 2\n  d: 3", [{"a": {"b": 1, "c": 2, "d": 3}}]),
        *both("a:\n- 1\n{{ trim V }}\n- 3", "a:\n- 1\n{{ V | trim }}\n- 3", "- 2\n", [{"a": [1, 2, 3]}]),
        *both(
            "a:\n  b: 1\n  {{- nindent 2 V }}",
            "a:\n  b: 1\n  {{ V | indent(2) }}",
            "c:\n  d: 2\n",
            [{"a": {"b": 1, "c": {"d": 2}}}],
        ),
        *both("a: 1\n{{ indent 2 V }}", "a: 1\n{{ V | indent(2, true) }}", "# none\n", [{"a": 1}]),
        *both(
            "a: |\n  top:\n{{ indent 4 V }}\nb: 1",
            "a: |\n  top:\n    {{ V | indent(4) }}\nb: 1",
            "c: 1\nd: 2",
            [{"a": "top:\n  c: 1\n  d: 2\n", "b": 1}],
        ),
        *both("a: |-\n{{ indent 2 V }}", "a: |-\n  {{ V | indent(2) }}", "- x\n- y\n", [{"a": "- x\n- y"}]),
        *both("a: >\n{{ indent 2 V }}\n", "a: >\n  {{ V | indent(2) }}\n", "x\ny\n\nz", [{"a": "x y\nz\n"}]),
        *both("a: {{ V }}\n  - b\nc: {{ V }}\n", "a: {{ V }}\n- b\nc: {{ V }}\n", "", [{"a": ["b"], "c": ""}]),
        *both(
            'a:{{ range splitList "\\n" V }}\n  {{ . }}{{ end }}\n'
            'z: |{{ range splitList "\\n" V }}\n  {{ . }}{{ end }}',
            "a:{% for l in V.splitlines() %}\n  {{ l }}{% endfor %}\n"
            "z: |{% for l in V.splitlines() %}\n  {{ l }}{% endfor %}\n",
            "b:\n  c:\n  - 1\n\nd: 2\n",
            [{"a": {"b": {"c": [1]}, "d": 2}, "z": "b:\n  c:\n  - 1\n\nd: 2\n"}],
        ),
        *both(
            'a:\n  {{ replace "\\n" "\\n  " V }}\nz: |-\n  {{ replace "\\n" "\\n  " V }}',
            "a:\n  {{ V | replace('\\n', '\\n  ') }}\nz: |-\n  {{ V.replace('\\n', '\\n  ') }}",
            "b: 1\nc: 2",
            [{"a": {"b": 1, "c": 2}, "z": "b: 1\nc: 2"}],
        ),
        *both("{ {{ quote V }}:{{ V }} }", "{ {{ V | tojson }}:{{ V }} }", 'a"#', [{'a"#': 'a"#'}]),
        *both("a: '{ {{ quote V }}:1}'", "a: '{ {{ V | tojson }}:1}'", "b", [{"a": '{ "b":1}'}]),
        *both('a: "{{ toJson V | trimAll `"` }}"', 'a: "{{ V | tojson | trim(\'"\') }}"', 'b"\nc', [{"a": 'b"\nc'}]),
        *both('a: "{{ js V }}"', "a: {{ V | tojson | safe }}", 'b="\n', [{"a": 'b="\n'}]),
        *both("args: {{ V }}", "args: {{ V }}", "[a, b]", [{"args": ["a", "b"]}]),
        *both("a: {{ V }}", "a: {{ V }}", ["b: c, d #e"], [{"a": ["b: c, d #e"]}]),
        *both("{{ V }}: 1\na: 1", "{{ V }}: 1\na: 1", "a", [{"a": 1}]),
        *both("a: {{ V }}", "a: {{ V }}", "[a, b]", [{"a": ["a", "b"]}]),
        *both("a:\n- {{ V }}", "a:\n- {{ V }}", "{b: c}\n", [{"a": [{"b": "c"}]}]),
        *both("a: {{ V }}", "a: {{ V }}", "{name}", [{"a": "{name}"}]),
        *both("a: {{ V }}", "a: {{ V }}", "[INFO] up", [{"a": "[INFO] up"}]),
        *both("a: [{{ V }}]", "a: [{{ V }}]", "b", [{"a": ["b"]}]),
        *both("a: [{{ V }}]\nb: 1", "a: [{{ V }}]\nb: 1", "", [{"a": [], "b": 1}]),
        *both('a: ["{{ V }}"]\nb: x[{{ V }}]', 'a: ["{{ V }}"]\nb: x[{{ V }}]', "c,d", [{"a": ["c,d"], "b": "x[c,d]"}]),
        *both('a: {{ splitList "," V | toJson }}', 'a: {{ V | split(",") }}', "b,c", [{"a": ["b", "c"]}]),
        *both("a: &x-{{ V }} 1\nb: *x-{{ V }}", "a: &x-{{ V }} 1\nb: *x-{{ V }}", "c", [{"a": 1, "b": 1}]),
        *both("a: 1\n{{ V }}: 1\nb: 1\nb: 2", "a: 1\n{{ V }}: 1\nb: 1\nb: 2", "a", [{"a": 1, "b": 2}]),
        *both("<<: {{ toJson V }}", "<<: {{ V }}", {"a": 1}, [{"a": 1}]),
        *both(
            "<<: {{ toJson V }}\n<<: {{ toJson V | upper }}",
            "<<: {{ V }}\n<<: {{ V | tojson | upper }}",
            {"a": 1},
            [{"a": 1, "A": 1}],
        ),
        *both("<<: [{{ toJson V }}, {a: 2, b: 2}]", "<<: [{{ V }}, {a: 2, b: 2}]", {"a": 1}, [{"a": 1, "b": 2}]),
        *both('"<<": {{ toJson V }}', '"<<": {{ V }}', {"a": 1}, [{"<<": {"a": 1}}]),
        *both("a: !!str {{ quote V }}", "a: !!str {{ V | tojson }}", "b", [{"a": "b"}]),
        *both("a: !!seq {{ toJson V }}", "a: !!seq {{ V }}", ["b"], [{"a": ["b"]}]),
        *both("a: {{ quote V | title }}", "a: {{ V | tojson | title }}", " b", [{"a": " B"}]),
        *both(
            "a: {{ regexReplaceAll `b` (toJson V) `c` }}",
            "a: {{ V | tojson | regex_replace('b', 'c') }}",
            ["b"],
            [{"a": ["c"]}],
        ),
        *both("a: |-\n{{ indent 2 V }}\n", "a: |-\n  {{ V | indent(2) }}\n", "x\r\ny\r\n", [{"a": "x\r\ny"}]),
        *both("\ufeff{{ V }}", "\ufeff{{ V }}", "a: 1", [{"a": 1}]),
        ("go", 'a:{{ range splitList "\\n" V }}\r\n  {{ . }}{{ end }}\r\n', "b:\n  c: 1", [{"a": {"b": {"c": 1}}}]),
        (
            "jinja2",
            "{% for v in V %}{{ v | to_yaml(explicit_start=true) }}\n{% endfor %}",
            [{"a": 1}, {"a": 2}],
            [{"a": 1}, {"a": 2}],
        ),
        (
            "jinja2",
            "a: [{{ V.values() | join(', ') }}, {{ ', '.join(V) }}]",
            {"b": "c,d", "e": "f"},
            [{"a": ["c,d", "f", "b", "e"]}],
        ),
        ("jinja2", "a: [x, {{ V | join(', ', attribute='n') }}]", [{"n": "b"}, {"n": "c"}], [{"a": ["x", "b", "c"]}]),
        ("jinja2", "{{ 'a: \"%(b)s\"' % V }}", {"b": 'c"', "d": {}}, [{"a": 'c"'}]),
        ("jinja2", "a: 'x{% for v in V %}\n  {{ v }}{% endfor %}\n  y'", ["b: 1", "c: 2"], [{"a": "x b: 1 c: 2 y"}]),
        *both("a: [{{ join `, ` V }}]", "a: [{{ V | join(', ') }}]", ["x,y", "z"], [{"a": ["x,y", "z"]}]),
        *both("{{ printf `%s: %s` `a` V }}", "{{ 'a: ' ~ V }}", "b #c", [{"a": "b #c"}]),
        *both("a: '{{ replace `'` `''` V }}'", "a: '{{ V | replace(\"'\", \"''\") }}'", "it's", [{"a": "it's"}]),
    ],
)
def test_what_is_plainly_meant_as_yaml_is_yaml(engine, template, value, expected, in_fleet):
    template = template.replace("V", ".config.v" if engine == "go" else "config.v")
    assert render(engine, template, config={"v": value}, **{"item": {}} if in_fleet else {}) == expected


@pytest.mark.parametrize(
    ("engine", "template"),
    both(
        '{{ define "l" }}\nk: {{ . }}\n{{ end }}a:\n  {{- include "l" V | trim | nindent 2 }}\n'
        'b: {{ include "l" V | sha256sum }}\nc: {{ include "l" V | fromYAML | toJson }}\n'
        'd: {{ eq (include "echo" V) V }}\ne: {{ has V (list (include "echo" V)) }}',
        "{% macro l(v) %}\nk: {{ v }}\n{% endmacro %}a:\n  {{ l(V) | trim | indent(2) }}\n"
        "b: {{ l(V) | hash('sha256') }}\nc: {{ l(V) | from_yaml }}\nd: {{ echo(V) == V }}\ne: {{ V in [echo(V)] }}",
    ),
    ids=list(ENGINES),
)
def test_included_text_is_yaml_whose_values_stay_data_and_functions_see_its_real_characters(engine, template):
    value = "x #y\nevil: 1"
    digest = hashlib.sha256(f"\nk: {value}\n".encode()).hexdigest()
    expected = {"a": {"k": value}, "b": digest, "c": {"k": value}, "d": True, "e": True}
    assert with_value(engine, template, value, "item") == [expected]


@pytest.mark.parametrize(
    ("engine", "template", "message"),
    [
        *both("\n{{ V }}", "\n{{ V }}", "line 2: this value is not a map, as a manifest must be: to use text as YAML"),
        *both("a:\n{{ indent 2 V }}", "a:\n  {{ V | indent(2) }}", "line 2: a member's text cannot add keys"),
        *both(
            "a:{{ range list V V }}\n  {{ . }}{{ end }}",
            "a:{% for v in [V, V] %}\n  {{ v }}{% endfor %}",
            "line 2: a member's text cannot add keys",
        ),
        *both("\n<<: {{ V }}", "\n<<: {{ V }}", "line 2: << needs a map"),
        *both("a: 1\n{{ V }}\nb: 2", "a: 1\n{{ V }}\nb: 2", "line 2: this value is text, and YAML allows none here"),
        *both("{{ dict V 1 | toYAML }}\n  - b", "{{ {V: 1} | to_yaml }}\n  - b", "line 1: the next line is indented"),
        *both("a: 1\n{{ list V | toYAML }}", "a: 1\n{{ [V] | to_yaml }}", "line 2: this value's YAML does not fit"),
        *both("a: {{ quote V }}-b", "a: {{ V | to_json }}-b", "line 1: more text follows this quoted value"),
    ],
)
def test_where_the_meaning_cannot_be_kept_the_error_has_the_line_and_the_cure(engine, template, message):
    with pytest.raises(RenderError, match=re.escape(f"spec.template, {message}")):
        with_value(engine, template, "c: 3", "item")


@pytest.mark.parametrize("root", ["config", "item"])
@pytest.mark.parametrize("key", ["role", "a#b"])
@pytest.mark.parametrize(
    ("engine", "template"),
    [
        *both("KEY: own\n{{ V }}: other", "KEY: own\n{{ V }}: other"),
        *both('KEY: own\n"{{ V }}": other', 'KEY: own\n"{{ V }}": other'),
        *both("KEY: own\n{{ quote V }}: other", "KEY: own\n{{ V | tojson }}: other"),
        *both("<<: {KEY: own}\n{{ V }}: other", "<<: {KEY: own}\n{{ V }}: other"),
        *both("{{ dict `KEY` 1 | toYAML }}\n{{ V }}: other", "{{ {'KEY': 1} | to_yaml }}\n{{ V }}: other"),
    ],
)
def test_a_printed_key_replaces_no_earlier_key(engine, template, key, root):
    with pytest.raises(RenderError, match="line 2: this printed key would replace an earlier key"):
        with_value(engine, template.replace("KEY", key), key, root)


@pytest.mark.parametrize("root", ["config", "item"])
@pytest.mark.parametrize(
    ("engine", "template"),
    [
        *both("\n{{ V }}: other\nrole: own", "\n{{ V }}: other\nrole: own"),
        *both("\n{{ quote V }}: other\n<<: {role: own}", "\n{{ V | tojson }}: other\n<<: {role: own}"),
        *both("\n{{ V }}: other\n{{ dict `role` 1 | toYAML }}", "\n{{ V }}: other\n{{ {'role': 1} | to_yaml }}"),
        *both("\n{{ V }}: other\n<<: {{ dict `role` 1 | toJson }}", "\n{{ V }}: other\n<<: {{ {'role': 1} }}"),
    ],
)
def test_a_printed_key_is_not_lost_to_a_later_key(engine, template, root):
    with pytest.raises(RenderError, match=r"line 2: this printed key would be replaced by a later key.*merge"):
        with_value(engine, template, "role", root)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("[{{ V }}]", "a,b"),
        ("[ {{ V }} ]", '"a"'),
        ("{ {{ V }} }", "a: b"),
        ("{x: 1, {{ V }} }", "a: b"),
        ("{ {{ V }}, x: 1}", "a: b"),
        ("{{ V }}", "[WARN] #1 of 2"),
    ],
)
def test_a_sources_text_that_could_be_text_or_yaml_is_refused(engine, template, value):
    with pytest.raises(RenderError, match="line 2: this value could be text or YAML: put quotation marks around it"):
        with_value(engine, f"\na: {template}", value, "config")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_sources_text_beside_other_items_is_one_item(engine):
    assert with_value(engine, "a: [echo, {{ V }}]", "well, hello", "config") == [{"a": ["echo", "well, hello"]}]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_members_text_is_one_item_in_brackets(engine):
    assert with_value(engine, "a: [{{ V }}]\nb: {{ V }}", "[c, d]", "item") == [{"a": ["[c, d]"], "b": "[c, d]"}]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_printed_kind_decides_what_its_fields_are(engine):
    template = "kind: {{ V.kind }}\napiVersion: {{ V.version }}\ndata: {a: {{ V.n }} }\nb: {{ V.none }}"
    (found,) = with_value(engine, template, {"kind": "Secret", "version": "v1", "n": "3", "none": ""}, "config")
    assert (found["data"], found["b"]) == ({"a": "3"}, None)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_render_shares_nothing_with_an_earlier_one(engine):
    for value, expected in (("a", "a"), ("3", 3), ("[b]", ["b"]), ("c", "c")):
        (found,) = with_value(engine, "own: [1]\na: {{ V }}\nb: <{{ V }}>", value, "config")
        assert found == {"own": [1], "a": expected, "b": f"<{value}>"}
        found["own"].append(2)


def test_a_block_inside_a_definition_prints_its_value_once():
    template = '{{ define "a" }}{{ block "b" . }}{{ . }}{{ end }}{{ end }}a: {{ template "a" V }}{{ include "b" V }}'
    assert with_value("go", template, "x", "item") == [{"a": "xx"}]


def test_text_after_a_quoted_value_is_not_dropped():
    with pytest.raises(RenderError, match="line 1: this value is not valid YAML"):
        with_value("go", "a: {{ quote V V }}", "b", "config")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("root", ["config", "item"])
@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("a:\n{{ V }}b: c", "  "),
        ("a:\n{{ V }}{{ V }}b: c", " "),
        ("a:\n{{ V }}- b\n", "  "),
        ("a:\n  {{ V }}- b", "  "),
        ("a: |\n{{ V }}b: c", "  "),
        ("\na: {{ V }}\n  b\n  c\nd: 1", "|"),
        ("\na: {{ V }}-\n  b", ">"),
        ("\na: {{ V }} # note\n  b: 1\n  c: 2", "|2-"),
        ("a:\n- {{ V }}\n  b", ">-"),
    ],
)
def test_a_value_is_refused_as_indentation_or_a_blocks_header(engine, template, value, root):
    with pytest.raises(RenderError, match=r"line 2: a value cannot be indentation or a block's header: write those"):
        with_value(engine, template, value, root)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("v", ["  ", "|", ">-"])
def test_the_same_characters_are_text_anywhere_else(engine, v):
    template = "a: {{ V }}\nb: {{ V }} 1\n{{ V }}: [\n  {{ V }},\n  1]\nc: |\n  {{ V }}x: {{ V }}\n    y\n"
    expected = {"a": v, "b": f"{v} 1", v: [v, 1], "c": f"{v}x: {v}\n  y\n"}
    assert with_value(engine, template, v, "config") == [expected]


@pytest.mark.parametrize("root", ["config", "item"])
@pytest.mark.parametrize(
    ("printing", "expected"),
    [
        ("{{ V | tojson }}", "<b>"),
        ("{{ [V] | tojson | indent(2) | trim | replace('b', 'd') }}", ["<d>"]),
        ("{{ V | tojson | default('') }}", "<b>"),
        ("x{{ '<' ~ [1, 'b'] | tojson }}", 'x&lt;[1, "b"]'),
        ("x{{ V }}{{ V | e }}{{ V | safe }}", "x&lt;b&gt;&lt;b&gt;<b>"),
        ("x{{ V | to_json }}", "x&#34;&lt;b&gt;&#34;"),
    ],
)
def test_autoescape_leaves_alone_what_jinja2_counts_as_safe(printing, expected, root):
    template = "{% autoescape true %}a: " + printing + "{% endautoescape %}"
    assert with_value("jinja2", template, "<b>", root) == [{"a": expected}]


@pytest.mark.parametrize("value", ["three", "50%", " "])
@pytest.mark.parametrize(
    ("engine", "action"),
    [
        *(("go", f"{name} V") for name in ("int", "int64", "atoi", "float64", "toDecimal", "mul 2", "addf 1", "ceil")),
        *(("jinja2", f"V | {name}") for name in ("int", "float", "int(base=16)")),
    ],
)
def test_text_that_is_no_number_is_not_taken_for_zero(engine, action, value):
    with pytest.raises(RenderError, match=r"line 2.*the text is not a number.*: correct it"):
        with_value(engine, "\nreplicas: {{ " + action + " }}", value, "config")


@pytest.mark.parametrize("value", [["3"], {"replicas": 3}, []])
@pytest.mark.parametrize(("engine", "action"), [*both("int V", "V | int"), *both("add 1 V", "V | float")])
def test_nor_is_a_list_or_a_map(engine, action, value):
    with pytest.raises(RenderError, match="a list or a map is not a number"):
        with_value(engine, "replicas: {{ " + action + " }}", value, "config")


@pytest.mark.parametrize("value", ["3\n", "1.5", "08", "9" * 20])
def test_nor_is_a_number_that_go_cannot_read_as_an_integer(value):
    with pytest.raises(RenderError, match="the text is not a number that it can read"):
        with_value("go", "replicas: {{ int V }}", value, "config")


@pytest.mark.parametrize(("value", "number"), [(None, 0), ("", 0), ("0", 0), ("-0.0", 0), ("0\n", 0), ("3", 3)])
@pytest.mark.parametrize(
    ("engine", "template"), both("a: [{{ int V }}, {{ float64 V }}]", "a: [{{ V | int }}, {{ V | float }}]")
)
def test_nothing_and_zero_are_zero(engine, template, value, number):
    assert with_value(engine, template, value, "config") == [{"a": [number, number]}]


def test_a_default_stands_for_text_that_is_no_number():
    assert with_value("jinja2", "a: [{{ V | int(0) }}, {{ V | float(default=2) }}]", "x", "config") == [{"a": [0, 2]}]


def bundle(body, interpolate):
    return f"{{kind: Bundle, spec: {{interpolate: {interpolate}, resources: [{{spec: {{object: {body} }} }}] }} }}"


def as_the_bundle_reads(manifest):
    spec = manifest["spec"]
    return substitute(spec["resources"][0]["spec"]["object"], {"token": "secret"}, interpolate=spec["interpolate"])


@pytest.mark.parametrize("interpolate", [False, True])
@pytest.mark.parametrize(
    ("engine", "body"),
    both(
        '{a: "{{ V }}", b: {{ quote V }}, c: {{ list V `!{token}` | toJson }}, d: "!{token}", e: "{{ V }}!{token}"}',
        '{a: "{{ V }}", b: {{ V | to_json }}, c: {{ [V, "!{token}"] }}, d: "!{token}", e: "{{ V }}!{token}"}',
    ),
    ids=list(ENGINES),
)
@settings(SEEDED, max_examples=60)
@given(value=st.lists(st.sampled_from(["!", "{", "}", "!{token}", "token", "=", "\n"]), min_size=1).map("".join))
def test_a_value_is_never_a_placeholder_and_the_templates_own_still_are(engine, body, interpolate, value):
    (made,) = with_value(engine, bundle(body, interpolate), value, "item")
    mixed = value + ("secret" if interpolate else "!{token}")
    assert as_the_bundle_reads(made) == {"a": value, "b": value, "c": [value, "secret"], "d": "secret", "e": mixed}


@pytest.mark.parametrize(
    "kind", ["{{ V.whole }}", r"\x42undle", "Bun{{ V.end }}", "{{ V.start }}dle", "{{ V.start }}{{ V.end }}"]
)
@pytest.mark.parametrize("engine", ENGINES)
def test_nor_is_it_one_in_a_bundle_whose_kind_is_printed(engine, kind):
    template = bundle('{a: "{{ V.text }}"}', False).replace("Bundle", f'"{kind}"')
    values = {"whole": "Bundle", "start": "Bun", "end": "dle", "text": "!{token}"}
    (made,) = with_value(engine, template, values, "item")
    assert (made["kind"], as_the_bundle_reads(made)) == ("Bundle", {"a": "!{token}"})


@pytest.mark.parametrize("root", ["config", "item"])
@pytest.mark.parametrize("interpolate", [False, True])
@pytest.mark.parametrize(
    ("engine", "printing"),
    [
        *both("list `!{TOKEN}` V | toJson | lower", "['!{TOKEN}', V] | to_json | lower"),
        *both("list `!{token}` V | toJson | upper | lower", "['!{token}', V] | tojson | upper | lower"),
        *both("list `!{x}` V | toJson | replace `x` `token`", "['!{x}', V] | tojson | replace('x', 'token')"),
    ],
)
def test_the_templates_own_placeholders_survive_a_change_to_their_json(engine, printing, interpolate, root):
    (made,) = with_value(engine, bundle("{a: {{ " + printing + " }} }", interpolate), "!{token}", root)
    assert as_the_bundle_reads(made) == {"a": ["secret", "!{token}"]}


@pytest.mark.parametrize(
    ("engine", "printing"),
    [
        *both("list `!{a}` V | toJson | replace `(` `{`", "['!{a}', V] | tojson | replace('(', '{')"),
        *both("list `!{a}` `X` | toJson | replace `X` V", "['!{a}', 'X'] | tojson | replace('X', V)"),
        *both("regexReplaceAll `a` (toJson `!{a}`) `b`", "'!{a}' | tojson | regex_replace('a', 'b')"),
    ],
)
def test_a_change_that_hides_whose_a_placeholder_is_fails_only_in_a_bundle(engine, printing):
    body = "{a: {{ " + printing + " }} }"
    assert "!{" in json.dumps(with_value(engine, body, "!(token}", "config"))
    with pytest.raises(RenderError, match=r"line 2: a function has changed this.*encode last"):
        with_value(engine, "\n" + bundle(body, True), "!(token}", "config")


@pytest.mark.parametrize("outer", [False, True])
@pytest.mark.parametrize("inner", [False, True])
def test_nor_in_a_bundle_within_a_bundle(outer, inner):
    (made,) = with_value("go", bundle(bundle("{a: {{ V }} }", inner), outer), "!{token}", "config")
    assert as_the_bundle_reads(as_the_bundle_reads(made)) == {"a": "!{token}"}


def test_a_sources_whole_bundle_keeps_its_placeholders():
    (made,) = with_value("go", "{{ V }}", bundle('{a: "!{token}"}', False), "config")
    assert as_the_bundle_reads(made) == {"a": "secret"}


@pytest.mark.parametrize(("inner", "reading"), [("go", ".config.own"), ("jinja2", "config.own")])
@settings(SEEDED, max_examples=80)
@given(value=TEXTS)
def test_a_value_is_never_run_by_a_nested_template(inner, reading, value):
    template = (
        f"kind: ObjectTemplate\nspec:\n  engine: {inner}\n  template: |\n    own: {{{{ `{{{{ {reading} }}}}` }}}}\n"
        '    a: "{{ V }}"\n    b: {{ quote V }}\n    c: {{ `{{` }} {{ toJson V }} }}.\n    d: "{{`{`}}{{ V }}"\n'
        "    e: |-\n      {{- printf `<%s>` V | nindent 6 }}\n"
    )
    (made,) = with_value("go", template.replace("c: ", "c: ."), value, "item")
    expected = {"own": "x", "a": value, "b": value, "c": f".{value}.", "d": "{" + value, "e": f"<{value}>"}
    assert render(inner, str(made["spec"]["template"]), config={"own": "x"}) == [expected]


def test_a_value_that_is_a_whole_nested_template_gives_its_manifests_and_runs_nothing():
    for text in ('{"a": "b"}', 'a: "{{ fail 1 }}"'):
        (made,) = with_value("go", "kind: ObjectTemplate\nspec:\n  template: {{ quote V }}", text, "config")
        assert render("go", str(made["spec"]["template"])) == [yaml.safe_load(text)]


def test_unquoted_text_inside_a_nested_templates_action_is_refused():
    template = 'kind: ObjectTemplate\nspec:\n  template: |\n    a: {{ `{{` }} upper "{{ V }}" }}'
    with pytest.raises(RenderError, match="line 4: this value would be run as part of the inner template's action"):
        with_value("go", template, '" .config "', "item")


def test_a_members_key_replaces_none_of_a_nested_templates():
    (made,) = with_value(
        "go", "kind: ObjectTemplate\nspec:\n  template: |\n    role: 1\n    {{ V }}: 2", "role", "item"
    )
    with pytest.raises(RenderError, match="line 2: this printed key would replace"):
        render("go", str(made["spec"]["template"]))


def nested(action, value, root):
    template = "kind: ObjectTemplate\nspec:\n  template: |\n    a: {{ `{{` }} " + action + " }}"
    (made,) = with_value("go", template, value, root)
    return render("go", str(made["spec"]["template"]), config={"secret": "s", "key1": "k"})


@pytest.mark.parametrize(
    ("action", "value", "root"),
    [
        ("print {{ V }}", ".config.secret", "item"),
        ("print {{ V }}", ".config.secret", "config"),
        ("{{ V }}", "hello", "config"),
        (".config.{{ V }}", "secret", "item"),
        (".config.key{{ V }}", 1, "item"),
        (".config{{ V }}", ".secret", "config"),
    ],
)
def test_a_word_is_not_taken_as_a_nested_templates_code(action, value, root):
    with pytest.raises(RenderError, match=r"line 4: this value would be run.*toJson"):
        nested(action, value, root)


@pytest.mark.parametrize(
    ("action", "value", "root", "expected"),
    [
        ("add 1 {{ V }}", "2", "config", 3),
        ("add 1 {{ V }}", 2, "item", 3),
        (".config.{{ V }}", "secret", "config", "s"),
        (".config.key{{ V }}", 1, "config", "k"),
        ("index .config {{ toJson V }}", "key1", "item", "k"),
        ('upper "{{ V }}"', "hello", "item", "HELLO"),
        ("print {{ toYAML V }}", ".config.secret", "item", ".config.secret"),
    ],
)
def test_literals_and_a_sources_field_names_pass_into_a_nested_action(action, value, root, expected):
    assert nested(action, value, root) == [{"a": expected}]


def test_nor_are_several_words_taken_as_a_nested_templates_code():
    template = "kind: ObjectTemplate\nspec:\n  template: |\n    a: {{ `{{` }} print {{ V }} }}"
    with pytest.raises(RenderError, match="line 4: this value would be run"):
        with_value("go", template, "now .config.secret", "item")


@pytest.mark.parametrize(("engine", "own"), [("go", "{{ .config.own }}"), ("jinja2", "{{ config.own }}")])
@settings(SEEDED, max_examples=40)
@given(value=TEXTS)
def test_a_bundles_reference_is_never_run_by_its_template(engine, own, value):
    entry = {"kind": "ObjectTemplate", "spec": {"engine": engine, "template": f'a: "!{{v}}"\nb: !{{list}}\nc: {own}'}}
    made = substitute(entry, {"v": value, "list": [value]}, interpolate=True)
    assert render(engine, made["spec"]["template"], config={"own": "x"}) == [{"a": value, "b": [value], "c": "x"}]


@pytest.mark.parametrize("inner", [False, True])
def test_a_bundles_reference_is_no_placeholder_of_a_bundle_inside_it(inner):
    entry = yaml.safe_load(bundle('{a: "!{v}", b: "!{list}", c: "!!{token}"}', inner))
    made = substitute(entry, {"v": "!{token}", "list": ["!{token}"]}, interpolate=True)
    assert as_the_bundle_reads(made) == {"a": "!{token}", "b": ["!{token}"], "c": "secret"}


def test_a_bundles_reference_inside_a_templates_action_is_refused():
    entry = {"kind": "ObjectTemplate", "spec": {"template": 'a: {{ upper "!{v}" }}'}}
    with pytest.raises(Terminal, match="would be run as part of a template's action"):
        substitute(entry, {"v": '" .config "'}, interpolate=True)
