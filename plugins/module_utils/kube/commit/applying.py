"""The writes around the `kubernetes.core.k8s` task: what must come before it, and what it cannot do."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ..access import cluster_of
from ..errors import Outcome, Problem, ReconcileError
from ..objects import Obj, Ref, dig, is_controlled_by, short, uid_of
from ..plan import Action, Output
from ..rules import jobs, keeping, ownership, restoring
from ..rules.preflight import apply_order
from ..run import Run
from ..stage import Stage
from . import changes, guards, records

# kubernetes.core spells an emoji in a way that the server refuses, and Ansible drops or interprets these keys.
_BEYOND_ANSIBLE = re.compile('[\U00010000-\U0010ffff]|"__?ansible_')
_MOST_WARNING_EVENTS = 10


def prepare(due: list[Output], stage: Stage) -> None:
    """Stores the ledger, takes fields over, and deletes the objects that must be created again."""
    run = stage.run
    for output in due:
        _enter(output, run)
    if due and stage.in_pipeline:
        records.store_before_writing(run)
    for output in due:
        live = run.live(output)
        if not (live and output.ref and output.body):
            continue
        try:
            if output.action == Action.RECREATE:
                _delete_for_recreation(output, output.ref, live, stage)
            elif output.metadata_patch:
                patched = cluster_of(run, output).patch_metadata(live, output.metadata_patch)
                output.body["metadata"]["resourceVersion"] = patched["metadata"]["resourceVersion"]
        except ReconcileError as error:
            output.body, output.problem = None, guards.contained(error.problem, run)


def _enter(output: Output, run: Run) -> None:
    """Notes what a crash during the write must not lose."""
    ledger, live, ref = run.ledger, run.live(output), Ref.of(output.manifest)
    entry, group = ledger.enter(ref), run.plan.groups[output.group]
    # Otherwise a return to the earlier inputs would pass for no change, after a run that did not get to its end.
    if record := ledger.groups.get(group.id):
        record.inputs = ""
    # Until a Job that is being replaced has gone, its entry says whose it was.
    if output.action != Action.RECREATE:
        ledger.enter(ref, group)
    ledger.note(
        entry, uid=short(uid_of(live)) if live else "", is_data=keeping.is_data(output.manifest) or entry.is_data
    )
    if output.action == Action.CREATE:
        ledger.note(entry, job=None, admitted=output.admitted)
    elif output.action == Action.UPDATE and live and jobs.is_spent(live):
        ledger.note(entry, job=jobs.finished(output.manifest, live))
    # The next run creates the object, and can no longer read the count that an autoscaler gave it.
    elif output.action == Action.RECREATE and type(replicas := dig(output.body, "spec", "replicas")) is int:
        ledger.note(entry, replicas=replicas)


def _delete_for_recreation(output: Output, ref: Ref, live: Obj, stage: Stage) -> None:
    """The deletion requeues the resource, and that run creates the object."""
    cluster_of(stage.run, output).delete(ref, uid_of(live), version=live["metadata"]["resourceVersion"])
    stage.changed = True
    stage.run.ledger.enter(ref).recreations += 1
    cause = "run it again" if jobs.is_job(live) else "change an immutable field"
    stage.run.add_event("Recreating", f"deleted {ref} to {cause}")
    _announce_warnings([output], stage.run)
    output.body, output.problem = None, Problem(Outcome.WAITING, "Recreating", f"{ref} is being created again")


def _announce_warnings(outputs: list[Output], run: Run) -> None:
    """An Event when the object is written, so that a resource with nothing to change stays quiet."""
    for output in [output for output in outputs if output.warnings][:_MOST_WARNING_EVENTS]:
        run.add_event("ManifestWarning", f"{output.ref}: {'; '.join(output.warnings)}", warning=True)


def _due_outputs(run: Run) -> list[Output]:
    return sorted((output for output in run.plan.current_batch() if output.body), key=apply_order)


def _fits_ansible(value: Any) -> bool:
    return not _BEYOND_ANSIBLE.search(json.dumps(value, ensure_ascii=False))


def for_k8s_task(run: Run) -> list[Obj]:
    # The live object counts too, since it comes back through Ansible as the reply. The task has only one identity.
    return [
        _as_definition(output.body)
        for output in _due_outputs(run)
        if output.body and not output.account and _fits_ansible([output.body, run.live(output)])
    ]


def _as_definition(body: Obj) -> Obj:
    """Wrapped, because kubernetes.core takes any kind that ends in "List" for a list of other objects."""
    return {"apiVersion": "v1", "kind": "List", "items": [body]} if body["kind"].endswith("List") else body


def complete(stage: Stage, task_result: Obj | None) -> list[Output]:
    """Takes the k8s task's replies, and applies whatever has none. Returns the outputs that were written."""
    run = stage.run
    replies = _replies(task_result or {})
    written = []
    for output, reply in _apply_in_order(_due_outputs(run), replies, stage):
        if isinstance(reply, ReconcileError):
            output.body, output.problem = None, guards.contained(reply.problem, run)
            continue
        _announce_write(output, run)
        stage.reader.note_write(Ref.of(output.manifest), reply, is_pretended=stage.check_mode)
        changes.mark_applied(output, reply, stage)
        written.append(output)
    _announce_warnings(written, run)
    return written


def _announce_write(output: Output, run: Run) -> None:
    before = run.live(output)
    if before and run.resource and not is_controlled_by(before, run.resource):
        is_restored = ownership.is_own(before, run)
        run.add_event(
            "Adopted", f"took back {output.ref} after a restore" if is_restored else f"took over {output.ref}"
        )
    if loss := restoring.password_loss(output, run):
        run.add_event("PasswordLost", f"{loss}, so a new one was made", warning=True)


def _apply_in_order(
    due: list[Output], replies: dict[Ref, Obj], stage: Stage
) -> Iterator[tuple[Output, Obj | ReconcileError]]:
    """Outputs of one rank in `apply_order` go out together, and the next rank waits for them."""

    def attempt(output: Output) -> Obj | ReconcileError:
        body = output.body or {}
        if stage.check_mode:
            return body
        # The task's errors have no status code, so sending the same guarded body again is how to get one.
        return replies.get(Ref.of(body)) or changes.send(output, stage.run)[1]

    for _, same_rank in groupby(due, apply_order):
        outputs = list(same_rank)
        is_answered = stage.check_mode or all(output.ref in replies for output in outputs)
        yield from zip(
            outputs, map(attempt, outputs) if is_answered else guards.in_parallel(attempt, outputs), strict=True
        )


def _replies(task_result: Obj) -> dict[Ref, Obj]:
    """One object gives a flat result, and several give a list."""
    results = dig(task_result, "result", "results") if "method" not in task_result else None
    objects = (result.get("result") for result in results or [task_result] if not result.get("error"))
    return {Ref.of(obj): obj for obj in objects if dig(obj, "metadata", "uid")}
