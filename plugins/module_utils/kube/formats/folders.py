"""Tells whether a folder of templates or code has changed."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path


def folder_digest(root: Path) -> str | None:
    """A digest of its files' names and content, at any depth. None if one cannot be read."""
    content, errors = hashlib.sha256(), list[OSError]()
    for folder, subfolders, names in os.walk(root, onerror=errors.append, followlinks=True):
        # A mounted ConfigMap also has its files in folders such as `..data`, whose names change.
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__" and not name.startswith(".."))
        for name in sorted(names):
            content.update(os.fsencode(f"{folder.removeprefix(str(root))}/{name}"))
            try:
                content.update(hashlib.sha256(Path(folder, name).read_bytes()).digest())
            except OSError:
                return None
    return None if errors else content.hexdigest()
