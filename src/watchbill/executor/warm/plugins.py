"""Foreign plugins are those of roles, playbooks and other collections. Any of them may keep or change anything."""

import os
import sys
from functools import cache
from typing import Any

import ansible
import jinja2
from ansible import constants
from ansible.plugins.loader import get_all_plugin_loaders

# Collections whose plugins leave nothing behind in the process.
KNOWN = ("ansible.builtin", "kubernetes.core", "watchbill.operator")
_KNOWN_FOLDERS = tuple(f"/ansible_collections/{name.replace('.', '/')}/" for name in KNOWN)
_BUILT_IN = tuple(f"{package.__path__[0]}{os.sep}" for package in (ansible, jinja2))
# Those that the worker itself may have called in this run, each with its loader.
_used: set[tuple[Any, str]] = set()


def is_foreign(path: str | None) -> bool:
    return bool(path and not path.startswith(_BUILT_IN) and not any(folder in path for folder in _KNOWN_FOLDERS))


def note_use(loader: Any, path: str) -> None:
    _used.add((loader, path))


@cache
def _loaders() -> list[Any]:
    return [loader for _, loader in get_all_plugin_loaders()]


def forget_foreign() -> None:
    """Another role may have a plugin of the same name, and a plugin may keep things in its globals."""
    own = [(loader, f"{path}{os.sep}") for loader in _loaders() for path in loader._extra_dirs]
    forgotten = set()
    if paths := tuple(path for _, path in (*own, *_used)):
        for name, module in list(sys.modules.items()):
            if name.startswith("ansible") and (getattr(module, "__file__", None) or "").startswith(paths):
                del sys.modules[name]
                forgotten.add(name.rpartition(".")[2])
    for loader in {loader for loader, _ in (*own, *_used)}:
        loader._extra_dirs.clear()
        loader._clear_caches()
        # Ansible keeps a plugin's options, with their defaults, by its name.
        options = constants.config._plugins.get(loader.type, {})
        for name in [name for name in options if name.rpartition(".")[2] in forgotten]:
            del options[name]
    _used.clear()
