"""A short way through Ansible's task executor for a plain task of this collection, which most tasks of our roles are.

Such a task has no keyword but `register` and `no_log`, and its module runs in this process. So there is no condition to
weigh, no connection to set up and nothing to retry. Ansible still gathers its variables and takes in its result.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from ansible import template
from ansible.executor import task_executor
from ansible.executor.process import worker

from watchbill.executor.warm import tasks

# Those of the playbook `converge` have actions of their own, which set facts.
_STAGE = re.compile(rf"{re.escape(tasks.OURS)}\.(?!converge_)")
_EMPTY = ("when", "until", "changed_when", "failed_when", "loop", "loop_with", "retries", "notify", "debugger")
_SWITCHES = ("no_log", "check_mode", "diff", "ignore_errors", "ignore_unreachable", "run_once")
_VARIABLE = re.compile(r"\{\{ *([a-z_]\w*)(?:\.([a-z]\w*))? *\}\}")
_UNKNOWN = object()
# Before ansible-core 2.19, text was trusted unless it was marked.
_is_trusted = getattr(template, "is_trusted_as_template", lambda text: not hasattr(text, "__UNSAFE__"))
# An action must have a connection. A stage only asks whether it is local, so one serves them all.
_connections: list[Any] = []


def execute_before_2_19(execute: Callable[..., Any]) -> Callable[..., Any]:
    def execute_stage(executor: Any, variables: Any = None) -> Any:
        task, known = executor._task, executor._job_vars
        if variables is None and _is_plain(task):
            templar = task_executor.Templar(loader=executor._loader, variables=known)

            def template_rest() -> Any:
                return task_executor.remove_omit(templar.template(task.args), known["omit"])

            if _fill_in_arguments(task, known, template_rest):
                result = _call(executor, templar, known) | {"_ansible_no_log": bool(task.no_log)}
                return task_executor.wrap_var(_completed(result))
        return execute(executor, variables)

    return execute_stage


def execute_before_2_21(execute: Callable[..., Any]) -> Callable[..., Any]:
    def execute_stage(executor: Any, templar: Any, variables: Any) -> Any:
        if _is_ready(executor._task, templar, variables):
            return _completed(_call(executor, templar, variables))
        return execute(executor, templar, variables)

    return execute_stage


def execute_from_2_21(execute: Callable[..., Any]) -> Callable[..., Any]:
    def execute_stage(executor: Any) -> Any:
        context = task_executor.TaskContext.current()
        if not _is_ready(executor._task, context.task_templar, context.task_vars):
            return execute(executor)
        returned = _call(executor, context.task_templar, context.task_vars)
        with task_executor.UnifiedTaskResult.create_and_record(returned) as result:
            result.pending_changes = task_executor._task.PendingChanges()
        return result

    return execute_stage


def _is_ready(task: Any, templar: Any, variables: Any) -> bool:
    def template_rest() -> Any:
        return task.post_validate_attribute("args", templar=templar)

    return _is_plain(task) and _fill_in_arguments(task, variables, template_rest)


def _is_plain(task: Any) -> bool:
    """The task has been squashed, so it has what it inherits too. One that is inline is local, with no `become`."""
    if not (isinstance(worker.current_worker, tasks.InlineWorker) and _STAGE.match(task.action)):
        return False
    return (
        all(getattr(task, name) in (None, []) for name in _EMPTY)
        and all(isinstance(getattr(task, name), bool | None) for name in _SWITCHES)
        and not any((*(task.environment or ()), *(task.module_defaults or ())))
        and not any(name.startswith("_") for name in task.args)
    )


def _fill_in_arguments(task: Any, variables: Mapping[str, Any], template_rest: Callable[[], Any]) -> bool:
    """False leaves the task as it was, so that Ansible's own way reports what is wrong with it."""
    given = task.args
    plain = {name: value for name, text in given.items() if (value := _value_of(text, variables)) is not _UNKNOWN}
    task.args = {name: text for name, text in given.items() if name not in plain}
    try:
        task.args = plain | (template_rest() if task.args else {})
    except Exception:
        task.args = given
        return False
    return True


def _value_of(text: Any, variables: Mapping[str, Any]) -> Any:
    """For a literal, or `{{ name }}` or `{{ name.key }}` that names text or a switch with no template in it."""
    if not isinstance(text, str) or "{" not in text:
        return text if isinstance(text, str | bool) else _UNKNOWN
    if not (path := _path_in(str.__str__(text))) or not _is_template(text):
        return _UNKNOWN
    value = variables.get(path[0])
    if path[1]:
        value = value.get(path[1]) if isinstance(value, dict) else None
    is_final = isinstance(value, bool) or (isinstance(value, str) and not _is_template(value))
    # ansible-core 2.18 marks an omitted value with a text.
    return value if is_final and value != variables.get("omit") else _UNKNOWN


@lru_cache(500)
def _path_in(text: str) -> tuple[str, str | None] | None:
    found = _VARIABLE.fullmatch(text)
    # Jinja would take such a key for a method of the map.
    return (found[1], found[2]) if found and not hasattr(dict, found[2] or "_") else None


def _is_template(text: str) -> bool:
    return bool(_is_trusted(text)) and ("{" in text or text.startswith("#jinja2"))


def _call(executor: Any, templar: Any, variables: Any) -> dict[str, Any]:
    if not _connections:
        executor._play_context = executor._play_context.copy()
        _connections.append(executor._get_connection(variables, templar, "local"))
    executor._connection = _connections[0]
    result: dict[str, Any] = executor._get_action_handler(templar=templar).run(task_vars=variables)
    return result


def _completed(result: dict[str, Any]) -> dict[str, Any]:
    return result | {name: result.get(name, False) for name in ("failed", "changed")}
