"""Where a JVM service answers requests and health checks, according to its properties."""

from __future__ import annotations

import re
from typing import NamedTuple

from .properties import Properties, is_false


class Listener(NamedTuple):
    # None if the properties do not say.
    port: int | None = None
    tls: bool = False
    needs_client_certificate: bool = False
    # What comes before every path: empty, or with a leading and no trailing slash.
    path: str = ""


def main(properties: Properties) -> Listener:
    path = _path(properties, "server.servlet.context-path")
    return Listener(port(properties, "server.port"), *_tls(properties, "server.ssl"), path)


def management(properties: Properties) -> Listener | None:
    """Where Spring's health endpoint is. None if it is not served over HTTP."""
    if str(properties.get("management.server.port")) == "-1":
        return None
    listener, own_port = main(properties), port(properties, "management.server.port")
    if own_port and own_port != listener.port:
        ssl = "management.server.ssl" if properties.under("management.server.ssl") else "server.ssl"
        path = _path(properties, "management.server.base-path")
        path = path or _path(properties, "management.server.servlet.context-path")
        listener = Listener(own_port, *_tls(properties, ssl), path)
    return listener._replace(path=listener.path + _path(properties, "management.endpoints.web.base-path"))


def port(properties: Properties, name: str) -> int | None:
    value = str(properties.get(name))
    return int(value) if re.fullmatch(r"[1-9][0-9]{0,4}", value) else None


def has_key(properties: Properties, ssl: str) -> bool:
    return any(properties.has(f"{ssl}.{name}") for name in ("key-store", "certificate", "bundle"))


def _tls(properties: Properties, ssl: str) -> tuple[bool, bool]:
    """In Spring, a key is enough to turn TLS on."""
    switch = f"{ssl}.enabled"
    is_on = properties.is_on(switch) or (not is_false(properties.get(switch)) and has_key(properties, ssl))
    return is_on, is_on and str(properties.get(f"{ssl}.client-auth")).lower() == "need"


def _path(properties: Properties, name: str) -> str:
    value = str(properties.get(name) or "").rstrip("/")
    return value if value.startswith("/") and "${" not in value else ""
