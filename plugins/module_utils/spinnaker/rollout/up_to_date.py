"""`status.deployDigest`: lets a run generate nothing while neither the inputs nor the outputs have changed.

It is a digest of all that the manifests were made from, and of the objects as applying those manifests left them. So
any drift changes it, and a rollout's progress does not.

Whoever edits it can make the install skip its own work, or prune objects that it controls. The spec can do both.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from ...kube.cache import read_set, settled
from ...kube.conditions import find
from ...kube.errors import ReconcileError
from ...kube.objects import Obj, Ref, Scope, dig, digest, is_controlled_by, is_secret, secret_values
from ...kube.run import Action, Output, Run
from ...kube.stage import Stage
from ...kube.sync import causes, contention
from ...kube.sync.readiness import READY, judge
from ..generate.folders import folder_digest
from ..generate.templating import OWN_TEMPLATES
from ..spec.catalog import REDIS_CLAIM, SELECTOR
from ..spec.model import Install
from .state import SpinnakerState

FIELD = "deployDigest"
_PACKAGE = Path(__file__).parents[1]
# The Deployment controller sets it some time after each apply.
_REVISION = "deployment.kubernetes.io/revision"


def inputs_digest(run: Run, install: Install, templates: str | None) -> str | None:
    """Call this before the install is transformed. None if the code or the templates cannot be read."""
    files = [*_code_digest(), folder_digest(OWN_TEMPLATES), folder_digest(Path(templates or OWN_TEMPLATES))]
    if None in files:
        return None
    # A digest of secret values would let a reader of status guess a short one. The read set has their versions.
    public = replace(install, secrets={}, accounts=[])
    # Every host must come to the same digest, or each would rewrite the status that another left.
    policy = replace(run.policy, hosted=False, fingerprint="")
    warnings = run.state(SpinnakerState).warnings
    return digest(msgspec.to_builtins([files, policy, run.account, run.spec, run.reads, public, warnings]))


def abridged(deployment: Obj) -> Obj:
    """What the digest and status need of a Deployment. Its pod template is most of it, and every stage encodes it."""
    spec = deployment["spec"]
    containers = [
        {key: each.get(key, "") for key in ("name", "image")} for each in spec["template"]["spec"]["containers"]
    ]
    return deployment | {
        "metadata": deployment["metadata"] | {"managedFields": None},
        "spec": spec | {"template": {"spec": {"containers": containers}}},
    }


def take_live_outputs(stage: Stage, deployments: list[Obj]) -> bool:
    """If the stored digest holds, gives the run its outputs as `sync` would have left them, and returns True."""
    run, stored = stage.run, stage.run.last_status.get(FIELD)
    # A preview shows the manifests.
    if not stored or stage.check_mode:
        return False
    applied = {
        Scope.from_fields(entry).named(entry["name"]): entry["manifest"]
        for entry in settled.stored_read_set(run.resource)
        if "manifest" in entry and "name" in entry
    }
    try:
        live = _controlled_objects(stage, deployments, applied)
    except ReconcileError:
        return False  # `sync` reports it, if it needs that kind at all.
    found = [(live.get(ref), manifest_digest) for ref, manifest_digest in applied.items()]
    if stored != _digest(run, run.last_status.get("warnings"), found):
        return False

    outputs = [_as_output(live[ref], applied[ref], stage) for ref in live if ref in applied]
    run.start_batch(outputs)
    for output in outputs:
        causes.add_cause(output, stage)
    contention.reset_repair_count(run)
    # The run that generated has searched for leftovers, and the inventory names those that remain.
    run.sweep = []
    return True


def remember(stage: Stage, *, deployed: bool) -> None:
    """For a run that has ended with all its outputs applied."""
    run = stage.run
    # A playbook must not report a change for the digest alone.
    may_write = deployed or run.policy.hosted or dig(find(run.resource, "Ready"), "status") != "True"
    if run.state(SpinnakerState).inputs_digest and may_write:
        warnings = (run.last_status | run.status).get("warnings")
        run.status[FIELD] = _digest(run, warnings, [(run.live(each), each.manifest_digest) for each in run.outputs])


def _digest(run: Run, warnings: list[str] | None, outputs: Iterable[tuple[Obj | None, str | None]]) -> str | None:
    """It covers the warnings in status because most are found while generating, and so are kept otherwise."""
    inputs = run.state(SpinnakerState).inputs_digest
    each = sorted(digest([live and _content(live), manifest_digest]) for live, manifest_digest in outputs)
    return inputs and digest([inputs, warnings, each])


def _content(live: Obj) -> object:
    """Changes with any part of the object that a manifest can set."""
    if is_secret(live):
        return read_set.version_of(live)
    metadata = {
        key: value for key, value in live["metadata"].items() if key not in ("managedFields", "resourceVersion")
    }
    annotations = {key: value for key, value in dig(metadata, "annotations", default={}).items() if key != _REVISION}
    # A Deployment's generation stands for its spec. A Service has none.
    return [metadata | {"annotations": annotations}, None if live["kind"] == "Deployment" else live.get("spec")]


def _controlled_objects(stage: Stage, deployments: list[Obj], applied: Iterable[Ref]) -> dict[Ref, Obj]:
    run, source = stage.run, stage.reader.source
    # The values are needed only for masking what a Pod that is not ready may say.
    is_ready = all(judge(each) == READY for each in deployments)
    secrets = source.list(Scope("v1", "Secret", run.namespace), selector=SELECTOR, metadata_only=is_ready)
    services = source.list(Scope("v1", "Service", run.namespace), selector=SELECTOR)
    # An install that has no claim need not be allowed to read claims.
    claim = Ref("v1", "PersistentVolumeClaim", run.namespace, REDIS_CLAIM)
    claims = [stage.reader.peek(claim)] if claim in applied else []
    found = (*secrets, *claims, *deployments, *services)
    return {Ref.of(obj): obj for obj in found if obj and is_controlled_by(obj, run.resource)}


def _as_output(live: Obj, manifest_digest: str, stage: Stage) -> Output:
    ref, readiness = Ref.of(live), judge(live)
    stage.run.keep_secret(*secret_values(live))
    # Status is made from the Deployments alone.
    if ref.kind == "Deployment":
        stage.reader.remember(ref, live)
    stage.reader.record(read_set.output_entry(ref, live, manifest_digest))
    named = {"apiVersion": ref.api_version, "kind": ref.kind, "metadata": {"name": ref.name}}
    return Output(
        named, ref=ref, action=Action.NONE, manifest_digest=manifest_digest, applied=True, readiness=readiness
    )


@cache
def _code_digest() -> list[str | None]:
    """Not the version number, so that edited code counts too. A process keeps the code that it has loaded."""
    return [
        folder_digest(folder) for folder in (_PACKAGE, _PACKAGE.with_name("kube"), OWN_TEMPLATES.with_name("tasks"))
    ]
