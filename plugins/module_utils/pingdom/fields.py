"""A check's settings: one flat map, under the names that a Checks resource uses.

A setting that is absent from the map is left as Pingdom has it. `auth` is `username:password`.
"""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterator
from typing import Any

from ..kube.objects import Obj
from . import steps
from .tags import PREFIX

# What each setting is when nobody has set it.
DEFAULTS: Obj = {
    "name": "",
    "hostname": "",
    "resolution": 5,
    "paused": False,
    "ipv6": False,
    "sendnotificationwhendown": 2,
    "notifyagainevery": 0,
    "notifywhenbackup": True,
    "responsetime_threshold": 30000,
    "custom_message": "",
    "userids": [],
    "teamids": [],
    "integrationids": [],
    "tags": [],
    "probe_filters": [],
}
_COMMON = tuple(DEFAULTS)
DEFAULTS |= {
    "url": "/",
    "encryption": False,
    "port": 0,
    "auth": "",
    "shouldcontain": "",
    "shouldnotcontain": "",
    "postdata": "",
    "requestheaders": {},
    "verify_certificate": True,
    "ssl_down_days_before": 0,
    "additionalurls": "",
    "stringtosend": "",
    "stringtoexpect": "",
    "nameserver": "",
    "expectedip": "",
}
_WEB = ("url", "encryption", "port", "verify_certificate", "ssl_down_days_before")
OWN = {
    "http": (*_WEB, "auth", "shouldcontain", "shouldnotcontain", "postdata", "requestheaders"),
    "httpcustom": (*_WEB, "additionalurls"),
    "tcp": ("port", "stringtosend", "stringtoexpect"),
    "udp": ("port", "stringtosend", "stringtoexpect"),
    "ping": (),
    "dns": ("nameserver", "expectedip"),
    "smtp": ("port", "encryption", "auth", "stringtoexpect"),
    "pop3": ("port", "stringtoexpect"),
    "imap": ("port", "stringtoexpect"),
}
# The types of uptime check.
TYPES = tuple(OWN)
# A transaction check has scripted steps. One that was made with Pingdom's recorder is read, but cannot be managed.
TRANSACTION, RECORDING = "transaction", "recording"
_OF_TRANSACTIONS: Obj = {
    "steps": [],
    "interval": 10,
    "region": "us-east",
    "severity_level": "high",
    "sendnotificationwhendown": 1,
}
_OF_TRANSACTIONS |= {
    name: DEFAULTS[name]
    for name in ("name", "paused", "custom_message", "userids", "teamids", "integrationids", "tags")
}
CHOICES = {
    "interval": (5, 10, 20, 60, 720, 1440),
    "region": ("us-east", "us-west", "eu", "au"),
    "severity_level": ("low", "high"),
}
_REQUIRED = {"httpcustom": ("url",), "tcp": ("port",), "udp": OWN["udp"], "dns": OWN["dns"]}
# Without encryption, and with it.
_PORTS = {"http": (80, 443), "httpcustom": (80, 443), "smtp": (25, 465), "pop3": (110, 110), "imap": (143, 143)}
_RANGES = {
    "port": (1, 65535),
    "sendnotificationwhendown": (1, 2**31 - 1),
    "responsetime_threshold": (1, 2**31 - 1),
    "notifyagainevery": (0, 2**31 - 1),
    "ssl_down_days_before": (0, 2**31 - 1),
}
RESOLUTIONS = (1, 5, 15, 30, 60)
_REGIONS = ("EU", "NA", "APAC", "LATAM")
_HEADER_NAME = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
SECRET_WORD = re.compile("auth|cookie|credential|key|pass|pwd|secret|session|signature|token", re.IGNORECASE)


def is_transaction(kind: str) -> bool:
    return kind in (TRANSACTION, RECORDING)


def names_for(kind: str) -> tuple[str, ...]:
    return tuple(_OF_TRANSACTIONS) if is_transaction(kind) else _COMMON + OWN.get(kind, ())


def default(kind: str, name: str, settings: Obj) -> Any:
    if name == "port" and kind in _PORTS:
        return _PORTS[kind][bool(settings.get("encryption"))]
    return (_OF_TRANSACTIONS if is_transaction(kind) else DEFAULTS)[name]


