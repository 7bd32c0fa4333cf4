"""Caches the plugin lookups that Ansible would repeat on disk for every task."""

import os
from collections.abc import Callable
from copy import copy as shallow_copy
from functools import lru_cache
from typing import Any

from ansible.playbook.role import Role
from ansible.plugins.loader import Jinja2Loader, PluginLoader
from ansible.vars import manager

_MOST = 1000


def install() -> None:
    PluginLoader.find_plugin_with_context = _remembered(PluginLoader.find_plugin_with_context)
    Jinja2Loader.get_with_context = _remembered(Jinja2Loader.get_with_context)

    real_path, clean_facts = lru_cache(_MOST)(os.path.realpath), manager.clean_facts
    Role.get_role_path = lambda role: real_path(role._role_path)
    # It lists the connection plugins even when there is no fact to clean.
    manager.clean_facts = lambda facts: clean_facts(facts) if facts else {}


def _remembered(find: Callable[..., Any]) -> Callable[..., Any]:
    found: dict[tuple[Any, ...], Any] = {}

    def find_once(loader: Any, name: str, *arguments: Any, **options: Any) -> Any:
        # A short name can come to mean another plugin when a role or playbook brings a directory of its own.
        key = (id(loader), len(loader._extra_dirs), str(name), repr(arguments), repr(options))
        if key not in found:
            if len(found) >= _MOST:
                found.clear()
            found[key] = find(loader, name, *arguments, **options)
        return shallow_copy(found[key])

    return find_once
