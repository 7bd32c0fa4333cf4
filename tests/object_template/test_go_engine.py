import re
from pathlib import Path

import pytest
from gotpl.funcs.sprig import text_func_map
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.template.errors import RenderError
from ansible_collections.watchbill.operator.plugins.module_utils.template.go_functions import FUNCTIONS, SPRIG
from tests.object_template.texts import render_go as render
from tests.support import helm

CASES = Path(__file__).with_name("go_cases.txt").read_text().splitlines()
SHOUT = '{{ define "shout" }}{{ . }}!{{ end }}'
CONTEXT = {
    "big": 1000000,
    "binary": "AP/+gGEKww==",
    "digits": "123",
    "half": 0.5,
    "list": ["a", 2, True],
    "map": {"a": 1, "b": {"c": "deep"}},
    "n": 3,
    "none": None,
    "s": "héllo",
}
FAILING = [
    "{{ eq .digits 123 }}",
    "{{ .none.field }}",
    "{{ .s.upper }}",
    '{{ index . "absent" | upper }}',
    "{{ index .list 9 }}",
    "{{ repeat .half .s }}",
    '{{ hasKey .s "h" }}',
    "{{ substr 4 2 .s }}",
    "{{ div 1 0 }}",
    '{{ semver "x" }}',
    "{{ range .s }}{{ end }}",
    "{{ $undefined }}",
    "{{ call .s }}",
    '{{ include "absent" . }}',
    "{{ 09 }}",
]


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    in_helm = [case.replace("toYAML", "toYaml").replace("fromYAML", "fromYaml") for case in CASES]
    return dict(zip(CASES, helm.render(tmp_path_factory.mktemp("chart"), in_helm, CONTEXT, SHOUT), strict=True))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"line{CASES.index(case) + 1}")
def test_rendering_agrees_with_helm(judged, case):
    assert render(SHOUT + case, CONTEXT) == judged[case]


@pytest.mark.parametrize("case", FAILING)
def test_what_helm_refuses_is_refused(tmp_path, case):
    assert helm.render(tmp_path, [case], CONTEXT) is None
    with pytest.raises(RenderError, match=r"^spec\.template"):
        render(case, CONTEXT)


def test_each_allowed_function_is_among_those_compared():
    assert len(SPRIG) == 164
    assert set(SPRIG) <= set(re.findall(r"\w+", " ".join(CASES)))


def test_any_other_function_is_refused_by_name_before_anything_runs():
    others = {*text_func_map(), "toYaml", "required", "tpl", "lookup", "getFile", "getFileGlob"} - set(SPRIG)
    assert {"now", "env", "expandenv", "sha512sum", "uuidv4", "shuffle", "getHostByName", "genCA"} < others
    for name in others:
        with pytest.raises(RenderError, match=f"line 1, column 19: .*{name}"):
            render(f"{{{{ if false }}}}{{{{  {name} }}}}{{{{ end }}}}", {})


@pytest.mark.parametrize(
    ("text", "rendered"),
    [
        ('{{ dict "test" "YWJjZGVm" "number" 1 | b64decMap }}', "map[test:abcdef]"),
        ('{{ index . "absent" | b64decMap | toJson }}', "{}"),
        ('{{ (dict "a" .binary | b64decMap).a | b64enc }}', CONTEXT["binary"]),
        ('{{ .none }} {{ index . "absent" }}', "<no value> <no value>"),
        ('{{ fromYAML `t: "2"` | toYAML }}', 't: "2"'),
        ('{{ printf "%s %s %s" .n .list .map }}', "3 [a 2 true] map[a:1 b:map[c:deep]]"),
        ('{{ fromJson "" | default dict }}', "map[]"),
        ('{{ fromYAML "[1]" | first | typeOf }}', "float64"),
    ],
)
def test_what_helm_lacks(text, rendered):
    assert render(text, CONTEXT) == rendered


@pytest.mark.parametrize("number", [1000000, -(2**53) - 1, 2**63 - 1])
def test_whole_numbers_print_in_full(number):
    actions = [".n", ".n | int", "toString .n", "toJson .n", "toYAML .n", "toJson .n | fromJson", "add .n 0"]
    actions += [f'printf "{verb}" .n' for verb in ("%v", "%d", "%.0f")]
    assert render(" ".join(f"{{{{ {each} }}}}" for each in actions), {"n": number}).split() == [str(number)] * 10


def test_whole_numbers_compare_with_integers_and_with_floats():
    text = "{{ eq .n 3 }} {{ eq .n 3.0 }} {{ lt .half 1 }} {{ gt .n 2.5 }} {{ has 2 .list }} {{ mulf .big 2 }}"
    assert render(text, CONTEXT) == "true true true true true 2000000"


