"""From `version` to images. A 1.x release has a different tag for each service, so none is ever guessed."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ...kube.formats.yaml_dialect import YamlError, load
from ...kube.objects import Obj, dig
from . import versions
from .catalog import MONITOR, SERVICES, VERSION_LABEL
from .findings import CONFIG, Findings
from .model import Install
from .releases import GOOGLE_REGISTRY, PUBLIC_REGISTRIES
from .services import Service, Services, is_monitored

_MONITOR_IMAGE = f"{GOOGLE_REGISTRY}/{MONITOR}:1.4.0"
REDIS_IMAGE = "redis:6.2"
_BOM_ADDRESS = "https://storage.googleapis.com/halconfig/bom"
REASON = "UnknownVersion"


@dataclass
class Sources:
    bom: Obj = field(default_factory=dict)
    # By base service: the images that this version is known to run. `choose` adds to them.
    known: dict[str, str] = field(default_factory=dict)
    registry: str = ""


def parse_bom(config_map: Obj, key: str | None, version: str, findings: Findings) -> Obj:
    data, wanted = config_map.get("data") or {}, versions.bare(version)
    subject = f"names ConfigMap {config_map['metadata']['name']}"
    candidates = [key] if key else [f"{wanted}.yml", f"{wanted}.yaml", *(data if len(data) == 1 else ())]
    found = next((name for name in candidates if name in data), None)
    try:
        bom = load(data[found]) if found else None
    except YamlError as error:
        complaint = f"whose key {found} is not YAML: {error}"
    else:
        if found is None:
            complaint = f"which has no key {candidates[0]}: add it, or set spec.bomRef.key"
        elif not isinstance(dig(bom, "services"), dict):
            complaint = f"whose key {found} is not a BOM: it has no services"
        elif versions.bare(str(dig(bom, "version", default=wanted))) != wanted:
            complaint = f"whose BOM is for {dig(bom, 'version')}, not {wanted}: supply the BOM of {wanted}"
        else:
            return dict(bom or {})
    findings.fault("spec.bomRef", f"{subject}, {complaint}", REASON)
    return {}


def already_known(install: Install, status: Obj, deployments: list[Obj]) -> dict[str, str]:
    """The images that this version already runs. Status wins, so that an edited Deployment can be restored."""
    known = {}
    for deployment in deployments:
        label = dig(deployment, "metadata", "labels", VERSION_LABEL)
        is_current = label == versions.as_label(install.version) if label else status.get("version") == install.version
        name = deployment["metadata"]["name"].removeprefix("spin-")
        for container in deployment["spec"]["template"]["spec"]["containers"]:
            service = container["name"]
            is_own = service in (name, MONITOR) and service in SERVICES
            if is_own and (service == "redis" or (is_current and not dig(install.settings, service, "artifactId"))):
                known[SERVICES[service].base] = container["image"]
    is_current = status.get("version") == install.version
    # Anyone who may edit status can have written these.
    remembered = {
        base: image
        for base, image in dig(status, "images", default={}).items()
        if base in SERVICES and SERVICES[base].base == base and re.fullmatch(r"\S+", str(image))
    }
    return known | {base: image for base, image in remembered.items() if is_current or base == "redis"}


def choose(install: Install, services: Services, sources: Sources, findings: Findings) -> dict[str, str]:
    needed = [service for service in services.values() if service.deployed]
    needed += [services[MONITOR]] if any(is_monitored(service, services) for service in needed) else []
    chosen = {service.name: _image(service, install, sources) for service in needed}
    missing = ", ".join(name for name, image in chosen.items() if not image)
    if missing and sources.bom:
        findings.fault("spec.bomRef", f"names a BOM that gives no registry or version for {missing}", REASON)
    elif missing and install.version and not install.has_own_bom:
        findings.fault(
            f"{CONFIG}.version",
            f"is {install.version}, for which no image of {missing} is known: put that release's BOM "
            f"({_BOM_ADDRESS}/{versions.bare(install.version)}.yml, or `hal version bom`) in a ConfigMap "
            "and name it in spec.bomRef, set service-settings.<service>.artifactId, or use a release from 2025.0.0 on",
            REASON,
        )
    return chosen


def _image(service: Service, install: Install, sources: Sources) -> str:
    base = service.base
    if given := service.settings.get("artifactId"):
        return str(given)
    if base == "redis":
        # Another image would restart Redis, which may have no volume.
        return sources.known.setdefault(base, _moved(REDIS_IMAGE, sources.registry))
    image = _from_bom(base, install, sources.bom) or _from_calendar(base, install, sources) or sources.known.get(base)
    if not image:
        return str(dig(install.settings, base, "artifactId", default=""))
    sources.known[base] = image
    return _moved(image, sources.registry)


def _from_bom(base: str, install: Install, bom: Obj) -> str | None:
    entry = dig(bom, "services", base) or dig(bom, "services", "defaultArtifact")
    registry = dig(entry, "artifactSources", "dockerRegistry") or dig(bom, "artifactSources", "dockerRegistry")
    tag = dig(entry, "version")
    if not (isinstance(registry, str) and isinstance(tag, str) and tag):
        return None
    return f"{registry.rstrip('/')}/{base}:{versions.bare(tag)}{_variant(install)}"


def _from_calendar(base: str, install: Install, sources: Sources) -> str | None:
    if not versions.is_calendar(install.version):
        return None
    if base == MONITOR:
        return _MONITOR_IMAGE
    name, known = f"{base}:{versions.bare(install.version)}{_variant(install)}", sources.known.get(base, "")
    # Some releases are in both public registries. An install keeps the one that it has, or it would restart.
    is_public = known in [f"{registry}/{name}" for registry in PUBLIC_REGISTRIES]
    return known if is_public else f"{install.release.registry}/{name}"


def _variant(install: Install) -> str:
    variant = install.at("deploymentEnvironment.imageVariant", "").lower().replace("_", "-")
    return "" if variant in ("", "slim") else f"-{variant}"


def _moved(image: str, registry: str) -> str:
    return f"{registry.rstrip('/')}/{image.rpartition('/')[2]}" if registry else image
