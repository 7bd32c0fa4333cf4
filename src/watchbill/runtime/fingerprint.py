"""A digest of the operator's code and settings. When it changes, every resource is reconciled again."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import digest
from watchbill import collection
from watchbill.runtime.watches import Watch

_SETTINGS = ("WATCHBILL_", "PINGDOM_")
# These say where the operator runs, and not what it does.
_NOT_SETTINGS = ("WATCHBILL_DISABLED_KINDS", "WATCHBILL_KUBECONFIG", "WATCHBILL_LABEL_SELECTOR", "WATCHBILL_SANDBOX")


def of_operator(watches: list[Watch], environment: Mapping[str, str]) -> str:
    """Covers the code itself and not only its version, so that an edited role takes effect too."""
    settings = {k: v for k, v in environment.items() if k.startswith(_SETTINGS) and k not in _NOT_SETTINGS}
    roles = collection.root() / "roles"
    paths = (target.path for watch in watches for target in (watch.target, watch.finalizer_target) if target)
    targets = [path for path in paths if path.resolve().parent != roles.resolve()]
    code = [_content(path) for path in (collection.root() / "plugins", roles, *dict.fromkeys(targets))]
    return digest([settings, code])


def of_watch(operator: str, watch: Watch, server_version: str) -> str:
    return digest([operator, json.dumps(watch.variables, default=str), server_version])


def _content(root: Path) -> str:
    content = hashlib.sha256()
    for path in [root] if root.is_file() else sorted(root.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            content.update(path.read_bytes())
    return content.hexdigest()
