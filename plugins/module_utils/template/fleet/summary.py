"""The template's own account of its members: `status.members` and Ready."""

from __future__ import annotations

from collections import Counter

import msgspec

from ...kube.conditions import Condition, condition, listed, shortened
from ...kube.errors import Outcome, Problem
from ...kube.objects import compact
from ...kube.plan import Group, GroupState, Output, Progress, problems_of, progress_of
from ...kube.report.masking import scrubber_for
from ...kube.report.status import ready_of
from ...kube.run import Run
from ...kube.stage import Stage
from .state import STATE_NAMES, Fleet, UnreadyMember

MOST_LISTED = 20
_MOST_IN_READY = 3
_LONGEST_MESSAGE = 1024

Rendered = list[tuple[Group, list[Output]]]


def describe(stage: Stage, fleet: Fleet, rendered: Rendered) -> Condition:
    """Sets `status.members`, and returns Ready."""
    run = stage.run
    states = Counter([*fleet.skipped, *(progress_of(*member) for member in rendered)])
    postponed = sum(group.state == GroupState.BLOCKED for group in run.plan.groups.values())
    ready, failed, progressing = (
        states[Progress.READY],
        states[Progress.FAILED],
        states[Progress.IN_PROGRESS] + postponed,
    )
    labels = {group.label for group, _ in rendered}
    unready = [*(each for each in fleet.still_unready if each.name not in labels), *_unready(rendered, run)]
    first = sorted(unready, key=lambda each: (each.state, each.name))[:MOST_LISTED]
    total = ready + failed + progressing
    counts = {"total": total, "ready": ready, "progressing": progressing, "failed": failed}
    unassigned = sum(each.remains and not each.member for each in run.leftovers or ())
    details = {"unready": msgspec.to_builtins(first) or None, "unassignedOutputs": unassigned or None}
    run.status["members"] = counts | compact(details)

    others = [f"{count} {state}" for count, state in ((failed, "failed"), (progressing, "in progress")) if count]
    headline = ", ".join([f"{ready} of {total} members are ready", *others])
    shared = list(run.problems)
    if failed or progressing:
        outcome, reason = (Outcome.TERMINAL, "MembersFailed") if failed else (Outcome.WAITING, "Progressing")
        # Members that were skipped have no problem in the run to give it its outcome. A preview skips none.
        run.problems += [] if stage.check_mode else [Problem(outcome, reason, headline)]
        named = [f"{each.name}: {each.message}" for each in first[:_MOST_IN_READY]]
        return condition("Ready", False, reason, "; ".join([headline, *named, *(each.message for each in shared[:1])]))
    if shared:
        return condition("Ready", False, shared[0].reason, listed([each.message for each in shared], _MOST_IN_READY))
    return condition("Ready", True, "Reconciled", headline if total else "no object matches spec.forEach")


def _unready(rendered: Rendered, run: Run) -> list[UnreadyMember]:
    states = ((STATE_NAMES[progress_of(*member)], member[0].label, member) for member in rendered)
    first = sorted((each for each in states if each[0] != STATE_NAMES[Progress.READY]), key=lambda each: each[:2])
    scrubber, found = scrubber_for(run), []
    for state, label, (group, outputs) in first[:MOST_LISTED]:
        ready = ready_of(problems_of(group, outputs), outputs)
        # Scrubbed before it is shortened: half of a secret would no longer be recognised.
        message = shortened(scrubber.text(ready["message"]), _LONGEST_MESSAGE)
        found.append(UnreadyMember(label, state, ready["reason"], message))
    return found
