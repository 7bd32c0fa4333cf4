"""Change detection: which outputs need a write, and whether the server would take it."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ..cache import read_set
from ..cache.read_set import ReadEntry
from ..errors import ApiError, Outcome, ReconcileError, Waiting
from ..objects import Obj, Ref, dig, digest, is_secret, uid_of
from ..report.masking import masked_pair
from ..run import Action, Output, Run
from ..stage import Stage
from . import accounts, contention, jobs, keeping, ownership, planning, recreating, terminating

# No stored object has this version, so an apply that names it can only create.
_CREATE_ONLY = "1"
_PARALLEL_REQUESTS = 4


def detect(stage: Stage) -> list[Output]:
    """Decides the action of each output in the batch, and returns those that may be written now."""
    run = stage.run
    pending = {
        output.ref: output for output in run.current_batch() if output.ref and not output.problem and not output.action
    }
    stage.reader.prefetch(ref for ref, output in pending.items() if not output.account)
    contention.reset_repair_count(run)
    last_reads = {
        Ref.of({"metadata": entry} | entry): entry
        for entry in run.last_status.get("observed", [])
        if entry.get("output") and "name" in entry
    }
    for ref, output in pending.items():
        try:
            with accounts.acting_for(output, stage):
                _compare_with_last_run(ref, output, last_reads.get(ref), stage)
        except ReconcileError as error:
            output.problem = error.problem

    doubtful = {ref: output for ref, output in pending.items() if output.body}
    for (ref, output), reply in zip(doubtful.items(), _dry_run_all(list(doubtful.values()), stage), strict=True):
        try:
            with accounts.acting_for(output, stage):
                _decide(ref, output, reply, last_reads.get(ref), stage)
        except ReconcileError as error:
            output.body, output.problem = None, error.problem
    for ref, output in pending.items():
        if output.action in (Action.NONE, Action.UPDATE):
            jobs.remember_outcome(
                output.manifest, run.objects[ref.key] if ref.key not in run.removed_jobs else None, run
            )
        if output.action == Action.NONE:
            mark_applied(output, run.objects[ref.key], stage)

    terminating.skip_outputs(stage)
    refused = {each.group for each in run.current_batch() if each.problem and each.problem.outcome != Outcome.WAITING}
    for output in pending.values():
        if (output.group and output.group in refused) or (refused and not run.independent):
            output.body = None
    # Later batches must not go ahead of this one.
    run.partial |= bool(refused) and not run.independent
    return [output for output in pending.values() if output.body]


def mark_applied(output: Output, live: Obj | None, stage: Stage) -> None:
    """Notes that the live object now matches the manifest."""
    if output.ref:
        stage.reader.remember(output.ref, live)
        recreating.forget_replicas(output.ref, stage.run)
        # What a preview would have written must never be recorded as applied.
        if output.action == Action.NONE or not stage.check_mode:
            stage.reader.record(read_set.output_entry(output.ref, live, output.manifest_digest))
    output.applied, output.body = True, None


def _compare_with_last_run(ref: Ref, output: Output, last_read: ReadEntry | None, stage: Stage) -> None:
    """Sets the action if the output is known to be up to date, and otherwise the body for a dry run."""
    run, live = stage.run, stage.reader.get_output(ref)
    if run.resource and keeping.is_marked_by_others(live):
        output.manifest = keeping.detached(output.manifest, run.resource, keeping.added_owners(run))
    output.manifest_digest = _digest_of(output.manifest)
    if finished := jobs.stand_in(output.manifest, live, run):
        run.removed_jobs[ref.key], output.action = finished, Action.NONE
        return
    try:
        if live:
            ownership.check_control(live, stage)
    except Waiting:
        # Someone is deleting it. The run that creates it again must still know that it had been applied.
        if dig(last_read, "manifest") == output.manifest_digest:
            stage.reader.record(read_set.output_entry(ref, live, output.manifest_digest))
        raise
    is_unchanged = last_read == read_set.output_entry(ref, live, output.manifest_digest)
    if live and is_unchanged and _holds_data(live, output.manifest):
        output.action = Action.NONE
    else:
        output.body = _body_for(output.manifest, live, stage)


def _digest_of(manifest: Obj) -> str:
    # The digest is stored in status, where it would let a short secret be guessed. _holds_data covers the values.
    return digest(manifest | {"data": sorted(manifest.get("data", ()))} if is_secret(manifest) else manifest)


def _holds_data(live: Obj, manifest: Obj) -> bool:
    return not is_secret(manifest) or manifest.get("data", {}).items() <= dig(live, "data", default={}).items()


def _body_for(manifest: Obj, live: Obj | None, stage: Stage) -> Obj:
    """What to send. It is guarded so that it applies only to the very object that was read, or only to none."""
    if live is None:
        body = manifest | {"metadata": manifest["metadata"] | {"resourceVersion": _CREATE_ONLY}}
        body = recreating.with_remembered_replicas(body, stage.run)
        return body if stage.check_mode or not stage.in_pipeline else jobs.with_raised_ttl(body, None)
    guard = {"uid": uid_of(live), "resourceVersion": live["metadata"]["resourceVersion"]}
    body = ownership.displacing(live, manifest | {"metadata": manifest["metadata"] | guard}, stage.run.resource)
    # If we were the last to own replicas, leaving it out would reset the count that others now decide.
    replicas, spec = dig(live, "spec", "replicas"), manifest.get("spec")
    if replicas is not None and isinstance(spec, dict) and spec.get("replicas") is None:
        resource = stage.cluster.resource(manifest["apiVersion"], manifest["kind"])
        if resource and resource.scales:
            body["spec"] = spec | {"replicas": replicas}
    return jobs.with_raised_ttl(body, live) if stage.in_pipeline else body


def _dry_run_all(outputs: list[Output], stage: Stage) -> list[Obj | ReconcileError]:
    def attempt(output: Output) -> Obj | ReconcileError:
        # A client of its own, so that the server's warnings are known to be about this output.
        cluster = accounts.cluster_for(output, stage)
        try:
            return cluster.apply(output.body or {}, dry_run=True)
        except ReconcileError as error:
            return error
        finally:
            output.warnings += cluster.transport.take_warnings()

    return in_parallel(attempt, outputs)


def in_parallel(request: Callable[[Output], Obj | ReconcileError], outputs: list[Output]) -> list[Obj | ReconcileError]:
    """Makes a request for each output, a few at a time. The replies are in the outputs' order."""
    if len(outputs) <= _PARALLEL_REQUESTS:
        return list(map(request, outputs))
    with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
        return list(pool.map(request, outputs))


