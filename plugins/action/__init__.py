"""Lets Python import this collection's modules and module_utils from their bytecode.

Ansible's collection loader compiles a file at each import: in each process, and again in the fork of each task.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

_PACKAGES = tuple(f"{__name__.rpartition('.')[0]}.{name}." for name in ("module_utils", "modules"))


class _SourceFinder:
    """Gives a file Python's usual loader."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not (path and name.startswith(_PACKAGES)):
            return None
        leaf = name.rpartition(".")[2]
        files = (Path(folder, file) for folder in path for file in (f"{leaf}/__init__.py", f"{leaf}.py"))
        return next((spec_from_file_location(name, file) for file in files if file.is_file()), None)


sys.meta_path.insert(0, _SourceFinder)
