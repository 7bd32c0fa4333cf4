"""One account's uptime checks: how they are stored, and the other shape in which they are read back."""

import ipaddress
import itertools
import time
from collections import Counter
from dataclasses import dataclass, field

from watchbill.sandbox.pingdom import parameters
from watchbill.sandbox.pingdom.parameters import Json, Refusal

_BOT = "Pingdom.com_bot_version_1.4_(http://www.pingdom.com/)"
_LONGEST_PAGE = 25000
_PORTS = {"smtp": 25, "pop3": 110, "imap": 143}
_ALERTING = {
    "sendnotificationwhendown": 2,
    "notifyagainevery": 0,
    "notifywhenbackup": True,
    "responsetime_threshold": 30000,
    "custom_message": "",
}
_LISTS = ("userids", "teamids", "integrationids", "tags", "probe_filters", "automatic_tags")
# Unique across accounts, as Pingdom's are.
_ids = itertools.count(7_000_001)


@dataclass
class Account:
    check_limit: int = 1000
    # Names by id. A write that names any other id succeeds without it.
    contacts: dict[str, str] = field(default_factory=lambda: {"1001": "Ada Lovelace", "1002": "Grace Hopper"})
    teams: dict[str, str] = field(default_factory=lambda: {"2001": "On-call", "2002": "Storefront"})
    # What is not known of Pingdom can be either way here. "replace" or "merge":
    header_updates: str = "replace"
    # "accept", "refuse" or "keep-first":
    several_regions: str = "accept"
    checks: dict[int, Json] = field(default_factory=dict)

    def create(self, given: Json) -> Json:
        kind, taken = parameters.for_create(given)
        if len(self.checks) >= self.check_limit:
            raise Refusal(403, "No free uptime checks available")
        port = _PORTS.get(kind, 443 if taken.get("encryption") else 80)
        check: Json = {"id": next(_ids), "type": kind, "created": int(time.time()), "status": "up", "resolution": 5}
        check |= {"paused": False, "ipv6": False, "encryption": False, "port": port, "verify_certificate": True}
        self._store(check | _ALERTING | {name: [] for name in _LISTS}, taken)
        return {"check": {"id": check["id"], "name": taken["name"]}}

    def update(self, check_id: int, given: Json) -> Json:
        check = self.stored(check_id)
        self._store(check, parameters.for_update(check["type"], given))
        return {"message": "Modification of check was successful!"}

    def delete(self, check_id: int) -> Json:
        del self.checks[self.stored(check_id)["id"]]
        return {"message": "Deletion of check was successful!"}

    def update_many(self, given: Json) -> Json:
        """Without `checkids`, it changes every check."""
        chosen = _id_list(given, "checkids") if "checkids" in given else list(self.checks)
        for check_id in chosen:
            self.update(check_id, {name: given[name] for name in ("paused", "resolution") if name in given})
        return {"message": f"Modification of {len(chosen)} checks was successful!"}

    def delete_many(self, given: Json) -> Json:
        for check_id in _id_list(given, "delcheckids"):
            self.delete(check_id)
        return {"message": "Deletion of checks was successful!"}

    def stored(self, check_id: int) -> Json:
        if check_id not in self.checks:
            raise Refusal(403, "Invalid check identifier")
        return self.checks[check_id]

    def page(self, query: dict[str, str]) -> Json:
        limit, offset = query.get("limit", str(_LONGEST_PAGE)), query.get("offset", "0")
        if not limit.isdecimal() or int(limit) > _LONGEST_PAGE:
            raise parameters.invalid("limit")
        if not offset.isdecimal() or ("offset" in query and "limit" not in query):
            raise parameters.invalid("offset")
        tags = set(query["tags"].split(",")) if query.get("tags") else None
        matching = [check for check in self.checks.values() if tags is None or tags & set(check["tags"])]
        # No order is promised, so the oldest is not first.
        shown, use = matching[::-1][int(offset) :][: int(limit)], self._tag_use()
        tagged = query.get("include_tags") == "true"
        return {
            "checks": [_summary(check) | ({"tags": _tags(check, use)} if tagged else {}) for check in shown],
            "counts": {"total": len(self.checks), "limited": len(shown), "filtered": len(matching)},
        }

    def detail(self, check_id: int, query: dict[str, str]) -> Json:
        check = self.stored(check_id)
        shown = _summary(check) | {name: check[name] for name in _ALERTING}
        shown |= {name: check[name][::-1] for name in ("integrationids", "probe_filters")}
        shown |= {"type": _type(check), "tags": _tags(check, self._tag_use())}
        if users := [user for user in check["userids"][::-1] if str(user) in self.contacts]:
            shown["userids"] = users
        if query.get("include_teams") == "true":
            teams = (team for team in check["teamids"][::-1] if str(team) in self.teams)
            shown["teams"] = [{"id": team, "name": self.teams[str(team)]} for team in teams]
        return {"check": shown}

    def credits(self) -> Json:
        free = max(0, self.check_limit - len(self.checks))
        return {"credits": {"checklimit": self.check_limit, "availablechecks": free}}

    def _store(self, before: Json, taken: Json) -> None:
        check = before | taken
        if self.header_updates == "merge" and taken.get("requestheaders"):
            check["requestheaders"] = before.get("requestheaders", {}) | taken["requestheaders"]
        if len(taken.get("probe_filters", [])) > 1 and self.several_regions != "accept":
            if self.several_regions == "refuse":
                raise parameters.invalid("probe_filters")
            check["probe_filters"] = taken["probe_filters"][:1]
        if check.get("ssl_down_days_before") and not check["verify_certificate"]:
            raise Refusal(400, "Parameter `ssl_down_days_before` requires `verify_certificate` to be active")
        for one, other in itertools.permutations(("shouldcontain", "shouldnotcontain")):
            if taken.get(one):
                check[other] = ""
        if taken.get("userids") == [] and "teamids" in taken:
            check["teamids"] = []
        check["tags"] = list(dict.fromkeys(check["tags"] + check.pop("addtags", [])))
        check["userids"] = [user for user in check["userids"] if str(user) in self.contacts]
        check["teamids"] = [team for team in check["teamids"] if str(team) in self.teams]
        self.checks[check["id"]] = check

    def _tag_use(self) -> Counter[str]:
        return Counter(tag for check in self.checks.values() for tag in check["tags"])


