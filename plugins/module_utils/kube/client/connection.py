"""Finds the cluster and keeps connections to it. The only file that imports the Kubernetes client."""

from __future__ import annotations

import json
import os
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import urllib3
import yaml
from kubernetes import config as kubeconfig
from kubernetes.client import Configuration
from kubernetes.client.rest import RESTClientObject

from ..errors import Retry
from ..objects import Obj, compact, dig

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_STOCK_PROXY = b"@localhost:8888"
# Credentials are read again this often, which is how a rotated token file is noticed.
_CREDENTIALS_LIFE = 60.0

# kubernetes.core's connection options, and the client's setting behind each one that is passed straight on.
_SETTINGS = {
    "host": "host",
    "ca_cert": "ssl_ca_cert",
    "client_cert": "cert_file",
    "client_key": "key_file",
    "validate_certs": "verify_ssl",
    "proxy": "proxy",
    "no_proxy": "no_proxy",
}
_SOCKET = (*_SETTINGS.values(), "tls_server_name")
OPTIONS: dict[str, Obj] = {
    "kubeconfig": {"type": "raw"},
    "context": {"type": "str"},
    "host": {"type": "str"},
    "api_key": {"type": "str", "no_log": True},
    "ca_cert": {"type": "path", "aliases": ["ssl_ca_cert"]},
    "client_cert": {"type": "path", "aliases": ["cert_file"]},
    "client_key": {"type": "path", "aliases": ["key_file"], "no_log": False},
    "validate_certs": {"type": "bool", "aliases": ["verify_ssl"]},
    "proxy": {"type": "str"},
    "no_proxy": {"type": "str"},
    "impersonate_user": {"type": "str"},
}


@dataclass
class Connection:
    """An open pool of connections, and what has been learnt through it."""

    configuration: Any
    pool: urllib3.PoolManager
    loaded_at: float
    learnt: dict[Any, Any] = field(default_factory=dict)

    def headers(self) -> dict[str, str]:
        return {auth["key"]: auth["value"] for auth in self.configuration.auth_settings().values() if auth["value"]}


_connections: dict[str, Connection] = {}
_lock = threading.Lock()
# Ansible forks for each task, and a TLS session cannot be shared with a child.
os.register_at_fork(after_in_child=_connections.clear)


def resolve_options(given: Obj) -> Obj:
    """The connection options in force: those given, else kubernetes.core's K8S_AUTH_* variables."""
    options = {}
    for name, spec in OPTIONS.items():
        variables = (os.environ.get(f"K8S_AUTH_{key.upper()}") for key in (name, *spec.get("aliases", ())))
        value = given.get(name)
        if value in (None, ""):
            value = next(filter(None, variables), None)
            if value and spec["type"] == "bool":
                value = value.lower() not in ("0", "false", "no")
        options[name] = value
    # Named outright, so that every module of a run, kubernetes.core's too, agrees with kubectl on it.
    paths = options["kubeconfig"] or os.environ.get("KUBECONFIG")
    if isinstance(paths, str) and os.pathsep in paths and not (options["context"] or options["host"]):
        options["context"] = current_context(paths)
    return compact(options)


def is_stock_proxy(path: Any) -> bool:
    return isinstance(path, str) and Path(path).is_file() and _STOCK_PROXY in Path(path).read_bytes()


def avoid_stock_proxy(options: Obj) -> Obj:
    """Swaps ansible-operator's kubeconfig for the pod's account: its proxy ignores impersonation on reads."""
    if not is_stock_proxy(options.get("kubeconfig")):
        return options
    if not in_pod():
        raise Retry("NoCluster", "outside a pod, set WATCHBILL_KUBECONFIG: ansible-operator's proxy is not used")
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ["KUBERNETES_SERVICE_PORT"]
    server = f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"
    cluster = {"server": server, "certificate-authority": str(SERVICE_ACCOUNT / "ca.crt")}
    return options | {"kubeconfig": kubeconfig_for("pod", cluster, {"tokenFile": str(SERVICE_ACCOUNT / "token")})}


def kubeconfig_for(name: str, cluster: Obj, user: Obj) -> Obj:
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": name, "user": user}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
    }


def in_pod() -> bool:
    return "KUBERNETES_SERVICE_HOST" in os.environ and (SERVICE_ACCOUNT / "token").exists()


def pod_namespace() -> str:
    return (SERVICE_ACCOUNT / "namespace").read_text().strip() if in_pod() else ""


def current_context(paths: str) -> str:
    """Of several files, the first that names one decides, as with kubectl. The client would take the last."""
    for path in (Path(each).expanduser() for each in paths.split(os.pathsep)):
        try:
            if path.is_file() and (name := dig(yaml.safe_load(path.read_bytes()), "current-context")):
                return str(name)
        except (OSError, yaml.YAMLError) as error:
            raise Retry("NoCluster", f"cannot use the kubeconfig {path}: {_first_line(error)}") from error
    raise Retry("NoCluster", f"the kubeconfig {paths} does not exist or has no current-context")


def default_namespace(options: Obj) -> str:
    """Where kubectl would put a manifest that names no namespace."""
    source, wanted = options.get("kubeconfig"), options.get("context")
    if not source and not wanted and in_pod():
        return pod_namespace()
    try:
        if isinstance(source, dict):
            contexts, current = source["contexts"], {"name": source.get("current-context")}
        else:
            path = source or os.environ.get("KUBECONFIG") or "~/.kube/config"
            contexts, current = kubeconfig.list_kube_config_contexts(path)
        chosen = next(entry for entry in contexts if entry["name"] == (wanted or current["name"]))
        return str(chosen["context"].get("namespace") or "default")
    except Exception:
        return "default"  # A kubeconfig that is needed and unusable is reported on connecting.


def connect(options: Obj, *, reload: bool = False) -> Connection:
    key = json.dumps([options, os.environ.get("KUBECONFIG")], sort_keys=True)
    with _lock:
        known = _connections.get(key)
        if known and not reload and time.monotonic() - known.loaded_at < _CREDENTIALS_LIFE:
            return known
        configuration = _load(options)
        # A new token needs no new sockets.
        is_same = known and all(getattr(known.configuration, name) == getattr(configuration, name) for name in _SOCKET)
        pool = known.pool if known and is_same else RESTClientObject(configuration).pool_manager
        fresh = Connection(configuration, pool, time.monotonic())
        _connections[key] = fresh
        return fresh


def _load(options: Obj) -> Any:
    configuration = Configuration()
    source, context = options.get("kubeconfig"), options.get("context")
    try:
        if options.get("host") and (options.get("api_key") or options.get("client_key")):
            pass
        elif isinstance(source, dict):
            kubeconfig.load_kube_config_from_dict(source, context, configuration, persist_config=False)
        elif not source and not context and in_pod():
            kubeconfig.load_incluster_config(configuration)
        else:
            path = source or os.environ.get("KUBECONFIG") or "~/.kube/config"
            kubeconfig.load_kube_config(path, context, configuration, persist_config=False)
    except Exception as error:
        raise Retry("NoCluster", f"cannot use the kubeconfig: {_first_line(error)}") from error
    for option, setting in _SETTINGS.items():
        if option in options:
            setattr(configuration, setting, options[option])
    if "api_key" in options:
        configuration.refresh_api_key_hook = None
        configuration.api_key = {"authorization": f"Bearer {options['api_key']}"}
    configuration.host = configuration.host.rstrip("/")
    return configuration


def _first_line(error: Exception) -> str:
    # The later lines of a YAML error quote the file, credentials included.
    return str(error).partition("\n")[0]
