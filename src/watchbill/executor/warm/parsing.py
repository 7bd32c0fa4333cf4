"""Parses a playbook and its roles once, and undoes after each run what running it wrote into them."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy as shallow_copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ansible import constants, playbook
from ansible.playbook.base import FieldAttributeBase
from ansible.utils.collection_loader import AnsibleCollectionConfig

from watchbill.executor.warm import plugins
from watchbill.executor.warm.files import Stamp, stamp_of
from watchbill.executor.warm.session import LOADER, UNDO

_MOST = 100


@dataclass
class _Parsed:
    playbook: Any
    files: dict[str, Stamp]
    plugin_directories: plugins.Directories
    # Each play, role, block and task, with its attributes as they were before any run.
    pristine: list[tuple[Any, dict[str, Any]]]

    def is_current(self) -> bool:
        return all(stamp_of(path) == stamp for path, stamp in self.files.items())

    def restore(self) -> None:
        for item, attributes in self.pristine:
            if vars(item) != attributes:
                vars(item).clear()
                vars(item).update(_copy_of(attributes))


def load_once(load: Callable[..., Any]) -> Any:
    parsed: dict[tuple[Any, ...], _Parsed] = {}

    def load_playbook(file_name: str, variable_manager: Any = None, loader: Any = None) -> Any:
        key = _key(Path(file_name))
        found = parsed.get(key)
        if found is None or not found.is_current():
            with LOADER.noting_files() as files, _noting_templates() as templates:
                loaded = load(file_name, variable_manager, loader)
            # A static import whose name is a template makes a different play for each resource.
            if templates:
                return loaded
            # The key has its text.
            files.pop(LOADER.path_dwim(file_name), None)
            if len(parsed) >= _MOST:
                parsed.clear()
            pristine = [(item, _copy_of(vars(item))) for item in _items_below(loaded.get_plays())]
            found = parsed[key] = _Parsed(loaded, files, plugins.directories_of_roles(), pristine)
        UNDO.callback(found.restore)
        plugins.add_directories(found.plugin_directories)
        placed = shallow_copy(found.playbook)
        placed._file_name, placed._basedir = file_name, str(Path(file_name).absolute().parent)
        return placed

    return staticmethod(load_playbook)


def _key(path: Path) -> tuple[Any, ...]:
    """ansible-runner writes a role's play anew for each run, alone in a directory. Such a file's place is no matter."""
    is_alone = len(os.listdir(path.parent)) == 1  # noqa: PTH208
    place = None if is_alone and b"../" not in path.read_bytes() else path.absolute()
    return place, path.read_bytes(), tuple(constants.DEFAULT_ROLES_PATH), AnsibleCollectionConfig.default_collection


@contextmanager
def _noting_templates() -> Iterator[list[str]]:
    seen: list[str] = []
    imports = playbook.playbook_include
    engine = getattr(imports, "TemplateEngine", None) or imports.Templar  # The first is from ansible-core 2.19.
    original = engine.template

    def template(self: Any, variable: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(variable, str) and ("{{" in variable or "{%" in variable):
            seen.append(variable)
        return original(self, variable, *arguments, **options)

    engine.template = template
    try:
        yield seen
    finally:
        engine.template = original


def _items_below(plays: list[Any]) -> list[Any]:
    found: dict[int, Any] = {}
    waiting = list(plays)
    while waiting:
        value = waiting.pop()
        if isinstance(value, FieldAttributeBase) and id(value) not in found:
            found[id(value)] = value
            waiting += vars(value).values()
        elif isinstance(value, list | dict):
            waiting += value.values() if isinstance(value, dict) else value
    return list(found.values())


def _copy_of(value: Any) -> Any:
    """Copies the containers that Ansible made. Those that it read from YAML have other types, and it leaves them be."""
    if type(value) is dict:
        return {key: _copy_of(item) for key, item in value.items()}
    if type(value) is list:
        return [_copy_of(item) for item in value]
    return set(value) if type(value) is set else value
