"""Reads Halyard's directory, usually ~/.hal."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import yaml_dialect
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from watchbill.errors import UserError
from watchbill.importing import halyard_yaml

# No Secret, ConfigMap or resource can hold more.
MOST_BYTES = 1_000_000


class Unreadable(UserError):
    """Its message is the path and the cause."""


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise Unreadable(f"{path} {'is not a file' if path.exists() else 'does not exist'}")
        if path.stat().st_size > MOST_BYTES:
            raise Unreadable(f"{path} is larger than 1 MB, which Kubernetes cannot store")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"{path} cannot be read: {error.strerror}") from None


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable(f"{path} is not UTF-8 text: save it as UTF-8") from None


def read_documents(path: Path) -> list[Obj]:
    try:
        documents = halyard_yaml.load_all(read_text(path))
    except yaml_dialect.YamlError as error:
        raise Unreadable(f"{path} is not YAML: {error}") from None
    if not all(isinstance(document, dict) for document in documents):
        raise Unreadable(f"{path} must hold a YAML map")
    return documents


def read_map(path: Path) -> Obj:
    documents = read_documents(path)
    if len(documents) > 1:
        raise Unreadable(f"{path} must hold one YAML document")
    return documents[0] if documents else {}


@dataclass
class Deployment:
    """One of the deployment configurations of a Halyard directory."""

    root: Path
    name: str
    config: Obj

    def files_in(self, folder: str) -> dict[str, Path]:
        """By their paths below that folder of the deployment's."""
        top = self.root / self.name / folder
        return {path.relative_to(top).as_posix(): path for path in sorted(top.rglob("*")) if not path.is_dir()}

    def locate(self, named: str) -> Path:
        """Where a file that the configuration names is. The directory may be a copy from another machine."""
        _, marker, below = named.replace("{%halconfig-dir%}", "/.hal").rpartition("/.hal/")
        if marker and (self.root / below).exists():
            return self.root / below
        return self.root / (Path.home() / named[2:] if named.startswith("~/") else named)


def read_deployment(root: Path, wanted: str | None) -> Deployment:
    path = root / "config"
    halconfig = read_map(path)
    listed: Any = halconfig.get("deploymentConfigurations")
    if not (isinstance(listed, list) and listed and all(isinstance(each, dict) for each in listed)):
        raise UserError(f"{path} is not Halyard's configuration: it has no list of deploymentConfigurations")
    by_name = {str(dig(each, "name", default="default")): each for each in listed}
    name = wanted or str(
        halconfig.get("currentDeployment") or (next(iter(by_name)) if len(by_name) == 1 else "default")
    )
    if name not in by_name:
        raise UserError(f"{path} has no deployment {name}: choose one of {', '.join(by_name)} with --deployment")
    return Deployment(root, name, by_name[name])
