"""Runs a task in this process, in place of the process that Ansible would fork for it."""

import contextvars
import copy
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partialmethod
from inspect import signature
from types import SimpleNamespace
from typing import Any

from ansible.executor.process import worker
from ansible.executor.task_queue_manager import FinalQueue
from ansible.playbook.block import Block
from ansible.plugins import strategy
from ansible.plugins.loader import action_loader, module_loader

from watchbill.executor import kubernetes_client
from watchbill.executor.warm import plugins

# These use the terminal, or a connection of their own, or from ansible-core 2.21 wait for the strategy's reply.
_FORKED = {f"ansible.builtin.{name}" for name in ("pause", "reboot", "wait_for_connection", "add_host", "group_by")}
_LOCAL = ("local", "ansible.builtin.local")
_WORKER_ARGUMENTS = signature(worker.WorkerProcess)
_CALLED_BY_TASKS = ("filter", "test", "lookup")
_CALLED_BY_PLAYS = ("vars", "inventory", "callback", "strategy", "cache")


class _FinishedInFork(BaseException):
    pass


def _is_safe(task: Any, task_vars: dict[str, Any]) -> bool:
    if task.delegate_to or task.async_val or task.become or task.timeout or "{" in task.action:
        return False
    if task_vars.get("ansible_connection", task.connection) not in _LOCAL or task_vars.get("ansible_become"):
        return False
    module = module_loader.find_plugin_with_context(task.action, collection_list=task.collections)
    name = (module.resolved and module.action_plugin) or task.action
    action = action_loader.find_plugin_with_context(name, collection_list=task.collections)
    # A module with no action plugin is safe here, because it gets a fork of its own unless it is known not to need one.
    is_known = action.plugin_resolved_collection in plugins.KNOWN
    return not action.resolved or (is_known and action.resolved_fqcn not in _FORKED)


class _DirectQueue(FinalQueue):  # type: ignore[misc]
    """Hands each item straight to the code that the strategy's results thread would run on it."""

    def __init__(self, receiver: Any) -> None:
        self._receiver = receiver
        self._items: list[Any] = []
        self.is_in_fork = False

    def put(self, item: Any) -> None:
        if self.is_in_fork:
            self._receiver._final_q.put(item)
            return
        self._items = [strategy._sentinel, item]
        # That thread would not see the task's context, which among other things holds back warnings.
        contextvars.Context().run(strategy.results_thread_main, self)

    def get(self) -> Any:
        return self._items.pop()

    def __getattr__(self, name: str) -> Any:
        # To results_thread_main this object is the strategy, and its own queue.
        return self if name == "_final_q" else getattr(self._receiver, name)


class InlineWorker:
    """Has what WorkerProcess._run and the strategy use. It copies what a fork would have kept apart."""

    exitcode = _new_stdin = None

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
        self.is_in_fork = self.needs_fork = self.is_compiling = False

    def start(self) -> None:
        kubernetes_client.start_afresh()
        # A fork has buffers for its streams, and Ansible looks into them. Here, callbacks write to the real ones.
        worker.sys = SimpleNamespace(stdout=io.StringIO(), stderr=io.StringIO())
        try:
            with self._context():
                worker.WorkerProcess._run(self)
        except _FinishedInFork:
            pass
        finally:
            if self.is_in_fork:
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(bool(sys.exception()))
            worker.sys, worker.current_worker = sys, None

    def fork_if_needed(self) -> None:
        """If so, it returns only in the fork, which does the rest of the task and reports as Ansible's own would."""
        if self.is_in_fork or self.is_compiling or not self.needs_fork:
            return
        sys.stdout.flush()
        sys.stderr.flush()
        if child := os.fork():
            # The strategy ends the play if a worker has died.
            self.exitcode = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            raise _FinishedInFork
        self.is_in_fork = self._final_q.is_in_fork = True

    def _context(self) -> Any:
        if not (internals := sys.modules.get("ansible._internal._task")):  # From ansible-core 2.19.
            return _display_not_queued()
        context = internals.TaskContext
        if hasattr(context, "create"):  # From ansible-core 2.21.
            return context.create(task=self._task, task_vars=self._task_vars, host_name=self._host.name)
        return context(self._task)

    def _clean_up(self) -> None:
        """The run's end removes the loader's files."""

    def is_alive(self) -> bool:
        return False

    def close(self) -> None:
        """There is no process to release."""


@contextmanager
def _display_not_queued() -> Iterator[None]:
    """ansible-core 2.18 begins a task by sending its messages to the parent process, which this is."""
    worker.display.set_queue = lambda _: None
    try:
        yield
    finally:
        del worker.display.set_queue


def queue_task(queue: Callable[..., None]) -> Callable[..., None]:
    def queue_inline(self: Any, host: Any, task: Any, task_vars: dict[str, Any], play_context: Any) -> None:
        def inline(*arguments: Any, **named: Any) -> InlineWorker:
            return InlineWorker(self, **named or _WORKER_ARGUMENTS.bind(*arguments).arguments)

        strategy.WorkerProcess = inline if _is_safe(task, task_vars) else worker.WorkerProcess
        queue(self, host, task, task_vars, play_context)

    return queue_inline


def fork_for_foreign_code(get: Callable[..., Any]) -> Callable[..., Any]:
    """Which plugins a task calls shows only as it runs. At that moment it moves to a fork, where it belongs."""

    def get_plugin(loader: Any, /, *arguments: Any, **options: Any) -> Any:
        found = get(loader, *arguments, **options)
        path = getattr(found.object, "_original_path", None)
        # A collection's file of filters is fetched too, only to be searched.
        is_called = loader.type == "lookup" or hasattr(found.object, "j2_function")
        if loader.type in _CALLED_BY_TASKS and is_called and plugins.is_foreign(path):
            if not isinstance(task := worker.current_worker, InlineWorker):
                plugins.note_use(str(path))
            else:
                task.needs_fork = True
                task.fork_if_needed()
        elif loader.type in _CALLED_BY_PLAYS and plugins.is_foreign(path):
            plugins.note_use(str(path))
        return found

    return get_plugin


@contextmanager
def compiling() -> Iterator[None]:
    """A template's plugins are fetched then, and not called. A fork waits, so that the worker gets to keep the code."""
    if not isinstance(task := worker.current_worker, InlineWorker):
        yield
        return
    task.is_compiling = True
    try:
        yield
    finally:
        task.is_compiling = False
        task.fork_if_needed()


def add_without_copying(add_tasks: Callable[..., None]) -> Callable[..., None]:
    """For each include, ansible-core 2.18 copies every task of the block. Later releases copy only the block."""
    whole = Block.copy

    def add(*arguments: Any) -> None:
        Block.copy = partialmethod(whole, exclude_tasks=True)
        try:
            add_tasks(*arguments)
        finally:
            Block.copy = whole

    return add
