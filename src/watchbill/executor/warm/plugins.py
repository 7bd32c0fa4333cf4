"""Foreign plugins are those of roles, playbooks and other collections. Any of them may keep or change anything."""

import os
import re
import sys
from functools import cache
from importlib.util import find_spec
from typing import Any

import ansible
import jinja2
from ansible import constants
from ansible.plugins.loader import get_all_plugin_loaders

# Collections whose plugins leave nothing behind in the process.
KNOWN = ("ansible.builtin", "kubernetes.core", "watchbill.operator")
_KNOWN_FOLDERS = tuple(f"/ansible_collections/{name.replace('.', '/')}/" for name in KNOWN)
_BUILT_IN = tuple(f"{package.__path__[0]}{os.sep}" for package in (ansible, jinja2))
_BUILT_IN += tuple(f"{path}{os.sep}" for path in getattr(find_spec("ansible_runner"), "submodule_search_locations", ()))
# The packages of the collections whose plugins the worker itself may have called in this run.
_used: set[str] = set()


def is_foreign(path: str | None) -> bool:
    return bool(path and not path.startswith(_BUILT_IN) and not any(folder in path for folder in _KNOWN_FOLDERS))


def note_use(path: str) -> None:
    if in_collection := re.search(r"/(ansible_collections/\w+/\w+/plugins)/", path):
        _used.add(in_collection[1].replace("/", "."))


@cache
def _loaders() -> list[Any]:
    return [loader for _, loader in get_all_plugin_loaders()]


def forget_foreign() -> None:
    """Another role may have a plugin of the same name, and a plugin may keep things in its globals."""
    # Ansible imports a plugin that is in no collection as if it were one of its own.
    packages = ("ansible.plugins.", *_used)
    names = [name for name in sys.modules if name.startswith(packages)]
    names = [name for name in names if is_foreign(getattr(sys.modules[name], "__file__", None))]
    for name in names:
        del sys.modules[name]
    for loader in _loaders():
        forgotten = {name.rpartition(".")[2] for name in names if f".plugins.{loader.type}." in name}
        if forgotten or loader._extra_dirs:
            loader._extra_dirs.clear()
            loader._clear_caches()
            # Ansible keeps a plugin's options, with their defaults, by its name.
            options = constants.config._plugins.get(loader.type, {})
            for name in [name for name in options if name.rpartition(".")[2] in forgotten]:
                del options[name]
    _used.clear()
