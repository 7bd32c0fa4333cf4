# ruff: noqa: E402 (Ansible wants the documentation above the imports)
from __future__ import annotations

DOCUMENTATION = r"""
name: converge
type: stdout
short_description: Ansible's default output, with one line for each reconcile
version_added: 0.2.0
description:
  - While the P(watchbill.operator.converge#role) role reconciles resources, it prints one line for each result in
    place of every task of the controller's role. Failures, warnings, diffs and M(ansible.builtin.debug) still show.
  - Other tasks are printed as the default callback prints them. With C(-v), all tasks are.
  - The playbook C(watchbill.operator.converge) uses it unless another stdout callback is configured.
extends_documentation_fragment:
  - default_callback
  - result_format_callback
"""

from typing import Any

from ansible import constants
from ansible.plugins.callback import default

_COLOURS = {"ok": constants.COLOR_OK, "changed": constants.COLOR_CHANGED, "failed": constants.COLOR_ERROR}


class CallbackModule(default.CallbackModule):  # type: ignore[misc]
    CALLBACK_NAME = "watchbill.operator.converge"

    def __init__(self) -> None:
        super().__init__()
        self._summarising = False
        self._run_changed = False
        # The last line for each resource. A run that only repeats it is not shown.
        self._last_lines: dict[str, str] = {}

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._summarising = False
        super().v2_playbook_on_play_start(play)

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        if _action(task) == "converge_next" and not (self._summarising or self._display.verbosity):
            self._summarising, self._last_lines = True, {}
            self._display.banner("TASK [Reconcile the resources]")
        elif "/roles/converge/tasks/main.yml:" in task.get_path():
            self._summarising = False
        if self._summarising:
            # If the task fails or has a diff, the default callback prints its banner then, with this name.
            self._last_task_name = task.get_name().strip()
        else:
            super().v2_playbook_on_task_start(task, is_conditional)

    def v2_runner_on_ok(self, result: Any) -> None:
        task, returned = _parts(result)
        if not self._summarising or _action(task) == "debug":
            super().v2_runner_on_ok(result)
            return
        self._handle_warnings(returned)
        self._run_changed |= bool(returned.get("changed"))
        if _action(task) == "reconcile_report":
            self._print_run(returned)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        super().v2_runner_on_failed(result, ignore_errors)
        # The tasks of a playbook's rescue section are not the role's.
        self._summarising &= bool(ignore_errors)

    def v2_runner_on_skipped(self, result: Any) -> None:
        if not self._summarising:
            super().v2_runner_on_skipped(result)

    def v2_runner_item_on_ok(self, result: Any) -> None:
        if not self._summarising or _action(_parts(result)[0]) == "debug":
            super().v2_runner_item_on_ok(result)

    def v2_runner_item_on_skipped(self, result: Any) -> None:
        if not self._summarising:
            super().v2_runner_item_on_skipped(result)

    def v2_playbook_on_include(self, included_file: Any) -> None:
        if not self._summarising:
            super().v2_playbook_on_include(included_file)

    def _print_run(self, report: dict[str, Any]) -> None:
        changed, self._run_changed = self._run_changed, False
        line = f"{report.get('msg')} ({report.get('reason')})"
        resource = line.partition(": ")[0]
        if changed or self._last_lines.get(resource) != line:
            word = "failed" if report.get("outcome") in ("retry", "terminal") else "changed" if changed else "ok"
            self._display.display(f"{word}: {line}", color=_COLOURS[word])
        self._last_lines[resource] = line


def _action(task: Any) -> str:
    return str(task.action).rpartition(".")[2]


def _parts(result: Any) -> tuple[Any, dict[str, Any]]:
    """The task and what it returned. ansible-core 2.18 has only the names that start with an underscore."""
    return (result.task, result.result) if hasattr(result, "task") else (result._task, result._result)
