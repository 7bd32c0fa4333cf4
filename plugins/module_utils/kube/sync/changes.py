"""Change detection: which outputs need a write, and whether the server would take it."""

from __future__ import annotations

import re
import time
from concurrent.futures import ThreadPoolExecutor

from ..cache import read_set
from ..errors import ApiError, Outcome, Problem, ReconcileError
from ..names import FIELD_MANAGER
from ..objects import Obj, Ref, dig, digest, is_secret, uid_of
from ..report.diffs import comparable
from ..report.masking import masked_pair
from ..run import Action, Output, Run
from ..stage import Stage
from . import contention, ownership
from .takeover import needs_takeover, takeover_patch

# No stored object has this version, so an apply that names it can only create.
_CREATE_ONLY = "1"
_PARALLEL_DRY_RUNS = 4
_IMMUTABLE = re.compile(r"immutable|may not change once set|updates to statefulset spec|pod updates may not change")


def detect(stage: Stage) -> list[Output]:
    """Decides the action of each output in the batch, and returns those that may be written now."""
    run = stage.run
    pending = {
        output.ref: output for output in run.current_batch() if output.ref and not output.problem and not output.action
    }
    stage.reader.prefetch(pending)
    contention.call_off_truce(run)
    recorded = {read_set.key_of(entry): entry for entry in run.last_status.get("observed", [])}
    doubtful = []
    for ref, output in pending.items():
        try:
            live = stage.reader.peek(ref)
            stage.reader.record(read_set.output_entry(ref, live, None))
            if live:
                ownership.check_control(live, stage)
            output.manifest_digest = _digest_of(output.manifest)
            entry = read_set.output_entry(ref, live, output.manifest_digest)
            if live and recorded.get(read_set.key_of(entry)) == entry and _holds_data(live, output.manifest):
                output.action = Action.NONE
            else:
                output.body = _guarded(output.manifest, live, stage)
                doubtful.append((ref, output))
        except ReconcileError as error:
            output.problem = error.problem

    bodies = [output.body or {} for _, output in doubtful]
    for (ref, output), reply in zip(doubtful, _dry_run_all(bodies, stage), strict=True):
        _judge(ref, output, _after_takeover(ref, output, reply, stage), stage)
    for output in pending.values():
        if output.action == Action.NONE:
            settle(output, run.live(output), stage)

    due = [output for output in pending.values() if output.body]
    if run.independent or not any(o.problem and o.problem.outcome != Outcome.WAITING for o in run.current_batch()):
        return due
    for output in due:
        output.body = None
    # Later batches must not go ahead of this one.
    run.partial = True
    return []


def settle(output: Output, live: Obj | None, stage: Stage) -> None:
    """Notes that the live object now matches the manifest."""
    if output.ref:
        stage.reader.remember(output.ref, live)
        # What a preview would have written must never be recorded as applied.
        if output.action == Action.NONE or not stage.check_mode:
            stage.reader.record(read_set.output_entry(output.ref, live, output.manifest_digest))
    output.applied, output.body = True, None


def _digest_of(manifest: Obj) -> str:
    # The digest is stored in status, where it would let a short secret be guessed. _holds_data covers the values.
    return digest(manifest | {"data": sorted(manifest.get("data", ()))} if is_secret(manifest) else manifest)


def _holds_data(live: Obj, manifest: Obj) -> bool:
    return not is_secret(manifest) or manifest.get("data", {}).items() <= dig(live, "data", default={}).items()


def _guarded(manifest: Obj, live: Obj | None, stage: Stage) -> Obj:
    """The manifest, made to apply only to the very object that was checked, or only to none."""
    if live is None:
        return manifest | {"metadata": manifest["metadata"] | {"resourceVersion": _CREATE_ONLY}}
    guard = {"uid": uid_of(live), "resourceVersion": live["metadata"]["resourceVersion"]}
    body = ownership.displacing(live, manifest | {"metadata": manifest["metadata"] | guard}, stage.run.resource)
    # Were we the last to own replicas, leaving it out would reset the count that others now decide.
    replicas, spec = dig(live, "spec", "replicas"), manifest.get("spec")
    if replicas is not None and isinstance(spec, dict) and spec.get("replicas") is None:
        resource = stage.cluster.resource(manifest["apiVersion"], manifest["kind"])
        if resource and resource.scales:
            body["spec"] = spec | {"replicas": replicas}
    return body


