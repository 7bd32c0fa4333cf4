import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.yaml_dialect import (
    YamlError,
    dump,
    load,
    load_all,
)
from tests.support import helm

SCALARS = """
    y Y n yes No on OFF oN true tRue null Null ~ 0 -0 +1 007 0755 089 0o17 0x1F -0x1f 0b11 1_000 _1 1e3 1e+06 1E-7
    .5 5. -.5 1.50 1.2.3 1e999 1:30 190:20:30.15 2024-01-02 2024-01-02T03:04:05Z = 0x 1e . + 9007199254740993 a#b é 😀
    1234567.5""".split()  # noqa: SIM905
TEXTS = [f"a: {scalar}" for scalar in SCALARS] + [
    "a: 1\na: 2",
    "1: a\ntrue: b\n1.5: c\non: d\n0x10: e",
    "a: '1'\nb: \"y\"\nc: !!str 1\nd: !!int '2'\ne: !!float 3\nf: !!binary aGk=\ng: !mine 4\nh:",
    "a: |\n  1\nb: >-\n  x\n  y\n",
    "base: &b {x: 1, z: [1]}\none: {<<: *b, x: 2}\ntwo: {x: 2, <<: *b}\nthree: {<<: [{x: 3}, *b]}\nfour: {'<<': 1}",
    "a: &x [&y 1, *y]\nb: &z [*x, *y]\nc: *z",
    "a: !!binary '*'",
    "a: !!int x",
    "a: .inf",
    "a: *nowhere",
    "a: &a [*a]",
    "a: {{ b }}",
    "~: 1",
    "a: b: c",
    "a:\n\t- b",
    "<<: 1",
]
VALUES = [
    *SCALARS,
    *["", " a", "a ", "a: b", "- a", "#", "it's", 'a"b', "a\nb", "a\nb\n", "a\n\n", " a\nb", "a \nb", "\t", "\x01"],
    *[".inf", "{{ a }}", "word " * 40 + "end", 80, 80.0, 1e6, 0.5, 1e-7, 1234567.5, 1e30, True, None, [], {}],
    {"a10": 1, "a9": 2, "B": 3, "_": 4, "a": 5, "1": 6, "a-b": 7, "y": 8, "a_b": 9},
    {"list": [{"a": [1, [2]], "b": {}}, "x\ny"], "map": {"in": {"deep": None}}},
]
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats(-1e15, 1e15)
    | st.text()
    | st.sampled_from(SCALARS),
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.sampled_from(["<<", "y", "1"]), inner),
    max_leaves=10,
)


def test_reading_agrees_with_helm(tmp_path):
    templates = [f"{{{{ index .texts {index} | fromYaml | toJson }}}}" for index in range(len(TEXTS))]
    judged = helm.render(tmp_path, templates, {"texts": TEXTS})

    def canonical(json_text):
        value = json.loads(json_text, parse_int=float)  # Helm holds every number as a float.
        return "refused" if "Error" in value else json.dumps(value, sort_keys=True).replace("-0.0", "0.0")

    def ours(text):
        try:
            return canonical(json.dumps(load(text)))
        except YamlError:
            return "refused"

    assert {text: ours(text) for text in TEXTS} == dict(zip(TEXTS, map(canonical, judged), strict=True))


def test_writing_agrees_with_helm(tmp_path):
    templates = [f"{{{{ index .values {index} | toYaml }}}}" for index in range(len(VALUES))]
    assert [dump(value).removesuffix("\n") for value in VALUES] == helm.render(tmp_path, templates, {"values": VALUES})


@given(JSON)
def test_what_is_written_reads_back(value):
    assert load(dump(value)) == value


def test_large_integers_keep_every_digit():
    assert load("9007199254740993") == 9007199254740993


def test_empty_documents_are_left_out():
    assert load_all("---\n# nothing\n---\na: 1\n---\n---\nb: 2\n") == [{"a": 1}, {"b": 2}]
    assert load("# nothing") is None


def test_an_alias_is_a_copy():
    value = load("a: &x {b: []}\nc: *x")
    value["a"]["b"].append(1)
    assert value["c"] == {"b": []}


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nhunter2: b: c", "line 2, column 11: mapping values are not allowed"),
        ("a: *hunter2", "line 1, column 4: this alias names no earlier anchor"),
        ("a: 1\nb: hunter2\x00", "line 2, column 11: YAML cannot hold control characters"),
        ("a: hunter2\udcff", "line 1, column 11: .* not UTF-8"),
        ("a: hunter2\n---\nb: 1", "line 3, column 1: a second document"),
        (BOMB, "aliases expand to too much"),
        ("[" * 500, "nested more than 100 deep"),
    ],
    ids=["syntax", "alias", "control", "bytes", "documents", "bomb", "depth"],
)
def test_errors_say_where_and_quote_nothing(text, message):
    with pytest.raises(YamlError, match=message) as raised:
        load(text)
    assert "hunter2" not in str(raised.value)
