"""From `service-settings` and `deploymentEnvironment` to the values that the Deployment's template takes."""

from __future__ import annotations

from typing import Any

from ...kube.objects import Obj, compact, dig
from ..spec.documents import env_list
from ..spec.model import Install, volume_name
from ..spec.services import Service, Services
from . import deck, wiring

SHUTDOWN_SCRIPT = "/opt/spinnaker/scripts/shutdown.sh"
WGET = ["wget", "--no-check-certificate", "--spider", "-q"]
_JAVA_OPTS = "-XX:MaxRAMPercentage=50.0"
# The field in which each type of volume names its source.
_SOURCE_FIELDS = {"secret": "secretName", "configMap": "name", "persistentVolumeClaim": "claimName"}


def placement(service: Service, install: Install, key: str) -> Any:
    """A setting of `deploymentEnvironment` that is given for a Deployment, or for all variants of a service."""
    given = install.at(f"deploymentEnvironment.{key}", {})
    return given.get(f"spin-{service.name}") or given.get(service.base)


def replicas(service: Service, install: Install) -> int:
    sized = install.at(f"deploymentEnvironment.customSizing.spin-{service.name}.replicas")
    return int(service.settings.get("targetSize", 1) if sized is None else sized)


def strategy(service: Service) -> Obj:
    given = service.pod_setting("deploymentStrategy")
    if not given:
        return {}
    if given.get("type") == "recreate":
        return {"type": "Recreate"}
    limits = {key: int(text) if text.isdecimal() else text for key, text in given.get("strategySettings", {}).items()}
    return compact({"type": "RollingUpdate", "rollingUpdate": limits or None})


def variables(service: Service, services: Services, install: Install) -> Obj:
    defaults: Obj = {}
    if service.jvm:
        defaults = {
            "JAVA_OPTS": _JAVA_OPTS,
            "SPRING_PROFILES_ACTIVE": wiring.active_profiles(service, services, install),
        }
    elif service.name == "deck":
        defaults = deck.variables(services, install)
    elif service.name == "redis":
        defaults = {"MASTER": "true"}
    return compact(defaults) | dict(service.settings.get("env", {}))


def container(service: Service, within: Service, env: Obj, mounts: list[Obj], install: Install) -> Obj:
    """A service's own container, in its own pod or as the sidecar of another."""
    sizing = install.at("deploymentEnvironment.customSizing", {})
    size = sizing.get(service.name, sizing.get(f"spin-{within.name}", {}))
    own_mounts = [_mount(volume["id"], volume) for volume in service.pod_setting("volumes", [])]
    return {
        "name": service.name,
        "image": install.images[service.name],
        "port": service.port,
        "env": env_list(env),
        "probes": _probes(service, install),
        "resources": {key: size[key] for key in ("requests", "limits") if size.get(key)},
        "mounts": mounts + own_mounts,
        "pre_stop": ["bash", SHUTDOWN_SCRIPT] if service.name == "orca" else None,
    }


def _probes(service: Service, install: Install) -> Obj:
    path = service.settings.get("healthEndpoint", "/health" if service.jvm else "")
    check: Obj
    if not path or service.pod_setting("useTcpProbe"):
        check = {"tcpSocket": {"port": service.port}}
    elif service.pod_setting("useExecHealthCheck", True):
        url = f"{service.scheme}://localhost:{service.port}{path}"
        command = service.pod_setting("customHealthCheckExecCommands")
        check = {"exec": {"command": command or [*WGET, url]}}
    else:
        check = {"httpGet": {"path": path, "port": service.port, "scheme": service.scheme.upper()}}

    liveness = install.at("deploymentEnvironment.livenessProbeConfig", {})
    probes = {"readinessProbe": check}
    if liveness.get("enabled") and "initialDelaySeconds" in liveness:
        probes["livenessProbe"] = check | {"initialDelaySeconds": liveness["initialDelaySeconds"]}
    given = {key: service.pod_setting(key) for key in ("readinessProbe", "livenessProbe", "startupProbe")}
    return probes | {key: probe for key, probe in given.items() if probe}


def sidecars(service: Service, install: Install) -> list[Obj]:
    """The service's sidecars. `volumes` are those that one needs, and `shared` is its mount in the main container."""
    found = []
    for given in placement(service, install, "sidecars") or []:
        name = given.get("name") or "custom-sidecar"
        sources = [(each["configMapName"], "configMap", each) for each in given.get("configMapVolumeMounts", [])]
        sources += [(each["secretName"], "secret", each) for each in given.get("secretVolumeMounts", [])]
        sources += [(name, "emptyDir", given)] if given.get("mountPath") else []
        derived = {
            "name": name,
            "env": env_list(given.get("env", {})),
            "mounts": [_mount(source, place) for source, _, place in sources],
            "volumes": [_volume(source, kind) for source, kind, _ in sources],
            "shared": [_mount(name, given)] if given.get("mountPath") else [],
        }
        found.append(given | derived)
    return found


def own_volumes(service: Service) -> list[Obj]:
    return [
        _volume(volume["id"], dig(volume, "type", default="secret")) for volume in service.pod_setting("volumes", [])
    ]


def _mount(source: str, place: Obj) -> Obj:
    return {"name": volume_name(source), "mountPath": place["mountPath"]}


def _volume(source: str, kind: str) -> Obj:
    return {"name": volume_name(source), kind: {_SOURCE_FIELDS[kind]: source} if kind in _SOURCE_FIELDS else {}}
