"""Runs a Python module without packing it up and starting Python for it. Ansible still reads what it prints."""

import re
import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from ansible.executor import module_common
from ansible.executor.interpreter_discovery import InterpreterDiscoveryRequiredError
from ansible.plugins.loader import module_loader, module_utils_loader

from watchbill.executor.warm import calling

# These keep nothing between calls, except kubernetes.core's pool of clients. Any other module runs in a fork.
_IN_PROCESS = re.compile(
    r"kubernetes\.core\.k8s(_(cluster_info|info|json_patch|log|rollback|scale|service|taint))?"
    r"|operator_sdk\.util\.(k8s_event|k8s_status|requeue_after)"
)
# A module that Ansible would rewrite, or that starts itself again under another Python from the files it was sent in.
_NEEDS_PACKING = re.compile(rb"<<INCLUDE_ANSIBLE_MODULE|respawn")
# A task's `environment` may set these in a fork. Any other may be one that a process reads only as it starts.
_READ_WHEN_USED = re.compile(r"K8S_AUTH_\w+|KUBECONFIG|WATCHBILL_\w+|PINGDOM_\w+|(?i:(https?|no)_proxy)")
_STEPS = ("_is_pipelining_enabled", "_configure_module", "_low_level_execute_command")


def execute_module(execute: Callable[..., Any]) -> Callable[..., Any]:
    def execute_here(
        action: Any,
        module_name: str | None = None,
        module_args: Any = None,
        tmp: None = None,
        task_vars: Any = None,
        *more: Any,
        **options: Any,
    ) -> Any:
        given = (action, module_name, module_args, tmp, task_vars, *more)
        call = None if options.get("wrap_async") else _plan(action, module_name or action._task.action, task_vars or {})
        if call:
            vars(action).update(zip(_STEPS, _steps(call), strict=True))
            try:
                return execute(*given, **options)
            except calling.NotImportable:
                pass
            finally:
                for step in _STEPS:
                    delattr(action, step)
        return execute(*given, **options)

    return execute_here


def needs_tmp_path(needs: Callable[[Any], bool]) -> Callable[[Any], bool]:
    """kubernetes.core asks for a directory that only a remote host needs. Making and removing it starts shells."""
    return lambda action: not (_is_here(action) and ".kubernetes.core." in type(action).__module__) and needs(action)


def _is_here(action: Any) -> bool:
    return action._connection.transport == "local" and not (action._connection.become or action._task.async_val)


def _plan(action: Any, name: str, task_vars: Any) -> calling.Call | None:
    """None if the module has to take Ansible's own path."""
    if not _is_here(action) or module_utils_loader._extra_dirs:
        return None
    found = module_loader.find_plugin_with_context(name, ".py", collection_list=action._task.collections)
    path = found.plugin_resolved_path
    if not (found.resolved and path and (compiled := _compiled(path, Path(path).read_bytes()))):
        return None
    code, interpreter = compiled
    environment: dict[str, Any] = {}
    action._compute_environment_string(environment)
    if not all(map(_READ_WHEN_USED.fullmatch, environment)) or not _is_ours(interpreter, action, task_vars):
        return None
    collection = found.plugin_resolved_collection or "ansible.builtin"
    return calling.Call(
        code,
        package=_package(collection, found.plugin_resolved_name),
        directory=action._loader.get_basedir(),
        environment={key: str(value) for key, value in environment.items()},
        in_process=not environment and bool(_IN_PROCESS.fullmatch(found.resolved_fqcn or "")),
    )


def _package(collection: str, name: str) -> str:
    if collection in ("ansible.builtin", "ansible.legacy"):
        return "ansible.modules"
    relative = name.removeprefix(f"ansible_collections.{collection}.plugins.modules.").removeprefix(f"{collection}.")
    return f"ansible_collections.{collection}.plugins.modules.{relative}".rpartition(".")[0]


@lru_cache(500)
def _compiled(path: str, source: bytes) -> tuple[Any, str] | None:
    """The module's code, and the interpreter that its first line names."""
    if not module_common.NEW_STYLE_PYTHON_MODULE_RE.search(source) or _NEEDS_PACKING.search(source):
        return None
    interpreter, arguments = module_common._extract_interpreter(source)
    try:
        return None if arguments else (compile(source, path, "exec"), interpreter or "/usr/bin/python")
    except (SyntaxError, ValueError):
        return None


def _is_ours(interpreter: str, action: Any, task_vars: Any) -> bool:
    try:
        _, chosen = module_common._get_shebang(interpreter, task_vars, action._templar)
    except InterpreterDiscoveryRequiredError:
        return False
    return _is_this_python(str(chosen))


@lru_cache(10)
def _is_this_python(path: str) -> bool:
    """Every virtual environment links to the same file, so the directory has to agree as well."""
    chosen, ours = Path(path), Path(sys.executable)
    return chosen.parent.resolve() == ours.parent.resolve() and chosen.resolve() == ours.resolve()


def _steps(call: calling.Call) -> tuple[Callable[..., Any], ...]:
    """What stands in for each of _STEPS while Ansible's own _execute_module runs."""
    path, shebang = call.code.co_filename, f"#!{sys.executable}"

    def configure(module_name: str, module_args: Any, task_vars: Any) -> Any:
        payload = calling.encode(module_args)
        if not (built := getattr(module_common, "_BuiltModule", None)):  # From ansible-core 2.19.
            return "new", shebang, payload, path
        profile = calling.PROFILE
        return built(b_module_data=payload, module_style="new", shebang=shebang, serialization_profile=profile), path

    return lambda *_, **__: True, configure, lambda _, in_data, **__: call.run(in_data)
