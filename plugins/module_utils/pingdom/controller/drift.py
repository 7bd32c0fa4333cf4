"""Periodic runs of a settled resource: the account's list gives the state, and full reads take turns.

The list shows a check's state, name, host, resolution, pause and tags. Drift in any other setting shows only in a
full read, which costs one request for each check.
"""

from __future__ import annotations

import math
import time
from functools import partial

from ...kube.cache.settled import next_recheck
from ...kube.errors import Outcome
from ...kube.formats.durations import format_duration
from ...kube.names import asks_for_run
from ...kube.run import Run
from ...kube.stage import Stage
from ..api import wire
from ..maintenance import silence
from .list_cache import ListCache
from .marker import marker_of
from .state import CheckState

# A list is used for this part of the drift period.
_LIST_AGE = 1 / 5
# Requests a second that an account is taken to allow when its replies do not say.
_ASSUMED_RATE = 1.0


def look_in_list(stage: Stage, state: CheckState, period: float, share: float) -> None:
    """Sets `state.check` from the list, unless there is a reason to read the check in full."""
    run, wanted = stage.run, state.wanted
    if wanted is None or period <= 0 or not _is_periodic(stage):
        return
    state.list_age = period * _LIST_AGE
    client = state.connected().for_type(wanted.type)
    cache = ListCache(client)
    summary, own = cache.checks_with(state.owner_tag, state.list_age)
    if [(each.check.id, each.check.type) for each in own] != [(run.last_status.get("ID"), wanted.type)]:
        return
    check, rank, read_at, state.known_unique = own[0].check, own[0].rank, own[0].read_at, True
    settings = wanted.settings | {"tags": [*wanted.settings["tags"], state.owner_tag]}
    if not settings.get("paused", True) and silence.hidden_until(client, check, partial(cache.windows, state.list_age)):
        del settings["paused"]
    if wire.differences({name: settings[name] for name in check.settings if name in settings}, check.settings):
        return
    count = max(1, sum(summary.counts.values()))
    rounds = periods_between_reads(count, share * (summary.allowed_rate or _ASSUMED_RATE) * period)
    if not is_due(_period_number(run, period), rank, rounds, read_at and (time.time() - read_at) / period):
        state.check, state.searched, state.from_list = check, True, True


def periods_between_reads(checks: int, reads_per_period: float) -> int:
    """A power of two, so that it stays the same while the account and its remaining limit change a little."""
    return 1 << max(0, math.ceil(math.log2(checks / reads_per_period)))


def is_due(period_number: int, rank: int, rounds: int, periods_since_read: float | None) -> bool:
    """Checks take turns by their rank in the account. One that has missed its turn does not wait for the next."""
    if periods_since_read is not None and not 0.5 <= periods_since_read <= rounds + 1.5:
        return periods_since_read > rounds
    return (period_number + rank) % rounds == 0


def inputs_are_unchanged(run: Run) -> bool:
    """Whether the last run succeeded with this same spec and these same Secrets and Ingress."""
    last, marker = run.last_status, marker_of(run.resource).name
    return (
        last.get("outcome") == Outcome.OK
        and last.get("observedGeneration") == run.resource["metadata"]["generation"]
        and all(
            entry in last.get("observed", []) for entry in run.snapshot.reads.values() if entry.get("name") != marker
        )
    )


def _is_periodic(stage: Stage) -> bool:
    run, last = stage.run, stage.run.last_status
    same_operator = run.policy.hosted and run.policy.fingerprint == last.get("fingerprint", "")
    return same_operator and not asks_for_run(run.resource) and not stage.check_mode and inputs_are_unchanged(run)


def _period_number(run: Run, period: float) -> int:
    """Numbers the nearest of the resource's periodic runs, so that a run which is a little late keeps its number."""
    timed = {"metadata": {"uid": run.resource["metadata"]["uid"]}, "status": {"recheckEvery": format_duration(period)}}
    return int((next_recheck(timed, time.time() - period / 2) or 0) // period)
