"""How the JVM services find each other: spinnaker.yml, and the files that redirect them in HA."""

from __future__ import annotations

import re

from ...kube.objects import Obj
from ..spec.catalog import CLOUDDRIVER_HA, ECHO_HA, is_on
from ..spec.documents import merged, nested
from ..spec.model import Install
from ..spec.services import Service, Services
from . import mapping

# In HA, the variant that a service calls in place of each base service.
_REDIRECTS = {
    "fiat": {"clouddriver": "clouddriver-ro"},
    "gate": {"clouddriver": "clouddriver-ro", "echo": "echo-worker"},
    "igor": {"clouddriver": "clouddriver-ro", "echo": "echo-worker"},
    "orca": {"clouddriver": "clouddriver-rw", "echo": "echo-worker"},
    "rosco": {"clouddriver": "clouddriver-ro"},
}
_HA_SECTIONS = {"clouddriver": CLOUDDRIVER_HA, "echo": ECHO_HA}
_REDIS_ENDPOINTS = {
    "clouddriver-caching": "redisMasterEndpoint",
    "clouddriver-ro": "redisSlaveEndpoint",
    "clouddriver-ro-deck": "redisSlaveDeckEndpoint",
    "clouddriver-rw": "redisMasterEndpoint",
}
# A property that holds another service's URL, if that service is enabled.
_LINKS = {
    "echo-scheduler": ("redis.connection", "redis"),
    "gate": ("services.clouddriver.config.dynamicEndpoints.deck", "clouddriver-ro-deck"),
    "orca": ("clouddriver.readonly.baseUrl", "clouddriver-ro"),
}
_VARIANT_PROPERTIES = {
    "clouddriver-ro": nested("caching.writeEnabled", False),
    "clouddriver-ro-deck": nested("caching.writeEnabled", False),
    "clouddriver-rw": nested("caching.writeEnabled", False),
    "echo-scheduler": nested("scheduler.enabled", True),
    "echo-worker": nested("scheduler.enabled", False),
}
# These get no SPRING_PROFILES_ACTIVE, as under Halyard. The default already includes the profile `local`.
_WITHOUT_PROFILES = ("front50", "kayenta")


def spring_files(service: Service, services: Services, install: Install) -> dict[str, Obj]:
    own = mapping.own_file(service, services, install)
    key, target = _LINKS.get(service.name, ("", ""))
    link = nested(key, services[target].base_url) if target and services[target].enabled else {}
    files = {"spinnaker.yml": _shared_file(services, install), f"{service.base}.yml": own}
    files[f"{service.name}.yml"] = merged(own, link, _VARIANT_PROPERTIES.get(service.name, {}))
    if urls := _overrides(service, services, install):
        entries = {name: {"baseUrl": url, "enabled": True} for name, url in urls.items()}
        files[f"{service.name}-overrides.yml"] = {"services": entries}
    return files


def active_profiles(service: Service, services: Services, install: Install) -> str | None:
    if service.name in _WITHOUT_PROFILES:
        return None
    variant = service.variant
    overrides = f"{variant}-overrides".lstrip("-") if _overrides(service, services, install) else ""
    return ",".join(filter(None, [variant, overrides, "local", variant and f"{variant}-local"]))


def _shared_file(services: Services, install: Install) -> Obj:
    entries = {
        re.sub("-(.)", lambda match: match[1].upper(), name): {
            "host": service.host,
            "port": service.port,
            "baseUrl": service.base_url,
            "enabled": service.enabled,
        }
        for name, service in services.items()
    }
    return nested("global.spinnaker.timezone", install.at("timezone")) | {"services": entries}


def _overrides(service: Service, services: Services, install: Install) -> dict[str, str]:
    if service.name in _REDIS_ENDPOINTS:
        endpoint = install.at(f"{CLOUDDRIVER_HA}.{_REDIS_ENDPOINTS[service.name]}")
        return {"redis": endpoint} if endpoint else {}
    return {
        base: services[variant].base_url
        for base, variant in _REDIRECTS.get(service.name, {}).items()
        if is_on(install.config, _HA_SECTIONS[base])
    }
