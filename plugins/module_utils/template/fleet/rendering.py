"""Renders the members that changed, each as a group of the plan."""

from __future__ import annotations

import json
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import msgspec

from ...kube import skipping
from ...kube.errors import NothingRendered, ReconcileError, Terminal
from ...kube.formats.folders import folder_digest
from ...kube.ledger.model import key_of
from ...kube.names import RECONCILE_AT
from ...kube.objects import Obj, Ref, annotation, dig, digest, is_secret
from ...kube.plan import Group, GroupState, OnRefusal, Output, Progress
from ...kube.run import Run
from ...kube.stage import Stage
from .. import limits, renderer, status_fields
from ..errors import TEMPLATE_ERROR
from . import claims, confinement, marks, status_template
from .members import Members, inputs_of
from .state import STATE_NAMES, Fleet, UnreadyMember
from .summary import MOST_LISTED

# One run renders about this much, which bounds its time and memory. The next run starts at once and does the rest.
_CHARACTERS_PER_RUN = 4 * limits.MIB
_SECONDS_PER_RUN = 30
_RETRY_SECONDS = 60


def render_members(stage: Stage, variables: Obj) -> Fleet:
    """Raises ReconcileError only for a fault that all members share."""
    run, plan = stage.run, stage.run.plan
    template = _template_digest(run, variables)
    settings = [msgspec.to_builtins(run.policy), run.spec, annotation(run.resource, RECONCILE_AT)]
    fleet = Fleet(digest([template, run.account, settings, _code_digest()]))
    renderer.render(run.spec["template"], run.spec.get("engine", "go"), None)
    status_template.check(run)
    plan.labels, plan.may_be_empty = marks.output_labels(run.resource), True
    # With many members, these two lists are most of the time that a run takes.
    with ThreadPoolExecutor(1) as pool:
        listing = pool.submit(skipping.list_outputs, stage)
        members = Members(stage, fleet)
        skipping.assign_by_name(listing.result(), members.groups.values(), run)

    is_edited = run.ledger.template not in ("", template)
    batch = _Batch(stage, fleet, variables, is_edited=is_edited)
    changed, to_retry = _sort_out(list(members.groups.values()), stage, fleet)
    batch.render(members.read(changed))
    # In random order, so that when they do not all fit, none is left out every time.
    batch.render(members.read(random.sample(to_retry, len(to_retry)), in_order=True))
    for group in (group for group in to_retry if group.state == GroupState.UNCHANGED):
        fleet.skipped.append(run.ledger.groups[group.id].progress)
        run.recheck_by(time.time() + _RETRY_SECONDS)
    if any(group.state == GroupState.BLOCKED for group in changed):
        run.recheck_by(time.time())
    if is_edited and not batch.has_documents:
        _refuse_emptying(members, run)
    run.ledger.template = template
    plan.groups = members.groups
    run.start_batch(batch.settle_claims(members.groups))
    return fleet


def _template_digest(run: Run, variables: Obj) -> str:
    """Call this after reading the sources, and before reading anything else."""
    reads = sorted(run.snapshot.reads.items())
    if any(is_secret(dict(entry)) for _, entry in reads):
        # A digest of the values would let a reader of status guess a short secret. Their versions tell as much.
        variables = variables | {"config": reads}
    return digest([run.spec["template"], run.spec.get("engine", "go"), variables])


@cache
def _code_digest() -> list[str | None]:
    """Another release may render the same template differently, and the stock runtime has no fingerprint to say so."""
    package = Path(__file__).parents[1]
    return [folder_digest(package), folder_digest(package.with_name("kube"))]


def _refuse_emptying(members: Members, run: Run) -> None:
    """After a change to the template or a source, no member has rendered anything."""
    rendered = {group.id for group in members.groups.values() if group.state == GroupState.RENDERED}
    if any(entry.group in rendered and not entry.fate for entry in run.ledger.entries.values()):
        raise NothingRendered("spec.template renders nothing for any member", TEMPLATE_ERROR, field="spec.template")


