"""Configuration as nested data, and as the YAML that Spring reads."""

from __future__ import annotations

import base64
import copy
import re
from collections.abc import Iterator
from typing import Any

import yaml

from ...kube.formats.yaml_dialect import YamlError, load_all
from ...kube.objects import Obj

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_./-]+")


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: Any, text: str) -> Any:
    """SnakeYAML takes more spellings for numbers than PyYAML does, so all but plain words are quoted."""
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=None if _WORD.fullmatch(text) else '"')


_Dumper.add_representer(str, _represent_text)


def as_spring_yaml(document: Obj) -> str:
    return str(yaml.dump(document, Dumper=_Dumper, width=2**30))


def encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def decoded(content: str) -> str:
    return base64.b64decode(content).decode("utf-8-sig", errors="replace")


def readable_documents(text: str) -> list[Any]:
    """None at all if the text is not YAML. Validation reports that for a file, and patching for a patch."""
    try:
        return load_all(text)
    except YamlError:
        return []


def nested(path: str, value: Any) -> Obj:
    """`a.b` and 1 give {a: {b: 1}}. None gives nothing."""
    if value is None:
        return {}
    first, _, rest = path.partition(".")
    return {first: nested(rest, value) if rest else value}


def merged(*layers: Obj, join_lists: bool = False) -> Obj:
    """A deep copy in which later layers win."""
    result: Obj = {}
    for layer in layers:
        for key, value in layer.items():
            below = result.get(key)
            if isinstance(value, dict):
                result[key] = merged(below if isinstance(below, dict) else {}, value, join_lists=join_lists)
            elif isinstance(value, list):
                result[key] = (below if join_lists and isinstance(below, list) else []) + copy.deepcopy(value)
            else:
                result[key] = value
    return result


def env_list(env: Obj | list[Obj]) -> list[Obj]:
    if isinstance(env, list):
        return env
    return [{"name": name} | (value if isinstance(value, dict) else {"value": value}) for name, value in env.items()]


def picked(section: Obj, names: str) -> Obj:
    return {name: section[name] for name in names.split() if name in section}


def spring_value(document: Any, path: str) -> Any:
    """A property as Spring finds it: keys may hold dots, and `context-path` is `contextPath`."""
    if not isinstance(document, dict):
        return None
    wanted = _relaxed(path)
    for key, value in document.items():
        name = _relaxed(key)
        if name == wanted and value is not None:
            return value
        if wanted.startswith(f"{name}.") and (found := spring_value(value, wanted[len(name) + 1 :])) is not None:
            return found
    return None


def _relaxed(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def texts(value: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each string's path, with the map or list that holds it and its key there."""
    entries = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in list(entries):
        place = f"{path}[{key}]" if isinstance(value, list) else f"{path}.{key}"
        if isinstance(item, str):
            yield place, value, key
        elif isinstance(item, dict | list):
            yield from texts(item, place)
