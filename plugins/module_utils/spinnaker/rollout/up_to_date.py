"""What the install's group is made from, so that a run generates nothing while that and its objects stay the same."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from ...kube import skipping
from ...kube.conditions import find
from ...kube.formats.folders import folder_digest
from ...kube.objects import dig, digest
from ...kube.plan import Group
from ...kube.run import Run
from ...kube.stage import Stage
from ..generate.templating import OWN_TEMPLATES
from ..spec.model import Install
from .state import SpinnakerState

_PACKAGE = Path(__file__).parents[1]


def inputs_digest(run: Run, install: Install, templates: str | None) -> str | None:
    """Call this before the install is transformed. None if the code or the templates cannot be read."""
    files = [*_code_digest(), folder_digest(OWN_TEMPLATES), folder_digest(Path(templates or OWN_TEMPLATES))]
    if None in files:
        return None
    # A digest of secret values would let a reader of status guess a short one. The read set has their versions.
    public = replace(install, secrets={}, accounts=[], is_new=False)
    # Every host must come to the same digest, or each would rewrite the status that another left.
    policy = replace(run.policy, hosted=False, fingerprint="")
    warnings = run.state(SpinnakerState).warnings
    return digest(msgspec.to_builtins([files, policy, run.account, run.spec, run.snapshot.reads, public, warnings]))


def take_live_outputs(stage: Stage) -> bool:
    """If nothing has changed, hands the live objects to `sync`, which has only to judge them, and returns True."""
    skipping.list_outputs(stage)
    group = Group(inputs=_with_warnings(stage.run))
    if outputs := skipping.Comparison(stage).intact_outputs(group):
        stage.run.plan.add(group)
        stage.run.start_batch(outputs)
    return bool(outputs)


def remember(run: Run, *, deployed: bool) -> None:
    """For a run that has ended with all its outputs applied."""
    # A playbook must not report a change for the digest alone.
    if deployed or run.policy.hosted or dig(find(run.resource, "Ready"), "status") != "True":
        run.plan.groups[""].inputs = _with_warnings(run)


def _with_warnings(run: Run) -> str:
    """Most warnings are found while generating, so a run that skips that must find them in status as they were."""
    inputs = run.state(SpinnakerState).inputs_digest
    return digest([inputs, (run.last_status | run.status).get("warnings")]) if inputs else ""


@cache
def _code_digest() -> list[str | None]:
    """Not the version number, so that edited code counts too. A process keeps the code that it has loaded."""
    return [
        folder_digest(folder) for folder in (_PACKAGE, _PACKAGE.with_name("kube"), OWN_TEMPLATES.with_name("tasks"))
    ]
