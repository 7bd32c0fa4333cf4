"""An uptime check's settings in Pingdom's requests, and in its replies, which have another shape."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from ...kube.objects import Obj
from ...kube.report.masking import MASK
from .. import fields, steps

# The settings that an item of a list has.
_LISTED = ("name", "hostname", "resolution", "interval", "region", "paused", "tags")
_BOT = "Pingdom.com_bot"
_HIDDEN = ("auth", "postdata", "stringtosend")


@dataclass
class Check:
    id: int
    type: str
    state: str = "unknown"
    created: int = 0
    settings: Obj = field(default_factory=dict)
    # How many of the account's checks have each of this one's tags, where Pingdom says.
    tag_use: dict[str, int] = field(default_factory=dict)

    @property
    def tags(self) -> list[str]:
        return list(self.settings["tags"])

    def shown(self) -> Obj:
        return {"id": self.id, "type": self.type, "state": self.state, "created": self.created} | masked(self.settings)

    def brief(self) -> Check:
        """With only the settings that an item of a list has. None of them is secret."""
        return replace(self, settings={k: v for k, v in self.settings.items() if k in _LISTED}, tag_use={})

    def summary(self) -> Obj:
        return self.brief().shown()


def read(reply: Obj) -> Check:
    """A check, or an item of a list of them. Any attribute but the id may be absent."""
    described = reply.get("type") or ""
    kind, own = (described, {}) if isinstance(described, str) else next(iter(described.items()))
    found = {name: value for name, value in (reply | dict(own or {})).items() if value is not None}
    tags = [tag for tag in found.get("tags", []) if tag.get("type") != "a"]
    headers = dict(found.get("requestheaders") or {})
    found |= {
        "paused": found.get("status") == "paused",
        "tags": [tag["name"] for tag in tags],
        "teamids": [int(team["id"]) for team in found.get("teams", [])],
        "auth": f"{found['username']}:{found.get('password', '')}" if found.get("username") else "",
        "requestheaders": {name: str(value) for name, value in headers.items()},
    }
    settings = {name: found.get(name, fields.default(kind, name, found)) for name in fields.names_for(kind)}
    use = {tag["name"]: int(tag["count"]) for tag in tags if str(tag.get("count")).isdecimal()}
    state, created = str(found.get("status", "unknown")), int(found.get("created", 0))
    return Check(int(reply["id"]), kind, state, created, settings | fields.normalised(settings), use)


def differences(wanted: Obj, live: Obj) -> Obj:
    """The wanted settings that the check does not have."""
    return {name: value for name, value in wanted.items() if not _same(name, value, live.get(name))}


def own_headers(headers: dict[str, str]) -> dict[str, str]:
    """Without the User-Agent that Pingdom adds."""
    return {
        name: text for name, text in headers.items() if not (name.lower() == "user-agent" and text.startswith(_BOT))
    }


def has_several_regions(settings: Obj) -> bool:
    return len(settings.get("probe_filters", [])) > 1


def _same(name: str, wanted: Any, live: Any) -> bool:
    if name == "requestheaders":
        ours, theirs = ({key.lower(): text.strip() for key, text in side.items()} for side in (wanted, live))
        return ours == (theirs if "user-agent" in ours else own_headers(theirs))
    if name == "tags":
        return {tag.lower() for tag in wanted} == {tag.lower() for tag in live}
    return bool(wanted.lower() == live.lower() if name == "hostname" else wanted == live)


def for_create(kind: str, settings: Obj) -> Obj:
    """Pingdom refuses empty values here, and smaller plans have no threshold."""
    sent = {name: value for name, value in settings.items() if value not in ("", [], {})}
    if sent.get("responsetime_threshold") == fields.DEFAULTS["responsetime_threshold"]:
        del sent["responsetime_threshold"]
    return {"type": kind} | parameters(sent)


def next_update(changes: Obj) -> Obj:
    """Those of the changes that may share a request."""
    held_back = set()
    if "shouldcontain" in changes and "shouldnotcontain" in changes:
        held_back.add("shouldnotcontain" if changes["shouldcontain"] else "shouldcontain")
    # An empty list of contacts cancels the teams that are sent with it.
    if changes.get("userids") == [] and changes.get("teamids"):
        held_back.add("teamids")
    # Pingdom may refuse several regions, and with them the whole request. So they go last, and alone.
    if has_several_regions(changes) and len(changes) > 1:
        held_back.add("probe_filters")
    return {name: value for name, value in changes.items() if name not in held_back}


def parameters(settings: Obj) -> Obj:
    sent: Obj = {}
    for name, value in settings.items():
        if name == "requestheaders":
            lines = [f"{header}:{text}" for header, text in sorted(value.items())]
            sent |= {f"{name}{position or ''}": [line] for position, line in enumerate(lines)} or {name: []}
        elif name in ("userids", "teamids"):
            sent[name] = ",".join(map(str, value))
        else:
            sent["host" if name == "hostname" else name] = value
    return sent


def masked(settings: Obj, mask: str = MASK) -> Obj:
    """Hides whatever a probe sends that could be a credential."""
    shown = settings | {name: mask for name in _HIDDEN if settings.get(name)}
    if "requestheaders" in settings:
        shown["requestheaders"] = dict.fromkeys(settings["requestheaders"], mask)
    if "steps" in settings:
        shown["steps"] = steps.masked(settings["steps"], mask)
    return shown
