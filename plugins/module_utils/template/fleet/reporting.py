"""Ends a fleet's run: judges each member that was rendered, prunes, and reports to the members and in the template."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace

from ...kube.cache import read_set
from ...kube.conditions import Condition, condition, shortened
from ...kube.errors import Outcome, ReconcileError
from ...kube.objects import Obj, Ref
from ...kube.report import status
from ...kube.report.masking import scrubber_for
from ...kube.run import Output, Run
from ...kube.stage import Stage
from ..errors import TEMPLATE_ERROR
from ..selection import Selection
from . import digests, marks, member_status, outputs, summary
from .state import Fleet, Member, MemberState, UnreadyMember, object_key

_LONGEST_MESSAGE = 1024


@dataclass
class _Result:
    outputs: list[Output]
    state: MemberState
    ready: Condition
    # The result depends on more than the member and its outputs, so the next run must not skip it.
    retry: bool


def finish(stage: Stage, fleet: Fleet, variables: Obj) -> tuple[Condition, list[str]]:
    """Returns the template's Ready condition, and notes on what is waiting to be pruned."""
    run = stage.run
    by_member = defaultdict(list)
    for output in run.outputs:
        by_member[output.label].append(output)
    results = {key: _judge(member, by_member[key]) for key, member in fleet.rendered.items()}
    unapplied = {output.label for output in run.outputs if not output.applied}
    has_skipped_failure = any(digests.state_of(entry) == MemberState.FAILED for entry in fleet.unchanged)

    outputs.note_writes(stage, fleet)
    notes = outputs.prune(stage, fleet, unapplied | ({""} if has_skipped_failure else set()))
    for obj in fleet.unwanted:
        if (result := results.get(marks.member_key(obj))) and object_key(Ref.of(obj)) in fleet.output_members:
            result.retry = True
    if fleet.member_scope and not stage.check_mode:
        _write_statuses(stage, fleet, results, variables)
    outputs.record(stage, fleet, {key for key, result in results.items() if result.retry})

    ready = summary.describe(stage, fleet, _digest_entries(fleet, results), _unready(results, run))
    for output in run.outputs:
        if output.problem:
            message = f"member {output.label}: {output.problem.message}"
            output.problem = replace(output.problem, message=message)
    return ready, notes


def withdraw_all(stage: Stage) -> None:
    """Tells the members of a template that is being deleted. Nothing here may hold the deletion up."""
    run = stage.run
    with suppress(ReconcileError, ValueError):
        for obj in Selection(run.spec["forEach"], run.resource, stage.reader).objects():
            member_status.withdraw(obj, f"{run.ref} was deleted", stage)


def _judge(member: Member, own: list[Output]) -> _Result:
    """By the rules for a template that has only this member's outputs."""
    alone = Run({}, {}, outputs=own)
    is_waiting = alone.outcome == Outcome.WAITING or status.only_lost_a_race(alone)
    state = MemberState.PROGRESSING if is_waiting else MemberState.FAILED
    failed_to_render = any(
        problem.outcome == Outcome.TERMINAL and problem.reason == TEMPLATE_ERROR for problem in alone.all_problems
    )
    # `sync` remembers a Job's outcome only for as long as it is handed the Job.
    # The readiness of an output that is not ready can depend on its Pods, and on the clock.
    is_settled = all(output.ready and output.ref and output.ref.identity[:2] != ("batch", "Job") for output in own)
    retry = not failed_to_render and not (is_settled and len(own) == member.output_count)
    return _Result(
        own, MemberState.READY if alone.outcome == Outcome.OK else state, status.ready_condition(alone), retry
    )


def _write_statuses(stage: Stage, fleet: Fleet, results: dict[str, _Result], variables: Obj) -> None:
    run = stage.run
    fields = {key: _status_fields(fleet.rendered[key], key, results[key], variables, run) for key in results}
    scrubber = scrubber_for(run)
    # Otherwise the write cannot change what is rendered, and need not start another run.
    reads_status = "status" in run.spec["template"]
    for key, result in results.items():
        member = fleet.rendered[key]
        if member.obj is None or result.ready["reason"] == "Conflict":
            continue
        written = None
        # If the new fields are refused, the member is still told so, with the fields that it has.
        for attempt in (fields[key], None) if fields[key] else (fields[key],):
            ready = result.ready | Condition(message=status.clean(result.ready["message"], scrubber))
            try:
                written = member_status.write(member.obj, ready, attempt, stage)
                break
            except ReconcileError as error:
                _fail(result, key, error, run)
        if written and not reads_status and fleet.member_versions.get(key) == member.version:
            member.version = fleet.member_versions[key] = read_set.version_of(written)
    _withdraw_from_former_members(stage, fleet)
    if fleet.member_scope and fleet.member_versions:
        selector = run.spec["forEach"].get("selector")
        entry = read_set.group_entry(fleet.member_scope, selector, fleet.member_versions.values())
        run.reads[read_set.key_of(entry)] = entry


def _status_fields(member: Member, key: str, result: _Result, variables: Obj, run: Run) -> Obj | None:
    """None keeps the fields that the member has."""
    if member.obj is None or not all(output.applied for output in result.outputs):
        return None
    try:
        return member_status.rendered_fields(member.obj, result.outputs, variables, run)
    except ReconcileError as error:
        # Until the outputs are ready, the fields that it reads may not be there yet.
        if result.state == MemberState.READY:
            _fail(result, key, error, run)
        return None


def _fail(result: _Result, key: str, error: ReconcileError, run: Run) -> None:
    run.outputs.append(Output({}, key, problem=error.problem))
    result.retry |= error.problem.outcome != Outcome.TERMINAL
    if result.state != MemberState.FAILED:
        result.state = MemberState.FAILED
        result.ready = condition("Ready", False, error.problem.reason, error.problem.message)


def _withdraw_from_former_members(stage: Stage, fleet: Fleet) -> None:
    run = stage.run
    for key in sorted(set(map(marks.member_key, fleet.unwanted)) - fleet.rendered.keys()):
        with suppress(ReconcileError):
            ref = marks.member_ref(key, run.resource)
            if ref and run.namespace in ("", ref.namespace) and (obj := stage.cluster.get(ref)):
                member_status.withdraw(obj, f"{run.ref} no longer selects it", stage)


def _digest_entries(fleet: Fleet, results: dict[str, _Result]) -> list[str]:
    versions = defaultdict(list)
    for obj, key in fleet.output_members.items():
        if key in results:
            versions[key].append(fleet.output_versions.get(obj, ""))
    return [
        digests.entry(
            digests.member_digest(fleet.shared_digest, fleet.rendered[key].version, versions[key]),
            result.state,
            retry=result.retry,
        )
        for key, result in results.items()
    ]


def _unready(results: dict[str, _Result], run: Run) -> list[UnreadyMember]:
    first = sorted((result.state, key) for key, result in results.items() if result.state != MemberState.READY)
    if not first:
        return []
    scrubber = scrubber_for(run)
    # Scrubbed before it is shortened: half of a secret would no longer be recognised.
    return [
        UnreadyMember(
            key,
            state,
            results[key].ready["reason"],
            shortened(scrubber.text(results[key].ready["message"]), _LONGEST_MESSAGE),
        )
        for state, key in first[: summary.MOST_LISTED]
    ]
