"""Remembers where each plugin was found, and keeps the plugins that a role brings from outlasting its run."""

import os
import sys
from collections.abc import Callable
from copy import copy as shallow_copy
from functools import cache
from typing import Any

from ansible.plugins.loader import get_all_plugin_loaders

Directories = list[tuple[Any, tuple[str, ...]]]

_MOST = 1000
_FOUND = "_watchbill_found"


def find_once(find: Callable[..., Any]) -> Callable[..., Any]:
    def find_plugin(loader: Any, name: str, *arguments: Any, **options: Any) -> Any:
        found = vars(loader).setdefault(_FOUND, {})
        key = (find, str(name), repr(arguments), repr(options))
        if key not in found:
            if len(found) >= _MOST:
                found.clear()
            found[key] = find(loader, name, *arguments, **options)
        return shallow_copy(found[key])

    return find_plugin


def clear_caches(clear: Callable[[Any], None]) -> Callable[[Any], None]:
    """A short name can come to mean another plugin when a role or playbook brings a directory of its own."""

    def clear_all(loader: Any) -> None:
        vars(loader).pop(_FOUND, None)
        clear(loader)

    return clear_all


@cache
def _loaders() -> list[Any]:
    return [loader for _, loader in get_all_plugin_loaders()]


def directories_of_roles() -> Directories:
    return [(loader, tuple(loader._extra_dirs)) for loader in _loaders() if loader._extra_dirs]


def add_directories(directories: Directories) -> None:
    for loader, paths in directories:
        for path in paths:
            loader.add_directory(path)


def forget_those_of_roles() -> None:
    """Another role may have a plugin of the same name, and a plugin may keep things in its globals."""
    for loader, paths in directories_of_roles():
        inside = tuple(path + os.sep for path in paths)
        for name in [name for name in sys.modules if name.startswith(f"{loader.package}.")]:
            if (getattr(sys.modules[name], "__file__", None) or "").startswith(inside):
                del sys.modules[name]
        loader._extra_dirs.clear()
        loader._clear_caches()
