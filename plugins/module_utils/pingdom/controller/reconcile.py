"""The controller's writes to Pingdom, and what must be in status around them."""

from __future__ import annotations

import time

from ...kube.errors import Outcome
from ...kube.objects import Obj, compact, format_time
from ...kube.report.status_store import write_status
from ...kube.run import Run
from ...kube.stage import Stage
from .. import sync, tags
from ..api import wire
from ..api.client import Client, RateLimited, Refused, Unanswered
from ..api.wire import Check
from ..spec import Wanted
from .marker import marker_of
from .state import CheckState


def converge(stage: Stage, client: Client, wanted: Wanted, state: CheckState) -> None:
    run, found = stage.run, state.check
    if found:
        sync.require_type(found, wanted.type)
        _remember(run, found.id, state)
    settings = _with_recipients(run, client, wanted, found)
    settings["tags"] = [*settings["tags"], state.owner_tag]
    # Until the write is confirmed, a setting that the spec has dropped still has to be reset.
    run.status["optionalFields"] = sorted({*wanted.optional, *run.last_status.get("optionalFields", [])}) or None
    check = found or _create(stage, client, wanted.type, settings, state)
    if check is None:
        return
    state.check = sync.correct(stage, client, check, settings)
    if found:
        _announce(run, found, state.check, settings)
    sync.require_applied(state.check, settings)
    run.status["optionalFields"] = wanted.optional or None


def finalize(stage: Stage, client: Client, state: CheckState) -> None:
    run = stage.run
    if not state.orphaning:
        # Duplicates go too: they carry the owner tag, and nothing would ever look for them again.
        for check in filter(None, [*state.duplicates, state.check]):
            sync.delete(stage, client, check)
            run.add_event("Deleted", f"deleted check {check.id}")
    elif state.check:
        kept = [tag for tag in state.check.tags if tag not in tags.reserved(state.check.tags)]
        sync.correct(stage, client, state.check, {"tags": [*kept, tags.orphaned(state.owner_tag)]})
        run.add_event("Orphaned", f"check {state.check.id} is kept, with its history")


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
    if not stage.check_mode:
        # From here on a check may exist, whatever becomes of this run.
        intent = {"createRequestedAt": format_time(time.time()), "optionalFields": run.status["optionalFields"]}
        write_status(stage.run, stage.operator, run.last_status | compact(intent))
    try:
        check_id = sync.create(stage, client, kind, settings)
    except (RateLimited, Refused):
        run.status["createRequestedAt"] = None
        raise
    except Unanswered:
        # The wait for a late effect starts now, however long the request took.
        run.status["createRequestedAt"] = format_time(time.time())
        raise
    if check_id is None:
        return None
    _remember(run, check_id, state)
    if lost_id:
        run.add_event("Recreated", f"the account no longer has check {lost_id}: created check {check_id}", warning=True)
    else:
        run.add_event("Created", f"created check {check_id}")
    return sync.read_back(stage, client, check_id)


def _remember(run: Run, check_id: int, state: CheckState) -> None:
    run.status |= {"ID": check_id, "ownerTag": state.owner_tag, "createRequestedAt": None}
    run.status["adoptedCheckID"] = run.spec.get("adoptCheckID") or None


def _announce(run: Run, before: Check, after: Check, settings: Obj) -> None:
    dropped = wire.differences(settings, after.settings)
    applied = {name: None for name in wire.differences(settings, before.settings) if name not in dropped}
    names = sync.listed(applied)
    if before.id != run.last_status.get("ID") or "ownerTag" not in run.last_status:
        run.add_event("Adopted", f"took over check {before.id}" + (f", and changed {names}" if names else ""))
    elif applied and _inputs_are_unchanged(run):
        run.add_event("DriftCorrected", f"check {before.id} was edited in Pingdom: restored {names}", warning=True)
        run.count("watchbill_pingdom_drift_corrections_total", "Times that an edit made in Pingdom was undone.")
    elif applied:
        run.add_event("Updated", f"changed {names} of check {before.id}")


def _inputs_are_unchanged(run: Run) -> bool:
    last, marker = run.last_status, marker_of(run.resource).name
    return (
        last.get("outcome") == Outcome.OK
        and last.get("observedGeneration") == run.resource["metadata"]["generation"]
        and all(entry in last.get("observed", []) for entry in run.reads.values() if entry.get("name") != marker)
    )
