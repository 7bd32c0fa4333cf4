"""Change detection: which outputs need a write, and whether the server would take it."""

from __future__ import annotations

import re
import time

from .. import survey
from ..access import cluster_of, user_of
from ..errors import ApiError, Outcome, ReconcileError, Retry, Waiting
from ..ledger.model import Entry, content_version
from ..objects import Obj, Ref, dig, digest, is_secret, kind_of, short, uid_of
from ..plan import Action, OnRefusal, Output
from ..report.masking import masked_pair
from ..rules import (
    authorship,
    contention,
    field_sets,
    gate,
    jobs,
    keeping,
    ownership,
    recreating,
    restoring,
    shared_fields,
    terminating,
)
from ..run import Run
from ..stage import Stage
from . import guards, updates

# The object that the dry run was compared with, and the server's reply.
_DryRun = tuple[Obj | None, Obj | ReconcileError]


def detect(stage: Stage) -> list[Output]:
    """Decides the action of each output in the batch, and returns those that may be written now."""
    run = stage.run
    pending = {each.ref: each for each in run.plan.current_batch() if each.ref and not (each.problem or each.action)}
    survey.preload(stage, pending)
    stage.reader.prefetch(ref for ref, output in pending.items() if not output.account)
    for ref, output in pending.items():
        try:
            _compare_with_ledger(ref, output, stage)
        except ReconcileError as error:
            output.problem = error.problem

    doubtful = [output for output in pending.values() if output.body]
    for output, dry_run in zip(doubtful, guards.in_parallel(lambda each: _dry_run(each, stage), doubtful), strict=True):
        try:
            _decide(Ref.of(output.manifest), output, dry_run, stage)
        except ReconcileError as error:
            output.body, output.problem = None, guards.contained(error.problem, run)
    for output in pending.values():
        if output.action == Action.NONE:
            mark_applied(output, run.snapshot.current(Ref.of(output.manifest)), stage)

    terminating.skip_outputs(stage)
    refused = {each.group for each in run.outputs if each.problem and each.problem.outcome != Outcome.WAITING}
    for output in pending.values():
        if output.group in refused and run.plan.groups[output.group].on_refusal == OnRefusal.STOP:
            output.body = None
    return [output for output in pending.values() if output.body]


def mark_applied(output: Output, live: Obj | None, stage: Stage) -> None:
    """Notes that the live object now matches the manifest."""
    ref, ledger = Ref.of(output.manifest), stage.run.ledger
    entry = ledger.enter(ref, stage.run.plan.groups[output.group])
    entry.awaits_adoption, entry.is_restored, entry.replicas = False, False, None
    if live and ref.key not in stage.run.snapshot.removed_jobs:
        entry.uid, entry.manifest, entry.version = short(uid_of(live)), output.manifest_digest, content_version(live)
        entry.job, entry.rotations = jobs.finished(output.manifest, live), restoring.rotation_digests(live)
        entry.is_data, entry.has_history = keeping.is_data(live), keeping.has_history(live)
        if output.action != Action.NONE:
            entry.admitted = shared_fields.admitted(output, live, entry.admitted)
    output.applied, output.body, output.before_yielding, output.fields_written = True, None, None, {}


def _compare_with_ledger(ref: Ref, output: Output, stage: Stage) -> None:
    """Sets the action if the output is known to be up to date, and otherwise the body for a dry run."""
    run = stage.run
    reader = stage.reader.acting_as(user_of(run, output)) if output.account else stage.reader
    live, entry = reader.own(ref), run.ledger.get(ref) or Entry()
    if run.resource and keeping.stays_detached(live, run):
        output.manifest = keeping.detached(output.manifest, run.resource, keeping.added_owners(run))
    output.manifest_digest = _digest_of(output.manifest)
    is_inherited_job = jobs.is_job(output.manifest) and _was_a_namesakes(entry, output, run)
    if not is_inherited_job and (finished := jobs.stand_in(output.manifest, live, entry)):
        run.snapshot.removed_jobs[ref.key], output.action = finished, Action.NONE
        return
    if live:
        ownership.check_control(live, run, reader)
        gate.check_member(output.manifest, live, stage)
    else:
        restoring.check_creation(ref, entry, run)
    restoring.check_passwords(output, stage)
    if live and is_inherited_job and not keeping.is_marked(live):
        output.action, output.body = Action.RECREATE, output.manifest
    elif live and _is_as_applied(live, output, entry):
        output.action = Action.NONE
    else:
        output.body = shared_fields.recorded(_body_for(output, live, entry, stage), live)


