"""One account's transaction checks."""

import itertools
import time
from typing import Any

from watchbill.sandbox.pingdom import parameters
from watchbill.sandbox.pingdom.account import Account
from watchbill.sandbox.pingdom.parameters import Json, Refusal, among, any_text, array, flag, matching

_ARGUMENTS = "checkbox element form input option password radio seconds select url username value"
_LISTED = ("id", "name", "type", "active", "status", "interval", "region", "tags", "created_at", "modified_at")
_DEFAULTS = {
    "type": "script",
    "status": "successful",
    "active": True,
    "interval": 10,
    "region": "us-east",
    "severity_level": "high",
    "send_notification_when_down": 1,
    "custom_message": "",
    **{name: [] for name in ("contact_ids", "team_ids", "integration_ids", "tags")},
}
_ids = itertools.count(8_000_001)


def _steps(value: Any) -> list[Json]:
    if not isinstance(value, list) or not all(isinstance(step, dict) for step in value):
        raise ValueError
    readers = {"fn": matching("[a-z_]+"), "args": _arguments}
    steps = [parameters.checked(step, readers, required=("fn", "args")) for step in value]
    if [step["fn"] for step in steps].count("go_to") != 1:
        raise ValueError
    return steps


def _arguments(value: Any) -> Json:
    return parameters.checked(value, dict.fromkeys(_ARGUMENTS.split(), any_text))


_READERS = {
    "name": matching(".+"),
    "steps": _steps,
    "active": flag,
    "interval": among((5, 10, 20, 60, 720, 1440)),
    "region": matching("us-east|us-west|eu|au"),
    "severity_level": matching("low|high"),
    "send_notification_when_down": among(range(2**31)),
    "custom_message": any_text,
    "tags": array(matching("[A-Za-z0-9_-]{1,64}")),
    **dict.fromkeys(("contact_ids", "team_ids", "integration_ids"), array(among(range(2**62)))),
}


class Transactions:
    def __init__(self, account: Account) -> None:
        self.checks: dict[int, Json] = {}
        # Whether a single check comes under `check`, as other clients expect, or bare, as the API description shows.
        self.wrapped = False
        self._account = account

    def create(self, given: Json) -> Json:
        taken = parameters.checked(given, _READERS, required=("name", "steps"))
        check = self._store({"id": next(_ids), "created_at": int(time.time())} | _DEFAULTS | taken)
        return self._reply({"id": check["id"], "name": check["name"]})

    def update(self, check_id: int, given: Json) -> Json:
        self._store(self._stored(check_id) | parameters.checked(given, _READERS))
        return self.detail(check_id)

    def delete(self, check_id: int) -> Json:
        del self.checks[self._stored(check_id)["id"]]
        return {"message": f"Deletion of check {check_id} was successful"}

    def page(self, query: dict[str, str]) -> Json:
        tags = set(query["tags"].split(",")) if query.get("tags") else None
        matching = [check for check in self.checks.values() if tags is None or tags & set(check["tags"])]
        shown = [{name: check[name] for name in _LISTED} for check in parameters.page(matching, query, 1000)]
        return {"checks": shown, "limit": int(query.get("limit", 1000)), "offset": int(query.get("offset", 0))}

    def detail(self, check_id: int) -> Json:
        """It has no id, and its lists are in another order."""
        check = {name: value for name, value in self._stored(check_id).items() if name != "id"}
        return self._reply(check | {name: check[name][::-1] for name in ("contact_ids", "team_ids", "tags")})

    def _reply(self, check: Json) -> Json:
        return {"check": check} if self.wrapped else check

    def _store(self, check: Json) -> Json:
        check["contact_ids"] = [each for each in check["contact_ids"] if str(each) in self._account.contacts]
        check["team_ids"] = [each for each in check["team_ids"] if str(each) in self._account.teams]
        self.checks[check["id"]] = check | {"modified_at": int(time.time())}
        return check

    def _stored(self, check_id: int) -> Json:
        if check_id not in self.checks:
            raise Refusal(404, "Check not found")
        return self.checks[check_id]
