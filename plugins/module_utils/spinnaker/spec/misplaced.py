"""The end of the warning for an unknown key, where that key would be right somewhere else."""

from __future__ import annotations

from ...kube.objects import Obj
from . import schema
from .shapes import places_of

_BESIDE_CONFIG = ("config", "files", "profiles", "service-settings")
_IN_SPEC = ("bomRef", "expose", "imageRegistry", "kustomize", "validation")
# A name that many sections share says nothing about where it belongs.
_MOST_PLACES = 2


def _outside(key: str) -> str:
    if key in _BESIDE_CONFIG:
        return f": move {key} up, beside {'profiles' if key == 'config' else 'config'}"
    return f": move {key} up, beside spinnakerConfig" if key in _IN_SPEC else ""


def _within(key: str, value: object, shape: Obj, root: str) -> str:
    places = [f"{root}.{place}".rstrip(".") for place in places_of(key, value, shape)]
    return f": move it under {' or '.join(places)}" if 0 < len(places) <= _MOST_PLACES else ""


def in_config(key: str, holder: Obj) -> str:
    return _outside(key) or _within(key, holder[key], schema.CONFIG, "config")


def in_settings(key: str, holder: Obj) -> str:
    if key in ("secretName", "configMapName", "claimName", "name") and "id" in holder:
        source = {"configMap": "ConfigMap", "persistentVolumeClaim": "claim"}.get(str(holder.get("type")), "Secret")
        return f": id names the {source}, so {holder['id']} is mounted and not {holder[key]}"
    if key in ("resources", "replicas", "requests", "limits"):
        return ": use config.deploymentEnvironment.customSizing"
    in_settings = _within(key, holder[key], schema.SERVICE_SETTINGS, "service-settings.<service>")
    return _outside(key) or in_settings or _within(key, holder[key], schema.CONFIG, "config")


def in_profiles(key: str) -> str:
    if key == "settings-local.js":
        return ": move it under deck"
    if key.endswith((".yml", ".yaml")):
        return f": use the service's name as the key, or move it to files as profiles__{key}"
    return _outside(key) or (": move it under config" if key in schema.CONFIG else "")