def _was_a_namesakes(entry: Entry, output: Output, run: Run) -> bool:
    """Whether the object was made for a member that has been deleted and created again."""
    group, earlier = run.plan.groups[output.group], run.ledger.groups.get(entry.group)
    return bool(group.member and earlier and entry.group != group.id and earlier.is_for(group.member))


def _digest_of(manifest: Obj) -> str:
    # The digest is stored in status, where it would let a short secret be guessed. So the values are compared instead.
    return digest(manifest | {"data": sorted(manifest.get("data", ()))} if is_secret(manifest) else manifest)[:10]


def _is_as_applied(live: Obj, output: Output, entry: Entry) -> bool:
    values = output.manifest.get("data", {}) if is_secret(live) else {}
    has_values = not values or values.items() <= dig(live, "data", default={}).items()
    return has_values and (entry.manifest, entry.version) == (output.manifest_digest, content_version(live))


def _body_for(output: Output, live: Obj | None, entry: Entry, stage: Stage) -> Obj:
    """What to send. It is guarded so that it applies only to the very object that was read, or only to none."""
    manifest, spec = output.manifest, output.manifest.get("spec")
    if live is None:
        body = manifest | {"metadata": manifest["metadata"] | {"resourceVersion": guards.CREATE_ONLY}}
        if entry.replicas is not None and isinstance(spec, dict):
            body["spec"] = spec | {"replicas": entry.replicas}
        return body if stage.check_mode or not stage.in_pipeline else jobs.with_raised_ttl(body, None)
    guarded = manifest | {"metadata": manifest["metadata"] | guards.guard_for(live)}
    body = ownership.displacing(live, guarded, stage.run.resource)
    # If we were the last to own replicas, leaving it out would reset the count that others now decide.
    replicas = dig(live, "spec", "replicas")
    if replicas is not None and isinstance(spec, dict) and spec.get("replicas") is None:
        resource = stage.reader.resource(manifest["apiVersion"], manifest["kind"])
        if resource and resource.scales:
            body["spec"] = spec | {"replicas": replicas}
    return jobs.with_raised_ttl(body, live) if stage.in_pipeline else body


def send(output: Output, run: Run, *, dry_run: bool = False, newer: Obj | None = None) -> _DryRun:
    """Applies the output's body, also if the object has been touched since it was read."""
    # A client of its own, so that the server's warnings are known to be about this output.
    cluster, body, live = cluster_of(run, output), output.body or {}, newer or run.live(output)

    def attempt(checked: Obj) -> _DryRun:
        if checked is not live:
            body["metadata"] = body["metadata"] | guards.guard_for(checked)
        return checked, cluster.apply(body, dry_run=dry_run)

    try:
        return guards.retrying(attempt, live, cluster) if live else (None, cluster.apply(body, dry_run=dry_run))
    except ReconcileError as error:
        return live, error
    finally:
        warnings = cluster.transport.take_warnings()
        output.warnings += [each for each in warnings if dry_run and each not in output.warnings]


