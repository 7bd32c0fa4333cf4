"""Finds a resource's check.

Whoever has all rights in a namespace can edit status, so `status.ID` only says where to look first. A check is the
resource's own if it has the owner tag, which is never read from status, or if status has the operator's signature
for it. Taking any other check is an adoption.
"""

from __future__ import annotations

import hmac

from ...kube.errors import Terminal
from ...kube.objects import uid_of
from ...kube.run import Mode, Run
from ...kube.stage import Stage
from .. import fields, spec, tags
from ..api.client import Client
from ..api.wire import Check
from ..sync import read
from . import pending
from .state import CheckState

_ALLOW_ADOPTION = "have the administrator set WATCHBILL_PINGDOM_ALLOW_ADOPTION=true"


def find(stage: Stage, state: CheckState) -> None:
    """By `status.ID`, else the oldest with the owner tag, else the one to adopt."""
    run, status = stage.run, stage.run.last_status
    for_spec = state.connected().for_type(spec.named_type(run.spec))
    # The spec may have changed between an uptime check and a transaction check since the check was made.
    may_exist = status.get("ID") or status.get(pending.CHECK)
    for_status = for_spec.for_type(status.get("type", "")) if may_exist else for_spec
    check = _own_check(stage, for_status, state, status.get("ID"))
    if check is None and for_spec.path != for_status.path:
        check = _own_check(stage, for_spec, state, None)
    if run.mode == Mode.RECONCILE and not state.render_failed:
        check = _adopting(stage, for_spec, state, check)
    if check is None:
        _require_certain_absence(run, state)
    state.check, state.searched = check, True


def signature(run: Run, state: CheckState, check: Check) -> str:
    """Lets a later run put back an owner tag that was removed in Pingdom. Only a holder of the token can make it."""
    signed = f"{uid_of(run.resource)} {state.owner_tag} {check.type} {check.id}"
    return hmac.new(state.connected().token.encode(), signed.encode(), "sha256").hexdigest()[:32]


def _own_check(stage: Stage, client: Client, state: CheckState, known_id: int | None) -> Check | None:
    run, tag = stage.run, state.owner_tag
    known = read(stage, client, known_id) if known_id else None
    check = known if known and _is_own(run, state, known) else None
    # A tag's count shows that there is no duplicate, which saves a request.
    if check is None or not (state.known_unique or check.tag_use.get(tag) == 1):
        others = [found for found in _tagged(stage, client, tag, known_id) if not _claimed_by_others(found, tag)]
        state.duplicates = [found for found in others if tag in found.tags]
        # A resource takes back the check that an earlier one of its name orphaned, but never deletes it unseen.
        candidates = state.duplicates or (others if run.mode == Mode.RECONCILE else [])
        if check is None and candidates:
            check, state.duplicates, state.found_by_tag = candidates[0], state.duplicates[1:], True
    return check or (known and _taken_over(run, state, known))


def _is_own(run: Run, state: CheckState, check: Check) -> bool:
    if _claimed_by_others(check, state.owner_tag):
        return False
    stored = str(run.last_status.get("signature", "")).encode()
    is_signed = hmac.compare_digest(stored, signature(run, state, check).encode())
    return is_signed or bool({state.owner_tag, tags.orphaned(state.owner_tag)} & set(check.tags))


def _taken_over(run: Run, state: CheckState, check: Check) -> Check | None:
    """For a check that nothing but `status.ID` ties to the resource, which is how pingdom-operator left its own."""
    is_claimed = _claimed_by_others(check, state.owner_tag)
    from_upstream = "signature" not in run.last_status and not fields.is_transaction(check.type)
    if not is_claimed and state.may_adopt and (from_upstream or run.spec.get("adoptCheckID") == check.id):
        return check
    if run.mode == Mode.FINALIZE:
        run.add_event(
            "NotOwned", f"check {check.id} does not have this resource's owner tag, and is kept", warning=True
        )
        return None
    if run.spec.get("adoptCheckID") not in (None, run.last_status.get("adoptedCheckID"), check.id):
        return None
    if is_claimed:
        raise _not_owned(check, state.owner_tag)
    fault = f"status.ID names check {check.id}, which does not have this resource's owner tag"
    cure = f"if it is this resource's, add the tag {state.owner_tag} to it in Pingdom"
    if state.may_adopt:
        raise Terminal("NotOwned", f"{fault}: {cure}, or set spec.adoptCheckID")
    alternative = f", or {_ALLOW_ADOPTION} while you move from pingdom-operator" if from_upstream else ""
    raise Terminal("AdoptionNotAllowed", f"{fault}: {cure}{alternative}")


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
    if own is None and not state.may_adopt:
        raise Terminal(
            "AdoptionNotAllowed",
            "spec.adoptCheckID would take a check from the operator's account: set spec.tokenSecretRef, or "
            + _ALLOW_ADOPTION,
        )
    if own and own.id == wanted_id:
        return own
    other = read(stage, client, wanted_id)
    if own and other:
        message = f"spec.adoptCheckID is {wanted_id}, but this resource has check {own.id} already: remove the field"
        raise Terminal("InvalidSpec", message)
    if own is None and other is None:
        message = f"spec.adoptCheckID: the account has no {client.noun} {wanted_id}: correct the id"
        raise Terminal("CheckNotFound", message)
    if other and _claimed_by_others(other, state.owner_tag):
        raise _not_owned(other, state.owner_tag)
    return own or other


def _require_certain_absence(run: Run, state: CheckState) -> None:
    status = run.last_status
    pending.wait_for_late_effect(run, pending.CHECK, state.connected().timeout)
    # Pingdom gives the same reply for another account's check as for a deleted one.
    from_upstream = status.get("ID") and "ownerTag" not in status
    was_seen = any(event["reason"] == "NotOwned" for event in run.events)
    if from_upstream and run.spec.get("user") and state.shared_token and not was_seen:
        raise Terminal(
            "CheckNotFound",
            f"check {status['ID']} was made in the account of spec.user, and the operator's token cannot see it: set "
            "spec.tokenSecretRef to a token of that account, or remove spec.user if the check has been deleted",
        )
    if status.get("ID") and status.get("signature") and not was_seen and not _has_same_token(run, state):
        raise Terminal(
            "CheckNotFound",
            f"the token has changed, and the new one cannot see check {status['ID']}: use a token of that check's "
            "account. To start afresh, delete this resource with deletionPolicy Orphan, and apply it again",
        )


def _has_same_token(run: Run, state: CheckState) -> bool:
    """`status.type` may already be that of a check that is about to be created."""
    checks = (Check(run.last_status["ID"], kind) for kind in (*fields.TYPES, fields.TRANSACTION))
    return any(signature(run, state, check) == run.last_status["signature"] for check in checks)


def _claimed_by_others(check: Check, tag: str) -> bool:
    return bool(tags.claims(check.tags)) and tag not in check.tags


def _not_owned(check: Check, tag: str) -> Terminal:
    return Terminal(
        "NotOwned",
        f"check {check.id} has the owner tag {tags.claims(check.tags)[0]}, so it is another resource's or another "
        f"cluster's (this one's is {tag}): if that owner has gone, remove its tag in Pingdom, or set "
        "WATCHBILL_CLUSTER_ID to the old cluster's",
    )
