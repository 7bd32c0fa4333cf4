"""Keeps the token's Secret for as long as a Checks that is being deleted needs it.

kubectl, Flux and the deletion of a namespace remove both at once, in any order. So the Secret has a finalizer, which
all the Checks that use it share. When only the Secret is deleted, that delays it by a few seconds.
"""

from __future__ import annotations

import time

from ...kube.commit import records
from ...kube.conditions import find_or_empty
from ...kube.errors import suppress_codes
from ...kube.names import TOKEN_FINALIZER
from ...kube.objects import Obj, Ref, dig, finalizers_of, is_deleting, parse_time, uid_of
from ...kube.run import Mode
from ...kube.stage import Stage

# How long after the Secret a Checks may be deleted, and still find its token.
GRACE_SECONDS = 5
FIELD = "guardedSecret"
_TOKEN_IS_USELESS = ("InvalidSecret", "SecretMissing", "TokenRejected")


def keep_or_release(stage: Stage) -> None:
    """Call it last, when the run knows whether a deletion has ended. It does nothing where it lacks the rights."""
    run = stage.run
    named, guarded = dig(run.spec, "tokenSecretRef", "name"), run.last_status.get(FIELD)
    with suppress_codes(403, 404):
        # Observe-only mode adds nothing, but it must not keep anyone from deleting a token that has leaked.
        if run.observe_only:
            if guarded and run.mode != Mode.FINALIZE:
                _guard(Ref("v1", "Secret", run.namespace, guarded), stage)
            return
        has_ended = run.mode == Mode.FINALIZE and (not run.problems or run.problems[0].reason in _TOKEN_IS_USELESS)
        if guarded and guarded != named:
            _release(guarded, stage)
            run.status[FIELD] = None
        if named and has_ended:
            # A run after a crash may find no token, and must not wait for one to delete a check that has gone.
            done: Obj = {} if run.problems else {"ID": None}
            # First, or two that end at the same time would each leave the Secret to the other.
            records.store_now(run, {FIELD: None} | done)
            _release(named, stage)
        if named and run.mode != Mode.FINALIZE:
            _guard(Ref("v1", "Secret", run.namespace, named), stage)


def _guard(ref: Ref, stage: Stage) -> None:
    """It is read with the resource's own rights, so that nobody can hold up a Secret that they may not read."""
    # Neither a suspended resource nor an observed one has timers, and the first watches only outputs.
    run, is_suspended = stage.run, stage.run.mode == Mode.SUSPENDED
    is_active = not (is_suspended or run.observe_only)
    secret = stage.reader.own(ref) if is_suspended else stage.reader.get(ref)
    if secret is None:
        return
    if not is_deleting(secret):
        run.status[FIELD] = ref.name
        if TOKEN_FINALIZER not in finalizers_of(secret) and is_active:
            records.store_now(run, {FIELD: ref.name})
            records.set_finalizer_of_source(secret, TOKEN_FINALIZER, stage, present=True)
    elif is_active and (until := parse_time(secret["metadata"]["deletionTimestamp"]) + GRACE_SECONDS) > time.time():
        run.recheck_by(until)
    else:
        _release(ref.name, stage)


def _release(name: str, stage: Stage) -> None:
    run = stage.run
    source = stage.reader.acting_as(None).unwatched("each Checks that still needs the Secret releases it in its turn")
    secret = source.get(Ref("v1", "Secret", run.namespace, name))
    if secret and TOKEN_FINALIZER in finalizers_of(secret):
        others = (each for each in source.list(run.ref.scope) if uid_of(each) != uid_of(run.resource))
        if not any(_needs(other, secret, run.policy.finalizer) for other in others):
            records.set_finalizer_of_source(secret, TOKEN_FINALIZER, stage, present=False)


def _needs(checks: Obj, secret: Obj, finalizer: str) -> bool:
    names = {dig(checks, "status", FIELD), dig(checks, "spec", "tokenSecretRef", "name")}
    if names != {secret["metadata"]["name"]} or finalizer not in finalizers_of(checks):
        return False
    if not is_deleting(checks):
        # Within the grace period its own run decides, since it may be about to be deleted too.
        deleted = dig(secret, "metadata", "deletionTimestamp")
        return not deleted or time.time() < parse_time(deleted) + GRACE_SECONDS
    return find_or_empty(checks, "Ready").get("reason") not in _TOKEN_IS_USELESS
