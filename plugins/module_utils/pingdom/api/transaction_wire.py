"""A transaction check's settings in Pingdom's requests and replies."""

from __future__ import annotations

from ...kube.objects import Obj
from .. import fields
from .wire import Check

# Settings have the same names as for the other types of check. Pingdom has other names for these.
_API_NAMES = {
    "userids": "contact_ids",
    "teamids": "team_ids",
    "integrationids": "integration_ids",
    "sendnotificationwhendown": "send_notification_when_down",
}
_STATES = {"successful": "up", "failing": "down"}


def unwrapped(reply: Obj) -> Obj:
    """Pingdom's API description shows a bare check, and other clients expect it under `check`."""
    return dict(reply.get("check", reply))


def read(reply: Obj) -> Check:
    """A check, or an item of a list of them. Any attribute but the id may be absent."""
    found = {name: value for name, value in reply.items() if value is not None}
    found["paused"] = found.get("active") is False
    found["tags"] = [tag if isinstance(tag, str) else tag["name"] for tag in found.get("tags", [])]
    settings = {
        name: found.get(_API_NAMES.get(name, name), fields.default(fields.TRANSACTION, name, found))
        for name in fields.names_for(fields.TRANSACTION)
    }
    kind = fields.RECORDING if found.get("type") == fields.RECORDING else fields.TRANSACTION
    state = "paused" if found["paused"] else _STATES.get(found.get("status", ""), "unknown")
    return Check(int(reply["id"]), kind, state, int(found.get("created_at", 0)), fields.normalised(settings), {})


def parameters(settings: Obj) -> Obj:
    sent = {_API_NAMES.get(name, name): value for name, value in settings.items() if name != "paused"}
    return sent | ({"active": not settings["paused"]} if "paused" in settings else {})


def for_create(settings: Obj) -> Obj:
    return parameters({name: value for name, value in settings.items() if value not in ("", [])})
