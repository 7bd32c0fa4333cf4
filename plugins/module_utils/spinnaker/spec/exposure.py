"""Where Gate and Deck are reached from outside: ports, load balancers and Ingresses."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from ...kube.objects import Obj, dig
from .catalog import SECURITY_SECTIONS, SERVICES, X509
from .model import Install
from .services import given_url, has_tls

_DEFAULT_PORTS = {"http": 80, "https": 443}


class Route(NamedTuple):
    url: str
    # The path that the service itself has to serve below. Empty when the Ingress rewrites it away.
    context_path: str


def _shared(install: Install) -> Obj:
    return dict(dig(install.expose, "service", default={}))


def _override(name: str, install: Install) -> Obj | None:
    override: Obj | None = dig(_shared(install), "overrides", name)
    return override


def service_type(name: str, install: Install) -> str | None:
    return dig(_override(name, install), "type") or _shared(install).get("type") or None


def service_annotations(name: str, install: Install) -> Obj:
    return dict(_shared(install).get("annotations", {}) | dig(_override(name, install), "annotations", default={}))


def public_port(name: str, install: Install) -> int:
    override = _override(name, install)
    if name == X509:
        return int(dig(override, "publicPort") or _shared(install).get("publicPort") or 443)
    chosen = (_shared(install) if override is None else override).get("publicPort")
    url = urlsplit(install.at(f"security.{SECURITY_SECTIONS[name]}.overrideBaseUrl", ""))
    # A load balancer's URL is put in that field too. It gives back the port that it was made from.
    return int(chosen or url.port or _DEFAULT_PORTS.get(url.scheme, 80))


def x509_target_port(install: Install) -> int | None:
    return install.profile_port("gate", "default.apiPort") if install.expose["type"] else None


def is_patched(name: str, install: Install) -> bool:
    return bool(dig(install.kustomize, name, "service"))


def live_port(name: str, install: Install) -> Obj:
    ports = dig(install.live_services, name, "spec", "ports") or [{}]
    return dict(next((port for port in ports if port.get("name") == f"{name}-tcp"), ports[0]))


def _address(status: Obj | None) -> str:
    entry = (dig(status, "loadBalancer", "ingress") or [{}])[0]
    address = str(entry.get("hostname") or entry.get("ip") or "")
    return f"[{address}]" if ":" in address else address


def load_balancer_url(name: str, install: Install) -> str:
    live = install.live_services.get(name)
    host = _address(dig(live, "status"))
    if not host or (service_type(name, install) or dig(live, "spec", "type")) != "LoadBalancer":
        return ""
    # Only the Service itself can say what a patch has made of its port.
    port = live_port(name, install).get("port") if is_patched(name, install) else public_port(name, install)
    scheme = "https" if has_tls(name, install) or port == 443 else "http"
    return f"{scheme}://{host}" + ("" if port == _DEFAULT_PORTS[scheme] else f":{port}")


def ingress_route(name: str, install: Install) -> Route | None:
    ports = ({"name": "http"}, {"number": dig(install.settings, name, "port", default=SERVICES[name].port)})
    for ingress in install.ingresses:
        secured = [host for tls in dig(ingress, "spec", "tls", default=[]) for host in tls.get("hosts") or []]
        for rule in dig(ingress, "spec", "rules", default=[]):
            host = rule.get("host") or _address(ingress["status"])
            for entry in dig(rule, "http", "paths", default=[]):
                backend = dig(entry, "backend", "service", default={})
                if backend.get("name") == f"spin-{name}" and backend.get("port") in ports and host[:1] not in ("", "*"):
                    scheme = "https" if {host, f"*.{host.partition('.')[2]}"} & set(secured) else "http"
                    pattern = entry.get("path") or ""
                    path = re.split(r"\.?[*(]", pattern)[0].rstrip("/")
                    return Route(f"{scheme}://{host}{path}", "" if "(" in pattern else path)
    return None


def public_url(name: str, install: Install) -> str:
    """Empty while it is unknown."""
    if url := given_url(name, install):
        return url
    if install.expose["type"] == "service":
        return load_balancer_url(name, install)
    route = ingress_route(name, install)
    return route.url if route else ""
