"""Keeps a resource from making new data in the place of data that is lost, or that a restore is about to bring."""

from __future__ import annotations

import json
import re

from ..errors import Terminal, Waiting
from ..ledger.model import Entry
from ..names import DELETION_POLICY, RECONCILE_AT, ROTATIONS, asks_for_run
from ..objects import Obj, Ref, Scope, annotation, dig, is_controlled_by, is_deleting, short
from ..plan import Output
from ..reader import list_if_allowed
from ..run import Run
from ..stage import Stage
from . import field_sets, keeping


def is_awaited(run: Run) -> bool:
    """Whether objects may still come from a backup. Only a person can know that they will not."""
    # The backup has the annotation's last value too, and no status that answers it.
    return not (asks_for_run(run.resource) and "outcome" in run.last_status)


def check_creation(ref: Ref, entry: Entry, run: Run) -> None:
    """Backup tools skip an object that exists, so a new, empty one would keep the real one out."""
    if entry.is_restored and (entry.is_data or entry.has_history) and is_awaited(run):
        raise Waiting(
            "AwaitingRestore",
            f"this {run.ref.kind} was restored from a backup, and waits for {ref} to be restored too. To have a new "
            f"one made, set the annotation {RECONCILE_AT}",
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
    run, wanted = stage.run, rotation_digests(output.manifest)
    if live := run.live(output):
        _refuse_dropping(live, output.manifest)
    elif wanted and not (run.ledger.get(Ref.of(output.manifest)) or Entry()).rotations and _older_claim(stage):
        # An earlier resource had the password. From here on, it is as if this one had lost it.
        run.ledger.note(run.ledger.enter(Ref.of(output.manifest)), rotations=wanted, is_data=True)
    if not (loss := password_loss(output, run)):
        return
    if holder := _volume_holder(stage) or _older_claim(stage):
        cure = "restore the Secret, or change the key's `rotate` to ask for a new value"
        raise Terminal("PasswordLost", f"{loss}, and {holder} may have been set up with it: {cure}")
    output.warnings.append(f"{loss}, so a new one is made")


def _refuse_dropping(live: Obj, manifest: Obj) -> None:
    """Each generated value is data, so no misspelt key may take it."""
    stored, written = (dig(obj, "data", default={}) for obj in (live, manifest))
    ungenerated = rotations_of(live).keys() - rotations_of(manifest).keys()
    dropped = sorted(key for key in ungenerated if stored.get(key) not in (None, "", written.get(key)))
    if dropped and keeping.is_data(live) and not keeping.may_be_lost(manifest):
        raise Terminal(
            "Rejected",
            f"the generated value of {', '.join(dropped)} in {Ref.of(live)} would be lost: put the key back, remove "
            f"it from the Secret by hand, or give the Secret the annotation {DELETION_POLICY}: Delete",
        )


def _objects_of(run: Run) -> list[Ref]:
    """The plan's too: after a restore, the ledger has no names."""
    expected = (ref for group in run.plan.groups.values() for ref in group.expected or ())
    return sorted({*run.ledger.names.values(), *expected})


def _volume_holder(stage: Stage) -> Ref | None:
    """One of the resource's objects that has a claim, or whose claims outlive it."""
    for ref in _objects_of(stage.run):
        entry, kind = stage.run.ledger.get(ref), ref.identity[:2]
        is_nested_data = entry and entry.is_data and "." in ref.group
        if entry and (kind in (keeping.CLAIM, keeping.STATEFUL_SET) or is_nested_data):
            live = stage.reader.own(ref)
            if live and not is_deleting(live) and (kind != keeping.STATEFUL_SET or keeping.has_history(live)):
                return ref
    return None


def _older_claim(stage: Stage) -> Ref | None:
    """A claim that the resource is about to use, and that an earlier one of its name, or a StatefulSet, has left."""
    run = stage.run
    refs = [ref for ref in _objects_of(run) if ref.identity[:2] in (keeping.CLAIM, keeping.STATEFUL_SET)]
    unmade = [ref for ref in refs if not (run.ledger.get(ref) or Entry()).manifest]
    source = stage.reader.unwatched("the refusal that follows is tried again when the resource changes")
    scopes = sorted({Scope("v1", keeping.CLAIM[1], ref.namespace) for ref in unmade})
    claims = [claim for scope in scopes for claim in list_if_allowed(source, scope, metadata_only=True)]

    def is_left_for(claim: Obj, ref: Ref) -> bool:
        if Ref.of(claim).namespace != ref.namespace:
            return False
        if ref.kind == keeping.STATEFUL_SET[1]:
            return bool(re.fullmatch(rf".+-{re.escape(ref.name)}-0", Ref.of(claim).name)) and not stage.reader.own(ref)
        return Ref.of(claim) == ref and any(map(field_sets.is_ours, field_sets.entries_of(claim)))

    left = (claim for claim in claims if not is_deleting(claim) and not is_controlled_by(claim, run.resource))
    return next((Ref.of(claim) for claim in left if any(is_left_for(claim, ref) for ref in unmade)), None)
