"""Warns of settings and files that reach no pod, or fewer pods than they seem to."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from ...kube.objects import Obj
from . import files
from .catalog import MONITOR, SERVICES, is_on
from .findings import CONFIG, PROFILES, SETTINGS, Findings
from .model import Install
from .properties import flattened
from .services import Services, running_names
from .unused_settings import says_nothing

# The settings that shape a service's own objects. The others give its address, which an external one has too.
_FOR_THE_POD = ("env", "kubernetes", "targetSize", "healthEndpoint", "monitored")
_PLACEMENTS = ("affinity", "hostAliases", "initContainers", "sidecars", "tolerations")


def check(install: Install, services: Services, findings: Findings) -> None:
    for rule in (_service_settings, _by_service_name, _profiles, _files):
        for path, text in rule(install, running_names(services)):
            findings.warn(path, text)


def _variants(base: str, running: list[str]) -> list[str]:
    return [name for name in running if SERVICES[name].base == base and name != base]


def _not_deployed(name: str, running: list[str], prefix: str = "") -> str:
    if variants := _variants(name, running):
        return f"reaches no pod, since {name} is split: move it to {', '.join(prefix + each for each in variants)}"
    return f"reaches no pod, since {name} is not deployed"


def _pod_settings(settings: Obj) -> set[str]:
    given = flattened({key: settings[key] for key in _FOR_THE_POD if key in settings}, "")
    return {each.name for each in given if each.value not in ("", [])}


def _service_settings(install: Install, running: list[str]) -> Iterator[tuple[str, str]]:
    for name, settings in install.settings.items():
        given = _pod_settings(settings)
        if name == "spinnaker":
            for variant in (each for each in running if SERVICES[each].base != each):
                if missed := given - _pod_settings(install.settings.get(variant, {})):
                    yield f"{SETTINGS}.spinnaker", f"does not reach {variant}: repeat {', '.join(sorted(missed))} there"
        elif name == MONITOR:
            for key in sorted(each for each in given if each.startswith(("targetSize", "kubernetes."))):
                if not any(word in key for word in ("volumes", "Probe", "HealthCheck")):
                    yield f"{SETTINGS}.{name}.{key}", "has no effect: the daemon runs in the other services' pods"
        if name in SERVICES and name not in running and settings.get("enabled") is not False:
            variants = [_pod_settings(install.settings.get(each, {})) for each in _variants(name, running)]
            missed = given - set.intersection(*variants) if variants else given
            for key in sorted({".".join(each.split(".")[:2]) for each in missed}):
                yield f"{SETTINGS}.{name}.{key}", _not_deployed(name, running)


def _by_service_name(install: Install, running: list[str]) -> Iterator[tuple[str, str]]:
    environment = f"{CONFIG}.deploymentEnvironment"
    sections = {"spec.kustomize": install.kustomize}
    sections |= {
        f"{environment}.{key}": install.at(f"deploymentEnvironment.{key}", {}) for key in ("customSizing", *_PLACEMENTS)
    }
    for path, section in sections.items():
        for key, value in section.items():
            name = key.removeprefix("spin-")
            if name not in SERVICES or says_nothing(value):
                continue
            covers_variants = path.endswith(_PLACEMENTS) and key == name and _variants(name, running)
            if name == MONITOR and not (key == name and path.endswith("customSizing")):
                yield f"{path}.{key}", "has no effect: the daemon runs in the other services' pods"
            elif name not in running and not covers_variants:
                yield f"{path}.{key}", _not_deployed(name, running, key.removesuffix(name))
    for name in ("artifactory", "nexus"):
        if is_on(install.config, f"repository.{name}") and "igor" not in running:
            yield f"{CONFIG}.repository.{name}", "needs Igor, which is not deployed: set service-settings.igor.enabled"


def _profiles(install: Install, running: list[str]) -> Iterator[tuple[str, str]]:
    for key, profile in install.profiles.items():
        name = MONITOR if key == "spinnaker-monitoring" else key
        if name in SERVICES and profile and name not in running and not _variants(name, running):
            yield f"{PROFILES}.{key}", _not_deployed(name, running)
        for inner, value in profile.items() if key != "deck" else ():
            if isinstance(value, str) and inner.endswith((".yml", ".yaml", ".js", ".json", ".sh", ".properties")):
                cure = f"write its properties here, or move it to files as profiles__{key}-local.yml"
                yield f"{PROFILES}.{key}.{inner}", f"looks like a file, but is passed on as one property: {cure}"


def _files(install: Install, running: list[str]) -> Iterator[tuple[str, str]]:
    named = files.named_entries(install)
    for path in install.files:
        field, name = files.entry_field(path), path.removeprefix("profiles/")
        if path in named or path == files.BASE_IMAGES_FILE or (name != path and files.is_routed(name, running)):
            continue
        if posixpath.dirname(path) == "service-settings" and path.endswith(".yml"):
            if posixpath.basename(path).removesuffix(".yml") not in (*SERVICES, "spinnaker"):
                yield field, "matches no service"
        elif name == path and files.is_routed(name, list(SERVICES)):
            yield field, f"is mounted nowhere: name it profiles__{path.replace('/', '__')}"
        elif name == path:
            yield field, "is mounted nowhere: name it in a file field of config, such as kubeconfigFile"
        elif files.is_routed(name, list(SERVICES)):
            yield field, "is mounted nowhere, since its service is not deployed"
        else:
            yield field, "matches no service, so it is mounted nowhere: start its name with the service's"