def _dry_run_all(bodies: list[Obj], stage: Stage) -> list[Obj | ReconcileError]:
    cluster = stage.cluster

    def attempt(body: Obj) -> Obj | ReconcileError:
        try:
            return cluster.apply(body, dry_run=True)
        except ReconcileError as error:
            return error

    if len(bodies) <= _PARALLEL_DRY_RUNS:
        return [attempt(body) for body in bodies]
    with ThreadPoolExecutor(_PARALLEL_DRY_RUNS) as pool:
        return list(pool.map(attempt, bodies))


def _after_takeover(ref: Ref, output: Output, reply: Obj | ReconcileError, stage: Stage) -> Obj | ReconcileError:
    """Until the replaced controller's fields are ours, they stay beside ours, and the mix may be invalid."""
    live, managers = stage.run.live(output), stage.run.policy.legacy_managers
    is_invalid = isinstance(reply, ApiError) and reply.code == 422 and not reply.problem.is_conflict
    if not (is_invalid and live and needs_takeover(live, managers)):
        return reply
    if stage.check_mode:
        return output.manifest
    try:
        taken = stage.cluster.patch_metadata(live, takeover_patch(live, managers))
        stage.reader.remember(ref, taken)
        stage.reader.record(read_set.output_entry(ref, taken, None))
        output.body = _guarded(output.manifest, taken, stage)
        return stage.cluster.apply(output.body, dry_run=True)
    except ReconcileError as error:
        return error


def _judge(ref: Ref, output: Output, reply: Obj | ReconcileError, stage: Stage) -> None:
    run, live = stage.run, stage.run.live(output)
    if not isinstance(reply, ReconcileError):
        if live and comparable(reply) == comparable(live) and not _must_claim(live, reply, run):
            output.action = Action.NONE
            return
        if live and stage.in_pipeline and (problem := contention.contested(ref, output, run, time.time())):
            output.body, output.problem = None, problem
            return
        output.action = Action.UPDATE if live else Action.CREATE
    elif live and output.recreate and _only_immutable(reply):
        output.action, reply = Action.RECREATE, output.manifest
    elif not live and (needed := _awaited(reply, run)):
        if not stage.check_mode:
            output.body, output.problem = (
                None,
                Problem(Outcome.WAITING, "Progressing", f"{ref} waits for {needed}"),
            )
            run.recheck_by(time.time())
            return
        output.action, reply = Action.CREATE, output.manifest
    else:
        output.body, output.problem = None, reply.problem
        return
    stage.add_diff(str(ref), *masked_pair(live, reply))
    if stage.check_mode:
        output.body = reply


def _must_claim(live: Obj, reply: Obj, run: Run) -> bool:
    """Whether an apply that changes no value is still needed, so that a field dropped later will go."""

    def ours(obj: Obj) -> list[Obj]:
        entries = dig(obj, "metadata", "managedFields", default=[])
        fields = [entry.get("fieldsV1", {}) for entry in entries if entry.get("manager") == FIELD_MANAGER]
        # Replicas that are left to others are sent, but are nothing to claim.
        return [each | {"f:spec": dig(each, "f:spec", default={}) | {"f:replicas": {}}} for each in fields]

    return bool(run.resource) and (needs_takeover(live, run.policy.legacy_managers) or ours(live) != ours(reply))


def _only_immutable(error: ReconcileError) -> bool:
    """A manifest that is also wrong in another way could not be created again."""
    if not isinstance(error, ApiError) or error.code != 422 or error.problem.is_conflict:
        return False
    return all(_IMMUTABLE.search(cause) for cause in error.causes or [error.detail])


def _awaited(error: ReconcileError, run: Run) -> Ref | None:
    """An object that this batch is about to create, if its absence is why the server refused."""
    if not isinstance(error, ApiError):
        return None
    for ref in map(Ref.of, run.assumed.values()):
        if ref.kind == "Namespace" and f'namespaces "{ref.name}" not found' in error.detail:
            return ref
    for output in run.current_batch():
        if output.ref and run.live(output) is None:
            kind, name = re.escape(output.ref.kind.lower()), re.escape(output.ref.name)
            if re.search(rf'\b{kind}(e?s)?(\.[\w.]+)? "{name}" not found', error.detail):
                return output.ref if output.body and not output.problem else None
    return None
