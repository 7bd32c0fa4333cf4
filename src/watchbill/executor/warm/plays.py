"""Runs a playbook for `watchbill run`, which needs its result and none of its output."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible import cli
from ansible.cli.playbook import PlaybookCLI
from ansible.errors import AnsibleError
from ansible.executor.task_queue_manager import AnsibleEndPlay, TaskQueueManager
from ansible.inventory.manager import InventoryManager
from ansible.playbook import Playbook
from ansible.plugins.callback import CallbackBase
from ansible.vars import manager as variable_manager

from watchbill.executor.base import Result
from watchbill.executor.warm import extra_variables, session
from watchbill.executor.warm.session import LOADER, VARIABLES


class _ResultCallback(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    _load_name = "watchbill"

    def __init__(self, result: Result) -> None:
        super().__init__()
        self._result = result
        if hasattr(self, "_init_callback_methods"):  # From ansible-core 2.19.
            self._init_callback_methods()

    def v2_runner_on_ok(self, result: Any) -> None:
        self._result.note_task(result._result, failed=False)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        # no_log hides the message, which could quote a secret. The name of an undefined variable is safe to show.
        undefined = re.search(r"'\w+' is undefined", str(getattr(result, "exception", "")).replace("\\'", "'"))
        cause = {"msg": f"a task of the role failed: {undefined[0]}"} if undefined else {}
        self._result.note_task(cause | result._result, failed=not ignore_errors)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._result.note_task(result._result, failed=True)


class PlaybookRunner:
    def __init__(self, inventory: str) -> None:
        PlaybookCLI(["ansible-playbook", "--inventory", inventory, "unused.yml"]).parse()
        cli.init_plugin_loader()
        # Each key of a spec is a variable, as under the stock runtime, and some kinds have one called "name".
        variable_manager.warn_if_reserved = lambda *_: None
        self._inventory_path = inventory
        self._host_variables = InventoryManager(LOADER, [inventory]).get_host("localhost").vars

    def prepare(self, playbook: str) -> None:
        """Parses ahead of the first run, which will report any error."""
        with suppress(AnsibleError, OSError), session.one_run():
            self._reset("{}")
            Playbook.load(playbook, VARIABLES, LOADER)

    def run(self, playbook: str, variables: str) -> Result:
        result = Result()
        try:
            with session.one_run():
                self._reset(variables)
                LOADER.set_basedir(str(Path(playbook).parent))
                _run_plays(Playbook.load(playbook, VARIABLES, LOADER).get_plays(), result)
        except (AnsibleError, FileNotFoundError) as error:
            result.failures.append(str(error))
        return result

    def _reset(self, variables: str) -> None:
        inventory = InventoryManager(LOADER, [self._inventory_path], parse=False)
        inventory.add_host("localhost", "all")
        inventory.get_host("localhost").vars = dict(self._host_variables)
        inventory.reconcile_inventory()
        session.empty_variables(loader=LOADER, inventory=inventory, version_info=cli.CLI.version_info())
        VARIABLES._fact_cache.flush()
        VARIABLES._extra_vars = extra_variables.load(variables, LOADER)


def _run_plays(plays: list[Any], result: Result) -> None:
    manager = TaskQueueManager(VARIABLES._inventory, VARIABLES, LOADER, {}, forks=1)
    manager._callback_plugins, manager._callbacks_loaded = [_ResultCallback(result)], True
    try:
        for play in plays:
            LOADER.set_basedir(play._included_path or LOADER.get_basedir())
            with suppress(AnsibleEndPlay):
                status = manager.run(play)
                if status != manager.RUN_OK:
                    result.failures = result.failures or [f"the play ended with status {int(status)}"]
                    return
    finally:
        manager.cleanup()
        manager._connection_lockfile.close()
