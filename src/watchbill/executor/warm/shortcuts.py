"""Quicker ways to the same result, for two things that Ansible does hundreds of times in a run."""

from copy import copy as shallow_copy
from typing import Any

from ansible.playbook.base import FieldAttributeBase
from ansible.plugins.loader import PluginLoader
from ansible.utils.sentinel import Sentinel
from jinja2.utils import LRUCache

_IDENTITY = ("_loader", "_variable_manager", "_origin", "_validated", "_finalized", "_uuid", "_ds")


def install() -> None:
    _copy_only_set_keywords()
    _find_each_plugin_once()


def _copy_only_set_keywords() -> None:
    """A task has some fifty keywords and sets a handful."""
    slots: dict[type, frozenset[str]] = {}

    def copy(original: Any) -> Any:
        kind = type(original)
        if kind not in slots:
            names = (name for key, field in kind.fattributes.items() for name in (key, field.alias) if name)
            slots[kind] = frozenset(f"_{name}" for name in names)
        keywords, duplicate = slots[kind], kind()
        state = vars(duplicate)
        for name in keywords & state.keys():
            state[name] = Sentinel
        for name, value in vars(original).items():
            if name in keywords:
                state[name] = (
                    shallow_copy(value) if isinstance(value, list | dict | set | FieldAttributeBase) else value
                )
            elif name in _IDENTITY:
                state[name] = value
        return duplicate

    FieldAttributeBase.copy = copy


def _find_each_plugin_once() -> None:
    find, found = PluginLoader.find_plugin_with_context, LRUCache(1000)

    def find_once(loader: Any, name: str, *arguments: Any, **options: Any) -> Any:
        # Only a full name means the same plugin whichever roles and collections a play has brought in.
        if name.count(".") < 2:
            return find(loader, name, *arguments, **options)
        key = (id(loader), str(name), repr(arguments), repr(options))
        if key not in found:
            found[key] = find(loader, name, *arguments, **options)
        return shallow_copy(found[key])

    PluginLoader.find_plugin_with_context = find_once