def _dry_run(output: Output, stage: Stage) -> _DryRun:
    run = stage.run
    if output.action or (not stage.check_mode and _needs_no_trial(output, run)):
        return run.live(output), output.manifest
    live, reply = send(output, run, dry_run=True)
    accepted = reply if isinstance(reply, dict) else None
    output.fields_written = shared_fields.fields_written(live, accepted)
    if not (live and output.body):
        return live, reply
    entry = run.ledger.get(Ref.of(live)) or Entry()
    standing = shared_fields.standing(output, live, entry)
    if body := shared_fields.yielding(output.body, live, accepted, standing):
        output.body, output.before_yielding = body, output.body
        live, reply = send(output, run, dry_run=True, newer=live)
    is_unchanged = live and entry.is_for(live) and entry.manifest == output.manifest_digest
    if (
        live
        and is_unchanged
        and isinstance(reply, dict)
        and shared_fields.only_admission_differs(live, reply, standing)
    ):
        return live, live | {"metadata": live["metadata"] | {"managedFields": field_sets.entries_of(reply)}}
    return live, reply


def _needs_no_trial(output: Output, run: Run) -> bool:
    """A new CRD's dry run takes as long as its creation. If it is alone in its group, a refusal stops nothing else."""
    is_new_definition = kind_of(output.manifest) == keeping.DEFINITION and run.live(output) is None
    return is_new_definition and bool(run.plan.groups[output.group].expected)


def _decide(ref: Ref, output: Output, dry_run: _DryRun, stage: Stage) -> None:
    """Sets the action from the reply to the dry run. Raises the reason why the output cannot be written."""
    run, (live, reply) = stage.run, dry_run
    if live is not run.live(output):
        stage.reader.note_write(ref, live)
    if output.action:
        action, result = output.action, output.manifest
    elif live:
        action, result = updates.plan_update(output, output.body or {}, live, reply, stage)
    else:
        action, result = Action.CREATE, _created(ref, output, reply, stage)
        output.admitted = shared_fields.admitted(output, result, [])
    # Giving a finished Job its real TTL undoes nobody's write.
    if action != Action.NONE and not output.action and not jobs.is_spent(live):
        contention.count_repair(output, action, result, run, time.time())
    output.action = action
    if action == Action.NONE:
        return
    before = recreating.as_written(live) if live and action == Action.RECREATE else live
    stage.add_diff(str(ref), *masked_pair(before, result))
    if live and action == Action.UPDATE and not (stage.check_mode or jobs.is_spent(live)):
        output.changed_fields = authorship.changed_fields(live, result, is_repair=output.is_repair)
    if stage.check_mode:
        output.body = result


def _created(ref: Ref, output: Output, reply: Obj | ReconcileError, stage: Stage) -> Obj:
    """The object as creating it will store it."""
    if not isinstance(reply, ReconcileError):
        return reply
    if (needed := _awaited(reply, stage.run)) is None:
        if not stage.run.namespace and f'namespaces "{ref.namespace}" not found' in reply.problem.message:
            stage.reader.watch(Ref("v1", "Namespace", "", ref.namespace), None)
            raise Retry("ApiError", f"create the namespace {ref.namespace}: {reply}", slow=True)
        raise reply
    if stage.check_mode:
        return output.manifest
    stage.run.recheck_by(time.time())
    raise Waiting("Progressing", f"{ref} waits for {needed}")


def _awaited(error: ReconcileError, run: Run) -> Ref | None:
    """An object that this batch is about to create, if its absence is why the server refused."""
    if not isinstance(error, ApiError) or " not found" not in error.detail:
        return None
    # In a preview, what earlier batches would have created is not there either.
    for ref in map(Ref.of, filter(None, [*run.snapshot.assumed.values(), *run.snapshot.pretended.values()])):
        if ref.kind == "Namespace" and f'namespaces "{ref.name}" not found' in error.detail:
            return ref
    for output in run.plan.current_batch():
        if output.ref and f'"{output.ref.name}" not found' in error.detail and run.live(output) is None:
            kind, name = re.escape(output.ref.kind.lower()), re.escape(output.ref.name)
            if re.search(rf'\b{kind}(e?s)?(\.[\w.]+)? "{name}" not found', error.detail):
                # One that itself waits, such as a Role in a new Namespace, is still going to be created.
                is_coming = output.problem.outcome == Outcome.WAITING if output.problem else output.body
                return output.ref if is_coming else None
    return None
