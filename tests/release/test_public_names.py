"""A program that was written for a release finds every name that it uses. Metrics are checked in test_upgrading.py."""

from pathlib import Path

import pytest

from tests.release import state, surface


@pytest.fixture(scope="module")
def current():
    return surface.surface(Path(__file__).parents[2])


@pytest.mark.parametrize("release", state.releases())
def test_no_public_name_is_gone_or_newly_required(current, release):
    released = {line for line in state.surface_of(release) if not line.startswith("metric ")}
    assert surface.breaks(released, current) == []


@pytest.mark.parametrize(
    ("added", "removed", "expected"),
    [
        ({"module a > option new", "module b", "module b > option x > required"}, set(), []),
        (set(), {"module a > option old > required"}, []),
        (set(), {"module a > option old"}, ["gone: module a > option old"]),
        ({"module a > option new > required"}, set(), ["now required: module a > option new"]),
    ],
)
def test_what_counts_as_a_break(added, removed, expected):
    released = {"module a", "module a > option old", "module a > option old > required"}
    assert surface.breaks(released, (released | added) - removed) == expected
