import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.bundle.entries import Reference
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.placeholders import substitute
from ansible_collections.watchbill.operator.plugins.module_utils.bundle.references import resolve
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal, Waiting
from tests.bundle.support import manifest

tricky = st.text("!{}xy \n", max_size=12)
values = st.recursive(
    st.booleans() | st.integers() | st.floats(allow_nan=False) | tricky,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(tricky, inner, max_size=3),
    max_leaves=6,
)
SOURCE = manifest("v1", "Thing", "t", spec={"none": None, "rows": [{"k": "a", "v": 1}, {"k": "b", "v": 2}]})


def read(path, **fields):
    return resolve([Reference("t", "x", path, **fields), Reference("t")], {"t": SOURCE}, lambda _: None)


@given(values, st.booleans())
def test_a_whole_placeholder_gives_the_value_with_its_type_unscanned(value, interpolate):
    result = substitute({"!{x}": [["!{x}"]]}, {"x": value}, interpolate=interpolate)
    assert json.dumps(result) == json.dumps({"!{x}": [[value]]})


@given(tricky)
def test_any_text_can_be_escaped(text):
    *heads, tail = text.split("{")
    escaped = "{".join([*(head + "!" * (len(head) - len(head.rstrip("!"))) for head in heads), tail])
    assert substitute(escaped, {}, interpolate=True) == text


@given(values, st.booleans())
def test_any_input_gives_a_value_or_a_typed_error_and_is_not_changed(value, interpolate):
    before = json.dumps(value)
    with contextlib.suppress(Terminal):
        substitute(value, {"x": 1}, interpolate=interpolate)
    assert json.dumps(value) == before


@pytest.mark.parametrize(("text", "result"), [("a-!{x}", "a-!{x}"), ("!!{x}", 7), ("!{x}\n", "!{x}\n"), ("!{}", "!{}")])
def test_by_default_only_whole_values_are_placeholders(text, result):
    assert substitute(text, {"x": 7}) == result


def test_by_default_text_that_looks_like_a_placeholder_can_be_written():
    assert substitute("!{=!{x}}", {"x": 7}) == "!{x}"


def test_interpolation_spells_other_types_as_json():
    known = {"a": "text", "b": 7, "c": True, "d": {"k": [1.5]}}
    assert substitute("!{a}:!{b} !{c}!!!{d}", known, interpolate=True) == 'text:7 true!{"k":[1.5]}'


@pytest.mark.parametrize(
    ("text", "interpolate", "told"),
    [
        ("!{y}", False, r'spec.k\[0\]: the entry has no reference named "y"'),
        ("!{x}-!{x}", False, "set spec.interpolate"),
        ("a !{x", True, "never closed"),
        ("!{x}" * 4, True, "more than 3 MiB"),
    ],
)
def test_a_bad_placeholder_is_located(text, interpolate, told):
    with pytest.raises(Terminal, match=told):
        substitute({"k": [text]}, {"x": "v" * 2**20}, interpolate=interpolate)


def test_a_filter_picks_an_item_and_the_first_match_wins():
    assert read('spec.rows[?(@.k=="b")].v') == {"x": 2}
    assert read("spec.rows[*].v") == {"x": 1}


@pytest.mark.parametrize("path", ["status.ip", "spec.none", "spec.rows[5].v", 'spec.rows[?(@.k=="z")].v'])
def test_an_absent_value_is_an_error_unless_the_reference_waits(path):
    with pytest.raises(Terminal, match="set wait: true"):
        read(path)
    with pytest.raises(Waiting):
        read(path, wait=True)


@pytest.mark.parametrize(
    ("path", "modifier", "told"),
    [
        ("", "", "needs a path"),
        ("spec.rows[", "", "cannot follow the path"),
        ("spec", "decode", "is unknown"),
        ("data.k", "bindsecret", "needs a ServiceBinding"),
    ],
)
def test_waiting_does_not_excuse_a_malformed_reference(path, modifier, told):
    with pytest.raises(Terminal, match=told):
        read(path, modifier=modifier, wait=True)
