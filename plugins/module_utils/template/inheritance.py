"""Finds what package-operator left. It kept no inventory, and never removed a renamed output's predecessor."""

from __future__ import annotations

from contextlib import suppress

from ..kube.conditions import find
from ..kube.objects import Obj, Scope, dig
from ..kube.reader import OutOfScope, Reader
from ..kube.run import Run
from ..kube.sync import inventory
from .status import INVALID


def is_inherited(template: Obj) -> bool:
    """Whether package-operator wrote the status, and no run of ours has read the spec since."""
    status = dig(template, "status", default={})
    written = status.get("controllerOf") or status.get("phase") or find(template, INVALID)
    return bool(written) and status.get("observedGeneration", -1) < 0


def search_for_leftovers(run: Run, reader: Reader) -> None:
    """Has pruning list the kinds of past and present outputs. The inventory keeps them until it has."""
    present = {output.ref.scope for output in run.outputs if output.ref}
    run.sweep = sorted({*present, *_last_output(run, reader)})
    run.status["inventory"] = inventory.as_status(inventory.stored(run.last_status) | dict.fromkeys(run.sweep)) or None


def _last_output(run: Run, reader: Reader) -> list[Scope]:
    last = dig(run.last_status, "controllerOf", default={})
    # Older releases stored no version, or nothing but empty strings.
    if last.get("kind") and (api_version := reader.source.served_version(last.get("group", ""), last["kind"])):
        with suppress(OutOfScope):
            return [reader.locate(api_version, last["kind"], last.get("namespace"))]
    return []
