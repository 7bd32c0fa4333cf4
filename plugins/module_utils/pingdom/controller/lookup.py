"""Which check is a resource's."""

from __future__ import annotations

import time

from ...kube.errors import Retry, Terminal
from ...kube.objects import parse_time
from ...kube.run import Mode, Run
from ...kube.stage import Stage
from .. import tags
from ..api.client import Client
from ..api.wire import Check
from ..sync import read
from .state import CheckState


def find(stage: Stage, client: Client, state: CheckState) -> None:
    """By `status.ID`, else the oldest with the owner tag, else the one to adopt."""
    run, tag = stage.run, state.owner_tag
    known_id = run.last_status.get("ID")
    check = read(stage, client, known_id) if known_id else None
    if check and _claimed_by_others(check, tag):
        if run.mode != Mode.FINALIZE:
            raise _not_owned(check, tag)
        run.add_event("NotOwned", f"check {check.id} has another resource's owner tag, and is kept", warning=True)
        check = None
    # A tag's count shows that there is no duplicate, so a settled check costs one request.
    if check is None or check.tag_use.get(tag) != 1:
        others = [found for found in _tagged(stage, client, tag, known_id) if not _claimed_by_others(found, tag)]
        state.duplicates = [found for found in others if tag in found.tags]
        # An orphan is taken back by a namesake, but never deleted by one.
        candidates = state.duplicates or (others if run.mode == Mode.RECONCILE else [])
        if check is None and candidates:
            check, state.duplicates = candidates[0], state.duplicates[1:]
    if run.mode == Mode.RECONCILE:
        check = _adopting(stage, client, state, check)
    if check is None:
        _require_certain_absence(run, client, state)
    state.check, state.searched = check, True


def _tagged(stage: Stage, client: Client, tag: str, known_id: int | None) -> list[Check]:
    """The other checks that have the tag, or had it until they were orphaned."""
    handles = [tag, tags.orphaned(tag)]
    found = (read(stage, client, item.id) for item in client.search(handles) if item.id != known_id)
    return [check for check in found if check and set(handles) & set(check.tags)]


def _adopting(stage: Stage, client: Client, state: CheckState, own: Check | None) -> Check | None:
    run = stage.run
    wanted_id = run.spec.get("adoptCheckID")
    if not wanted_id or wanted_id == run.last_status.get("adoptedCheckID"):
        return own
    if own is None and state.shared_token and not state.may_adopt:
        raise Terminal(
            "AdoptionNotAllowed",
            "spec.adoptCheckID would take a check from the operator's account: set spec.tokenSecretRef, or have the "
            "administrator set WATCHBILL_PINGDOM_ALLOW_ADOPTION=true",
        )
    if own and own.id == wanted_id:
        return own
    other = read(stage, client, wanted_id)
    if own and other:
        message = f"spec.adoptCheckID is {wanted_id}, but this resource has check {own.id} already: remove the field"
        raise Terminal("InvalidSpec", message)
    if own is None and other is None:
        raise Terminal("CheckNotFound", f"spec.adoptCheckID: the account has no check {wanted_id}: correct the id")
    if other and _claimed_by_others(other, state.owner_tag):
        raise _not_owned(other, state.owner_tag)
    return own or other


def _require_certain_absence(run: Run, client: Client, state: CheckState) -> None:
    status = run.last_status
    # A create that was not answered may still be on its way. The stored time is rounded down.
    if requested := status.get("createRequestedAt"):
        wait = parse_time(requested) + 1 + client.timeout - time.time()
        if wait > 0:
            message = "a request to create the check got no answer: waiting to see whether it had its effect"
            raise Retry("PingdomUnavailable", message, after=wait)
    # Another account's check looks just like a deleted one.
    inherited = status.get("ID") and "ownerTag" not in status
    if inherited and run.spec.get("user") and state.shared_token:
        raise Terminal(
            "CheckNotFound",
            f"check {status['ID']} was made in the account of spec.user, and the operator's token cannot see it: set "
            "spec.tokenSecretRef to a token of that account, or remove spec.user if the check has been deleted",
        )


def _claimed_by_others(check: Check, tag: str) -> bool:
    return bool(tags.claims(check.tags)) and tag not in check.tags


def _not_owned(check: Check, tag: str) -> Terminal:
    return Terminal(
        "NotOwned",
        f"check {check.id} has the owner tag {tags.claims(check.tags)[0]}, so it is another resource's or another "
        f"cluster's (this one's is {tag}): if that owner has gone, remove its tag in Pingdom, or set "
        "WATCHBILL_CLUSTER_ID to the old cluster's",
    )
