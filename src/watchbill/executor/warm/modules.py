"""Calls an unmodified Python module in this process, through the same JSON that it would get in its own."""

import importlib
import io
import json
import sys
import traceback
from contextlib import redirect_stdout, suppress
from functools import partial
from types import SimpleNamespace
from typing import Any

import yaml
from ansible.module_utils import basic
from ansible.module_utils.common import warnings
from ansible.module_utils.common.json import Direction, get_module_encoder
from ansible.plugins.action import ActionBase
from ansible.vars import clean
from kubernetes.client import Configuration
from kubernetes.config import kube_config

# Modules known to keep nothing between calls except their pool of clients, which is keyed by identity.
IN_PROCESS = {
    f"kubernetes.core.{name}": f"ansible_collections.kubernetes.core.plugins.modules.{name}"
    for name in ("k8s", "k8s_info")
}
_PROFILE = "legacy"
_CLIENTS = "ansible_collections.kubernetes.core.plugins.module_utils.k8s.client"


def _can_call(action: Any, name: str | None, wrap_async: bool) -> bool:
    task, connection = action._task, action._connection
    own_module = name in (None, task.action) and task.resolved_action in IN_PROCESS
    plain = not (wrap_async or connection.become or any(task.environment or ()))
    return own_module and plain and connection.transport == "local"


def _call(action: Any, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
    name = action._task.resolved_action
    action._update_module_args(name, arguments, task_vars)
    encoder = get_module_encoder(_PROFILE, Direction.CONTROLLER_TO_MODULE)
    basic._ANSIBLE_ARGS = json.dumps({"ANSIBLE_MODULE_ARGS": arguments}, cls=encoder).encode()
    basic._ANSIBLE_PROFILE = _PROFILE
    output = io.StringIO()
    try:
        with redirect_stdout(output), suppress(SystemExit):
            importlib.import_module(IN_PROCESS[name]).main()
    except Exception as error:
        return {"failed": True, "msg": f"Module failed: {error}", "exception": traceback.format_exc()}
    finally:
        _forget_call()
    parsed = action._parse_returned_data({"stdout": output.getvalue(), "stderr": "", "rc": 0}, _PROFILE)
    if isinstance(parsed, dict):
        clean.remove_internal_keys(parsed)
        return parsed
    parsed.remove_internal_keys()  # From ansible-core 2.21, a result is an object.
    return dict(parsed.as_result_dict(for_round_trip=True))


def _forget_call() -> None:
    basic._ANSIBLE_ARGS = basic._PARSED_MODULE_ARGS = None
    warnings._global_warnings.clear()
    warnings._global_deprecations.clear()
    # kubernetes.core builds on the client's default configuration, which still holds the last call's credentials.
    Configuration.set_default(None)


def drop_clients() -> None:
    """kubernetes.core keeps a client, with its socket, for every token and account that it has ever seen."""
    if clients := sys.modules.get(_CLIENTS):
        clients._pool.clear()


def install() -> None:
    execute_module, needs_tmp_path = ActionBase._execute_module, ActionBase._early_needs_tmp_path

    def _execute_module(
        self: Any,
        module_name: str | None = None,
        module_args: dict[str, Any] | None = None,
        tmp: None = None,
        task_vars: dict[str, Any] | None = None,
        **options: Any,
    ) -> Any:
        if not _can_call(self, module_name, options.get("wrap_async", False)):
            return execute_module(self, module_name, module_args, tmp, task_vars, **options)
        return _call(self, dict(self._task.args if module_args is None else module_args), task_vars or {})

    def _early_needs_tmp_path(self: Any) -> bool:
        # Making and removing a directory for the module's file would start three shells.
        return not _can_call(self, None, wrap_async=False) and bool(needs_tmp_path(self))

    ActionBase._execute_module = _execute_module
    ActionBase._early_needs_tmp_path = _early_needs_tmp_path
    # kubernetes.core reads the kubeconfig on every call, and PyYAML's own parser takes longer than a request.
    if yaml.__with_libyaml__:
        kube_config.yaml = SimpleNamespace(**vars(yaml) | {"safe_load": partial(yaml.load, Loader=yaml.CSafeLoader)})
    # A role that uses no kubernetes.core must still run.
    with suppress(ImportError):
        for module in IN_PROCESS.values():
            importlib.import_module(module)
