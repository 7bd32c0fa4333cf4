"""Each service as an install has it: whether it runs, and where it is found."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ...kube.objects import Obj, dig
from . import listeners
from .catalog import JVM_BASES, MONITOR, SECURITY_SECTIONS, SERVICES, is_on
from .documents import merged
from .listeners import Listener
from .model import Install
from .user_properties import user_container, user_properties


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
    # Differs from `port` when the user sets server.port.
    listening_port: int
    context_path: str
    base_url: str

    @property
    def variant(self) -> str:
        return self.name.removeprefix(self.base).removeprefix("-")

    @property
    def deployed(self) -> bool:
        return self.enabled and self.name != MONITOR and not self.settings.get("skipLifeCycleManagement")

    @property
    def local_url(self) -> str:
        return f"{self.scheme}://localhost:{self.listening_port}{self.context_path}"

    def pod_setting(self, key: str, default: Any = None) -> Any:
        return dig(self.settings, "kubernetes", key, default=default)


Services = dict[str, Service]


def with_global_settings(settings: Obj) -> Obj:
    """`service-settings.spinnaker` gives defaults to the JVM base services, but not to the HA variants."""
    shared = settings.get("spinnaker", {})
    return settings | {name: merged(shared, settings.get(name, {}), join_lists=True) for name in JVM_BASES}


def resolve(install: Install) -> Services:
    return {name: _service(name, install) for name in SERVICES}


def running_names(services: Services) -> list[str]:
    """The names of those that have a container. The monitoring daemon's is in the others' pods."""
    return [name for name, service in services.items() if service.deployed or (name == MONITOR and service.enabled)]


def is_monitored(service: Service, services: Services) -> bool:
    return service.jvm and services[MONITOR].enabled and service.settings.get("monitored", True)


def unmanaged(install: Install) -> list[str]:
    """The Deployments that the others still call at their usual address, although Watchbill no longer applies them."""
    skipped = (name for name in SERVICES if name == MONITOR or dig(install.settings, name, "skipLifeCycleManagement"))
    services = (_service(name, install) for name in skipped)
    return [f"spin-{each.name}" for each in services if each.enabled and f"//spin-{each.name}" in each.base_url]


def given_url(name: str, install: Install) -> str:
    """The address that replaces the service's own, if there is one."""
    settings = install.settings.get(name, {})
    public = install.at(f"security.{SECURITY_SECTIONS[name]}.overrideBaseUrl") if name in SECURITY_SECTIONS else None
    return str(settings.get("overrideBaseUrl") or public or settings.get("baseUrl") or "")


def is_path(url: str) -> bool:
    """Whether a browser takes it as a path on the page's own host."""
    return bool(re.fullmatch(r"(/[\w.~-]+)+/?", url))


def listener(name: str, install: Install) -> Listener:
    """How the service listens, wherever the user has set that."""
    if name == "deck":
        variables = [each.get("name") for each in user_container(name, install)["env"]]
        return Listener(tls=is_on(install.config, "security.uiSecurity.ssl") or "DECK_CERT" in variables)
    return listeners.main(user_properties(name, install)) if SERVICES[name].jvm else Listener()


def _service(name: str, install: Install) -> Service:
    entry, settings = SERVICES[name], install.settings.get(name, {})
    enabled = settings.get("enabled", entry.wanted(install.config))
    listening = listener(name, install) if enabled or name in SECURITY_SECTIONS else Listener()
    scheme = settings.get("scheme") or ("redis" if name == "redis" else "https" if listening.tls else "http")
    # Browsers call Gate and Deck, so until they are exposed only a forwarded port reaches them.
    address = settings.get("address") or (
        "localhost" if name in SECURITY_SECTIONS else f"spin-{name}.{install.namespace}"
    )
    port = settings.get("port") or entry.port
    url = f"{scheme}://{address}:{port}{listening.path}"
    in_profiles = (install.profile_value(caller, f"services.{name}.baseUrl") for caller in ("gate", "orca"))
    if (listening.tls or listening.path) and all(in_profiles):
        # The URL in the callers' profiles wins, and a change to ours would only restart them.
        has_scheme = settings.get("scheme") or is_on(install.config, f"security.{SECURITY_SECTIONS.get(name)}.ssl")
        url = f"{scheme if has_scheme else 'http'}://{address}:{port}"
    return Service(
        name=name,
        base=entry.base,
        jvm=entry.jvm,
        settings=settings,
        enabled=enabled,
        scheme=scheme,
        host=settings.get("host") or "0.0.0.0",
        port=port,
        listening_port=listening.port or port,
        context_path=listening.path,
        base_url=given_url(name, install) or url,
    )
