"""Runs a task in this process, in place of the process that Ansible would fork for it."""

import copy
import io
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from ansible._internal._task import TaskContext
from ansible.executor.process import worker
from ansible.executor.task_executor import TaskExecutor
from ansible.executor.task_queue_manager import FinalQueue
from ansible.plugins import strategy

from watchbill.executor.warm.modules import IN_PROCESS

_OURS = "watchbill.operator."
# Actions that only compute. Any other could leave something behind in the process.
_BUILT_IN = frozenset(
    f"ansible.builtin.{name}"
    for name in (
        "assert",
        "debug",
        "fail",
        "include_role",
        "include_tasks",
        "include_vars",
        "set_fact",
        "set_stats",
        "validate_argument_spec",
    )
)


def _is_safe(task: Any) -> bool:
    action = task.resolved_action or task.action
    known = action in _BUILT_IN or action in IN_PROCESS or action.startswith(_OURS)
    return known and not (task.delegate_to or task.async_val or task.become)


class _DirectQueue(FinalQueue):  # type: ignore[misc]
    """Hands each item straight to the code that the strategy's results thread would run on it."""

    def __init__(self, receiver: Any) -> None:
        self._receiver = receiver
        self._items: list[Any] = []

    def put(self, item: Any) -> None:
        self._items = [strategy._sentinel, item]
        strategy.results_thread_main(self)

    def get(self) -> Any:
        return self._items.pop()

    def __getattr__(self, name: str) -> Any:
        # To results_thread_main this object is the strategy, and its own queue.
        return self if name == "_final_q" else getattr(self._receiver, name)


class _InlineWorker:
    """Has what WorkerProcess._run and the strategy use. It copies what a fork would have kept apart."""

    exitcode = None

    def __init__(self, receiver: Any, *, task: Any, host: Any, task_vars: dict[str, Any], **given: Any) -> None:
        self._task = task.copy(exclude_parent=True, exclude_tasks=True)
        self._task._parent = task._parent
        self._host = copy.copy(host)
        self._task_vars = dict(task_vars)
        self._play_context = given["play_context"]
        self._loader = given["loader"]
        self._variable_manager = given["variable_manager"]
        self._shared_loader_obj = given["shared_loader_obj"]
        self._final_q = _DirectQueue(receiver)

    def start(self) -> None:
        if hasattr(TaskContext, "create"):  # From ansible-core 2.21.
            context = TaskContext.create(task=self._task, task_vars=self._task_vars, host_name=self._host.name)
        else:
            context = TaskContext(self._task)
        try:
            with context, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                worker.WorkerProcess._run(self)
        finally:
            worker.current_worker = None

    def is_alive(self) -> bool:
        return False

    def close(self) -> None:
        """There is no process to release."""


def install() -> None:
    queue_task, set_connection_options = strategy.StrategyBase._queue_task, TaskExecutor._set_connection_options

    def _queue_task(self: Any, host: Any, task: Any, task_vars: dict[str, Any], play_context: Any) -> None:
        inline = _is_safe(task)
        strategy.WorkerProcess = (lambda **given: _InlineWorker(self, **given)) if inline else worker.WorkerProcess
        queue_task(self, host, task, task_vars, play_context)

    def _set_connection_options(self: Any, *arguments: Any) -> Any:
        # Our own modules run in this process, and never open the connection whose options these are.
        local = self._connection.transport == "local" and not self._connection.become
        unused = local and _is_safe(self._task) and self._task.action.startswith(_OURS)
        return [] if unused else set_connection_options(self, *arguments)

    strategy.StrategyBase._queue_task = _queue_task
    TaskExecutor._set_connection_options = _set_connection_options
