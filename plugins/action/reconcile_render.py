"""Runs reconcile_render with access to the task's variables and the role's folders."""

from __future__ import annotations

from typing import Any

from ..plugin_utils import ansible_task
from . import in_process


class ActionModule(in_process.ActionModule):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        task = self._task
        with ansible_task.described(self._templar, task_vars or {}, task.get_search_path()).as_current():
            return self.call_here(task.action, task.args, bool(task.check_mode), bool(task.diff))
