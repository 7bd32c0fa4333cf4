"""A check that a playbook's task describes. An option that the task omits is left as it is."""

from __future__ import annotations

from ..kube.errors import Terminal
from ..kube.objects import Obj, compact
from ..kube.stage import Stage
from . import fields, sync, tags
from .api import wire
from .api.client import Client
from .api.wire import Check
from .maintenance import silence


def ensure(stage: Stage, client: Client, kind: str | None) -> Obj:
    """Without a `kind`, it is an uptime check of whatever type it has, or a new http check."""
    params, client = stage.params, client.for_type(kind or "http")
    settings = _settings(params, kind or "")
    stage.run.keep_secret(*fields.secrets_in(settings))
    check = _find(stage, client)
    if params["state"] == "absent":
        if check:
            sync.delete(stage, client, check)
        return {"id": check.id} if check else {}
    if check is None and params["id"]:
        raise Terminal("CheckNotFound", f"the account has no {client.noun} {params['id']}: correct id, or omit it")

    kind = kind or (check and check.type) or "http"
    absent = [] if check else [f"{name} is required to create a check" for name in fields.missing(kind, settings)]
    _refuse(absent + [f"{name} {text}" for name, text in fields.complaints(kind, settings)])
    names = {group: params[group] or [] for group in sync.RECIPIENTS}
    settings = sync.with_recipients(settings, sync.look_up(client, names))
    present = check.tags if check else []
    settings["tags"] = sorted(
        {*settings.get("tags", present), *tags.reserved(present), params["identity_tag"] or ""} - {""}
    )
    if check is None:
        if (check_id := sync.create(stage, client, kind, settings)) is None:
            return {"check": {"type": kind} | wire.masked(settings)}
        check = sync.read_back(stage, client, check_id)
    sync.require_type(check, kind)
    check = sync.correct(stage, client, check, settings)
    # The setting has been sent, since no later run would send it. Inside a window its effect may not show.
    if settings.get("paused") is False and silence.hidden_until(client, check):
        del settings["paused"]
    sync.require_applied(check, settings)
    return {"id": check.id, "check": check.shown()}


def _settings(params: Obj, kind: str) -> Obj:
    names = fields.names_for(kind) if fields.is_transaction(kind) else fields.DEFAULTS
    settings = compact({name: params.get(name) for name in names})
    username, password = params.get("username"), params.get("password")
    if (username or password) and None in (username, password):
        _refuse(["username and password go together: give both"])
    if username is not None:
        settings["auth"] = username and f"{username}:{password}"
    for group, name in sync.RECIPIENTS.items():
        if params[group] is not None:
            settings.setdefault(name, [])
    if params["identity_tag"] is not None:
        complaint = fields.tag_complaint(params["identity_tag"], kind)
        _refuse([f"identity_tag {complaint}"] if complaint else [])
    return fields.normalised(settings)


def _find(stage: Stage, client: Client) -> Check | None:
    check_id, tag, name = (stage.params[option] for option in ("id", "identity_tag", "name"))
    if check_id is not None:
        return sync.read(stage, client, check_id)
    if not (tag or name):
        _refuse(["one of id, identity_tag and name is required"])
    listed = client.search([tag]) if tag else [item for item in client.search() if item.settings["name"] == name]
    found = [check for item in listed if (check := sync.read(stage, client, item.id))]
    found = [check for check in found if not tag or tag.lower() in map(str.lower, check.tags)]
    if len(found) > 1:
        ids = ", ".join(str(check.id) for check in found)
        raise Terminal("Ambiguous", f"the checks {ids} all have that {'tag' if tag else 'name'}: choose one with id")
    if found and tags.claims(found[0].tags):
        raise Terminal("NotOwned", f"check {found[0].id} belongs to a Checks resource: edit that, or give its id")
    return found[0] if found else None


def _refuse(complaints: list[str]) -> None:
    if complaints:
        raise Terminal("InvalidOption", "; ".join(complaints))