def _id_list(given: Json, name: str) -> list[int]:
    try:
        return [int(part) for part in str(given.get(name)).split(",")]
    except ValueError:
        raise parameters.invalid(name) from None


def _summary(check: Json) -> Json:
    try:
        ipv6 = ipaddress.ip_address(check["host"]).version == 6
    except ValueError:
        ipv6 = check["ipv6"]
    now = int(time.time())
    return {name: check[name] for name in ("id", "name", "type", "resolution", "created")} | {
        "hostname": check["host"],
        "status": "paused" if check["paused"] else check["status"],
        "ipv6": ipv6,
        "lasttesttime": now,
        "lastresponsetime": 100 + now % 200,
    }


def _tags(check: Json, use: Counter[str]) -> list[Json]:
    own = sorted(check["tags"], key=lambda tag: (use[tag], tag), reverse=True)
    # A count is a number in some replies and a string in others.
    count = str if check["id"] % 2 else int
    automatic = [{"name": tag, "type": "a", "count": count(1)} for tag in check["automatic_tags"]]
    return automatic + [{"name": tag, "type": "u", "count": count(use[tag])} for tag in own]


def _type(check: Json) -> Json | str:
    kind: str = check["type"]
    if kind == "ping":
        return kind
    own = {name: check[name] for name in parameters.OF_TYPE[kind] if check.get(name, "") != ""}
    if "auth" in own:
        own["username"], _, own["password"] = own.pop("auth").partition(":")
    if not own.get("ssl_down_days_before"):
        own.pop("ssl_down_days_before", None)
    if kind == "http":
        own["requestheaders"] = {"User-Agent": _BOT} | own.get("requestheaders", {})
        own.setdefault("url", "/")
    return {kind: own}
