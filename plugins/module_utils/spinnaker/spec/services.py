"""Each service as an install has it: whether it runs, and where it is found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...kube.objects import Obj, dig
from .catalog import JVM_BASES, MONITOR, SECURITY_SECTIONS, SERVICES, is_on
from .documents import merged
from .model import Install


@dataclass(frozen=True)
class Service:
    name: str
    base: str
    jvm: bool
    settings: Obj
    enabled: bool
    scheme: str
    host: str
    port: int
    # Differs from `port` when a profile sets server.port.
    listening_port: int
    base_url: str

    @property
    def variant(self) -> str:
        return self.name.removeprefix(self.base).removeprefix("-")

    @property
    def deployed(self) -> bool:
        return self.enabled and self.name != MONITOR and not self.settings.get("skipLifeCycleManagement")

    @property
    def local_url(self) -> str:
        return f"{self.scheme}://localhost:{self.listening_port}"

    def pod_setting(self, key: str, default: Any = None) -> Any:
        return dig(self.settings, "kubernetes", key, default=default)


Services = dict[str, Service]


def with_global_settings(settings: Obj) -> Obj:
    """`service-settings.spinnaker` gives defaults to the JVM base services, but not to the HA variants."""
    shared = settings.get("spinnaker", {})
    return settings | {name: merged(shared, settings.get(name, {}), join_lists=True) for name in JVM_BASES}


def resolve(install: Install) -> Services:
    return {name: _service(name, install) for name in SERVICES}


def is_monitored(service: Service, services: Services) -> bool:
    return service.jvm and services[MONITOR].enabled and service.settings.get("monitored", True)


def unmanaged(install: Install) -> list[str]:
    """The services that the others still call at their usual address, although they are no longer ours to deploy."""
    return [
        name
        for name, service in resolve(install).items()
        if service.enabled and not service.deployed and f"//spin-{name}" in service.base_url
    ]


def given_url(name: str, install: Install) -> str:
    """The address that replaces the service's own, if there is one."""
    settings = install.settings.get(name, {})
    public = install.at(f"security.{SECURITY_SECTIONS[name]}.overrideBaseUrl") if name in SECURITY_SECTIONS else None
    return str(settings.get("overrideBaseUrl") or public or settings.get("baseUrl") or "")


def has_tls(name: str, install: Install) -> bool:
    return name in SECURITY_SECTIONS and is_on(install.config, f"security.{SECURITY_SECTIONS[name]}.ssl")


def _service(name: str, install: Install) -> Service:
    entry, settings = SERVICES[name], install.settings.get(name, {})
    scheme = settings.get("scheme") or ("redis" if name == "redis" else "https" if has_tls(name, install) else "http")
    # Browsers call Gate and Deck, so until they are exposed only a forwarded port reaches them.
    address = settings.get("address") or (
        "localhost" if name in SECURITY_SECTIONS else f"spin-{name}.{install.namespace}"
    )
    port = settings.get("port") or entry.port
    return Service(
        name=name,
        base=entry.base,
        jvm=entry.jvm,
        settings=settings,
        enabled=settings.get("enabled", entry.wanted(install.config)),
        scheme=scheme,
        host=settings.get("host") or "0.0.0.0",
        port=port,
        listening_port=(install.profile_port(name, "server.port") if entry.jvm else None) or port,
        base_url=given_url(name, install) or f"{scheme}://{address}:{port}",
    )
