"""Reports the state of a fleet's members: to each of them, and in the template."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...kube.cache import read_set
from ...kube.commit import member_status
from ...kube.conditions import Condition
from ...kube.errors import ReconcileError
from ...kube.objects import Obj, Ref
from ...kube.plan import Group, GroupState, Output, Progress, problems_of, progress_of
from ...kube.report import status
from ...kube.report.masking import Scrubber, scrubber_for
from ...kube.stage import Stage
from ..selection import Selection
from . import marks, status_template, summary
from .members import inputs_of
from .state import Fleet


def report(stage: Stage, fleet: Fleet, variables: Obj) -> Condition:
    """Returns the template's Ready condition."""
    run, outputs = stage.run, stage.run.plan.outputs_by_group()
    attempted = (GroupState.RENDERED, GroupState.FAILED)
    members = [(group, outputs[key]) for key, group in run.plan.groups.items() if group.state in attempted]
    if fleet.selection and not stage.check_mode:
        fields = [_status_fields(group, own, fleet, variables, stage) for group, own in members]
        scrubber = scrubber_for(run)
        for (group, own), rendered in zip(members, fields, strict=True):
            _write_status(group, own, rendered, fleet, scrubber, stage)
        _withdraw_from_former_members(stage)
        if fleet.versions:
            member_status.note_writes(fleet.selection, [*fleet.versions.values()], run)
    ready = summary.describe(stage, fleet, members)
    for group, own in members:
        parts: list[Group | Output] = [group, *own]
        for part in parts:
            if part.problem:
                part.problem = replace(part.problem, message=f"member {group.label}: {part.problem.message}")
    return ready


def withdraw_all(stage: Stage) -> None:
    """Tells the members of a template that is being deleted. Nothing here may hold the deletion up."""
    run = stage.run
    with suppress(ReconcileError, ValueError):
        for obj in Selection(run.spec["forEach"], run.resource, stage.reader).objects():
            member_status.withdraw(obj, f"{run.ref} was deleted", stage)


def _status_fields(group: Group, outputs: list[Output], fleet: Fleet, variables: Obj, stage: Stage) -> Obj | None:
    """None keeps the fields that the member has."""
    if group.problem or not all(output.applied for output in outputs):
        return None
    try:
        fields, errors = status_template.rendered_fields(fleet.objects[group.key], outputs, variables, stage.run)
        problem = errors[0].problem if errors else None
    except ReconcileError as error:
        fields, problem = None, error.problem
    # Until the outputs are ready, the fields that it reads may not be there yet.
    if problem and progress_of(group, outputs) == Progress.READY:
        group.problem = problem
    return fields


def _write_status(
    group: Group, outputs: list[Output], fields: Obj | None, fleet: Fleet, scrubber: Scrubber, stage: Stage
) -> None:
    member, written = fleet.objects[group.key], None
    if any(problem.is_conflict for problem in problems_of(group, outputs)):
        return
    # If the new fields are refused, the member is still told so, with the fields that it has.
    for attempt in (fields, None) if fields else (fields,):
        ready = status.ready_of(problems_of(group, outputs), outputs)
        try:
            ready["message"] = status.clean(ready["message"], scrubber)
            written = member_status.write(member, ready, attempt, stage)
            break
        except ReconcileError as error:
            group.problem, group.retry = group.problem or error.problem, True
    # Unless the template reads status, the write cannot change what is rendered, and need not start another run.
    is_as_listed = fleet.versions.get(group.label) == read_set.version_of(member)
    if written and is_as_listed and "status" not in stage.run.spec["template"]:
        group.inputs, fleet.versions[group.label] = inputs_of(written, fleet), read_set.version_of(written)


def _withdraw_from_former_members(stage: Stage) -> None:
    run, source = stage.run, stage.reader.unwatched("a former member is told once")
    current = {group.label for group in run.plan.groups.values()}
    for key in sorted({each.member for each in run.leftovers or () if each.is_news} - current):
        ref: Ref | None = marks.member_ref(key, run.resource)
        with suppress(ReconcileError):
            if ref and run.namespace in ("", ref.namespace) and (obj := source.get(ref)):
                member_status.withdraw(obj, f"{run.ref} no longer selects it", stage)