def _decide(ref: Ref, output: Output, reply: Obj | ReconcileError, last_read: ReadEntry | None, stage: Stage) -> None:
    """Sets the action from the reply to the dry run. Raises the reason why the output cannot be written."""
    run, live = stage.run, stage.run.live(output)
    if live:
        update = planning.plan_update(output, output.body or {}, live, reply, stage)
        action, result, output.metadata_patch = update.action, update.result, update.metadata
    else:
        action, result = Action.CREATE, _created(ref, output, reply, stage)
    # Giving a finished Job its real TTL undoes nobody's write.
    is_repair = stage.in_pipeline and action in (Action.CREATE, Action.UPDATE) and not jobs.is_spent(live)
    if is_repair and (problem := contention.count_repair(ref, output, last_read, run, time.time())):
        raise ReconcileError(problem)
    output.action = action
    if action == Action.NONE:
        return
    before = recreating.as_written(live) if live and action == Action.RECREATE else live
    stage.add_diff(str(ref), *masked_pair(before, result))
    if stage.check_mode:
        output.body = result


def _created(ref: Ref, output: Output, reply: Obj | ReconcileError, stage: Stage) -> Obj:
    """The object as creating it will store it."""
    if not isinstance(reply, ReconcileError):
        return reply
    if (needed := _awaited(reply, stage.run)) is None:
        raise reply
    if stage.check_mode:
        return output.manifest
    stage.run.recheck_by(time.time())
    raise Waiting("Progressing", f"{ref} waits for {needed}")


def _awaited(error: ReconcileError, run: Run) -> Ref | None:
    """An object that this batch is about to create, if its absence is why the server refused."""
    if not isinstance(error, ApiError) or " not found" not in error.detail:
        return None
    for ref in map(Ref.of, run.assumed.values()):
        if ref.kind == "Namespace" and f'namespaces "{ref.name}" not found' in error.detail:
            return ref
    for output in run.current_batch():
        if output.ref and f'"{output.ref.name}" not found' in error.detail and run.live(output) is None:
            kind, name = re.escape(output.ref.kind.lower()), re.escape(output.ref.name)
            if re.search(rf'\b{kind}(e?s)?(\.[\w.]+)? "{name}" not found', error.detail):
                # One that itself waits, such as a Role in a new Namespace, is still going to be created.
                is_coming = output.problem.outcome == Outcome.WAITING if output.problem else output.body
                return output.ref if is_coming else None
    return None
