"""Where the installed collection keeps its files."""

from importlib.util import find_spec
from pathlib import Path

from watchbill.errors import UserError


def root() -> Path:
    spec = find_spec("ansible_collections.watchbill.operator")
    if spec is None or not spec.submodule_search_locations:
        raise UserError("the collection watchbill.operator is not installed beside this package")
    return Path(next(iter(spec.submodule_search_locations)))


def watches_file() -> Path:
    return root() / "watches.yaml"


def crd_files() -> list[Path]:
    return sorted((root() / "config/crd/bases").glob("*.yaml"))