def test_keys_of_any_spelling_arrive():
    config = {"Upper": "a", "snake_case": "b", "d1g1t": "c", "items": "d", "_hidden": "e"}
    text = "{{ .config.Upper }}{{ .config.snake_case }}{{ .config.d1g1t }}{{ .config.items }}{{ .config._hidden }}"
    assert render(text, {"config": config}) == "abcde"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\n {{ .map.absent }}", 'line 2, column 5, at <.map.absent>: the map has no key "absent"'),
        ("{{ if .absent }}{{ end }}", 'at <.absent>: the map has no key "absent"'),
        ('{{ .absent | default "a" }}', 'the map has no key "absent"'),
        ("{{ toYaml . }}", "'toYaml' not defined: did you mean toYAML?"),
        ('{{ fail "on purpose" }}', "fail: on purpose"),
        ('{{ dict "key" "!" | b64decMap }}', 'the value of "key" is not base64'),
        ('{{ b64dec "not base64" }}', "'b64dec' failed: the text is not base64"),
        ('{{ b64dec "YQ" }}', "the text is not base64"),
        ('{{ b64dec "YWJj====" }}', "the text is not base64"),
        ('{{ printf "%d" .digits }}', "%d cannot print a value of type string: use %v, or first pass it through int"),
        ('{{ printf "*%5d" .list }}', "%d cannot print a value of type string"),
        ('{{ printf "%d" .half }}', "%d cannot print a value of type float64"),
        ('{{ printf "%s" .none }}', "%s cannot print nil"),
        ('{{ printf "%s" nil }}', "%s cannot print nil"),
        ('{{ printf "%s %s" .s }}', "the format does not fit the values"),
        ('{{ printf "%s" .s .s }}', "the format does not fit the values"),
        ('{{ printf "%*d" .s 1 }}', "the format does not fit the values"),
        ('{{ printf "100%" }}', "write % itself as %%"),
        ('{{ b32dec "!" }}', "the text is not base32"),
        ('{{ fromJson "{" }}', "the text is not JSON, at line 1, column 2"),
        ('{{ mustFromJson "{" }}', "the text is not JSON, at line 1, column 2"),
        ("{{ fromYAML .map }}", "expected string, got map"),
        ('{{ fromYAML "a: b: c" }}', "line 1, column 5: mapping values"),
        ("{{ .list.pop }}", 'cannot read "pop"'),
        ("{{ .s.format }}", 'cannot read "format"'),
        ("{{ .s.__class__ }}", 'cannot read "__class__"'),
        ('{{ (semver "1.0.0").parse }}', 'cannot read "parse"'),
        ('{{ repeat 999999999999 "a" }}', "'repeat' failed: its result would be longer"),
        ("{{ until 999999999999 }}", "'until' failed: its result would be longer"),
        ("{{ untilStep 0 -999999999999 -1 }}", "'untilStep' failed: its result would be longer"),
        ("{{ seq 999999999999 }}", "'seq' failed: its result would be longer"),
        ('{{ nindent 999999999999 "a" }}', "'nindent' failed: its result would be longer"),
        ('{{ $s := "a" }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}', "'print' failed: its result would be longer"),
        ('{{ range 99 }}{{ repeat 999999 "a" }}{{ end }}', "the rendered text is longer"),
    ],
)
def test_errors_say_where_and_why(text, message):
    with pytest.raises(RenderError, match=re.escape(message)):
        render(text, CONTEXT)


def test_a_render_leaves_its_context_as_it_was():
    context = {"map": {"a": "b"}}
    assert render('{{ set .map "a" "c" }}', context) == "map[a:c]"
    assert context == {"map": {"a": "b"}}


OPERANDS = [*(f".{key}" for key in CONTEXT), ".", "nil", "-1", "2", "1.5", '""', "(b64dec .binary)", '(semver "1")']
CALLS = st.builds(
    lambda name, operands: " ".join([name, *operands]),
    st.sampled_from(sorted(FUNCTIONS)),
    st.lists(st.sampled_from(OPERANDS), max_size=3),
)
FRAGMENTS = st.sampled_from([*OPERANDS, *"()|$,'`\"\\- ", "{{", "}}", "range ", "if ", "else", "end", ":=", "0x", "e9"])


@settings(max_examples=300)
@given(st.lists(CALLS, min_size=1, max_size=2).map(" | ".join) | st.lists(FRAGMENTS).map("".join))
def test_any_action_gives_text_or_a_template_error(action):
    try:
        assert isinstance(render(f"{{{{ {action} }}}}", CONTEXT), str)
    except RenderError as error:
        assert str(error).startswith("spec.template")
