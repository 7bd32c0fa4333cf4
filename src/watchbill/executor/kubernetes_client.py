"""kubernetes.core and the Kubernetes client in a process that lasts: no task's identity may reach the next task.

kubernetes.core's pool of clients stays. Its key holds the server's address and every credential, and the stock runtime
puts the owner in both.
"""

import copy
import os
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import yaml

from watchbill.executor import releases, replacements

PLUGINS = "ansible_collections.kubernetes.core.plugins"
_CLIENTS = f"{PLUGINS}.module_utils.k8s.client"
_MOST_CLIENTS = 100
_ours: dict[str, Any] = {}


def preload() -> None:
    """A role that uses neither the client nor kubernetes.core must still run."""
    try:
        import_module("kubernetes.dynamic")
        import_module(f"{PLUGINS}.module_utils.k8s.runner")
    except ImportError:
        return
    replacements.install(releases.COLLECTION, releases.CLIENT, has_engine="ansible.cli" in sys.modules)


def start_afresh() -> None:
    """Puts the client as it would be if it had been imported just now."""
    if not (kube_config := sys.modules.get("kubernetes.config.kube_config")):
        return
    if len(getattr(sys.modules.get(_CLIENTS), "_pool", ())) > _MOST_CLIENTS:
        drop_connections()
    # Clients are built on the default configuration, which holds the credentials that were loaded last.
    kube_config.Configuration.set_default(None)
    location = os.environ.get("KUBECONFIG", "~/.kube/config")
    for module in (kube_config, sys.modules["kubernetes.config"]):
        vars(module)["KUBE_CONFIG_DEFAULT_LOCATION"] = location


def drop_connections() -> None:
    """kubernetes.core keeps a client, with its socket, for every identity that it has ever seen."""
    _ours.clear()
    getattr(sys.modules.get(_CLIENTS), "_pool", {}).clear()


def _drop_sockets() -> None:
    """Two processes cannot share one TLS connection. A fork keeps the clients, with what they have discovered."""
    for dynamic in getattr(sys.modules.get(_CLIENTS), "_pool", {}).values():
        dynamic.client.rest_client.pool_manager.clear()


os.register_at_fork(after_in_child=_drop_sockets)


def _is_ours(module: Any) -> bool:
    """Only a task that applies as Watchbill's field manager is Watchbill's."""
    apply_options = (module and module.params.get("server_side_apply")) or {}
    return apply_options.get("field_manager") == "watchbill" and not (module.check_mode or module._diff)


def with_user_agent(create_headers: Callable[..., Any]) -> Callable[..., Any]:
    """kubernetes.core has no option for it."""
    agent = {"User-Agent": "watchbill/kubernetes.core"}
    return lambda module=None, **options: create_headers(module, **options) | (agent if _is_ours(module) else {})


def skip_for_ours(retrieve: Callable[..., Any]) -> Callable[..., Any]:
    """The read serves only to say what changed. `sync` knows that, and its write names the version that it read."""
    return lambda service, *arguments: None if _is_ours(service.module) else retrieve(service, *arguments)


def keep_ours(get_client: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Finding a client in the pool takes as long as a request. If credentials go stale, `k8s_apply` does the write."""

    def client_for(module: Any) -> Any:
        if not _is_ours(module):
            return get_client(module)
        options = {name: module.params.get(name) for name in sys.modules[_CLIENTS].AUTH_ARG_SPEC}
        # Under the stock runtime, each run's environment names a kubeconfig of its own, which the option overrules.
        overruled = ("KUBECONFIG", "K8S_AUTH_KUBECONFIG") if options["kubeconfig"] else ()
        names = (name for name in os.environ if name.startswith(("K8S_AUTH_", "KUBE")) and name not in overruled)
        settings = {name: os.environ[name] for name in names}
        paths = options["kubeconfig"] or settings.get("K8S_AUTH_KUBECONFIG") or settings.get("KUBECONFIG", "")
        files = [Path(path).read_bytes() for path in paths.split(os.pathsep) if path] if isinstance(paths, str) else []
        if (key := repr((options, settings, files))) not in _ours:
            _ours[key] = get_client(module)
        return _ours[key]

    return client_for


def apply_without_reading(apply: Callable[..., Any]) -> Callable[..., Any]:
    """Before a server-side apply, kubernetes.core reads the object a second time and does nothing with it."""
    names, read = apply.__globals__, apply.__globals__["apply_object"]

    def only_write(resource: Any, definition: Any, **options: Any) -> Any:
        names["apply_object"] = (lambda *_: (None, None)) if options.get("server_side") else read
        try:
            return apply(resource, definition, **options)
        finally:
            names["apply_object"] = read

    return only_write


def with_libyaml(usual: Any) -> Any:
    """The kubeconfig is read on every call, and PyYAML's own parser takes longer than a request."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return SimpleNamespace(**vars(usual) | {"safe_load": partial(yaml.load, Loader=loader)})


def proxies_once(read: Callable[[], dict[str, str]]) -> Callable[[], dict[str, str]]:
    """The client goes through the whole environment for its proxies several times, and again before each request."""
    of_environment = lru_cache(1)(lambda _: read())
    # Its own bytes, which need no decoding.
    variables = os.environ._data  # type: ignore[attr-defined]
    return lambda: dict(of_environment(tuple(each for each in variables.items() if each[0][-6:].lower() == b"_proxy")))


def copy_less(usual: Any) -> Any:
    """The `k8s` action copies all variables for each template. Jinja gets its own copy of each one that it uses."""

    def deepcopy(value: Any) -> Any:
        return dict(value) if isinstance(value, dict) and "ansible_playbook_python" in value else _containers(value)

    return SimpleNamespace(**vars(usual) | {"deepcopy": deepcopy})


def _containers(value: Any) -> Any:
    """Text cannot change, but deepcopy would build each string anew, with Ansible's note of where it came from."""
    if isinstance(value, dict):
        return {key: _containers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_containers, value))
    return value if isinstance(value, str | int) else copy.deepcopy(value)
