"""Where Gate and Deck are reached from outside: their ports and public URLs."""

from __future__ import annotations

from urllib.parse import urljoin, urlsplit

from ...kube.objects import Obj, dig
from . import ingresses, listeners
from .catalog import SECURITY_SECTIONS, X509
from .model import Install
from .services import given_url, is_path, listener
from .user_properties import user_properties

_DEFAULT_PORTS = {"http": 80, "https": 443}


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
    # A load balancer's URL is stored in that field too, and its port is then the one chosen here earlier.
    return int(chosen or url.port or _DEFAULT_PORTS.get(url.scheme, 80))


def x509_target_port(install: Install) -> int | None:
    return listeners.port(user_properties("gate", install), "default.api-port") if install.expose["type"] else None


def is_patched(name: str, install: Install) -> bool:
    return bool(dig(install.kustomize, name, "service"))


def live_port(name: str, install: Install) -> Obj:
    ports = dig(install.live_services, name, "spec", "ports") or [{}]
    return dict(next((port for port in ports if port.get("name") == f"{name}-tcp"), ports[0]))


def load_balancer_url(name: str, install: Install) -> str:
    live = install.live_services.get(name)
    host = ingresses.address(dig(live, "status"))
    if not host or (service_type(name, install) or dig(live, "spec", "type")) != "LoadBalancer":
        return ""
    # A patch may have changed the port, so read it from the live Service.
    port = live_port(name, install).get("port") if is_patched(name, install) else public_port(name, install)
    listening = listener(name, install)
    scheme = "https" if listening.tls or port == 443 else "http"
    return f"{scheme}://{host}" + ("" if port == _DEFAULT_PORTS[scheme] else f":{port}") + listening.path


def gate_in_cluster(generated_port: int, install: Install) -> str:
    """The URL of Gate's Service, which Deck's proxy calls."""
    port = public_port("gate", install) if install.expose["type"] == "service" else generated_port
    if is_patched("gate", install):
        port = live_port("gate", install).get("port", port)
    listening = listener("gate", install)
    return f"{'https' if listening.tls else 'http'}://spin-gate.{install.namespace}:{port}{listening.path}"


def public_url(name: str, install: Install) -> str:
    """Empty while it is unknown."""
    if url := given_url(name, install):
        deck = public_url("deck", install) if name == "gate" and is_path(url) else ""
        return urljoin(deck, url) if deck else url
    if install.expose["type"] == "service":
        return load_balancer_url(name, install)
    route = ingresses.route(name, install)
    return route.url if route else ""
