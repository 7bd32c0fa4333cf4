"""Calls a bare stage without making a task of it, where the host has said that it needs no events of hidden tasks.

A stage is bare if its arguments are literals or earlier results, its own result is hidden and registered, and neither
it nor anything above it has another keyword. So Ansible would have nothing to decide.
"""

import os
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ansible.plugins.loader import action_loader, module_loader
from ansible.utils.sentinel import Sentinel
from ansible.utils.unsafe_proxy import wrap_var

from watchbill.executor.base import NO_HIDDEN_EVENTS
from watchbill.executor.warm import keywords, tasks

_HARMLESS = {"name", "action", "args", "vars", "register", "no_log", "collections", "allow_duplicates"}
_HARMLESS |= {"block", "rescue", "always", "hosts", "gather_facts", "roles", "tasks", "handlers", "public"}
_HARMLESS |= {"pre_tasks", "post_tasks", "rolespec_validate", "strategy", "rescuable"}
_RESULT = re.compile(r"\{\{ (__[a-z_]+)(?:\.(run))? \}\}")


def next_tasks(find_next: Callable[..., Any]) -> Callable[..., Any]:
    def next_that_is_not_bare(strategy: Any, hosts: Any, iterator: Any) -> Any:
        while True:
            found = find_next(strategy, hosts, iterator)
            if len(found) != 1 or NO_HIDDEN_EVENTS not in os.environ or not _ran(strategy._variable_manager, *found[0]):
                return found

    return next_that_is_not_bare


def _ran(variables: Any, host: Any, task: Any) -> bool:
    try:
        call = task and _entry_point(str(task.action))
        arguments = _arguments(variables, host, task) if call and _has_no_keywords(task) else {}
    except AttributeError:
        # The probe has no stage, so it would not have found a name that ansible-core has changed.
        return False
    if not call or "run" not in arguments:
        return False
    # A stage fails only on its arguments, before it has done anything. Ansible's own way then reports that.
    if (result := call(task.action, arguments, bool(task.check_mode), bool(task.diff))).get("failed"):
        return False
    variables.set_nonpersistent_facts(host.name, {task._ds["register"]: wrap_var(result | {"failed": False})})
    return True


def _arguments(variables: Any, host: Any, task: Any) -> dict[str, Any]:
    """Empty if one of them has to be templated."""
    results, arguments = variables._nonpersistent_fact_cache.get(host.name, {}), {}
    for name, given in task.args.items():
        if isinstance(given, bool) or (isinstance(given, str) and "{" not in given):
            arguments[name] = given
        elif isinstance(given, str) and (path := _RESULT.fullmatch(given)) and path[1] not in variables._extra_vars:
            value = results.get(path[1])
            arguments[name] = value.get(path[2]) if path[2] and value else value
        if arguments.get(name) is None:
            return {}
    return arguments


@lru_cache(200)
def _entry_point(action: str) -> Callable[[str, dict[str, Any], bool, bool], dict[str, Any]] | None:
    """None also for a stage with an action plugin of its own."""
    if not action.startswith(f"{tasks.OURS}."):
        return None
    routed = module_loader.find_plugin_with_context(action).action_plugin
    plugin = action_loader.get(routed or action, class_only=True)
    return plugin.call_here if plugin and "call_here" in vars(plugin) else None


def _has_no_keywords(task: Any) -> bool:
    # From ansible-core 2.21, `register` can also be a map of expressions.
    is_hidden = vars(task).get("_no_log") is True and isinstance(task._ds.get("register"), str)
    # Of any other role, Ansible has to note that it has run.
    if not (task._role and task._role._metadata.allow_duplicates and is_hidden):
        return False
    return not any(
        value is not Sentinel and value
        for item in keywords.lineage(task)
        for name in _other_slots(item.__class__)
        if (value := vars(item).get(name))
    )


@lru_cache(20)
def _other_slots(kind: Any) -> tuple[str, ...]:
    return tuple(f"_{name}" for name in kind.fattributes if name not in _HARMLESS)
