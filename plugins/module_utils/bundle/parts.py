"""A Bundle that is too large for one resource keeps some of its entries in others, its parts.

A part only holds entries. The Bundle that names it applies them with its own, so there is one graph and one ledger, and
an entry that moves between parts changes nothing.
"""

from __future__ import annotations

from ..kube.errors import Missing, ReconcileError, Terminal, Waiting
from ..kube.objects import Obj, Ref, dig
from ..kube.run import Mode
from ..kube.stage import Stage

# With another account, a part's author would borrow the Bundle's rights.
_ACCOUNT_FIELDS = ("serviceAccount", "serviceAccountName")


def join(stage: Stage) -> None:
    """Gives the run's copy of the resource the entries that it is to apply."""
    run = stage.run
    entries = [] if run.spec.get("partOf") else list(run.spec.get("resources") or [])
    for name in run.spec.get("parts") or ():
        try:
            entries += _entries_in(run.ref._replace(name=name), stage)
        except ReconcileError:
            # Parts are often deleted along with the Bundle. Its ledger still has their objects.
            if run.mode != Mode.FINALIZE:
                raise
    if "resources" in run.spec:
        run.resource["spec"] = run.spec | {"resources": entries}


def _entries_in(ref: Ref, stage: Stage) -> list[Obj]:
    run, part = stage.run, stage.reader.acting_as(None).follow(ref)
    if part is None:
        raise Waiting("Progressing", f"its part {ref.name} does not exist yet", missing=Missing(ref.kind, ref.name))
    spec = dig(part, "spec", default={})
    if spec.get("partOf") != run.ref.name:
        raise Terminal("InvalidBundle", f"set spec.partOf of {ref} to {run.ref.name}", field="spec.parts")
    if spec.get("revision") != run.spec.get("revision"):
        raise Waiting("Progressing", f"its part {ref.name} has another spec.revision: apply all parts")
    if any((spec.get(field) or None) != (run.spec.get(field) or None) for field in _ACCOUNT_FIELDS):
        raise Terminal("InvalidBundle", f"give its part {ref.name} the same service account", field="spec.parts")
    return list(spec.get("resources") or [])
