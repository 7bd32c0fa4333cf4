"""The order of an install's writes and deletes."""

from __future__ import annotations

from ...kube import survey
from ...kube.objects import Obj, Ref, dig, is_secret, uid_of
from ...kube.readiness.judging import READY, judge
from ...kube.rules.takeover import needs_takeover
from ...kube.run import Output
from ...kube.stage import Stage
from ..spec.catalog import X509, is_halyards
from . import health
from .state import SpinnakerState

# Halyard ran `kubectl apply`, whose field manager depends on the versions of kubectl and of the server.
_HALYARD_MANAGERS = ("kubectl-client-side-apply", "kubectl", "before-first-apply")


def start_batch(stage: Stage, *, secrets: bool) -> None:
    run = stage.run
    if not run.complete:
        return  # A Deployment must never name a Secret that could not be written.
    state = run.state(SpinnakerState)
    manifests = state.manifests
    batch = [manifest for manifest in manifests if is_secret(manifest) == secrets]
    state.manifests = [manifest for manifest in manifests if is_secret(manifest) != secrets]
    wanted = {Ref.of(manifest) for manifest in batch}
    survey.preload(stage, wanted)
    # Only during the adoption do kubectl's fields become ours. What kubectl sets later is the user's.
    if run.spec.get("adopt") and any(is_halyards(stage.reader.own(ref)) for ref in sorted(wanted)):
        run.policy.legacy_managers = list(dict.fromkeys([*run.policy.legacy_managers, *_HALYARD_MANAGERS]))
    held = [] if stage.check_mode else _awaiting_their_turn(batch, stage)
    state.awaiting_takeover = [health.summary(live) for live in held]
    run.partial = bool(held)
    run.start_batch([Output(manifest) for manifest in batch if Ref.of(manifest) not in map(Ref.of, held)])


def _awaiting_their_turn(batch: list[Obj], stage: Stage) -> list[Obj]:
    """A takeover rolls one Deployment at a time, and goes no further than the first that does not become ready."""
    found = (stage.reader.own(Ref.of(manifest)) for manifest in batch if manifest["kind"] == "Deployment")
    rolling = [live for live in found if live and live["metadata"]["name"] != "spin-redis"]
    foreign = [live for live in rolling if needs_takeover(live, stage.run.policy.legacy_managers)]
    is_busy = any(judge(live) != READY for live in rolling if live not in foreign)
    return foreign if is_busy else foreign[1:]


def spare_leftovers(stage: Stage) -> None:
    """Delays pruning until the rollout is complete: old Pods still mount the old Secrets and call the old services."""
    run = stage.run
    is_rolling = not all(output.ready for output in run.outputs)
    run.spared = [
        uid_of(leftover)
        for leftover in survey.leftovers(stage, run.problems)
        if (is_rolling and leftover["metadata"]["name"] != f"spin-{X509}")
        or dig(leftover, "metadata", "labels", "cluster") in run.state(SpinnakerState).unmanaged
    ]
