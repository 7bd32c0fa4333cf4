"""Keeps the Kubernetes client from carrying one task's identity into the next.

kubernetes.core's pool of clients stays. Its key holds the server's address and every credential, and the stock runtime
puts the owner in both.
"""

import copy
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from inspect import isfunction
from types import SimpleNamespace
from typing import Any

import yaml

_PLUGINS = "ansible_collections.kubernetes.core.plugins"
_CORE = f"{_PLUGINS}.module_utils"
_MOST_CLIENTS = 100


def preload() -> None:
    """A role that uses neither the client nor kubernetes.core must still run."""
    for name in ("kubernetes.dynamic", f"{_CORE}.k8s.runner"):
        with suppress(ImportError):
            import_module(name)


def start_afresh() -> None:
    """Puts the client as it would be if it had been imported just now."""
    if getattr(action := sys.modules.get(f"{_PLUGINS}.action.k8s"), "copy", None) is copy:
        vars(action)["copy"] = SimpleNamespace(**vars(copy) | {"deepcopy": _copy_unless_variables})
    if (client := sys.modules.get(f"{_CORE}.k8sdynamicclient")) and isfunction(getattr(client, "k8s_apply", None)):
        vars(client)["k8s_apply"] = partial(_apply_without_reading, client.k8s_apply)
    if (clients := sys.modules.get(f"{_CORE}.k8s.client")) and isfunction(getattr(clients, "_create_headers", None)):
        vars(clients)["_create_headers"] = partial(_with_user_agent, clients._create_headers)
    if not (kube_config := sys.modules.get("kubernetes.config.kube_config")):
        return
    if len(getattr(sys.modules.get(f"{_CORE}.k8s.client"), "_pool", ())) > _MOST_CLIENTS:
        drop_connections()
    # Clients are built on the default configuration, which holds the credentials that were loaded last.
    kube_config.Configuration.set_default(None)
    # The client goes through the whole environment for its proxies several times, and again before each request.
    if hasattr(settings := sys.modules.get("kubernetes.client.configuration"), "getproxies"):
        vars(settings)["getproxies"] = _proxies
    location = os.environ.get("KUBECONFIG", "~/.kube/config")
    for module in (kube_config, sys.modules["kubernetes.config"]):
        vars(module)["KUBE_CONFIG_DEFAULT_LOCATION"] = location
    # The kubeconfig is read on every call, and PyYAML's own parser takes longer than a request.
    if kube_config.yaml is yaml and yaml.__with_libyaml__:
        quick = SimpleNamespace(**vars(yaml) | {"safe_load": partial(yaml.load, Loader=yaml.CSafeLoader)})
        vars(kube_config)["yaml"] = quick


def _with_user_agent(create_headers: Callable[..., Any], module: Any = None, **options: Any) -> Any:
    """kubernetes.core has no option for it. Only a task that applies as Watchbill's field manager is Watchbill's."""
    apply_options = (module and module.params.get("server_side_apply")) or {}
    is_ours = apply_options.get("field_manager") == "watchbill"
    return create_headers(module, **options) | ({"User-Agent": "watchbill/kubernetes.core"} if is_ours else {})


def _proxies() -> dict[str, str]:
    return dict(_proxies_for(tuple(getattr(os.environ, "_data", os.environ).items())))


@lru_cache(1)
def _proxies_for(_: tuple[Any, ...]) -> dict[str, str]:
    from urllib.request import getproxies  # Slow to import, and a preview has no use for it.

    return getproxies()


def _copy_unless_variables(value: Any) -> Any:
    """The `k8s` action copies all variables for each template. Jinja gets its own copy of each one that it uses."""
    return dict(value) if isinstance(value, dict) and "ansible_playbook_python" in value else _copy_containers(value)


def _copy_containers(value: Any) -> Any:
    """Text cannot change, but deepcopy would build each string anew, with Ansible's note of where it came from."""
    if isinstance(value, dict):
        return {key: _copy_containers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_copy_containers, value))
    return value if isinstance(value, str | int) else copy.deepcopy(value)


def _apply_without_reading(apply: Callable[..., Any], resource: Any, definition: Any, **options: Any) -> Any:
    """Before a server-side apply, kubernetes.core reads the object a second time and does nothing with it."""
    names = apply.__globals__
    if not (options.get("server_side") and (read := names.get("apply_object"))):
        return apply(resource, definition, **options)
    names["apply_object"] = lambda *_: (None, None)
    try:
        return apply(resource, definition, **options)
    finally:
        names["apply_object"] = read


def drop_connections() -> None:
    """kubernetes.core keeps a client, with its socket, for every identity that it has ever seen."""
    if clients := sys.modules.get(f"{_CORE}.k8s.client"):
        clients._pool.clear()


# Two processes cannot share one TLS connection.
os.register_at_fork(after_in_child=drop_connections)
