"""Runs a kubeconfig's `exec` plugin once for the life of its credential, as kubectl does.

The Python client runs it for every request in a token's last five minutes, and goes on anonymously when it fails.
"""

from __future__ import annotations

import base64
import hashlib
import json
import math
import mmap
import os
import shutil
import subprocess
import time
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import yaml

from ..objects import Obj, compact, dig, digest, parse_time
from .kubeconfig import Context, Unusable, first_line

# Long enough for a login in a browser.
_TIMEOUT_SECONDS = 300
# A plugin that fails, or whose credential is refused, is run at most this often.
_RETRY_SECONDS = 5.0
_CLUSTER_FIELDS = (
    "server",
    "tls-server-name",
    "insecure-skip-tls-verify",
    "certificate-authority-data",
    "proxy-url",
    "disable-compression",
)
_EXTENSION = "client.authentication.k8s.io/exec"


@dataclass(frozen=True)
class Credential:
    token: str = field(default="", repr=False)
    certificate: str = ""
    key: str = field(default="", repr=False)
    # Unix times.
    expires_at: float = math.inf
    renewable_at: float = 0.0
    failure: str = ""


class _SharedCache:
    """Credentials in anonymous memory, which the processes that Ansible forks for its tasks share. None is on disk."""

    _SIZE = 256 * 1024
    _CHECKSUM = hashlib.sha256().digest_size

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, self._SIZE)

    def read(self) -> dict[str, Credential]:
        """There is no lock. Another process's write at this moment fails the checksum, and the plugin runs again."""
        text = self._memory[self._CHECKSUM : self._memory.find(b"\0", self._CHECKSUM)]
        if hashlib.sha256(text).digest() != self._memory[: self._CHECKSUM]:
            return {}
        return {key: Credential(**fields) for key, fields in json.loads(text).items()}

    def write(self, key: str, credential: Credential) -> None:
        for kept in (self.read(), {}):
            text = json.dumps({name: asdict(each) for name, each in (kept | {key: credential}).items()}).encode()
            if len(block := hashlib.sha256(text).digest() + text + b"\0") <= self._SIZE:
                self._memory[: len(block)] = block
                return


_cache = _SharedCache()


def credential_for(context: Context, refused: Credential | None = None) -> Credential:
    """`refused` is one that the server has answered with 401. Raises Unusable if the plugin fails."""
    # A variable such as AWS_PROFILE decides whose credential a plugin returns.
    key = digest([context.user["exec"], context.cluster["server"], dict(os.environ)])
    credential, now = _cache.read().get(key), time.time()
    was_refused = credential is not None and credential == refused and now >= credential.renewable_at
    if credential is None or was_refused or now >= credential.expires_at:
        try:
            credential = _run(context.user["exec"], context.cluster)
        except ValueError as error:
            credential = Credential(failure=str(error), expires_at=time.time() + _RETRY_SECONDS)
        if was_refused:
            credential = replace(credential, renewable_at=time.time() + _RETRY_SECONDS)
        _cache.write(key, credential)
    if credential.failure:
        raise Unusable(f"the credential plugin {dig(context.user, 'exec', 'command')} {credential.failure}")
    return credential


def _run(plugin: Obj, cluster: Obj) -> Credential:
    """Raises ValueError, with a text that follows the plugin's name."""
    if not (dig(plugin, "command") and dig(plugin, "apiVersion")):
        raise ValueError("needs a command and an apiVersion in the kubeconfig")
    _check_policy(str(plugin["command"]))
    interactive = plugin.get("interactiveMode") != "Never" and os.isatty(0)
    if plugin.get("interactiveMode") == "Always" and not interactive:
        raise ValueError("needs a terminal, since its interactiveMode is Always")
    spec = {"interactive": interactive} | ({"cluster": _described(cluster)} if plugin.get("provideClusterInfo") else {})
    request = {"apiVersion": plugin["apiVersion"], "kind": "ExecCredential", "spec": spec}
    variables = {each["name"]: str(dig(each, "value", default="")) for each in plugin.get("env") or ()}
    try:
        done = subprocess.run(
            [plugin["command"], *map(str, plugin.get("args") or ())],
            env=os.environ | variables | {"KUBERNETES_EXEC_INFO": json.dumps(request)},
            stdin=None if interactive else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            # A person has to see a prompt, or the address at which to log in.
            stderr=None if os.isatty(2) else subprocess.PIPE,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"did not finish in {_TIMEOUT_SECONDS} s") from None
    except OSError as error:
        raise ValueError(f"cannot be run: {error.strerror}. {plugin.get('installHint') or ''}".strip()) from None
    if done.returncode:
        said = " ".join((done.stderr or b"").decode(errors="replace").split())[-300:]
        raise ValueError(f"failed with status {done.returncode}" + (f": {said}" if said else ""))
    return _parse(done.stdout, plugin["apiVersion"])


def _check_policy(command: str) -> None:
    """Raises ValueError unless kuberc lets kubectl run the command. A policy that cannot be read allows nothing."""
    chosen = os.environ.get("KUBERC")
    path = Path(chosen or "~/.kube/kuberc").expanduser()
    if chosen == "off" or os.environ.get("KUBECTL_KUBERC", "").lower() == "false" or not (chosen or path.exists()):
        return
    try:
        documents = list(yaml.safe_load_all(path.read_bytes()))
    except (OSError, yaml.YAMLError) as error:
        raise ValueError(f"was not run, because {path} cannot be read: {first_line(error)}") from None
    for preference in documents:
        policy, entries = dig(preference, "credentialPluginPolicy"), dig(preference, "credentialPluginAllowlist")
        # kubectl 1.35 has `name` for what later releases call `command`.
        listed = [dig(each, "command") or dig(each, "name") for each in entries] if isinstance(entries, list) else []
        is_listed = _resolved(command) in {_resolved(str(each)) for each in listed if each}
        if not (is_listed if policy == "Allowlist" else policy in (None, "", "AllowAll") and entries is None):
            cure = "add it to credentialPluginAllowlist, with credentialPluginPolicy: Allowlist"
            raise ValueError(f"is not allowed by {path}: {cure}")


def _resolved(command: str) -> str:
    """As in kubectl, a bare name is looked up in PATH, and links are not followed."""
    return os.path.normpath(shutil.which(command) or command)


def _described(cluster: Obj) -> Obj:
    extensions = (each.get("extension") for each in cluster.get("extensions", ()) if each.get("name") == _EXTENSION)
    fields = {key: cluster.get(key) for key in _CLUSTER_FIELDS} | {"config": next(extensions, None)}
    if (path := cluster.get("certificate-authority")) and not fields["certificate-authority-data"]:
        fields["certificate-authority-data"] = base64.b64encode(Path(path).read_bytes()).decode()
    return compact(fields)


def _parse(output: bytes, api_version: str) -> Credential:
    """No error quotes the output, which may hold a credential."""
    try:
        reply = json.loads(output)
        expiry = dig(reply, "status", "expirationTimestamp")
        expires_at = parse_time(str(expiry)) if expiry else math.inf
    except ValueError:
        raise ValueError("did not print an ExecCredential") from None
    if dig(reply, "apiVersion") != api_version:
        raise ValueError(f"did not print an ExecCredential of {api_version}, as the kubeconfig expects")
    fields = ("token", "clientCertificateData", "clientKeyData")
    token, certificate, key = (str(dig(reply, "status", name, default="")) for name in fields)
    if not (token or (certificate and key)):
        raise ValueError("returned neither a token nor a certificate with its key")
    return Credential(token, certificate, key, expires_at)
