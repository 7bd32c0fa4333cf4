"""Does what one `ansible-playbook` process would do, through Ansible's own command, and then forgets the run."""

import os
import shutil
import signal
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.cli.playbook import PlaybookCLI
from ansible.parsing import vault
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.context_objects import GlobalCLIArgs
from ansible.utils.display import Display
from ansible.utils.vars import load_extra_vars, load_options_vars
from ansible.vars import plugins as vars_plugins

from watchbill.executor import kubernetes_client
from watchbill.executor.warm import plugins


class _Command(PlaybookCLI):  # type: ignore[misc]
    def init_parser(self) -> None:
        self.parser = _parser()


@cache
def _parser() -> Any:
    command = PlaybookCLI(["ansible-playbook"])
    command.init_parser()
    return command.parser


def only_once(initialize: Callable[..., None]) -> Callable[..., None]:
    @cache
    def once() -> None:
        initialize()
        # As early as a collection can be found, so that forks have it too.
        kubernetes_client.preload()

    return lambda *_: once()


def run(arguments: list[str], directory: str) -> int:
    """Returns the exit status. The environment has the worker's own settings for Ansible, apart from a run's paths."""
    os.chdir(directory)
    constants.DEFAULT_ROLES_PATH = constants.config.get_config_value("DEFAULT_ROLES_PATH", variables=vars(constants))
    # ansible-runner's callback reads the run's directory as it is imported, and keeps the current play and task.
    if callback := sys.modules.get("ansible.plugins.callback.awx_display"):
        callback.event_context.__init__()
    # A plugin that Ansible calls outside any task, such as a callback, can change these for the whole process.
    handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
    os.umask(umask := os.umask(0o077))
    # From ansible-core 2.22, whatever was once called a secret is masked in all later output.
    masker = getattr(sys.modules.get("ansible.module_utils._internal._secrets"), "_secret_masker", None)
    secrets = set(masker._secrets) if masker else ()
    try:
        _Command.cli_executor(arguments)
    except SystemExit as end:
        return int(end.code or 0)
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os.umask(umask)
        for number, handler in handlers.items():
            if signal.getsignal(number) != handler:
                signal.signal(number, handler)
        if masker:
            masker.__init__()
            masker.register_secret_texts(secrets)
        plugins.forget_foreign()
        _forget_what_ansible_keeps()
    return 0


def temporary_directory() -> str:
    """Ansible makes one for each process, and removes it only if the process ends by itself."""
    return str(constants.DEFAULT_LOCAL_TMP)


def _forget_what_ansible_keeps() -> None:
    # Packed modules are kept by name, and another role may have a module of the same name.
    shutil.rmtree(Path(temporary_directory(), "ansiballz_cache"), ignore_errors=True)
    # Each of these keeps the first answer of the process.
    GlobalCLIArgs._Singleton__instance = AnsibleCollectionConfig.default_collection = None
    vars(load_extra_vars).clear()
    vars(load_options_vars).clear()
    vars_plugins.cached_vars_plugin_order = None
    if secrets := getattr(vault, "VaultSecretsContext", None):  # From ansible-core 2.19.
        secrets._current = None
    if host_variables := sys.modules.get("ansible.plugins.vars.host_group_vars"):
        for found in (host_variables.CANONICAL_PATHS, host_variables.FOUND, host_variables.NAK):
            found.clear()
    # Ansible shows each of these once in the life of a process.
    display = Display()
    for shown in (display._warns, display._deprecations, display._errors):
        shown.clear()
