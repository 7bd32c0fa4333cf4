"""Periodic runs take state from one shared list, and read checks in full within a share of the rate limit."""

import math
import time
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import rate_limit
from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller import drift
from tests.pingdom.support import SHOP, checks, periodic_run, settled, transaction, window
from tests.support.kube import condition, eventually


@pytest.mark.slow
@given(st.integers(1, 300), st.floats(0.5, 500), st.integers(0, 10**7))
def test_every_check_gets_its_turn_and_turns_are_spread_evenly_within_the_budget(count, budget, first):
    rounds = drift.periods_between_reads(count, budget)
    turns = [
        (period, rank)
        for period in range(rounds)
        for rank in range(count)
        if drift.is_due(first + period, rank, rounds, None)
    ]
    assert sorted(rank for _, rank in turns) == list(range(count))
    assert len(turns) / rounds <= budget * (1 + 1e-9)
    assert max(Counter(period for period, _ in turns).values()) <= math.ceil(budget)
    assert rounds == 1 or rounds < 2 * count / budget


def test_a_turn_is_not_taken_twice_and_a_missed_one_is_made_up():
    assert [drift.is_due(8, 0, 8, since) for since in (0.2, 8)] == [False, True]
    assert [drift.is_due(9, 0, 8, since) for since in (9, 10)] == [False, True]


@pytest.mark.parametrize(
    ("short", "long", "rate"),
    [((3600, 5), (10**9, 5), 1), ((34_000, 3600), (2_592_000, 100), 1), ((7200, 7200), (10**9, 5), 1)],
)
def test_the_allowed_rate_is_that_of_the_tighter_limit_however_soon_it_is_reset(short, long, rate):
    headers = {"req-limit-short": short, "req-limit-long": long}
    spelt = {name: "Remaining: {} Time until reset: {}".format(*numbers) for name, numbers in headers.items()}
    assert rate_limit.allowed_rate(spelt) == rate


def test_periodic_runs_share_one_list_of_each_kind(kube, pingdom, operator):
    """The account's limit is so low that no full read is due."""
    pingdom.configure(long={"requests": 1000, "seconds": 10**13 // 20})
    spec = {"maintenance": [window("upgrade", 3600, 7200)]}
    manifests = [checks(), checks("second", spec=spec), checks("third", spec=spec), transaction("login")]
    for manifest in manifests:
        settled(kube, manifest)
    asked = len(pingdom.requests())
    for manifest in manifests * 2:
        assert condition(periodic_run(kube, manifest))["status"] == "True"
    assert [request["path"] for request in pingdom.requests()[asked:]] == ["/checks", "/maintenance", "/tms/check"]

    # The list is now older than what a full read finds, and must not undo that.
    pingdom.edit(kube.get(SHOP)["status"]["ID"], status="down")
    kube.reconcile(SHOP)
    assert periodic_run(kube)["status"]["state"] == "down"


def test_settled_checks_cost_a_share_of_the_limit_and_all_drift_is_still_found(kube, pingdom, start_operator):
    count, period, reads_per_period = 24, 4, 6.5
    pingdom.configure(short={"requests": 36_000, "seconds": 3600}, long={"requests": 10**9, "seconds": 10**6})
    share = 100 * reads_per_period / period / 10
    settings = {"WATCHBILL_PINGDOM_DRIFT_PERIOD": f"{period}s", "WATCHBILL_PINGDOM_DRIFT_SHARE": str(share)}
    for number in range(count):
        kube.apply(checks(f"shop-{number}", teams=["On-call"]))
    operator = start_operator("--max-concurrent-reconciles=2", env=settings)
    ids = [kube.wait_ready(f"Checks/shop-{number}", timeout=200)["status"]["ID"] for number in range(count)]

    def after_runs(wanted):
        runs = len(operator.runs(kube.namespace))
        eventually(lambda: len(operator.runs(kube.namespace)) >= runs + wanted, timeout=200)

    after_runs(count)
    started, asked, writes = time.monotonic(), len(pingdom.requests()), kube.writes()
    after_runs(2 * count)
    requests = pingdom.requests()[asked:]
    # One more period may have begun at each end.
    periods = math.ceil((time.monotonic() - started) / period) + 1
    lists = sum(request["path"] == "/checks" for request in requests)
    assert 0 < len(requests) - lists <= reads_per_period * periods
    assert 0 < lists <= 2 * 5 * periods
    assert ({request["method"] for request in requests}, kube.writes()) == ({"GET"}, writes)

    pingdom.edit(ids[0], status="down")
    pingdom.edit(ids[1], resolution=60)
    pingdom.edit(ids[2], teamids=[])
    pingdom.remove(ids[3])
    kube.wait_condition("Checks/shop-0", "Up", "False")
    eventually(
        lambda: [(each["resolution"], each["teamids"]) for each in pingdom.checks().values()] == [(5, [2001])] * count
    )
