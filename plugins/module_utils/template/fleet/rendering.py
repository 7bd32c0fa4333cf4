"""Renders the members that changed, and hands their outputs to `sync`."""

from __future__ import annotations

import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import msgspec

from ...kube.cache import read_set
from ...kube.errors import Problem, ReconcileError, Terminal
from ...kube.objects import Obj, Ref, dig
from ...kube.run import Output
from ...kube.stage import Stage
from .. import limits, renderer
from ..selection import key_of
from . import claims, confinement, digests, listing, member_status
from .state import Fleet, Member, MemberState, UnreadyMember, object_key
from .summary import MOST_LISTED

# One run renders about this much, which bounds its time and memory. The next run starts at once and does the rest.
_CHARACTERS_PER_RUN = 4 * limits.MIB
_SECONDS_PER_RUN = 30


def render_members(stage: Stage, variables: Obj) -> Fleet:
    """Raises ReconcileError only for a fault that all members share."""
    run = stage.run
    fleet = Fleet(digests.shared_digest(run, variables))
    renderer.render(run.spec["template"], run.spec.get("engine", "go"), None)
    member_status.check_template(run)
    # With many members, these two lists are most of the time that a run takes.
    with ThreadPoolExecutor(1) as pool:
        listed_outputs = pool.submit(listing.list_outputs, stage, fleet)
        members = listing.Members(stage, fleet)
        controlled = listed_outputs.result()

    batch = _Batch(stage, fleet, variables)
    changed, to_retry = _sort_out(members.by_key, stage, fleet)
    batch.render(members.read(changed))
    fleet.postponed = len(changed) - len(fleet.rendered) if batch.is_full else 0
    # In random order, so that when they do not all fit, none is left out every time.
    batch.render(members.read(random.sample(list(to_retry), len(to_retry)), in_order=True))
    for key, entry in to_retry.items():
        if key not in fleet.rendered:
            fleet.unchanged.append(entry)
            fleet.retry_postponed = True

    wanted = batch.settle_claims(members.by_key)
    outputs = batch.outputs()
    all_wanted = {key for keys in wanted.values() for key in keys}
    for key, obj in controlled.items():
        member = fleet.output_members[key]
        if key not in all_wanted and (member in wanted or member not in members.by_key):
            fleet.unwanted.append(obj)
    listing.preload_outputs(outputs, stage, fleet)
    run.start_batch(outputs, independent=True)
    return fleet


def _sort_out(members: dict[str, listing.ListedMember], stage: Stage, fleet: Fleet) -> tuple[list[str], dict[str, str]]:
    """The members that changed, and those to try again with their digest entries. Notes the others in the fleet."""
    # A preview shows every member.
    stored = {} if stage.check_mode else digests.stored(stage.run.last_status)
    versions = defaultdict(list)
    for key, member_key in fleet.output_members.items():
        versions[member_key].append(fleet.output_versions.get(key, ""))
    changed, unchanged = [], {}
    for key, member in members.items():
        if member.is_terminating:
            continue  # It is neither rendered nor counted, and keeps its outputs until it has gone.
        if entry := stored.get(digests.member_digest(fleet.shared_digest, member.version, versions[key])):
            unchanged[key] = entry
        else:
            changed.append(key)

    to_retry = {key: entry for key, entry in unchanged.items() if digests.needs_retry(entry)}
    listed = dig(stage.run.last_status, "members", "unready", default=[])
    described = {each.name: each for each in msgspec.convert(listed, list[UnreadyMember])}
    states = ((digests.state_of(entry), key) for key, entry in unchanged.items())
    for _, key in sorted(pair for pair in states if pair[0] != MemberState.READY)[:MOST_LISTED]:
        if key in described:
            fleet.still_unready.append(described[key])
        else:
            to_retry[key] = unchanged[key]  # There is room to list it now, and its message is not stored.
    fleet.unchanged = [entry for key, entry in unchanged.items() if key not in to_retry]
    return changed, to_retry


class _Batch:
    """The members of one run, each with its outputs or with the reason why it has none."""

    def __init__(self, stage: Stage, fleet: Fleet, variables: Obj) -> None:
        self._stage, self._fleet, self._variables = stage, fleet, variables
        self._spec = stage.run.spec
        self._outputs: dict[str, list[Output]] = {}
        self._problems: dict[str, Problem] = {}
        self._characters = self._count = 0
        self._deadline = time.monotonic() + _SECONDS_PER_RUN
        self.is_full = False

    def render(self, objects: Iterator[Obj]) -> None:
        while not self.is_full and (obj := next(objects, None)):
            self._render_member(obj)
            is_over = self._characters > _CHARACTERS_PER_RUN or self._count >= limits.OUTPUTS
            self.is_full = (is_over or time.monotonic() > self._deadline) and not self._stage.check_mode

    def settle_claims(self, members: dict[str, listing.ListedMember]) -> dict[str, dict[str, Ref]]:
        """Fails each member that wants another's object. Returns the objects that each of the others wants."""
        wanted = {
            key: {object_key(ref): ref for ref in (Ref.of(output.manifest) for output in self._outputs[key])}
            for key in sorted(self._outputs, key=lambda key: (members[key].created, key))
        }
        for key, (obj, holder) in claims.lost_claims(wanted, self._fleet.output_members, members).items():
            message = (
                f"{wanted.pop(key)[obj]} is already rendered for {members[holder].ref}: "
                "give each member's objects names of their own"
            )
            del self._outputs[key]
            self._problems[key] = Terminal(claims.CLAIMED, message).problem
        return wanted

    def outputs(self) -> list[Output]:
        """A member that has failed already gets one empty output, which carries its problem to the report."""
        found = []
        for key, member in sorted(self._fleet.rendered.items()):
            outputs = self._outputs[key] if key in self._outputs else [Output({}, key, problem=self._problems[key])]
            member.output_count = len(outputs)
            found += outputs
        return found

    def _render_member(self, obj: Obj) -> None:
        run, ref = self._stage.run, Ref.of(obj)
        key = key_of(ref)
        member = self._fleet.rendered[key] = Member(ref, read_set.version_of(obj))
        self._stage.reader.keep_secrets_in(obj, obj)
        if self._spec["forEach"].get("reportStatus"):
            member.obj = obj
            self._characters += len(json.dumps(obj))
        try:
            variables = self._variables | {"item": member_status.as_item(obj)}
            documents = renderer.render(
                self._spec["template"], self._spec.get("engine", "go"), variables, may_be_empty=True
            )
            self._outputs[key] = confinement.member_outputs(documents, ref, run, self._stage.reader)
        except ReconcileError as error:
            self._problems[key] = error.problem
        else:
            self._characters += len(json.dumps(documents))
            self._count += len(self._outputs[key])
