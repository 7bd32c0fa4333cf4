"""Calls a bare stage without making a task of it, where the host has said that it needs no events of hidden tasks.

A stage is bare if its arguments are literals, earlier results or plain templates, its own result is hidden and
registered, and neither it nor anything above it has another keyword. So Ansible would have nothing else to decide.
"""

import os
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.plugins.loader import action_loader, module_loader
from ansible.utils.sentinel import Sentinel
from ansible.utils.unsafe_proxy import wrap_var

from watchbill.executor.base import NO_HIDDEN_EVENTS
from watchbill.executor.warm import keywords, plain_templates, tasks

_HARMLESS = {"name", "action", "args", "vars", "register", "no_log", "collections", "allow_duplicates"}
_HARMLESS |= {"block", "rescue", "always", "hosts", "gather_facts", "roles", "tasks", "handlers", "public"}
_HARMLESS |= {"pre_tasks", "post_tasks", "rolespec_validate", "strategy", "rescuable", "tags", "check_mode", "diff"}
_FIRST_STAGE, _LAST_STAGE = f"{tasks.OURS}.reconcile_begin", f"{tasks.OURS}.reconcile_report"
_VALIDATION = "ansible.builtin.validate_argument_spec"
_JINJA = re.compile(r"\{[{%#]")
_RESULT = re.compile(r"\{\{ (__[a-z_]+)(?:\.(run))? \}\}")


def next_tasks(find_next: Callable[..., Any]) -> Callable[..., Any]:
    def next_that_is_not_bare(strategy: Any, hosts: Any, iterator: Any) -> Any:
        while True:
            found = find_next(strategy, hosts, iterator)
            if len(found) != 1 or NO_HIDDEN_EVENTS not in os.environ or not _ran(strategy, iterator._play, *found[0]):
                return found

    return next_that_is_not_bare


def _ran(strategy: Any, play: Any, host: Any, task: Any) -> bool:
    # For any other role, Ansible has to decide whether it runs again.
    if not (task and task._role and task._role._metadata.allow_duplicates):
        return False
    try:
        role = strategy._get_cached_role(task, play)
        if task.implicit and task.args.get("_raw_params") == "role_complete":
            if host.name in role._had_task_run:
                role._completed[host.name] = True
            return True
        if task.action == _VALIDATION:
            is_valid = _has_no_keywords(task) and _is_valid(task, _gather(strategy, play, host, task), strategy._loader)
            return is_valid and _note_run(role, host)
        call = _entry_point(str(task.action))
        if not (call and _is_hidden(task) and _has_no_keywords(task)):
            return False
        arguments = _without_templating(strategy._variable_manager, host, task)
        if templates := {name: given for name, given in task.args.items() if name not in arguments}:
            arguments |= plain_templates.evaluate(templates, _gather(strategy, play, host, task), strategy._loader)
    except Exception:
        # Nothing has been done, so Ansible's own way takes over. It also works if ansible-core has changed a name.
        return False
    if not (arguments.get("run") or task.action == _FIRST_STAGE):
        return False
    # A stage fails only on its arguments, before it has done anything. Ansible's own way then reports that.
    if (result := call(task.action, arguments, bool(task.check_mode), bool(task.diff))).get("failed"):
        return False
    registered = {task._ds["register"]: wrap_var(result | {"failed": False})}
    strategy._variable_manager.set_nonpersistent_facts(host.name, registered)
    return _note_run(role, host)


def _gather(strategy: Any, play: Any, host: Any, task: Any) -> Any:
    hosts = {"_hosts": strategy._hosts_cache, "_hosts_all": strategy._hosts_cache_all}
    return strategy._variable_manager.get_vars(play=play, host=host, task=task, **hosts)


def _note_run(role: Any, host: Any) -> bool:
    """A later import of the role may forbid duplicates."""
    role._had_task_run[host.name] = True
    return True


def _is_valid(task: Any, variables: dict[str, Any], loader: Any) -> bool:
    """For the task that Ansible puts before a role with argument specs. If anything is amiss, that task says what."""
    spec = task.args.get("argument_spec")
    if task.register or task.args.get("provided_arguments") or not isinstance(spec, dict) or _JINJA.search(str(spec)):
        return False
    values = plain_templates.evaluate({name: variables[name] for name in spec if name in variables}, variables, loader)
    return not ArgumentSpecValidator(spec).validate(values).error_messages


def _without_templating(manager: Any, host: Any, task: Any) -> dict[str, Any]:
    """The arguments that are literals or earlier results."""
    results, arguments = manager._nonpersistent_fact_cache.get(host.name, {}), {}
    for name, given in task.args.items():
        if isinstance(given, bool) or (isinstance(given, str) and "{" not in given):
            arguments[name] = given
        elif isinstance(given, str) and (path := _RESULT.fullmatch(given)) and path[1] not in manager._extra_vars:
            value = results.get(path[1])
            arguments[name] = value.get(path[2]) if path[2] and value else value
    return {name: value for name, value in arguments.items() if value is not None}


@lru_cache(200)
def _entry_point(action: str) -> Callable[[str, dict[str, Any], bool, bool], dict[str, Any]] | None:
    """None also for a stage whose action plugin does more, and for the last, which can fail after its writes."""
    if not action.startswith(f"{tasks.OURS}.") or action == _LAST_STAGE:
        return None
    routed = module_loader.find_plugin_with_context(action).action_plugin
    plugin = action_loader.get(routed or action, class_only=True)
    return plugin.call_here if plugin and plugin.run.__module__.endswith(".in_process") else None


def _is_hidden(task: Any) -> bool:
    # From ansible-core 2.21, `register` can also be a map of expressions.
    return vars(task).get("_no_log") is True and isinstance(task._ds.get("register"), str)


def _has_no_keywords(task: Any) -> bool:
    # These two are passed on, unless they are templates.
    if not all(isinstance(value, bool | None) for value in (task.check_mode, task.diff)):
        return False
    # A dynamic include's keywords, such as `loop` and `when`, are for itself alone.
    above = {id(item): item for item in keywords.lineage(task) if getattr(item, "statically_loaded", True)}.values()
    values = (value for item in above for value in filter(None, map(vars(item).get, _other_slots(item.__class__))))
    return all(value is Sentinel for value in values)


@lru_cache(20)
def _other_slots(kind: Any) -> tuple[str, ...]:
    return tuple(f"_{name}" for name in kind.fattributes if name not in _HARMLESS)
