"""The modules that a compiled role can call: our own, and `kubernetes.core.k8s` with the options that `sync` uses."""

import os
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from ansible_collections.watchbill.operator.plugins.module_utils.kube.stage import Module, validated
from watchbill.executor import kubernetes_client
from watchbill.executor.compiled import NeedsEngine
from watchbill.executor.compiled.expressions import OURS, PLUGINS, Variables

_K8S = "kubernetes.core.k8s"
# With only these, its action plugin has nothing to do.
_K8S_OPTIONS = {"definition", "apply", "server_side_apply", "continue_on_error", "hidden_fields", "kubeconfig"}
_K8S_OPTIONS |= {"context", "impersonate_user", "impersonate_groups", "proxy", "no_proxy"}


def is_known(action: str) -> bool:
    # The converge role's modules have action plugins of their own.
    return action == _K8S or (action.startswith(OURS) and not action.startswith(f"{OURS}converge_"))


class Call:
    def __init__(self, action: str, arguments: Obj) -> None:
        self._name, self._arguments = action.removeprefix(OURS), dict(arguments)
        self._module: Module | None = None
        if action != _K8S:
            self._module = import_module(f"{PLUGINS}.modules.{self._name}").MODULE
        elif others := arguments.keys() - _K8S_OPTIONS:
            raise NeedsEngine(f"it uses the option {min(others)}")

    def run(self, variables: Variables, *, is_preview: bool) -> Obj:
        arguments = variables.evaluate(self._arguments)
        if self._module:
            return self._module.call_here(self._name, arguments, is_preview, is_preview, process_lasts=True)
        paths = given.split(os.pathsep) if isinstance(given := arguments.get("kubeconfig"), str) else []
        if is_preview or not all(Path(path).is_absolute() for path in paths):
            raise NeedsEngine("it runs in check mode, or has a kubeconfig to look for")
        return _k8s(arguments)


@cache
def load_kubernetes_core() -> tuple[Any, Obj]:
    """Its module `k8s`, and that module's options."""
    kubernetes_client.preload()
    k8s = import_module(f"{kubernetes_client.PLUGINS}.modules.k8s")
    return k8s, k8s.argspec()


class _Exit(BaseException):
    pass


class _AsModule:
    """What kubernetes.core uses of an AnsibleModule, which itself needs a process of its own."""

    check_mode = _diff = False
    _name = _K8S

    def __init__(self, params: Obj) -> None:
        self.params = params

    def warn(self, *_: Any, **__: Any) -> None:
        """A compiled role has no output to show it in."""

    deprecate = warn

    def exit_json(self, **result: Any) -> NoReturn:
        raise _Exit(result)

    def fail_json(self, msg: str, **result: Any) -> NoReturn:
        raise _Exit(result | {"failed": True, "msg": msg})


def _k8s(arguments: Obj) -> Obj:
    k8s, options = load_kubernetes_core()
    arguments["resource_definition"] = arguments.pop("definition", None)
    params, errors = validated(options, arguments)
    if errors:
        raise NeedsEngine("its arguments are not valid")
    kubernetes_client.start_afresh()
    try:
        k8s.run_module(k8s.AnsibleK8SModule(module_class=_AsModule, params=params))
    except _Exit as end:
        return dict(end.args[0])
    except Exception as error:
        return {"failed": True, "msg": str(error)}
    raise NeedsEngine("the module gave no result")
