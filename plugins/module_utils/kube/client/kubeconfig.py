"""Reads kubeconfig files by kubectl's rules, which the Python client departs from."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import yaml

from ..errors import Retry
from ..objects import Obj, dig

_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
_PATH_FIELDS = ("certificate-authority", "client-certificate", "client-key", "tokenFile")
_IMPERSONATION_FIELDS = ("as", "as-uid", "as-groups", "as-user-extra")


class Unusable(Retry):
    def __init__(self, message: str) -> None:
        super().__init__("NoCluster", message)


@dataclass(frozen=True)
class Context:
    """One context, with its cluster's and its user's fields as the kubeconfig spells them. Paths are absolute."""

    name: str
    cluster: Obj
    user: Obj
    namespace: str = "default"

    def as_kubeconfig(self) -> Obj:
        return kubeconfig_for(self.name, self.cluster, self.user)

    def impersonation(self) -> list[tuple[str, str]]:
        """The headers for `as` and its sibling fields."""
        user, uid, groups, extra = (self.user.get(key) for key in _IMPERSONATION_FIELDS)
        if not user and (uid or groups or extra):
            raise Unusable("cannot use the kubeconfig: as-uid, as-groups and as-user-extra need a user name in as")
        headers = [("Impersonate-User", user), ("Impersonate-Uid", uid)]
        headers += [("Impersonate-Group", group) for group in groups or ()]
        for key, values in (extra or {}).items():
            headers += [(f"Impersonate-Extra-{quote(key, safe='')}", value) for value in values]
        return [(name, str(value)) for name, value in headers if value]


def kubeconfig_for(name: str, cluster: Obj, user: Obj) -> Obj:
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": name, "user": user}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
    }


def current_context(paths: str) -> str:
    return _current(_documents(paths), paths)


def files_with_content(paths: str) -> list[str]:
    """The Python client refuses an empty file among several. kubectl skips it."""
    return [str(path) for path, _ in _documents(paths)]


def load(source: str | Obj, name: str | None = None) -> Context:
    """The named context, or the current one. `source` is a kubeconfig itself, or a list of paths as in KUBECONFIG."""
    documents = [(Path.cwd() / "inline", source)] if isinstance(source, dict) else _documents(source)
    described = "given" if isinstance(source, dict) else source
    name = name or _current(documents, described)
    context = _first(documents, "context", name)
    if context is None:
        raise Unusable(f"cannot use the kubeconfig {described}: it has no context named {name}")
    cluster = _first(documents, "cluster", context.get("cluster"))
    if not (cluster and cluster.get("server")):
        raise Unusable(f"cannot use the kubeconfig {described}: the context {name} names no cluster with a server")
    user = _first(documents, "user", context.get("user")) or {}
    return Context(name, cluster, user, str(context.get("namespace") or "default"))


def _documents(paths: str) -> list[tuple[Path, Obj]]:
    """Files that are absent or empty are skipped."""
    documents = []
    for path in (Path(each).expanduser().absolute() for each in paths.split(os.pathsep) if each):
        try:
            content = yaml.load(path.read_bytes(), _LOADER) if path.exists() else None
        except (OSError, yaml.YAMLError) as error:
            raise Unusable(f"cannot use the kubeconfig {path}: {first_line(error)}") from error
        if content and not isinstance(content, dict):
            raise Unusable(f"cannot use the kubeconfig {path}: it must be a map with clusters, users and contexts")
        if content:
            documents.append((path, content))
    return documents


def _current(documents: list[tuple[Path, Obj]], described: str) -> str:
    """The first file that sets it decides. The Python client would take the last."""
    for _, content in documents:
        if name := content.get("current-context"):
            return str(name)
    raise Unusable(f"the kubeconfig {described} does not exist or has no current-context")


def _first(documents: list[tuple[Path, Obj]], section: str, name: object) -> Obj | None:
    """The first file's entry of that name, without its empty fields."""
    for path, content in documents:
        entries = content.get(f"{section}s")
        for entry in entries if isinstance(entries, list) else ():
            fields = dig(entry, section, default={})
            if name and str(dig(entry, "name")) == str(name) and isinstance(fields, dict):
                return _with_absolute_paths({key: value for key, value in fields.items() if value}, path.parent)
    return None


def _with_absolute_paths(fields: Obj, directory: Path) -> Obj:
    resolved = fields | {key: str(directory / str(fields[key])) for key in _PATH_FIELDS if key in fields}
    # A bare command is looked up in PATH.
    if os.sep in str(command := dig(fields, "exec", "command", default="")):
        resolved["exec"] = fields["exec"] | {"command": str(directory / command)}
    return resolved


def first_line(error: Exception) -> str:
    """The later lines of a YAML error quote the file, credentials included."""
    return str(error).partition("\n")[0]
