"""Spinnaker's config files, compared key by key. A plain diff sees only Secrets whose names change."""

import json
import posixpath
from collections.abc import Callable, Iterator
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import yaml_dialect
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, compact, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import (
    MASK,
    Scrubber,
    changed_mask,
    may_be_credential,
)
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.catalog import (
    CONFIG_DIRECTORY,
    MONITOR_DIRECTORY,
)
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.documents import decoded

_ABSENT = object()


def mounted(deployment: Obj, secret: Callable[[str], Obj | None]) -> dict[str, str]:
    """The base64 content of each generated file that its pods see, by path."""
    pod = dig(deployment, "spec", "template", "spec", default={})
    prefix = f"{dig(deployment, 'metadata', 'name')}-files-"
    names = {volume["name"]: dig(volume, "secret", "secretName", default="") for volume in pod.get("volumes", [])}
    found = {}
    for mount in (mount for container in pod.get("containers", []) for mount in container.get("volumeMounts", [])):
        name = names.get(mount["name"], "")
        for key, content in dig(secret(name) if name.startswith(prefix) else None, "data", default={}).items():
            if mount.get("subPath", key) == key:
                found[mount["mountPath"] if "subPath" in mount else posixpath.join(mount["mountPath"], key)] = content
    return found


def compare(before: dict[str, str], after: dict[str, str], scrubber: Scrubber) -> list[Obj]:
    """For each file that differs: its `path`, its `action`, and its `keys` if it is one of Spring's."""
    files = []
    for path in sorted(before.keys() | after.keys()):
        if before.get(path) == after.get(path):
            continue
        file: Obj = {"path": path, "action": "update" if path in before else "create"}
        old, new = (_properties(path, side.get(path, "")) for side in (before, after))
        if path not in after:
            file["action"] = "delete"
        if old is not None and new is not None:
            changed = [key for key in sorted(old.keys() | new.keys()) if old.get(key, _ABSENT) != new.get(key, _ABSENT)]
            file["keys"] = [_change(key, old, new, scrubber) for key in changed]
        files.append(file)
    return files


def _properties(path: str, content: str) -> Obj | None:
    """The settings of a Spring file. None for any other file, such as a kubeconfig, all of which may be secret."""
    is_config = posixpath.dirname(path) == CONFIG_DIRECTORY or path.startswith(MONITOR_DIRECTORY)
    if not (is_config and path.endswith(".yml")):
        return None
    try:
        documents = yaml_dialect.load_all(decoded(content))
    except yaml_dialect.YamlError:
        return None
    if not all(isinstance(document, dict) for document in documents):
        return None
    return {key: value for document in documents for key, value in _flattened(document, "")}


def _flattened(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flattened(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value:
        # Items are matched by name if they can be, so that a new first account does not seem to change all the others.
        names = [dig(item, "name") for item in value]
        is_named = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
        for position, item in enumerate(value):
            yield from _flattened(item, f"{path}[{names[position] if is_named else position}]")
    else:
        yield path, value


def _change(key: str, old: Obj, new: Obj, scrubber: Scrubber) -> Obj:
    sides = {side: values[key] for side, values in (("before", old), ("after", new)) if key in values}
    texts = {side: json.dumps(value, ensure_ascii=False) for side, value in sides.items()}
    is_flag = all(isinstance(value, bool | None | list) for value in sides.values())
    if not is_flag and any(may_be_credential(key, str(value), scrubber) for value in sides.values()):
        texts = {side: MASK if len(sides) == 1 else changed_mask(side) for side in sides}
    return compact({"key": scrubber.text(key)} | texts)
