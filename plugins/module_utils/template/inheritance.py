"""Finds the outputs that package-operator made. It kept no inventory, and left the old object after a rename."""

from __future__ import annotations

from contextlib import suppress

from ..kube.conditions import find
from ..kube.errors import Terminal
from ..kube.names import OUTCOME_OBSERVING, OUTCOME_SUSPENDED
from ..kube.objects import Obj, Scope, dig
from ..kube.plan import Output
from ..kube.reader import OutOfScope, Reader
from ..kube.rules.preflight import check_shape
from ..kube.run import Run
from .status import INVALID


def is_inherited(template: Obj) -> bool:
    """Whether package-operator wrote the status, and Watchbill has not reconciled the template since."""
    status = dig(template, "status", default={})
    written = status.get("controllerOf") or status.get("phase") or find(template, INVALID)
    # A suspended run sets observedGeneration too.
    has_only_waited = status.get("outcome") in (OUTCOME_SUSPENDED, OUTCOME_OBSERVING) and "inventory" not in status
    return bool(written) and (status.get("observedGeneration", -1) < 0 or has_only_waited)


def search_last_output(run: Run, reader: Reader) -> None:
    if is_inherited(run.resource):
        run.ledger.search(_last_output(run, reader))


def search_like(outputs: list[Output], run: Run, reader: Reader) -> None:
    """Also where the present outputs are, since status names only the last of the old ones."""
    for manifest in (output.manifest for output in outputs) if is_inherited(run.resource) else ():
        with suppress(Terminal):
            check_shape(manifest)
            run.ledger.search(
                [reader.locate(manifest["apiVersion"], manifest["kind"], manifest["metadata"].get("namespace"))]
            )


def _last_output(run: Run, reader: Reader) -> list[Scope]:
    last = dig(run.last_status, "controllerOf", default={})
    # Older releases of package-operator stored no version, or only empty strings.
    if last.get("kind") and (api_version := reader.served_version(last.get("group", ""), last["kind"])):
        with suppress(OutOfScope):
            return [reader.locate(api_version, last["kind"], last.get("namespace"))]
    return []