def _sort_out(groups: list[Group], stage: Stage, fleet: Fleet) -> tuple[list[Group], list[Group]]:
    """The members that changed, and those to try again. Notes the others in the fleet."""
    comparison, changed, unchanged = skipping.Comparison(stage), [], []
    for group in (group for group in groups if group.state == GroupState.BLOCKED):
        if record := comparison.unchanged_record(group):
            group.state = GroupState.UNCHANGED
            unchanged.append((group, record))
        else:
            changed.append(group)
    to_retry = {group.key: group for group, record in unchanged if record.retry}
    listed = dig(stage.run.last_status, "members", "unready", default=[])
    described = {each.name: each for each in msgspec.convert(listed, list[UnreadyMember])}
    unready = ((STATE_NAMES[r.progress], g.label, g.key, g) for g, r in unchanged if r.progress != Progress.READY)
    for _, label, _, group in sorted(unready)[:MOST_LISTED]:
        if label in described:
            fleet.still_unready.append(described[label])
        else:
            to_retry[group.key] = group  # There is room to list it now, and its message is not stored.
    fleet.skipped = [record.progress for group, record in unchanged if group.key not in to_retry]
    return changed, list(to_retry.values())


class _Batch:
    """The members that one run renders."""

    def __init__(self, stage: Stage, fleet: Fleet, variables: Obj, *, is_edited: bool) -> None:
        self._stage, self._fleet, self._variables = stage, fleet, variables
        self._spec = stage.run.spec
        self._outputs: dict[str, list[Output]] = {}
        self._characters = self._count = 0
        self._deadline = time.monotonic() + _SECONDS_PER_RUN
        self._is_full = self.has_documents = False
        # After an edit nothing may be pruned until it is known that some member still renders something.
        self._is_edited = is_edited

    def render(self, members: Iterator[tuple[Group, Obj]]) -> None:
        while not self._is_full and (member := next(members, None)):
            self._render_member(*member)
            is_over = self._characters > _CHARACTERS_PER_RUN or self._count >= limits.OUTPUTS
            may_stop = self.has_documents or not self._is_edited
            self._is_full = (is_over or time.monotonic() > self._deadline) and may_stop and not self._stage.check_mode

    def settle_claims(self, groups: dict[str, Group]) -> list[Output]:
        """Fails each member that wants another's object. Returns the outputs of the others."""
        by_id = {group.id: group for group in groups.values()}
        wanted = {
            key: {key_of(ref): ref for ref in (Ref.of(output.manifest) for output in self._outputs[group.key])}
            for key, group in by_id.items()
            if group.key in self._outputs
        }
        current = {key: each.group for key, each in self._stage.run.ledger.entries.items() if not each.fate}
        for loser, (obj, holder) in claims.lost_claims(wanted, current, by_id).items():
            cause = f"{wanted[loser][obj]} is already rendered for {by_id[holder].member}"
            by_id[loser].fail(
                Terminal(claims.CLAIMED, f"{cause}: give each member's objects names of their own").problem
            )
            by_id[loser].retry = True
            del self._outputs[by_id[loser].key]
        return [
            output for key in sorted(self._outputs, key=lambda key: groups[key].label) for output in self._outputs[key]
        ]

    def _render_member(self, group: Group, obj: Obj) -> None:
        reader = self._stage.reader
        group.state, group.inputs = GroupState.RENDERED, inputs_of(obj, self._fleet)
        group.on_refusal = OnRefusal.WRITE if self._spec.get("failurePolicy") == "Continue" else OnRefusal.STOP
        reader.keep_secrets_in(obj, obj)
        if self._spec["forEach"].get("reportStatus"):
            self._fleet.objects[group.key] = obj
            self._characters += len(json.dumps(obj))
        try:
            variables = self._variables | {"item": status_fields.as_item(obj)}
            documents = renderer.render(
                self._spec["template"], self._spec.get("engine", "go"), variables, may_be_empty=True
            )
            self.has_documents |= bool(documents)
            outputs = confinement.member_outputs(documents, Ref.of(obj), self._stage.run, reader)
        except ReconcileError as error:
            group.fail(error.problem)
            group.retry = error.problem.reason != TEMPLATE_ERROR
        else:
            for output in outputs:
                output.group = group.key
            self._outputs[group.key] = outputs
            self._characters += len(json.dumps(documents))
            self._count += len(outputs)
