"""Finds the cluster and keeps connections to it. The only file that imports the Kubernetes client."""

from __future__ import annotations

import base64
import json
import os
import threading
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from ..errors import ReconcileError
from ..objects import Obj, compact
from . import kubeconfig
from .credential_plugin import Credential, credential_for
from .kubeconfig import Context, Unusable, current_context, kubeconfig_for
from .route import Route, environment_proxy, is_exempt

if TYPE_CHECKING:
    import urllib3

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_STOCK_PROXY = b"@localhost:8888"
# Credentials are read again this often, which is how a rotated token file is noticed.
_CREDENTIALS_LIFE = 60.0
# A warm worker may be given a new kubeconfig for every run.
_MOST_CONNECTIONS = 20

# A value for no_proxy that matches no server.
NEVER_EXEMPT = "none.invalid"
# Fields that the client is left to turn into an Authorization header.
_HEADER_FIELDS = ("token", "username", "password", "auth-provider")

# kubernetes.core's connection options.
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
    # With the options applied, and with a token in place of a token file or a plugin.
    context: Context
    route: Route
    impersonation: list[tuple[str, str]]
    # From the credential plugin, if there is one.
    credential: Credential | None
    loaded_at: float = field(default_factory=time.monotonic)
    learnt: dict[Any, Any] = field(default_factory=dict)

    def headers(self) -> dict[str, str]:
        return {auth["key"]: auth["value"] for auth in self.configuration.auth_settings().values() if auth["value"]}

    def is_current(self) -> bool:
        has_expired = self.credential is not None and time.time() >= self.credential.expires_at
        return time.monotonic() - self.loaded_at < _CREDENTIALS_LIFE and not has_expired


_connections: dict[str, Connection] = {}
_lock = threading.Lock()
# Ansible forks for each task, and a TLS session cannot be shared with a child.
os.register_at_fork(after_in_child=_connections.clear)


def import_client() -> Any:
    """The package `kubernetes`. Importing it takes a quarter of a second, so that waits until it is needed."""
    import kubernetes.client.rest
    import kubernetes.config

    return kubernetes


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
    # Of several files, kubernetes.core would take the last one's current context, and kubectl takes the first one's.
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
        raise Unusable("outside a pod, set WATCHBILL_KUBECONFIG: ansible-operator's proxy is not used")
    return options | {"kubeconfig": _pod_context().as_kubeconfig()}


def _pod_context() -> Context:
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ["KUBERNETES_SERVICE_PORT"]
    server = f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"
    cluster = {"server": server, "certificate-authority": str(SERVICE_ACCOUNT / "ca.crt")}
    return Context("pod", cluster, {"tokenFile": str(SERVICE_ACCOUNT / "token")})


def in_pod() -> bool:
    return "KUBERNETES_SERVICE_HOST" in os.environ and (SERVICE_ACCOUNT / "token").exists()


def pod_namespace() -> str:
    return (SERVICE_ACCOUNT / "namespace").read_text().strip() if in_pod() else ""


def default_namespace(options: Obj) -> str:
    """Where kubectl would put a manifest that names no namespace."""
    if _uses_pod_account(options):
        return pod_namespace()
    try:
        return _stored_context(options).namespace
    except ReconcileError:
        return "default"  # A kubeconfig that is needed and unusable is reported on connecting.


def connect(options: Obj, *, refused: Connection | None = None) -> Connection:
    """`refused` is a connection whose credentials the server has answered with 401. They are then read again."""
    # The stock runtime sets KUBECONFIG to another file for each run.
    key = json.dumps([options, not options.get("kubeconfig") and os.environ.get("KUBECONFIG")], sort_keys=True)
    with _lock:
        known = _connections.get(key)
        if known and known is not refused and known.is_current():
            return known
        try:
            fresh = _connections[key] = _open(options, known, refused.credential if refused else None)
        except ReconcileError:
            raise
        except Exception as error:
            raise Unusable(f"cannot use the kubeconfig: {kubeconfig.first_line(error)}") from error
        if len(_connections) > _MOST_CONNECTIONS:
            del _connections[min(_connections, key=lambda each: _connections[each].loaded_at)]
        return fresh


def _uses_pod_account(options: Obj) -> bool:
    return not options.get("kubeconfig") and not options.get("context") and in_pod()


def _stored_context(options: Obj) -> Context:
    source = options.get("kubeconfig") or os.environ.get("KUBECONFIG") or "~/.kube/config"
    return kubeconfig.load(source, options.get("context"))


