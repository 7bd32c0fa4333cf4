"""Parses each playbook once, and runs it with nothing left over from the run before."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ansible._internal._templating._engine import TemplateEngine
from ansible.cli.playbook import PlaybookCLI
from ansible.errors import AnsibleError
from ansible.executor.task_queue_manager import AnsibleEndPlay, TaskQueueManager
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.playbook import Playbook
from ansible.plugins.callback import CallbackBase
from ansible.plugins.loader import add_all_plugin_dirs, init_plugin_loader
from ansible.template import trust_as_template
from ansible.vars import manager as variable_manager
from ansible.vars.manager import VariableManager

from watchbill.executor.base import Result


class _ResultCallback(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    _load_name = "watchbill"

    def __init__(self, result: Result) -> None:
        super().__init__()
        self._result = result
        self._init_callback_methods()

    def v2_runner_on_ok(self, result: Any) -> None:
        self._result.note_task(result.result, failed=False)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        # no_log hides the message, which could quote a secret. The name of an undefined variable is safe to show.
        undefined = re.search(r"'\w+' is undefined", str(result.exception).replace("\\'", "'"))
        cause = {"msg": f"a task of the role failed: {undefined[0]}"} if undefined else {}
        self._result.note_task(cause | result.result, failed=not ignore_errors)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._result.note_task(result.result, failed=True)


class PlaybookRunner:
    def __init__(self, inventory: str) -> None:
        self._cli = PlaybookCLI(["ansible-playbook", "--inventory", inventory, "unused.yml"])
        self._cli.parse()
        init_plugin_loader()
        # Each key of a spec is a variable, as under the stock runtime, and some kinds have one called "name".
        variable_manager.warn_if_reserved = lambda *_: None
        self._loader = DataLoader()
        self._inventory_path = inventory
        self._host_variables = InventoryManager(self._loader, [inventory]).get_host("localhost").vars
        # Parsed plays keep a reference to the variable manager, so it is emptied between runs and never replaced.
        self._variables = VariableManager(self._loader)
        self._parsed: dict[str, list[Any]] = {}

    def prepare(self, playbook: str) -> None:
        """Parses ahead of the first run, which will report any error."""
        with suppress(AnsibleError):
            self._reset("{}")
            self._plays(playbook)

    def run(self, playbook: str, variables: str) -> Result:
        result = Result()
        try:
            with _process_state_restored():
                self._reset(variables)
                self._run_plays(self._plays(playbook), result)
        except AnsibleError as error:
            result.failures.append(str(error))
            self._parsed.pop(playbook, None)
        return result

    def _reset(self, variables: str) -> None:
        inventory = InventoryManager(self._loader, [self._inventory_path], parse=False)
        inventory.add_host("localhost", "all")
        inventory.get_host("localhost").vars = dict(self._host_variables)
        inventory.reconcile_inventory()
        self._variables.__init__(self._loader, inventory, self._cli.version_info(gitinfo=False))
        self._variables._fact_cache.flush()
        self._variables._extra_vars = self._loader.load(trust_as_template(variables), json_only=True)

    def _plays(self, playbook: str) -> list[Any]:
        self._loader.set_basedir(str(Path(playbook).parent))
        if playbook in self._parsed:
            return self._parsed[playbook]
        add_all_plugin_dirs(str(Path(playbook).parent))
        with _noting_templates() as templates:
            plays: list[Any] = Playbook.load(playbook, self._variables, self._loader).get_plays()
        # A static import whose name is a template makes a different play for each resource.
        if not templates:
            self._parsed[playbook] = plays
        return plays

    def _run_plays(self, plays: list[Any], result: Result) -> None:
        manager = TaskQueueManager(self._variables._inventory, self._variables, self._loader, {}, forks=1)
        manager._callback_plugins = [_ResultCallback(result)]
        try:
            for play in plays:
                self._loader.set_basedir(play._included_path or self._loader.get_basedir())
                with _play_state_restored(play), suppress(AnsibleEndPlay):
                    status = manager.run(play)
                    if status != manager.RUN_OK:
                        result.failures = result.failures or [f"the play ended with status {int(status)}"]
                        return
        finally:
            manager.cleanup()
            manager._connection_lockfile.close()
            self._loader.cleanup_all_tmp_files()


@contextmanager
def _noting_templates() -> Iterator[list[str]]:
    seen: list[str] = []
    original = TemplateEngine.template

    def template(engine: Any, variable: Any, **options: Any) -> Any:
        if isinstance(variable, str) and ("{{" in variable or "{%" in variable):
            seen.append(variable)
        return original(engine, variable, **options)

    TemplateEngine.template = template
    try:
        yield seen
    finally:
        TemplateEngine.template = original


@contextmanager
def _process_state_restored() -> Iterator[None]:
    environment, directory = dict(os.environ), Path.cwd()
    try:
        yield
    finally:
        os.chdir(directory)
        if environment != os.environ:
            os.environ.clear()
            os.environ.update(environment)


@contextmanager
def _play_state_restored(play: Any) -> Iterator[None]:
    """Undoes what running a play writes into it: which roles ran or were included, and handlers' state."""
    cache, listed = {path: list(roles) for path, roles in play.role_cache.items()}, list(play.roles)
    compiled = [(role, role._compiled_handler_blocks) for roles in cache.values() for role in roles]
    blocks = [*play.handlers, *(block for _, own in compiled for block in own or ())]
    handlers = [(handler, handler.name) for block in blocks for handler in block.get_tasks()]
    try:
        yield
    finally:
        play.roles[:], play.role_cache = listed, cache
        play._removed_hosts.clear()
        for role, own in compiled:
            role._had_task_run, role._completed, role._compiled_handler_blocks = {}, {}, own
        for handler, name in handlers:
            handler.name, handler.cached_name, handler.notified_hosts = name, False, []
