"""Does what one `ansible-playbook` process would do under ansible-runner, through Ansible's own command."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from ansible import constants
from ansible.cli.playbook import PlaybookCLI

from watchbill.executor.warm import session


class _Command(PlaybookCLI):  # type: ignore[misc]
    def init_parser(self) -> None:
        self.parser = _parser()


@cache
def _parser() -> Any:
    command = PlaybookCLI(["ansible-playbook"])
    command.init_parser()
    return command.parser


def run(arguments: list[str], environment: dict[str, str], directory: str) -> int:
    """Returns the exit status. `environment` has the worker's own settings for Ansible, apart from a run's paths."""
    execute: Callable[[list[str]], None] = _Command.cli_executor
    with session.one_run():
        session.set_environment(environment)
        os.chdir(directory)
        session.LOADER.set_basedir(".")
        session.UNDO.callback(session.LOADER.forget, os.path.dirname(directory))  # noqa: PTH120
        constants.DEFAULT_ROLES_PATH = constants.config.get_config_value(
            "DEFAULT_ROLES_PATH", variables=vars(constants)
        )
        _restart_events()
        try:
            execute(arguments)
        except SystemExit as end:
            return int(end.code or 0)
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
    return 0


def _restart_events() -> None:
    """ansible-runner's callback reads the run's directory as it is imported, and keeps the current play and task."""
    if callback := sys.modules.get("ansible.plugins.callback.awx_display"):
        callback.event_context.__init__()
