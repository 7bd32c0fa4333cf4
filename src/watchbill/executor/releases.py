"""The releases whose internals the workers are tested on."""

import json
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

ANSIBLE, COLLECTION, CLIENT = "ansible-core", "kubernetes.core", "kubernetes"
SUPPORTED = {ANSIBLE: ("2.18", "2.19", "2.20", "2.21", "2.22"), COLLECTION: ("3", "4", "5", "6"), CLIENT: ("33", "37")}
FALLING_BACK = "warm workers cannot be used, so each run starts a new ansible-playbook and takes seconds"
FALLBACK_METRIC = ("watchbill_warm_fallbacks_total", "Runs that warm workers could not do.")


def installed(project: str = ANSIBLE) -> str:
    if project != COLLECTION:
        return ".".join(version(project).split(".")[: 2 if project == ANSIBLE else 1])
    manifest = Path(next(iter(import_module("ansible_collections.kubernetes.core").__path__)), "MANIFEST.json")
    return json.loads(manifest.read_bytes())["collection_info"]["version"].split(".")[0] if manifest.exists() else ""
