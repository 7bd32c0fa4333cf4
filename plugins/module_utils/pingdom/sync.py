"""Brings one check to its wanted settings, for the controller and for playbooks alike."""

from __future__ import annotations

from dataclasses import replace

from ..kube.errors import Retry, Terminal
from ..kube.objects import Obj
from ..kube.report.masking import MASK
from ..kube.stage import Stage
from . import fields
from .api import wire
from .api.client import Client
from .api.errors import Refused
from .api.wire import Check

# The setting that each group of names adds to.
RECIPIENTS = {"contacts": "userids", "teams": "teamids"}


def look_up(client: Client, names: dict[str, list[str]]) -> dict[str, dict[str, int]]:
    """The id of each contact and team, by group and name."""
    found: dict[str, dict[str, int]] = {}
    for group, wanted in names.items():
        known = client.recipients(group) if wanted else []
        for name in wanted:
            ids = [number for other, number in known if other == name]
            if len(ids) != 1:
                count = f"{len(ids)} {group}" if ids else f"no {group.removesuffix('s')}"
                cure = f"correct {group}, or give its id in {RECIPIENTS[group]}"
                raise Terminal("UnknownRecipient", f"the account has {count} named {name!r}: {cure}")
            found.setdefault(group, {})[name] = ids[0]
    return found


def with_recipients(settings: Obj, ids: dict[str, dict[str, int]]) -> Obj:
    added = {RECIPIENTS[group]: named.values() for group, named in ids.items()}
    return settings | {name: sorted({*settings.get(name, []), *numbers}) for name, numbers in added.items()}


def read(stage: Stage, client: Client, check_id: int) -> Check | None:
    check = client.get(check_id)
    stage.run.keep_secret(*fields.secrets_in(check.settings if check else {}))
    return check


def read_back(stage: Stage, client: Client, check_id: int) -> Check:
    if (check := read(stage, client, check_id)) is None:
        raise Retry("PingdomUnavailable", f"check {check_id} was written a moment ago, but Pingdom cannot find it")
    return check


def create(stage: Stage, client: Client, kind: str, wanted: Obj) -> int | None:
    """The new check's id. None in check mode."""
    stage.add_diff(f"Pingdom check {wanted['name']}", None, {"type": kind} | wire.masked(wanted))
    check_id = None
    if not stage.check_mode:
        try:
            check_id = client.create(kind, wanted)
        except Refused as refusal:
            if not (refusal.bad_value and wire.has_several_regions(wanted)):
                raise
            # A check that is probed from everywhere is better than none. `correct` then tries the regions alone.
            check_id = client.create(kind, wanted | {"probe_filters": []})
    stage.changed = True
    return check_id


def require_type(check: Check, kind: str) -> None:
    if not check.type:
        raise Retry("PingdomUnavailable", f"Pingdom did not say what type check {check.id} has")
    if check.type == fields.RECORDING:
        message = f"check {check.id} was made with Pingdom's recorder, and only scripted transactions can be managed"
        raise Terminal("TypeChanged", message)
    if check.type != kind:
        raise Terminal(
            "TypeChanged",
            f"check {check.id} has the type {check.type}, and Pingdom cannot change it to {kind}: go back to "
            f"{check.type}, or delete the check, and with it its history",
        )


def correct(stage: Stage, client: Client, check: Check, wanted: Obj) -> Check:
    """Sends what differs, and returns the check as it then reads back.

    One change can move another setting, so it goes on until all that differs has been sent once.
    """
    if not (changes := wire.differences(wanted, check.settings)):
        return check
    before = wire.masked({name: check.settings[name] for name in changes})
    stage.add_diff(f"Pingdom check {check.id}", before, wire.masked(changes, f"{MASK} (changed)"))
    if stage.check_mode:
        stage.changed = True
        return replace(check, settings=check.settings | changes)
    unsent = dict(wanted)
    while update := wire.next_update(wire.differences(unsent, check.settings)):
        unsent = {name: value for name, value in unsent.items() if name not in update}
        try:
            client.update(check.id, update)
        except Refused as refusal:
            if refusal.bad_value and wire.has_several_regions(update):
                continue  # `require_applied` reports it.
            raise
        stage.changed = True
        check = read_back(stage, client, check.id)
        if update.get("requestheaders"):
            check = _without_stale_headers(stage, client, check, update["requestheaders"])
    return check


def _without_stale_headers(stage: Stage, client: Client, check: Check, wanted: dict[str, str]) -> Check:
    """Whether an update replaces the headers or merges them is not documented. If it merged, they are cleared first."""
    names = {name.lower() for name in wanted}
    if all(name.lower() in names for name in wire.own_headers(check.settings["requestheaders"])):
        return check
    client.update(check.id, {"requestheaders": {}})
    client.update(check.id, {"requestheaders": wanted})
    return read_back(stage, client, check.id)


def require_applied(check: Check, wanted: Obj) -> None:
    if not (dropped := wire.differences(wanted, check.settings)):
        return
    cures = ["Pingdom does not combine these regions, so name only one"] if wire.has_several_regions(dropped) else []
    if len(dropped) > len(cures):
        cures.append("see that every id exists and that the account's plan has the feature")
    raise Terminal("NotApplied", f"Pingdom did not apply {listed(dropped)} to check {check.id}: {'; '.join(cures)}")


def delete(stage: Stage, client: Client, check: Check) -> None:
    stage.add_diff(f"Pingdom check {check.id}", check.summary(), None)
    if not stage.check_mode:
        client.delete(check.id)
    stage.changed = True


def listed(settings: Obj) -> str:
    """The settings' names as a user writes them."""
    return ", ".join("username/password" if name == "auth" else name for name in sorted(settings))
