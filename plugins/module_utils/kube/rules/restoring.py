"""Keeps a resource from making new data in the place of data that is lost, or that a restore is about to bring."""

from __future__ import annotations

import json
import time

from ..errors import Terminal, Waiting
from ..ledger.model import Entry
from ..names import RECONCILE_AT, ROTATIONS, asks_for_run
from ..objects import Obj, Ref, annotation, dig, format_time, is_deleting, parse_time, short
from ..plan import Output
from ..run import Run
from ..stage import Stage
from . import keeping

# How long after its own restore a resource waits for that of its data.
RESTORE_SECONDS = 600


def end_of_restore(run: Run) -> float:
    """The Unix time until which objects may still come from the backup."""
    # The backup has the annotation's last value too, and no status that answers it.
    if asks_for_run(run.resource) and "outcome" in run.last_status:
        return 0
    created = dig(run.resource, "metadata", "creationTimestamp")
    return parse_time(created) + RESTORE_SECONDS if created else 0


def check_creation(ref: Ref, entry: Entry, run: Run) -> None:
    """Backup tools skip an object that exists, so a new, empty one would keep the real one out."""
    if entry.is_restored and (entry.is_data or entry.has_history) and time.time() < (until := end_of_restore(run)):
        run.recheck_by(until)
        raise Waiting(
            "AwaitingRestore",
            f"this {run.ref.kind} was restored from a backup, and waits for {ref} to be restored too. A new one is "
            f"made at {format_time(until)}, or when you set the annotation {RECONCILE_AT}",
        )


def rotations_of(secret: Obj | None) -> dict[str, str]:
    """A damaged annotation counts as absent, which keeps every value."""
    try:
        found = json.loads(annotation(secret, ROTATIONS) or "{}")
    except ValueError:
        return {}
    return {name: text for name, text in found.items() if isinstance(text, str)} if isinstance(found, dict) else {}


def rotation_digests(secret: Obj) -> dict[str, str] | None:
    return {name: short(rotate, 4) for name, rotate in rotations_of(secret).items()} or None


def password_loss(output: Output, run: Run) -> str | None:
    """Says which generated values the Secret once had, lacks now, and was not asked to rotate."""
    ref, stored = Ref.of(output.manifest), dig(run.live(output), "data", default={})
    wanted = rotation_digests(output.manifest) or {}
    earlier = entry.rotations if wanted and (entry := run.ledger.get(ref)) else None
    lost = sorted(key for key, rotate in wanted.items() if dig(earlier, key) == rotate and not stored.get(key))
    return f"the generated value of {', '.join(lost)} in {ref} has been lost" if lost else None


def check_passwords(output: Output, stage: Stage) -> None:
    """Warns of a generated value that has been lost. Raises Terminal if a volume may have been set up with it."""
    if not (loss := password_loss(output, stage.run)):
        return
    if holder := _volume_holder(stage):
        cure = "restore the Secret, or change the key's `rotate` to ask for a new value"
        raise Terminal("PasswordLost", f"{loss}, and {holder} may have been set up with it: {cure}")
    output.warnings.append(f"{loss}, so a new one is made")


def _volume_holder(stage: Stage) -> Ref | None:
    """One of the resource's objects that has a claim, or whose claims outlive it."""
    ledger = stage.run.ledger
    for key, ref in sorted(ledger.names.items()):
        entry, kind = ledger.entries.get(key), ref.identity[:2]
        is_nested_data = entry and entry.is_data and "." in ref.group
        if (kind in (keeping.CLAIM, keeping.STATEFUL_SET) or is_nested_data) and (live := stage.reader.own(ref)):
            has_claims = kind != keeping.STATEFUL_SET or dig(live, "spec", "volumeClaimTemplates")
            if has_claims and not is_deleting(live):
                return ref
    return None
