"""A service's properties as far as they are known before generation, which needs them for URLs and defaults."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from ...kube.objects import Obj, dig
from . import files
from .catalog import SERVICES
from .documents import env_list, nested, readable_documents, texts
from .model import Install
from .properties import Properties

_MAIN_CONTAINER = re.compile(r"/spec/template/spec/containers/0/(env|args)(/[-0-9]+)?")


def user_properties(service: str, install: Install) -> Properties:
    """What the user's profiles, files, variables and patches set, over Gate's TLS settings from `config`."""
    base = SERVICES[service].base
    directory: dict[str, Obj | str] = {}
    if service == "gate":
        directory["gate.yml"] = nested("server.ssl", {"enabled": False} | install.at("security.apiSecurity.ssl", {}))
    directory |= {name: content for name, content in files.profile_files(install).items() if files.route(name, service)}
    variant = service.removeprefix(base).removeprefix("-")
    profiles = f"{variant},local,{variant}-local" if variant else "local"
    return Properties(base, directory, user_container(service, install), profiles)


def user_container(service: str, install: Install) -> Obj:
    """The `env` and `args` that service-settings and patches give the main container."""
    shares_settings = SERVICES[service].jvm and SERVICES[service].base == service
    given = dig(install.settings, "spinnaker", "env", default={}) if shares_settings else {}
    given = given | dig(install.settings, service, "env", default={})
    container: Obj = {"env": env_list(given), "args": []}
    for _, holder, key in texts(dig(install.kustomize, service, "deployment")):
        for field, items in _patched(service, holder[key]):
            container[field] += [item for item in items if field == "args" or isinstance(item, dict)]
    return container


@lru_cache(maxsize=64)
def _patched(service: str, text: str) -> list[tuple[str, list[object]]]:
    return [found for patch in readable_documents(text) for found in _additions(service, patch)]


def _additions(service: str, patch: object) -> Iterator[tuple[str, list[object]]]:
    for operation in patch if isinstance(patch, list) else ():
        if match := _MAIN_CONTAINER.fullmatch(str(dig(operation, "path"))):
            value = dig(operation, "value", default=[])
            yield match[1], value if isinstance(value, list) else [value]
    containers = dig(patch, "spec", "template", "spec", "containers")
    for container in containers if isinstance(containers, list) else ():
        if dig(container, "name") == service:
            yield from ((key, container[key]) for key in ("env", "args") if isinstance(container.get(key), list))
