"""The template's own account of its members: `status.members`, `status.memberDigests` and Ready."""

from __future__ import annotations

import time
from collections import Counter

import msgspec

from ...kube.conditions import Condition, condition, listed
from ...kube.errors import Outcome, Problem
from ...kube.objects import compact
from ...kube.stage import Stage
from . import digests
from .state import Fleet, MemberState, UnreadyMember

MOST_LISTED = 20
_MOST_IN_READY = 3
_RETRY_SECONDS = 60


def describe(stage: Stage, fleet: Fleet, entries: list[str], unready: list[UnreadyMember]) -> Condition:
    """Takes the digest entries and the unready members of those that this run rendered. Returns Ready."""
    run = stage.run
    entries = sorted([*fleet.unchanged, *entries], key=lambda entry: entry[1:])
    states = Counter(map(digests.state_of, entries))
    ready, failed = states[MemberState.READY], states[MemberState.FAILED]
    progressing = states[MemberState.PROGRESSING] + fleet.postponed
    by_name = {each.name: each for each in fleet.still_unready if each.name not in fleet.rendered}
    first = sorted([*by_name.values(), *unready], key=lambda each: (each.state, each.name))[:MOST_LISTED]
    total = ready + failed + progressing
    counts = {"total": total, "ready": ready, "progressing": progressing, "failed": failed}
    unassigned = len(fleet.output_members.keys() - fleet.output_versions.keys())
    details = {"unready": msgspec.to_builtins(first) or None, "unassignedOutputs": unassigned or None}
    run.status["members"] = counts | compact(details)
    run.status[digests.FIELD] = "".join(entries) or None
    if fleet.postponed or fleet.retry_postponed:
        run.partial = True
        run.recheck_by(time.time() + (0 if fleet.postponed else _RETRY_SECONDS))

    others = [f"{count} {state}" for count, state in ((failed, "failed"), (progressing, "in progress")) if count]
    headline = ", ".join([f"{ready} of {total} members are ready", *others])
    shared = list(run.problems)
    if failed or progressing:
        outcome, reason = (Outcome.TERMINAL, "MembersFailed") if failed else (Outcome.WAITING, "Progressing")
        # Members that were skipped have no output in the run to give it its outcome. A preview skips none.
        run.problems += [] if stage.check_mode else [Problem(outcome, reason, headline)]
        named = [f"{each.name}: {each.message}" for each in first[:_MOST_IN_READY]]
        return condition("Ready", False, reason, "; ".join([headline, *named, *(each.message for each in shared[:1])]))
    if shared:
        return condition("Ready", False, shared[0].reason, listed([each.message for each in shared], _MOST_IN_READY))
    return condition("Ready", True, "Reconciled", headline if total else "no object matches spec.forEach")
