import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.durations import parse_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("0", 0),
        ("90s", 90),
        ("1h30m", 5400),
        ("1.5h", 5400),
        ("-2m", -120),
        ("+.5s", 0.5),
        ("20ms", 0.02),
        ("3µs", 3e-6),
    ],
)
def test_gos_durations_are_read(text, seconds):
    assert parse_duration(text) == pytest.approx(seconds)


@pytest.mark.parametrize("text", ["", "-", "90", "1d", "1 s", "s", "1s\n", "1e3s", "1h-1m", "9999999h", "\u0663s"])
def test_what_go_refuses_is_refused(text):
    with pytest.raises(ValueError, match="is not a duration"):
        parse_duration(text)


@given(st.lists(st.tuples(st.integers(0, 9999), st.sampled_from([("ms", 0.001), ("s", 1), ("m", 60)])), min_size=1))
def test_terms_add_up(terms):
    text = "".join(f"{count}{unit}" for count, (unit, _) in terms)
    assert parse_duration(text) == pytest.approx(sum(count * size for count, (_, size) in terms))
