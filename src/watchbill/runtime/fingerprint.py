"""A digest of the operator's code and settings. When that of a kind changes, its resources are reconciled again."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import digest
from watchbill import collection
from watchbill.runtime.watches import Watch

_SETTINGS = ("WATCHBILL_", "PINGDOM_")
# These say where the operator runs, and not what it does.
_NOT_SETTINGS = (
    *("WATCHBILL_ADMISSION_POLICY", "WATCHBILL_DISABLED_KINDS", "WATCHBILL_KUBECONFIG", "WATCHBILL_LABEL_SELECTOR"),
    *("WATCHBILL_EXECUTOR", "WATCHBILL_SANDBOX"),
)
# The prefixes of the settings that only some of our roles read. A role from elsewhere may read any.
ONLY_FOR = {
    ("pingdom_check",): ("PINGDOM_", "WATCHBILL_PINGDOM_", "WATCHBILL_CLUSTER_ID"),
    ("bundle",): ("WATCHBILL_BUNDLE_",),
    ("spinnaker_service", "spinnaker_account"): ("WATCHBILL_SPINNAKER_",),
}


def of_operator(watches: list[Watch], environment: Mapping[str, str]) -> dict[Watch, str]:
    """Covers the code itself and not only its version, so that an edited role takes effect too."""
    settings = {k: v for k, v in environment.items() if k.startswith(_SETTINGS) and k not in _NOT_SETTINGS}
    roles = collection.root() / "roles"
    paths = {watch: [each.path for each in (watch.target, watch.finalizer_target) if each] for watch in watches}
    foreign = [path for each in paths.values() for path in each if path.resolve().parent != roles.resolve()]
    code = [_content(path) for path in (collection.root() / "plugins", roles, *dict.fromkeys(foreign))]

    def reads(role: Path, setting: str) -> bool:
        owners = (names for names, prefixes in ONLY_FOR.items() if setting.startswith(prefixes))
        return role in foreign or all(role.name in names for names in owners)

    return {
        watch: digest([{k: v for k, v in settings.items() if any(reads(role, k) for role in own)}, code])
        for watch, own in paths.items()
    }


def of_watch(operator: Mapping[Watch, str], watch: Watch, server_version: str) -> str:
    """The variables include the selector, so a resource runs once in a shard that it has moved to."""
    return digest([operator[watch], json.dumps(watch.variables, default=str), server_version])


def of_shard(selector: str) -> str | None:
    """For ansible-operator, which runs everything when it starts. It tells only which shard made the last run."""
    return digest(selector) if selector else None


def _content(root: Path) -> str:
    content = hashlib.sha256()
    for path in [root] if root.is_file() else sorted(root.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            content.update(path.read_bytes())
    return content.hexdigest()
