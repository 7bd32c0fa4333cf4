"""Finds the outputs that package-operator made. It kept no inventory, and left the old object after a rename."""

from __future__ import annotations

from contextlib import suppress

from ..kube.conditions import find
from ..kube.objects import Obj, Scope, dig
from ..kube.reader import OutOfScope, Reader
from ..kube.run import Run
from ..kube.sync import inventory
from .status import INVALID


def is_inherited(template: Obj) -> bool:
    """Whether package-operator wrote the status, and Watchbill has not reconciled the template since."""
    status = dig(template, "status", default={})
    written = status.get("controllerOf") or status.get("phase") or find(template, INVALID)
    return bool(written) and status.get("observedGeneration", -1) < 0


def search_for_leftovers(run: Run, reader: Reader) -> None:
    """Tells pruning to list the kinds of past and present outputs. They stay in the inventory until it has done so."""
    present = {output.ref.scope for output in run.outputs if output.ref}
    run.sweep = sorted({*present, *_last_output(run, reader)})
    run.status["inventory"] = inventory.as_status(inventory.stored(run.last_status) | dict.fromkeys(run.sweep)) or None


def _last_output(run: Run, reader: Reader) -> list[Scope]:
    last = dig(run.last_status, "controllerOf", default={})
    # Older releases of package-operator stored no version, or only empty strings.
    if last.get("kind") and (api_version := reader.source.served_version(last.get("group", ""), last["kind"])):
        with suppress(OutOfScope):
            return [reader.locate(api_version, last["kind"], last.get("namespace"))]
    return []