def _context_for(options: Obj) -> Context:
    """The options override the kubeconfig field by field, as kubectl's flags do."""
    if options.get("host") and (options.get("api_key") or options.get("client_key")):
        context = Context("options", {}, {})
    else:
        context = _pod_context() if _uses_pod_account(options) else _stored_context(options)
    cluster, user = dict(context.cluster), dict(context.user)
    for fields, option, name, displaced in (
        (cluster, "host", "server", ""),
        (cluster, "ca_cert", "certificate-authority", "certificate-authority-data"),
        (user, "client_cert", "client-certificate", "client-certificate-data"),
        (user, "client_key", "client-key", "client-key-data"),
        (user, "api_key", "token", "tokenFile"),
        (user, "impersonate_user", "as", ""),
    ):
        if options.get(option):
            fields[name] = options[option]
            fields.pop(displaced, None)
    if options.get("api_key"):
        user.pop("auth-provider", None)
    if "validate_certs" in options:
        cluster["insecure-skip-tls-verify"] = not options["validate_certs"]
    if "tokenFile" in user:
        user["token"] = Path(user.pop("tokenFile")).read_text().strip()
    return replace(context, cluster=cluster, user=user)


def _open(options: Obj, known: Connection | None, refused: Credential | None) -> Connection:
    context = _context_for(options)
    impersonation, server = context.impersonation(), str(context.cluster["server"]).rstrip("/")
    certificate, key = _pem(context.user, "client-certificate"), _pem(context.user, "client-key")
    credential = None
    if "exec" in context.user:
        # kubectl leaves the plugin alone when the kubeconfig has credentials of its own.
        if not (certificate or context.user.keys() & _HEADER_FIELDS):
            credential = credential_for(context, refused)
            certificate, key = credential.certificate.encode(), credential.key.encode()
        user = {name: value for name, value in context.user.items() if name != "exec"}
        context = replace(context, user=user | ({"token": credential.token} if credential and credential.token else {}))
    route = Route(
        server,
        proxy_for(context, options),
        not context.cluster.get("insecure-skip-tls-verify"),
        context.cluster.get("tls-server-name", ""),
        _pem(context.cluster, "certificate-authority"),
        certificate,
        key,
    )
    # The client gets no certificates, since it would leave them, and the key, in temporary files.
    for_headers = {name: context.user[name] for name in _HEADER_FIELDS if name in context.user}
    kubernetes = import_client()
    configuration, reduced = kubernetes.client.Configuration(), kubeconfig_for("c", {"server": server}, for_headers)
    kubernetes.config.load_kube_config_from_dict(reduced, "c", configuration, False)
    if "auth-provider" in for_headers and not configuration.api_key:
        raise Unusable("cannot use the kubeconfig: its auth-provider gave no token, so log in again with kubectl")
    if "auth-provider" not in for_headers:
        # Before each request it would load the whole configuration again, for a token that cannot change.
        configuration.refresh_api_key_hook = None
    # A new token needs no new sockets.
    pool = known.pool if known and known.route == route else _pool_for(route, configuration)
    return Connection(configuration, pool, context, route, impersonation, credential)


def _pem(fields: Obj, name: str) -> bytes:
    if data := fields.get(f"{name}-data"):
        return base64.b64decode(data)
    return Path(fields[name]).read_bytes() if name in fields else b""


def proxy_for(context: Context, options: Obj) -> str:
    """Empty for none. NO_PROXY does not apply to the kubeconfig's own proxy-url."""
    server = str(context.cluster["server"])
    if "proxy-url" in context.cluster and not options.get("proxy"):
        is_direct = "no_proxy" in options and is_exempt(server, options["no_proxy"])
        return "" if is_direct else str(context.cluster["proxy-url"])
    proxy: str = options.get("proxy") or environment_proxy(server)
    if not proxy or is_exempt(server, options.get("no_proxy")):
        return ""
    return proxy if "://" in proxy else f"http://{proxy}"


def _pool_for(route: Route, configuration: Any) -> urllib3.PoolManager:
    import urllib3

    # The route has settled the proxy. An empty no_proxy would make an older client read the environment's.
    configuration.proxy, configuration.no_proxy = route.proxy or None, NEVER_EXEMPT
    configuration.verify_ssl, configuration.tls_server_name = route.verify, route.server_name or None
    if (proxy := urlsplit(route.proxy)).username and proxy.scheme.startswith("http"):
        login = f"{unquote(proxy.username or '')}:{unquote(proxy.password or '')}"
        configuration.proxy_headers = urllib3.make_headers(proxy_basic_auth=login)
    pool: urllib3.PoolManager = import_client().client.rest.RESTClientObject(configuration).pool_manager
    pool.connection_pool_kw |= {"ssl_context": route.tls_context(), "ca_certs": None}
    return pool
