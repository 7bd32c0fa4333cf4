"""Creates, corrects or deletes a resource's check, and records that in status and Events."""

from __future__ import annotations

import json
from typing import Any

from ...kube.objects import Obj
from ...kube.run import Run
from ...kube.stage import Stage
from .. import fields, sync, tags
from ..api import wire
from ..api.client import Client
from ..api.wire import Check
from ..maintenance import silence
from ..spec import Wanted
from . import drift, lookup, pending
from .list_cache import ListCache
from .state import CheckState


def converge(stage: Stage, wanted: Wanted, state: CheckState) -> None:
    run, found, client = stage.run, state.check, state.connected().for_type(wanted.type)
    if found:
        sync.require_type(found, wanted.type)
    settings = _with_recipients(run, client, wanted, found)
    settings["tags"] = [*settings["tags"], state.owner_tag]
    # Until the write is confirmed, a setting that the spec has dropped still has to be reset.
    run.status["optionalFields"] = sorted({*wanted.optional, *run.last_status.get("optionalFields", [])}) or None
    hidden_until = found and settings.get("paused") is False and silence.hidden_until(client, found)
    if hidden_until:
        del settings["paused"]
        run.recheck_by(hidden_until)
    is_adoption = found and (found.id != run.last_status.get("ID") or "ownerTag" not in run.last_status)
    if found:
        _remember(run, found, state)
    if found and is_adoption:
        # Before the write: if its reply is lost, no later run can tell what the settings were.
        _announce_adoption(run, found, settings)
    state.check = found or _create(stage, client, wanted.type, settings, state)
    if state.check is None:
        return
    state.check = sync.correct(stage, client, state.check, settings)
    if not stage.check_mode:
        ListCache(client).note_read(state.check)
    if found and not is_adoption:
        _announce_change(run, found, state.check, settings)
    sync.require_applied(state.check, settings)
    run.status["optionalFields"] = sorted({*wanted.optional, *(["paused"] if hidden_until else [])}) or None


def finalize(stage: Stage, state: CheckState) -> None:
    run, client = stage.run, state.connected()
    if not state.orphaning:
        # Duplicates go too: they carry the owner tag, and nothing would ever look for them again.
        for each in filter(None, [*state.duplicates, state.check]):
            sync.delete(stage, client.for_type(each.type), each)
            run.add_event("Deleted", f"deleted check {each.id}")
    elif check := state.check:
        kept = tags.unreserved(check.tags)
        sync.correct(stage, client.for_type(check.type), check, {"tags": [*kept, tags.orphaned(state.owner_tag)]})
        run.add_event("Orphaned", f"check {check.id} is kept, with its history")


def _with_recipients(run: Run, client: Client, wanted: Wanted, check: Check | None) -> Obj:
    """Names are looked up again only when the ids that they had are not what the check has."""
    stored = run.last_status.get("recipients", {})
    named = {group: set(names) for group, names in wanted.names.items() if names}
    if check and named == {group: set(ids) for group, ids in stored.items()}:
        settings = sync.with_recipients(wanted.settings, stored)
        if not wire.differences(settings, check.settings).keys() & sync.RECIPIENTS.values():
            return settings
    ids = sync.look_up(client, wanted.names)
    run.status["recipients"] = ids or None
    return sync.with_recipients(wanted.settings, ids)


def _create(stage: Stage, client: Client, kind: str, settings: Obj, state: CheckState) -> Check | None:
    run, lost_id = stage.run, stage.run.last_status.get("ID")
    intent = {"type": kind, "optionalFields": run.status["optionalFields"]}
    # The id of an uptime check means nothing among transaction checks, and the other way round.
    if fields.is_transaction(kind) != fields.is_transaction(run.last_status.get("type", "")):
        intent["ID"] = None
    with pending.creating(stage, pending.CHECK, intent):
        check_id = sync.create(stage, client, kind, settings)
    if check_id is None:
        return None
    _remember(run, Check(check_id, kind), state)
    if lost_id:
        run.add_event("Recreated", f"the account no longer has check {lost_id}: created check {check_id}", warning=True)
    else:
        run.add_event("Created", f"created check {check_id}")
    return sync.read_back(stage, client, check_id)


def _remember(run: Run, check: Check, state: CheckState) -> None:
    run.status |= {"ID": check.id, "type": check.type, "ownerTag": state.owner_tag, pending.CHECK: None}
    run.status["signature"] = lookup.signature(run, state, check)
    run.status["adoptedCheckID"] = run.spec.get("adoptCheckID") or None


def _announce_adoption(run: Run, check: Check, settings: Obj) -> None:
    before, after = (each | {"tags": tags.unreserved(each["tags"])} for each in (check.settings, settings))
    changes = [_change(name, before[name], value) for name, value in sorted(wire.differences(after, before).items())]
    outcome = f"the spec changes {', '.join(changes)}" if changes else "the spec changes none of its settings"
    run.add_event("Adopted", f"took over check {check.id}: {outcome}", warning=bool(changes))


def _change(name: str, old: Any, new: Any) -> str:
    """With both values, so that the old one can be put back. Free text may hold a secret, and is only named."""
    if isinstance(new, str | dict) or name == "steps":
        return sync.listed({name: new})
    return f"{name} from {json.dumps(old, ensure_ascii=False)} to {json.dumps(new, ensure_ascii=False)}"


def _announce_change(run: Run, before: Check, after: Check, settings: Obj) -> None:
    dropped = wire.differences(settings, after.settings)
    applied = {name: None for name in wire.differences(settings, before.settings) if name not in dropped}
    names = sync.listed(applied)
    if applied and drift.inputs_are_unchanged(run):
        run.add_event("DriftCorrected", f"check {before.id} was edited in Pingdom: restored {names}", warning=True)
        run.count("watchbill_pingdom_drift_corrections_total", "Times that an edit made in Pingdom was undone.")
    elif applied:
        run.add_event("Updated", f"changed {names} of check {before.id}")
