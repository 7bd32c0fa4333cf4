"""A program that was written for a release finds every name that it uses."""

import re
from pathlib import Path

import pytest

from tests.release import state, surface
from tools.references import PUBLIC_MODULES

ROOT = Path(__file__).parents[2]

# Documented names that were removed, or made required, on purpose. Each key is a line of surface.txt, and covers the
# lines below it. Its value is text that a section "Before you upgrade" of the changelog must have.
BROKEN_ON_PURPOSE = {
    "import kube.run > Run.data": "`run.data`",
    "module dynamic_watch > option state > value released": "`released`",
    "module k8s_readiness > option objects": "`k8s_readiness`",
    "kind package-operator.run/v1alpha1 ClusterObjectTemplate > status > warnings": "`status.warnings`",
    "kind package-operator.run/v1alpha1 ObjectTemplate > status > warnings": "`status.warnings`",
}

# Recorded names that the manual does not offer, besides the internal modules.
NOT_OFFERED = (
    r"doc fragment .*",
    r"filter run_resource",
    r"import kube.run > Run.start_batch > parameter independent",
    r"module \w+ > (option|result) (run|applied|judge_readiness|on_deletion|connection)( > .*)?",
    r"role reconcile begin > variable reconcile_(assumed|component|definition|fingerprint|legacy_managers)",
    r"role reconcile finish > variable reconcile_fail_on_retry",
)


def offered(lines):
    """Metrics are left out too, since test_upgrading.py checks them on a running operator."""

    def is_offered(line):
        module = re.match(r"(?:module|action group \w+ >) (\w+)( |$)", line)
        is_internal = module and module[1] not in PUBLIC_MODULES
        return not (is_internal or line.startswith("metric ") or re.fullmatch("|".join(NOT_OFFERED), line))

    return set(filter(is_offered, lines))


def is_within(found, name):
    return f"{found.partition(': ')[2]} > ".startswith(f"{name} > ")


@pytest.fixture(scope="module")
def breaks():
    current = offered(surface.surface(ROOT))
    return {
        each for release in state.releases() for each in surface.breaks(offered(state.surface_of(release)), current)
    }


def test_no_public_name_is_gone_or_newly_required_by_accident(breaks):
    assert sorted(each for each in breaks if not any(is_within(each, name) for name in BROKEN_ON_PURPOSE)) == []


def test_each_break_on_purpose_is_real_and_has_its_upgrade_step(breaks):
    steps = "".join(re.findall(r"(?s)### Before you upgrade\n(.*?)\n#{2,3} ", (ROOT / "CHANGELOG.md").read_text()))
    assert [name for name in BROKEN_ON_PURPOSE if not any(is_within(each, name) for each in breaks)] == []
    assert [text for text in BROKEN_ON_PURPOSE.values() if text not in steps] == []


def test_only_what_the_manual_offers_is_pinned():
    public = {
        "module k8s_apply > option owner",
        "action group k8s > k8s_apply",
        "action group k8s > kubernetes.core.k8s",
    }
    internal = {"module k8s_apply > option run", "module bundle_order > option run", "action group k8s > bundle_order"}
    assert offered(public | internal) == public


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
