"""Maintenance windows and transaction checks in the campaign."""

import re
import time

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import format_time
from tests.pingdom.support import GO_TO, checks, transaction
from tests.reliability.kinds import Kind

# Every lane has the same times.
_START = int(time.time())
_DAY = 86400


def _at(days):
    return format_time(_START + days * _DAY)


def _with_windows(name="main", title="upgrade", days=3, running=None, repeat=None, policy=None):
    windows = [{"name": title, "from": _at(2), "to": _at(days)}]
    if repeat:
        windows[0]["recurrence"] = {"type": "week", "every": repeat, "until": _at(90)}
    if running:
        windows.append({"name": "incident", "from": _at(-1), "to": _at(running)})
    return checks(name, spec={"maintenance": windows, "deletionPolicy": policy})


def _transaction(name="main", title="Login", login=None, policy=None, **fields):
    references = {"value": {"name": "pingdom", "key": login}}
    steps = [GO_TO, *([{"fn": "fill", "args": {"input": "#password"}, "argSecretRefs": references}] if login else [])]
    resource = transaction(name, spec={"deletionPolicy": policy}, steps=steps, **fields)
    resource["spec"]["transaction"]["name"] = title
    return resource


WINDOWS = Kind(
    "Checks with windows",
    _with_windows,
    {"title": ["migration"], "days": [4], "running": [1, 2], "repeat": [1, 2]},
    {
        "create": {"running": 1},
        "update": {"running": 2, "repeat": 1},
        "rename": {"title": "migration"},
        "prune": {"running": None},
    },
    ({"days": 1},),
)
TRANSACTION = Kind(
    "transaction Checks",
    _transaction,
    {
        "title": ["Checkout"],
        "login": ["password"],
        "interval": [5, 60],
        "region": ["eu"],
        "tags": ["web", "web,shop"],
        "teams": [["On-call"]],
        "custom_message": ["See the runbook"],
    },
    {
        "create": {"tags": "web"},
        "update": {"login": "password"},
        "rename": {"title": "Checkout"},
        "prune": {"tags": None},
    },
    ({"login": "absent"}, {"teams": ["Nobody"]}),
)
PINGDOM_KINDS = (WINDOWS, TRANSACTION)


def windows_and_transactions(pingdom):
    """For a lane's state. A window that is over has no effect, and one that has started did so when it was made."""
    parts = []
    for window in pingdom.open_windows():
        times = {name: format_time(window[name]) for name in ("from", "to", "effectiveto")}
        parts.append(window | times | ({"from": "started"} if window["from"] <= time.time() else {}))
    for check in pingdom.transactions().values():
        tags = sorted(re.sub(r"^watchbill-\w+-\w+", "watchbill-*", tag) for tag in check["tags"])
        parts.append({name: value for name, value in check.items() if not name.endswith("_at")} | {"tags": tags})
    return parts