def normalised(settings: Obj) -> Obj:
    """Gives each value one spelling, so that values can be compared, and adds the settings that others imply."""
    result = dict(settings)
    for name, value in settings.items():
        if name == "probe_filters":
            result[name] = sorted({re.sub(r"^region:\s*", "region: ", entry.strip()) for entry in value} - {""})
        elif name == "tags":
            result[name] = sorted({tag.strip() for tag in value} - {""})
        elif name == "steps":
            result[name] = steps.normalised(value)
        elif isinstance(value, list):
            result[name] = sorted(set(value))
        elif name == "url" and not re.match("/|https?://", value):
            result[name] = f"/{value}"
    if "hostname" in result and _is_address(result["hostname"]):
        result.pop("ipv6", None)
    if result.get("ssl_down_days_before"):
        result.setdefault("verify_certificate", True)
    if result.get("verify_certificate") is False:
        result.setdefault("ssl_down_days_before", 0)
    return result


def missing(kind: str, settings: Obj) -> list[str]:
    """The settings that a new check requires and does not have."""
    required = ("name", "steps") if is_transaction(kind) else ("name", "hostname", *_REQUIRED.get(kind, ()))
    return [name for name in required if not settings.get(name)]


def complaints(kind: str, settings: Obj) -> Iterator[tuple[str, str]]:
    """What Pingdom would refuse in normalised settings. Each is a setting's name and a text that quotes no secret."""
    if is_transaction(kind):
        yield from _transaction_complaints(settings)
        return
    for name, value in settings.items():
        if name not in names_for(kind):
            yield "username" if name == "auth" else name, f"is not a setting of {kind} checks: remove it"
        elif name in _RANGES and not _RANGES[name][0] <= value <= _RANGES[name][1]:
            yield name, f"is {value}: it must be from {_RANGES[name][0]} to {_RANGES[name][1]}"
    if settings.get("resolution", 5) not in RESOLUTIONS:
        yield "resolution", f"is {settings['resolution']}: it must be 1, 5, 15, 30 or 60 (minutes)"
    hostname = settings.get("hostname", "")
    if re.search(r"[\s/:*@?]", hostname) and not _is_address(hostname):
        yield "hostname", "must be a bare name or address: put a scheme in encryption, a port in port and a path in url"
    if not settings.get("url", "/").startswith("/"):
        yield "url", "must be a path such as /healthz: put the host in hostname, and https in encryption"
    if settings.get("shouldcontain") and settings.get("shouldnotcontain"):
        yield "shouldcontain", "and shouldnotcontain exclude each other: remove one"
    if settings.get("ssl_down_days_before") and not settings["verify_certificate"]:
        yield "ssl_down_days_before", "needs verify_certificate: turn that on, or remove this"
    yield from (("tags", text) for tag in settings.get("tags", []) if (text := tag_complaint(tag)))
    for entry in settings.get("probe_filters", []):
        if entry not in [f"region: {region}" for region in _REGIONS]:
            yield "probe_filters", f"has {entry!r}: each must be region: followed by one of {', '.join(_REGIONS)}"
    for header, value in settings.get("requestheaders", {}).items():
        if not _HEADER_NAME.fullmatch(header):
            yield "requestheaders", "has a name with a space, a colon or another character that HTTP does not allow"
        elif not isinstance(value, str) or re.search(r"[\r\n]", value):
            yield f"requestheaders.{header}", "must be one line of text"


def _transaction_complaints(settings: Obj) -> Iterator[tuple[str, str]]:
    for name, choices in CHOICES.items():
        if name in settings and settings[name] not in choices:
            yield name, f"is {settings[name]}: it must be one of {', '.join(map(str, choices))}"
    if settings.get("sendnotificationwhendown", 0) < 0:
        yield "sendnotificationwhendown", "must not be negative"
    yield from (("tags", text) for tag in settings.get("tags", []) if (text := tag_complaint(tag, TRANSACTION)))
    if "steps" in settings:
        yield from steps.complaints(settings["steps"])


def tag_complaint(tag: str, kind: str = "") -> str | None:
    if tag.lower().startswith(PREFIX):
        return f"has {tag!r}: tags that start with {PREFIX} are reserved, so choose another"
    if is_transaction(kind) and not re.fullmatch("[A-Za-z0-9_-]{1,64}", tag):
        return f"has {tag!r}: a transaction check's tag has at most 64 letters, digits, _ and -"
    if not re.fullmatch(r"[^\s@,]{1,64}", tag):
        return f"has {tag!r}: a tag has at most 64 characters, and no space, comma or @"
    return None


def secrets_in(settings: Obj) -> list[str]:
    headers = settings.get("requestheaders", {})
    credentials = [str(value) for name, value in headers.items() if SECRET_WORD.search(name)]
    for arguments in (step["args"] for step in settings.get("steps", [])):
        credentials.append(arguments.get("value" if SECRET_WORD.search(arguments.get("input", "")) else "password", ""))
    return [settings.get("auth", "").partition(":")[2], *credentials]


def _is_address(hostname: str) -> bool:
    try:
        ipaddress.ip_address(hostname)
    except ValueError:
        return False
    return True
