"""Runs this collection's modules inside the controller when the connection is local.

Starting Python and importing the Kubernetes client costs far more than the work that a module does.
"""

from __future__ import annotations

import importlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ansible.plugins.action import ActionBase

# Imported here, in Ansible's main process, so that the process forked for each task has it already.
from ..module_utils.kube.stage import Module
from ..plugin_utils import ansible_task

_MODULES = f"{__name__.rsplit('.', 2)[0]}.modules"


class ActionModule(ActionBase):  # type: ignore[misc]
    _supports_check_mode = True
    _supports_async = True

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        task = self._task
        if self._connection.transport != "local" or self._connection.become or task.async_val:
            return result | dict(self._execute_module(task_vars=task_vars, wrap_async=bool(task.async_val)))

        environment: dict[str, Any] = {}
        self._compute_environment_string(environment)
        # On ansible-core 2.18, resolved_action names this plugin and not the module.
        name = task.action.rpartition(".")[2]
        module: Module = importlib.import_module(f"{_MODULES}.{name}").MODULE
        described = ansible_task.described(self._templar, task_vars or {}, task.get_search_path())
        with _environment(environment), described.as_current():
            return result | module.call_here(name, _plain(task.args), bool(task.check_mode), bool(task.diff))


def _plain(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments as a module process would get them: JSON's types, with none of Ansible's wrappers."""
    # The run can be megabytes of text, which is copied far faster than it is quoted and parsed.
    return {
        str.__str__(name): str.__str__(value) if isinstance(value, str) else json.loads(json.dumps(value, default=str))
        for name, value in arguments.items()
    }


@contextmanager
def _environment(variables: dict[str, Any]) -> Iterator[None]:
    """Honours the task's `environment` keyword."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update({name: str(value) for name, value in variables.items()})
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
