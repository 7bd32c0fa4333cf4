"""What lasts from run to run in a worker, and the clearing of all the rest."""

import gc
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from ansible import constants, context
from ansible.parsing import vault
from ansible.utils.context_objects import CLIArgs
from ansible.utils.display import Display
from ansible.utils.vars import load_extra_vars, load_options_vars
from ansible.vars.manager import VariableManager

from watchbill.executor.warm import kubernetes_client, plugins
from watchbill.executor.warm.files import FreshLoader

_CLEAN_UP_SECONDS = 60

# Parsed plays keep references to these two, so they are emptied between runs and never replaced.
LOADER = FreshLoader()
VARIABLES = VariableManager.__new__(VariableManager)
# What is to be undone when the current run ends.
UNDO = ExitStack()


def shared_loader(_: Any) -> Callable[[], FreshLoader]:
    return lambda: LOADER


def shared_variable_manager(_: Any) -> Callable[..., Any]:
    return empty_variables


def empty_variables(**given: Any) -> Any:
    # These keep the first answer of the process on themselves.
    vars(load_extra_vars).clear()
    vars(load_options_vars).clear()
    VARIABLES.__init__(**given)
    return VARIABLES


def only_once(initialize: Callable[..., None]) -> Callable[..., None]:
    once = cache(initialize)
    return lambda *_: once()


def set_arguments(_: Any) -> Callable[[Any], None]:
    """Ansible's own would keep the first run's."""
    return lambda options: setattr(context, "CLIARGS", CLIArgs.from_options(options))


@contextmanager
def one_run() -> Iterator[None]:
    """Leaves the process as it found it."""
    environment, directory = dict(os.environ), Path.cwd()
    try:
        with UNDO:
            yield
    finally:
        os.chdir(directory)
        set_environment(environment)
        LOADER.cleanup_all_tmp_files()
        plugins.forget_those_of_roles()
        _forget_what_ansible_keeps()


def temporary_directory() -> str:
    """Ansible makes one for each process, and removes it only if the process ends by itself."""
    return str(constants.DEFAULT_LOCAL_TMP)


def set_environment(wanted: dict[str, str]) -> None:
    for name in os.environ.keys() - wanted.keys():
        del os.environ[name]
    os.environ.update(wanted.items() - os.environ.items())


def _forget_what_ansible_keeps() -> None:
    # Packed modules are kept by name, and another role may have a module of the same name.
    shutil.rmtree(Path(temporary_directory(), "ansiballz_cache"), ignore_errors=True)
    # Ansible shows each of these once in the life of a process.
    display = Display()
    for shown in (display._warns, display._deprecations, display._errors):
        shown.clear()
    if secrets := getattr(vault, "VaultSecretsContext", None):  # From ansible-core 2.19.
        secrets._current = None
    if host_variables := sys.modules.get("ansible.plugins.vars.host_group_vars"):
        for found in (host_variables.CANONICAL_PATHS, host_variables.FOUND, host_variables.NAK):
            found.clear()


def settle() -> Callable[[], None]:
    """Call it when the worker has started, and then call what it returns after each run."""
    # What is loaded by now is never freed, so the garbage collector need not scan it again.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    due = time.monotonic() + _CLEAN_UP_SECONDS

    def clean_up_now_and_then() -> None:
        nonlocal due
        if time.monotonic() > due:
            kubernetes_client.drop_connections()
            gc.collect()
            due = time.monotonic() + _CLEAN_UP_SECONDS

    return clean_up_now_and_then
