"""Finds the rules of the user's Ingresses that lead to Gate and Deck."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...kube.objects import Obj, dig
from .catalog import SECURITY_SECTIONS, SERVICES
from .findings import Findings
from .model import Install
from .services import given_url, listener

# The annotations by which the common controllers change a request's path.
_REWRITE_TARGETS = ("/rewrite-target", "/path-rewrite", "/backend-path-prefix", "nginx.org/rewrites")
_STRIPS = {"konghq.com/strip-path": "true", "/rule-type": "strip", "/router.middlewares": "strip"}


class Route(NamedTuple):
    ingress: str
    # Empty while the rule has no host, and the Ingress no address.
    url: str
    # The rule's path, without its trailing slash or pattern.
    path: str
    has_capture_group: bool
    # Whether an annotation takes that path off before the request reaches the service.
    is_stripped: bool

    @property
    def context_path(self) -> str:
        """The path that the service itself has to serve below."""
        return "" if self.has_capture_group or self.is_stripped else self.path


def address(status: Obj | None) -> str:
    """Of a Service's or an Ingress's load balancer."""
    entry = (dig(status, "loadBalancer", "ingress") or [{}])[0]
    found = str(entry.get("hostname") or entry.get("ip") or "")
    return f"[{found}]" if ":" in found else found


def route(name: str, install: Install) -> Route | None:
    return next((each for each, port in _routes(name, install) if each.url and port in _ports(name, install)), None)


def _ports(name: str, install: Install) -> list[Obj]:
    return [{"name": "http"}, {"number": dig(install.settings, name, "port", default=SERVICES[name].port)}]


def _routes(name: str, install: Install) -> Iterator[tuple[Route, Obj]]:
    """Each rule for the service's Service, with the port that it names."""
    for ingress in install.ingresses:
        secured = {host for tls in dig(ingress, "spec", "tls", default=[]) for host in tls.get("hosts") or []}
        for rule in dig(ingress, "spec", "rules", default=[]):
            host = rule.get("host") or address(ingress["status"])
            scheme = "https" if {host, f"*.{host.partition('.')[2]}"} & secured else "http"
            for entry in dig(rule, "http", "paths", default=[]):
                backend = dig(entry, "backend", "service", default={})
                if backend.get("name") != f"spin-{name}":
                    continue
                pattern = entry.get("path") or ""
                path = re.split(r"\.?[*(]", pattern)[0].rstrip("/")
                found = Route(ingress["name"], "", path, "(" in pattern, _strips(path, ingress["annotations"]))
                if host[:1] not in ("", "*"):
                    own = listener(name, install).path
                    is_below = own.startswith(f"{path}/") and found.context_path == path and not found.has_capture_group
                    found = found._replace(url=f"{scheme}://{host}{own if is_below else path}")
                yield found, backend.get("port") or {}


def _strips(path: str, annotations: dict[str, str]) -> bool:
    return bool(path) and any(
        (key.endswith(_REWRITE_TARGETS) and not re.search(rf"(^|[ =]){re.escape(path)}\S*$", value.strip()))
        or any(key.endswith(name) and word in value.lower() for name, word in _STRIPS.items())
        for key, value in annotations.items()
    )


def check(install: Install, deployed: list[str], findings: Findings) -> None:
    for name in SECURITY_SECTIONS if install.expose["type"] == "ingress" else ():
        if name in deployed and (complaint := _complaint(name, install)):
            findings.warn("spec.expose.type", f"is ingress, but {complaint}")


def _complaint(name: str, install: Install) -> str:
    routes, ports = list(_routes(name, install)), _ports(name, install)
    target, has_url = f"spin-{name}:{ports[1]['number']}", bool(given_url(name, install))
    matching = [each for each, port in routes if port in ports]
    if not matching:
        if routes and not (has_url and dig(install.kustomize, name, "service")):
            return f"no Ingress rule leads to {target}: the Ingress {routes[0][0].ingress} names another port"
        return "" if has_url else f"no Ingress rule leads to {target}, so its URL stays on localhost: add one"
    found = route(name, install) or matching[0]
    subject, own = f"the Ingress {found.ingress}", listener(name, install).path
    if not (found.url or has_url):
        return f"{subject} has no host or address for {target} yet, so its URL stays on localhost"
    if found.is_stripped and not found.has_capture_group:
        return f"{subject} rewrites the path {found.path} away, so {name} is served at {own or '/'}: check the rewrite"
    # Gate is given the rule's path as its context path, unless the user has chosen its URL or its context path.
    is_adapted = name == "gate" and not (has_url or own)
    if found.context_path and not is_adapted and not f"{own}/".startswith(f"{found.context_path}/"):
        cure = "set server.servlet.context-path to it" if name == "gate" else "give Deck the path /"
        return f"{subject} sends {name} the path {found.context_path}, which it does not serve: {cure}"
    return ""
